// How long the widget holds the page's thread while a 50 kB answer streams into a chat of 1,000 messages.
// The model is scripted. It reads dist/, and fails if a task took 50 ms of the thread's own time.

import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";
import { launchOptions } from "../support/launch.ts";
import { startProviderServer } from "../support/provider-server.ts";
import { startSite } from "../support/site.ts";
import { html, inlineElement } from "../widget/pages.ts";

const SECTION = `## A heading

Some **bold** text, some \`code\` and [a link](/page), in a paragraph that is long enough to wrap in the panel.

- One item
- Another *item*

| Name | Size |
| --- | --- |
| Fjord | 1.2 l |

\`\`\`js
const total = items.reduce((sum, item) => sum + item.price, 0);
\`\`\`

`;
const ANSWER = `${SECTION.repeat(Math.ceil(50_000 / SECTION.length))}The end.`;
const STREAMS = {
  "in pieces of 25 characters": { text: ANSWER.match(/.{1,25}/gs), pause: () => sleep(2) },
  "all at once": { text: [ANSWER] },
};

const server = await startProviderServer({ answer: () => SECTION });
const site = await startSite({
  routes: { "/": html(inlineElement({ "base-url": `${server.origin}/v1`, model: "m" })) },
});
const browser = await chromium.launch(launchOptions());
try {
  const page = await browser.newPage();
  await page.goto(site.url);
  // One real exchange is exported, and imported 500 times over as one chat.
  await page.evaluate(async () => {
    const element = document.querySelector("tabloop-chat");
    await element.chat.send("A question");
    const archive = JSON.parse(await element.agent.export());
    const [chat] = archive.chats;
    const copy = (index) => JSON.parse(JSON.stringify(chat.commits).replace(/"(id|runId)":"(?!m")/g, `$&${index}-`));
    chat.commits = Array.from({ length: 500 }, (_, index) => copy(index)).flat();
    chat.id = "long";
    await element.agent.import(archive);
    element.chat = element.agent.chat("long");
    await element.chat.ready;
  });

  for (const [name, answer] of Object.entries(STREAMS)) {
    server.answer = () => answer;
    const count = await page.evaluate(() => document.querySelector("tabloop-chat").chat.getSnapshot().messages.length);
    await browser.startTracing(page, { categories: ["toplevel", "__metadata"] });
    await page.evaluate(async () => {
      const { chat, shadowRoot } = document.querySelector("tabloop-chat");
      await chat.send("Tell me all");
      const last = () => [...shadowRoot.querySelectorAll(".text")].at(-1).lastChild?.textContent;
      while (last() !== "The end.") await new Promise((resolve) => setTimeout(resolve, 100));
    });
    const { traceEvents } = JSON.parse(await browser.stopTracing());
    const mains = traceEvents.filter(({ args }) => args?.name === "CrRendererMain");
    const tasks = traceEvents.filter(
      (event) => event.name.endsWith("RunTask") && mains.some(({ pid, tid }) => pid === event.pid && tid === event.tid),
    );
    const longest = (field) => tasks.reduce((most, task) => Math.max(most, task[field] ?? 0), 0) / 1000;
    console.log(
      `${ANSWER.length} characters ${name}, after ${count} messages: the longest of ${tasks.length} tasks took ` +
        `${longest("tdur").toFixed(1)} ms of CPU, ${longest("dur").toFixed(1)} ms by the clock`,
    );
    if (count < 1000 || longest("tdur") === 0 || longest("tdur") >= 50) process.exitCode = 1;
  }
} finally {
  await Promise.all([browser.close(), server.close(), site.close()]);
}
