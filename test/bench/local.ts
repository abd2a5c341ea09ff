// The speed of the local model, beside version 0.1.0 and other runtimes. See docs/offline.md.

import { existsSync } from "node:fs";
import { cpus } from "node:os";
import { basename } from "node:path";
import { parseArgs } from "node:util";
import { buildCurrent, buildReleased, install, RELEASED } from "./local/builds.ts";
import { measureNative } from "./local/native.ts";
import { openStage } from "./local/stage.ts";

const USAGE =
  "npm run bench:local -- MODEL.gguf… [--embedder FILE] [--onnx FOLDER] [--native LLAMA_BENCH] [--requests N] " +
  "[--only tokens|requests]";
/** Releases between the two that Tabloop has: 2.3.1, and the 3.13 that version 0.1.0 runs. */
const OTHER_WLLAMAS = ["2.3.3", "3.8.1"];
const TRANSFORMERS = "4.3.2";
const [OLD, NEW] = ["Tabloop 0.1.0", "Tabloop"];

const text = { type: "string" };
const { values: options, positionals: models } = parseArgs({
  allowPositionals: true,
  options: { embedder: text, onnx: text, native: text, only: text, requests: { ...text, default: "5" } },
});
const { embedder = process.env.EMBEDDER, onnx, native = "llama-bench", only } = options;
const missing = [...models, embedder, onnx].find((path) => path && !existsSync(path));
const requestCount = Number(options.requests);
const isCount = Number.isInteger(requestCount) && requestCount > 0;
if (!models.length || missing || !isCount || ![undefined, "tokens", "requests"].includes(only)) {
  console.error(missing ? `There is no ${missing}.` : USAGE);
  process.exit(2);
}

const nameOf = (path) => basename(path, ".gguf");
const round = (value) => Number(value.toFixed(1));
const builds = { [OLD]: await buildReleased(), [NEW]: await buildCurrent() };
const stage = await openStage();
const verdicts = [];

async function compareTokens() {
  const rows = [];
  async function add(runtime, model, threads, measure) {
    const row = { runtime, model: nameOf(model), threads };
    try {
      const { read, readMs, written, writtenMs, text } = await measure();
      rows.push({ ...row, reading: round((read / readMs) * 1000), writing: round((written / writtenMs) * 1000) });
      console.log(
        `${Object.values(rows.at(-1)).join("  ")}  (${read} read, ${written} written) ${JSON.stringify(text ?? "")}`,
      );
    } catch (error) {
      if (runtime in builds) throw error;
      console.log(`${runtime} was not measured: ${error.message.split("\n")[0]}`);
    }
  }
  const inPage = (script, folder, model, threads) => () =>
    stage.visit({ script, folder, files: { model }, threads }, (call, urls) => call("measure", urls));

  await add(OLD, models[0], 1, inPage("/files/page.js", builds[OLD], models[0], 1));
  for (const model of models) {
    for (const threads of [1, 2]) {
      await add(NEW, model, threads, inPage("/files/page.js", builds[NEW], model, threads));
      await add("Native llama.cpp", model, threads, () => measureNative(native, model, threads));
    }
  }
  for (const version of OTHER_WLLAMAS) {
    const script = `/pages/wllama-${version[0]}.js`;
    await add(`wllama ${version}`, models[0], 1, inPage(script, install("@wllama/wllama", version), models[0], 1));
  }
  if (onnx) {
    const folder = install("@huggingface/transformers", TRANSFORMERS);
    await add(`Transformers.js ${TRANSFORMERS}`, onnx, 1, inPage("/pages/transformers.js", folder, onnx, 1));
  } else console.log("Transformers.js was not measured: it needs an ONNX model, in --onnx.");

  console.log("\nTokens a second");
  console.table(rows);
  const [old, now] = [OLD, NEW].map((name) => rows.find(({ runtime }) => runtime === name));
  const gain = (what) => round(now[what] / old[what]);
  verdicts.push(`One thread reads ${gain("reading")} and writes ${gain("writing")} times as fast (goal: 2.5).`);
}

async function compareRequests() {
  const { REQUESTS } = await import(/* @vite-ignore */ `${RELEASED}/test/eval/requests.ts`);
  const count = Math.min(requestCount, REQUESTS.length);
  const sample = Array.from({ length: count }, (_, i) => REQUESTS[Math.floor((i * REQUESTS.length) / count)]);
  if (!embedder) console.log("The assistant chooses tools by words alone: it needs a GGUF file, in --embedder.");

  const rows = [];
  // The released assistant was never cross-origin isolated, so it had one thread.
  const [model] = models;
  const settings = [
    [OLD, 1],
    [NEW, 1],
    [NEW, 2],
  ];
  for (const [name, threads] of settings) {
    console.log(`${name}, ${nameOf(model)}, ${threads === 1 ? "one thread" : "two threads"}`);
    const visit = { script: "/files/page.js", folder: builds[name], files: { model, embedder }, threads };
    const seconds = await stage.visit(visit, async (call, urls) => {
      await call("openAssistant", urls);
      const seconds = [];
      for (const { ask, has } of sample) {
        const { ms, text } = await call("timeRequest", { ask, has });
        console.log(`  ${round(ms / 1000)} s  ${ask}  ${JSON.stringify(text.slice(0, 60))}`);
        seconds.push(ms / 1000);
      }
      return seconds.sort((a, b) => a - b);
    });
    const median = (seconds[Math.floor((count - 1) / 2)] + seconds[Math.floor(count / 2)]) / 2;
    rows.push({
      assistant: name,
      model: nameOf(model),
      threads,
      median: round(median),
      slowest: round(seconds.at(-1)),
    });
  }

  console.log(`\nSeconds for a request, over ${count} requests`);
  console.table(rows);
  const share = (row) => `${Math.round((row.median / rows[0].median) * 100)}%`;
  verdicts.push(
    `The median request takes ${share(rows[1])} of the time, and ${share(rows[2])} on two threads (goal: 25%).`,
  );
}

try {
  console.log(`Chromium ${stage.version}, ${cpus().length} cores of ${cpus()[0]?.model}\n`);
  if (only !== "requests") await compareTokens();
  if (only !== "tokens") await compareRequests();
} finally {
  await stage.close();
}
console.log(`Beside ${OLD}, with ${nameOf(models[0])}:\n${verdicts.join("\n")}`);
