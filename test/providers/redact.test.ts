import { expect, test } from "vitest";
import { chunk, hosted, read, sse } from "./exchange.ts";

const KEY = hosted("groq").apiKey;

test.each([
  ["a refusal", "groq", [chunk({ refusal: `No, ${KEY}` }, "stop")]],
  ["a finish reason", "groq", [chunk({}, KEY)]],
  ["a call", "groq", [chunk({ tool_calls: [{ id: KEY, function: { name: KEY, arguments: `"${KEY}"` } }] }, "stop")]],
  ["opaque state", "groq", [chunk({ reasoning_details: [{ type: "encrypted", data: KEY }] }, "stop")]],
  ["stop details", "anthropic", [{ type: "message", stop_reason: "refusal", stop_details: { explanation: KEY } }]],
  ["a finish message", "gemini", [{ candidates: [{ finishReason: "SAFETY", finishMessage: KEY }] }]],
  ["an incomplete response", "openai", [{ output: [], incomplete_details: { reason: KEY } }]],
])("a key that is echoed in %s reaches no event", async (_, provider, payloads) => {
  const { events, finish } = await read(provider, sse(...payloads));
  expect(finish).toBeDefined();
  expect(JSON.stringify(events)).not.toContain(KEY.slice(4));
});

test("a key in an answer is hidden however it is split, and text that only begins like it is whole", async () => {
  const text = `**Bad** ssk-${KEY}${KEY}, not sk-unit or ${KEY.slice(0, -1)}`;
  for (let size = 1; size <= text.length; size++) {
    const chunks = text.match(new RegExp(`.{1,${size}}`, "g")).map((content) => chunk({ content }));
    expect((await read("groq", sse(...chunks, "[DONE]"))).text).toBe(text.replaceAll(KEY, "sk-[hidden]"));
  }
});
