// Scores a GGUF model on the assistant's everyday requests, in Chromium: npm run eval -- FILE. See docs/offline.md.

import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { chromium } from "playwright-core";
import { build } from "vite";
import { serveFile } from "../local/serve-file.ts";
import { launchOptions } from "../support/launch.ts";
import { startSite } from "../support/site.ts";
import { NOW, passes, REQUESTS } from "./requests.ts";

const SETTINGS = [
  { repair: true, textCalls: true },
  { repair: false, textCalls: true },
  { repair: true, textCalls: false },
  { repair: false, textCalls: false },
];

const [file] = process.argv.slice(2);
if (!file || !existsSync(file)) {
  console.error("Name a GGUF file: npm run eval -- model.gguf");
  process.exit(2);
}

const standIn = join(import.meta.dirname, "repair.ts");
await build({
  logLevel: "warn",
  plugins: [
    {
      name: "switchable-repair",
      enforce: "pre",
      resolveId: (id, importer) => (id.endsWith("/repair.ts") && importer !== standIn ? standIn : undefined),
    },
  ],
  mode: "modules",
  build: {
    outDir: ".cache/eval",
    lib: { entry: { page: "test/eval/page.ts" } },
    rolldownOptions: { external: () => false },
  },
});

const source = `/models/${encodeURIComponent(basename(file))}`;
const site = await startSite({ routes: { [source]: serveFile(file) }, folders: { "/eval/": ".cache/eval" } });
// A profile on disk: a private one would keep the cached model in memory.
const context = await chromium.launchPersistentContext("", { ...launchOptions(), timezoneId: "UTC" });
const processes = await context.browser().newBrowserCDPSession();
let peakBytes = 0;

/** The resident memory of the largest tab, which holds the page, the agent's worker and the model's. */
async function sampleMemory() {
  const { processInfo } = await processes.send("SystemInfo.getProcessInfo");
  const ids = processInfo.filter(({ type }) => type === "renderer").map(({ id }) => id);
  const sizes = execFileSync("ps", ["-o", "rss=", "-p", ids.join()], { encoding: "utf8" }).trim().split(/\s+/);
  peakBytes = Math.max(peakBytes, ...sizes.map((kilobytes) => kilobytes * 1024));
}
const sampler = setInterval(() => sampleMemory().catch(() => {}), 1000);

/** Sampling is greedy, so switching off what never acted in an attempt would repeat that attempt. */
function standsFor(earlier, setting) {
  return Object.keys(setting).every(
    (key) => earlier.setting[key] === setting[key] || (earlier.setting[key] && !earlier.acted[key]),
  );
}

const rows = SETTINGS.map((setting) => ({ ...setting, English: 0, Chinese: 0, "run afresh": 0 }));
const speed = { read: 0, readMs: 0, written: 0, writtenMs: 0 };
try {
  const page = await context.newPage();
  await page.clock.setFixedTime(NOW);
  await page.goto(site.url);
  await page.evaluate(`import("/eval/page.js").then((module) => (globalThis.evaluation = module).load("${source}"))`);

  for (const request of REQUESTS) {
    const attempts = [];
    for (const [i, setting] of SETTINGS.entries()) {
      let attempt = attempts.find((earlier) => standsFor(earlier, setting));
      if (!attempt) {
        const input = [{ ask: request.ask, has: request.has }, setting];
        attempt = { setting, ...(await page.evaluate((input) => evaluation.attempt(...input), input)) };
        attempts.push(attempt);
        rows[i]["run afresh"]++;
        for (const key of Object.keys(speed)) speed[key] += attempt.speed[key];
        const off = Object.keys(setting).filter((key) => !setting[key]);
        console.log(`${passes(request, attempt) ? "pass" : "miss"}  ${request.ask}${off.length ? ` (no ${off})` : ""}`);
        for (const line of [...attempt.calls, attempt.error ?? JSON.stringify(attempt.text)])
          console.log(`      ${line}`);
      }
      if (passes(request, attempt)) rows[i][/\p{sc=Han}/u.test(request.ask) ? "Chinese" : "English"]++;
    }
  }
} finally {
  clearInterval(sampler);
  await context.close();
  await site.close();
}

const perSecond = (tokens, ms) => ((tokens / ms) * 1000).toFixed(1);
console.log(`\n${basename(file)}: requests passed, of ${REQUESTS.length / 2} in each language`);
console.table(rows);
console.log(`Read ${speed.read} tokens at ${perSecond(speed.read, speed.readMs)} a second.`);
console.log(`Wrote ${speed.written} tokens at ${perSecond(speed.written, speed.writtenMs)} a second.`);
console.log(`Peak memory of the tab: ${peakBytes ? `${Math.round(peakBytes / 1e6)} MB` : "not measured (needs ps)"}.`);
