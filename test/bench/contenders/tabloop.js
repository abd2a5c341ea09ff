import * as v from "valibot";
import { createAgent, defineTool } from "../../../dist/index.js";

let agent;

globalThis.prepare = async (baseUrl, run) => {
  const work = defineTool({
    name: "work",
    description: "Do the work.",
    input: v.object({ text: v.string() }),
    readOnly: true,
    run,
  });
  agent ??= createAgent({ tools: [work], limits: { maxSteps: 1000 } });
  agent.configure({
    model: { provider: "openai-compatible", id: "bench", baseUrl, contextWindow: 1e7, textCalls: false },
  });
  const chat = agent.chat();
  await chat.ready;
  return async (onText) => {
    for await (const event of chat.send("Go")) if (event.type === "text") onText(event.delta);
  };
};
