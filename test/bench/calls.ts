// How the time of a step grows with its calls, how soon Stop answers among them, and how adding tools grows.

import { median } from "../support/median.ts";
import { ANSWER, callFrames, endFrames, openStage } from "./stage.ts";

const ROUNDS = 5;

/** In the page. With `stopAt`, it gives the time that Stop took, from the moment when so many calls had run. */
async function runCalls({ baseUrl, fields, stopAt }) {
  let [ran, stopping] = [0, undefined];
  const work = tool(
    "work",
    () => {
      if (++ran === stopAt) stopping = stop();
    },
    fields,
  );
  const model = { provider: "openai-compatible", id: "bench", baseUrl, contextWindow: 1e7, textCalls: false };
  const agent = createAgent({ model, tools: [work] });
  const chat = agent.chat();
  async function stop() {
    const start = performance.now();
    await chat.stop();
    await until(chat, ({ status }) => status === "idle");
    return performance.now() - start;
  }
  await chat.ready;
  const start = performance.now();
  await chat.send("Go");
  const ms = (await stopping) ?? performance.now() - start;
  agent.close();
  return { ms, ran };
}

function addTools(count) {
  const tools = Array.from({ length: count }, (_, i) => tool(`t${i}`, () => {}));
  const agent = createAgent();
  const start = performance.now();
  for (const each of tools) agent.addTools([each]);
  return performance.now() - start;
}

const stage = await openStage();
try {
  const page = await stage.context.newPage();
  await page.goto(stage.site.url);

  async function time(count, fields, stopAt) {
    const frames = Array.from({ length: count }, (_, i) => callFrames(i, `${i}`, i)).join("") + endFrames("tool_calls");
    const times = [];
    for (let round = 0; round < ROUNDS; round++) {
      stage.script((step, response) => response.end(step === 0 ? frames : ANSWER));
      const { ms, ran } = await page.evaluate(runCalls, { baseUrl: stage.baseUrl, fields, stopAt });
      if (!stopAt && ran !== count) throw new Error(`${ran} of ${count} calls ran.`);
      times.push(ms);
    }
    return median(times);
  }

  console.log(`| Calls in one response, medians of ${ROUNDS} in ms | 100 | 1,000 | Ratio | Stop, among 1,000 |`);
  for (const [kind, fields] of Object.entries({
    plain: {},
    readOnly: { readOnly: true },
    sequential: { sequential: true },
  })) {
    const [few, many, stop] = [await time(100, fields), await time(1000, fields), await time(1000, fields, 100)];
    console.log(
      `| ${kind} | ${few.toFixed(0)} | ${many.toFixed(0)} | ${(many / few).toFixed(1)} | ${stop.toFixed(0)} |`,
    );
  }

  const adding = async (count) =>
    median(await Promise.all(Array.from({ length: 9 }, () => page.evaluate(addTools, count))));
  await adding(2000);
  const [few, many] = [await adding(200), await adding(2000)];
  console.log(
    `addTools one by one: 200 in ${few.toFixed(1)} ms, 2,000 in ${many.toFixed(1)} ms (${(many / few).toFixed(1)} times)`,
  );
} finally {
  await stage.close();
}
