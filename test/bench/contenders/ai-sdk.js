import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { isStepCount, streamText, tool } from "ai";
import * as z from "zod";

globalThis.prepare = (baseURL, execute) => {
  const model = createOpenAICompatible({ name: "bench", baseURL })("bench");
  const work = tool({ description: "Do the work.", inputSchema: z.object({ text: z.string() }), execute });
  return async (onText) => {
    const { textStream } = streamText({ model, prompt: "Go", tools: { work }, stopWhen: isStepCount(1000) });
    for await (const delta of textStream) onText(delta);
  };
};
