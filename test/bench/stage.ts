// Where the benchmarks run: Chromium on a disk profile, and a scripted Chat Completions endpoint on the page's own origin.

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { launchOptions } from "../support/launch.ts";
import { startSite } from "../support/site.ts";

const frame = (delta, finish_reason = null) =>
  `data: ${JSON.stringify({ id: "1", object: "chat.completion.chunk", created: 1, model: "bench", choices: [{ index: 0, delta, finish_reason }] })}\n\n`;

export const textFrames = (deltas) => deltas.map((content) => frame({ content })).join("");
export const endFrames = (reason) => `${frame({}, reason)}data: [DONE]\n\n`;
export const ANSWER = textFrames(["Done."]) + endFrames("stop");

/** A call to the tool `work`, with its arguments in 20-byte deltas. */
export function callFrames(id, text, index = 0) {
  const deltas = JSON.stringify({ text }).match(/.{1,20}/g);
  const start = { index, id: `call_${id}`, type: "function", function: { name: "work", arguments: "" } };
  return [start, ...deltas.map((piece) => ({ index, function: { arguments: piece } }))]
    .map((call) => frame({ tool_calls: [call] }))
    .join("");
}

export async function openStage() {
  const site = await startSite();
  const profile = mkdtempSync(join(tmpdir(), "tabloop-bench-"));
  const context = await chromium.launchPersistentContext(profile, launchOptions(["--js-flags=--expose-gc"]));
  return {
    site,
    context,
    baseUrl: `${site.url}/v1`,
    /** From now on, `respond(step, response)` writes each answer. */
    script(respond) {
      let step = 0;
      site.routes["/v1/chat/completions"] = (request, response) => {
        request.resume().on("end", () => {
          response.writeHead(200, { "content-type": "text/event-stream", "cache-control": "no-store" });
          respond(step++, response);
        });
      };
    },
    async close() {
      await context.close();
      await site.close();
      rmSync(profile, { recursive: true });
    },
  };
}

/** Runs `action` in the page, and gives what it returns with the main thread's CPU time and its longest task of 50 ms or more. */
export async function watchMainThread(page, action) {
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  const busy = async () =>
    (await session.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration").value * 1000;
  await page.evaluate(() => {
    globalThis.longTasks = [];
    new PerformanceObserver((list) => longTasks.push(...list.getEntries().map((task) => task.duration))).observe({
      type: "longtask",
    });
  });
  const before = await busy();
  const result = await action();
  const cpu = (await busy()) - before;
  const longest = await page.evaluate(
    () => new Promise((resolve) => setTimeout(() => resolve(Math.max(0, ...longTasks)), 100)),
  );
  return { ...result, cpu, longest };
}
