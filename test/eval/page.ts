// The eval's side in the browser: the assistant's own prompt and tools, on the real loop and the real local model.

import { createAgent } from "tabloop";
import { localModel } from "tabloop/local";
import { system, tools } from "../../demo/assistant/assistant.ts";
import { repairs } from "./repair.ts";

const COLLECTIONS = ["notes", "todos", "memory"];

let local: ReturnType<typeof localModel>;
let agents = 0;

export async function load(source) {
  local = localModel({ source, maxOutputTokens: 128, body: { temperature: 0 } });
  await local.download();
  // So that loading the model is not counted as reading a prompt.
  const hello = { turns: [{ role: "user", parts: [{ type: "text", text: "Hi" }] }], tools: [] };
  for await (const _ of local.stream(hello, { signal: new AbortController().signal })) break;
}

/** Makes one request of a new agent, which has stored only `has`. */
export async function attempt({ ask, has = {} }, { repair, textCalls }) {
  Object.assign(repairs, { on: repair, acted: false });
  const speed = { read: 0, readMs: 0, written: 0, writtenMs: 0 };
  let nativeCalls = 0;

  async function* stream(request, options) {
    const start = performance.now();
    let promptRead = start;
    for await (const event of local.stream(request, options)) {
      if (event.type === "call_start") nativeCalls++;
      if (event.type === "usage" && event.usage.outputTokens === undefined) promptRead = performance.now();
      else if (event.type === "usage") {
        speed.read += event.usage.inputTokens - event.usage.cacheReadTokens;
        speed.readMs += promptRead - start;
        speed.written += event.usage.outputTokens;
        speed.writtenMs += performance.now() - promptRead;
      }
      yield event;
    }
  }

  const model = { ...local, textCalls, stream };
  const agent = createAgent({ name: `eval-${agents++}`, model, system, tools, limits: { maxSteps: 5 } });
  for (const [name, values] of Object.entries(has)) {
    for (const [i, value] of values.entries()) await agent.memory(name).put(`${name[0]}${i + 1}`, value);
  }
  const chat = agent.chat();
  const { text, error } = await chat.send(ask).catch((failure) => ({ text: "", error: failure.message }));

  const calls = chat.getSnapshot().messages.flatMap(({ parts }) => parts.filter((part) => part.type === "tool"));
  const stored = {};
  for (const name of COLLECTIONS) stored[name] = (await agent.memory(name).list()).map(({ value }) => value);
  await agent.close();
  return {
    text,
    error,
    stored,
    speed,
    calls: calls.map(({ name, input, state }) => `${name}(${JSON.stringify(input)}) ${state}`),
    acted: { repair: repairs.acted, textCalls: calls.length > nativeCalls },
  };
}
