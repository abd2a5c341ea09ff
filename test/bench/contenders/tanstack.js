import { chat, maxIterations, toolDefinition } from "@tanstack/ai";
import { openaiCompatibleText } from "@tanstack/ai-openai/compatible";
import * as z from "zod";

globalThis.prepare = (baseURL, run) => {
  const adapter = openaiCompatibleText("bench", { baseURL, apiKey: "none", dangerouslyAllowBrowser: true });
  const work = toolDefinition({
    name: "work",
    description: "Do the work.",
    inputSchema: z.object({ text: z.string() }),
  }).server(run);
  return async (onText) => {
    const messages = [{ role: "user", content: "Go" }];
    for await (const event of chat({
      adapter,
      threadId: "bench",
      messages,
      tools: [work],
      agentLoopStrategy: maxIterations(1000),
    })) {
      if (event.type === "TEXT_MESSAGE_CONTENT") onText(event.delta);
    }
  };
};
