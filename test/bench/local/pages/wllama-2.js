import { LoggerWithoutDebug, Wllama } from "/files/@wllama/wllama/esm/index.js";
import { time, toMessages } from "./timing.js";

export async function measure({ model }) {
  const paths = { "single-thread/wllama.wasm": "/files/@wllama/wllama/esm/single-thread/wllama.wasm" };
  const wllama = new Wllama(paths, { logger: LoggerWithoutDebug });
  await wllama.loadModel([await (await fetch(model)).blob()], { n_ctx: 4096, n_threads: 1 });

  return time(async (prompt, onText) => {
    const text = await wllama.formatChat(toMessages(prompt), true);
    let written = 0;
    await wllama.createCompletion(text, {
      nPredict: prompt.maxTokens,
      sampling: { temp: 0 },
      onNewToken(_, piece) {
        written++;
        onText(new TextDecoder().decode(piece));
      },
    });
    return { read: (await wllama.tokenize(text, true)).length, written };
  });
}
