import { LoggerWithoutDebug, Wllama } from "/files/@wllama/wllama/esm/index.js";
import { time, toMessages } from "./timing.js";

export async function measure({ model }) {
  const wllama = new Wllama({ default: "/files/@wllama/wllama/esm/wasm/wllama.wasm" }, { logger: LoggerWithoutDebug });
  await wllama.loadModel([await (await fetch(model)).blob()], { n_ctx: 4096, n_threads: 1 });

  return time(async (prompt, onText) => {
    let timings;
    await wllama.createChatCompletion({
      messages: toMessages(prompt),
      max_tokens: prompt.maxTokens,
      temperature: 0,
      stream: true,
      onData(chunk) {
        timings = chunk.timings ?? timings;
        const text = chunk.choices[0]?.delta.content;
        if (text) onText(text);
      },
    });
    return { read: timings.prompt_n, written: timings.predicted_n };
  });
}
