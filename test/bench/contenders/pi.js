import { Agent } from "@earendil-works/pi-agent-core";
import { streamSimple } from "@earendil-works/pi-ai/api/openai-completions";

globalThis.prepare = (baseUrl, run) => {
  const model = {
    id: "bench",
    name: "bench",
    api: "openai-completions",
    provider: "bench",
    baseUrl,
    reasoning: false,
    input: ["text"],
    cost: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 },
    contextWindow: 1e7,
    maxTokens: 4096,
  };
  const work = {
    name: "work",
    label: "Work",
    description: "Do the work.",
    parameters: { type: "object", properties: { text: { type: "string" } }, required: ["text"] },
    execute: async (_, input) => ({ content: [{ type: "text", text: await run(input) }], details: {} }),
  };
  const agent = new Agent({ initialState: { model, tools: [work] }, streamFn: streamSimple, getApiKey: () => "none" });
  return (onText) => {
    agent.subscribe(({ assistantMessageEvent: event }) => {
      if (event?.type === "text_delta") onText(event.delta);
    });
    return agent.prompt("Go");
  };
};
