// What the pages of both builds of Tabloop share.

import { localModel } from "tabloop/local";
import { OUTPUT_TOKENS, time } from "./timing.js";

const COLLECTIONS = ["notes", "todos", "memory"];

export async function download(source, options) {
  const local = localModel({ source, maxOutputTokens: 128, ...options, body: { ...options?.body, temperature: 0 } });
  await local.download();
  return local;
}

export async function measure({ model }) {
  const local = await download(model, { maxOutputTokens: OUTPUT_TOKENS });
  return time(async ({ system, user, maxTokens }, onText) => {
    const request = { system, tools: [], turns: [{ role: "user", parts: [{ type: "text", text: user }] }] };
    let usage = {};
    for await (const event of local.stream(request, { signal: new AbortController().signal })) {
      usage = event.usage ?? usage;
      if (event.type !== "text") continue;
      if (maxTokens < OUTPUT_TOKENS) break;
      onText(event.delta);
    }
    return { read: usage.inputTokens - usage.cacheReadTokens, written: usage.outputTokens };
  });
}

/** Times `ask` from Send to the end of the answer, in a new chat of an agent that has stored only `has`. */
export async function timeSend(agent, { ask, has = {} }) {
  for (const name of COLLECTIONS) {
    const memory = agent.memory(name);
    for (const { id } of await memory.list()) await memory.delete(id);
    for (const [i, value] of (has[name] ?? []).entries()) await memory.put(`${name[0]}${i + 1}`, value);
  }
  const start = performance.now();
  const { text } = await agent.chat().send(ask);
  return { ms: performance.now() - start, text };
}
