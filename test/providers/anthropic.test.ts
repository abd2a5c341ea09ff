// The fixtures are synthetic.

import { expect, test } from "vitest";
import { answered, assistant, hosted, read, requestFor, sse, user } from "./exchange.ts";

const block = (index, content_block, ...deltas) => [
  { type: "content_block_start", index, content_block },
  ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
];
const stream = (stop_reason, ...blocks) =>
  read("anthropic", sse(...blocks.flat(), { type: "message_delta", delta: { stop_reason } }, { type: "message_stop" }));
const bodyFor = async (turns, fields?) => (await requestFor(hosted("anthropic", fields), { turns })).body;
const text = (index, words) => block(index, { type: "text", text: "" }, { text: words });
const thinking = (index, ...deltas) => block(index, { type: "thinking", thinking: "", signature: "" }, ...deltas);
const call = (index) => block(index, { type: "tool_use", id: "t", name: "f", input: {} }, { partial_json: "" });

test("signed blocks go back exactly and in order, empty ones too, and unsigned ones never", async () => {
  const response = await stream(
    "tool_use",
    thinking(0, { thinking: "Hm" }, { signature: "QU" }, { signature: "JD" }),
    text(1, "One."),
    block(2, { type: "redacted_thinking", data: "xyz" }),
    thinking(3, { thinking: "unsigned" }),
    text(4, "Two."),
    thinking(5, { signature: "REVG" }),
    call(6),
  );
  expect((await bodyFor([user("Hi"), response.turn()])).messages[1].content).toEqual([
    { type: "thinking", thinking: "Hm", signature: "QUJD" },
    { type: "text", text: "One." },
    { type: "redacted_thinking", data: "xyz" },
    { type: "text", text: "Two." },
    { type: "thinking", thinking: "", signature: "REVG" },
    { type: "tool_use", id: "t", name: "f", input: {} },
  ]);
  expect(JSON.stringify(response.finish.opaque)).not.toContain("One.");
});

test("a turn of text and calls has no opaque state", async () => {
  expect((await stream("tool_use", text(0, "Hi"), call(1))).finish.opaque).toBeUndefined();
});

test("state that does not fit the turn's calls is left out", async () => {
  const { opaque } = (await stream("end_turn", thinking(0, { signature: "s" }), text(1, "Hi"))).finish;
  const { messages } = await bodyFor([user("Hi"), { ...assistant(answered("a", "f")), opaque }]);
  expect(messages[1].content).toMatchObject([{ type: "tool_use" }]);
});

test("a paused turn goes back as it stands, unless the user has spoken since", async () => {
  const search = { type: "server_tool_use", id: "s", name: "web_search", input: {} };
  const response = await stream("pause_turn", text(0, "Wait."), block(1, search, { partial_json: '{"q":1}' }));
  expect(response).toMatchObject({ calls: [], finish: { reason: "pause" } });
  const said = { type: "text", text: "Wait." };
  expect((await bodyFor([user("Hi"), response.turn()])).messages.slice(1)).toEqual([
    { role: "assistant", content: [said, { ...search, input: { q: 1 } }] },
  ]);
  expect((await bodyFor([user("Hi"), response.turn(), user("Stop")])).messages[1].content).toEqual([said]);
});

test.each([
  ["stop_sequence", "done"],
  ["model_context_window_exceeded", "length"],
  ["schema_enforcement_failed", "invalid"],
  ["something_new", "invalid"],
])("the stop reason %s means %s", async (detail, reason) => {
  expect((await stream(detail, call(0))).finish).toMatchObject({ reason, detail });
});

test("later counts replace earlier ones, unless they are null", async () => {
  const start = { type: "message_start", message: { usage: { input_tokens: 5, cache_read_input_tokens: 7 } } };
  const later = { type: "message_delta", usage: { input_tokens: 9, cache_read_input_tokens: null, output_tokens: 2 } };
  expect((await stream("end_turn", start, later)).usage).toMatchObject({ inputTokens: 16, outputTokens: 2 });
});

test("the system prompt and the end of the history are cached, and nothing else is asked for", async () => {
  const cache_control = { type: "ephemeral" };
  const { messages, ...rest } = (await requestFor(hosted("anthropic"), { system: "Be kind." })).body;
  const system = [{ type: "text", text: "Be kind.", cache_control }];
  expect(rest).toEqual({ model: "m", stream: true, max_tokens: 16_384, cache_control, system });
});

test.each([
  [{ reasoning: "none" }, undefined],
  [{ reasoning: "minimal" }, "low"],
  [{ reasoning: 5000, id: "claude-opus-5-6" }, "medium"],
  [{ reasoning: "low", id: "claude-haiku-4-5-20251001" }, 2048],
  [{ reasoning: 10 }, 1024],
  [{ reasoning: 30_000 }, 30_000],
  [{ reasoning: 5000, maxOutputTokens: 2000 }, 1999],
  [{ reasoning: 5000, maxOutputTokens: 500 }, undefined],
])("%j thinks in a form that the model takes: %s", async (fields, asked) => {
  const { thinking, output_config, max_tokens } = await bodyFor([user("Hi")], fields);
  expect(thinking?.budget_tokens ?? output_config?.effort).toBe(asked);
  expect(thinking?.type).toBe({ string: "adaptive", number: "enabled" }[typeof asked]);
  expect(max_tokens).toBeGreaterThan(thinking?.budget_tokens ?? 0);
});

test("a budget is dropped only while the steps in progress lack their thinking block", async () => {
  const thinks = async (...turns) => !!(await bodyFor([user("Hi"), ...turns], { reasoning: 2000 })).thinking;
  const signed = (await stream("tool_use", thinking(0, { signature: "s" }), call(1))).turn();
  const bare = assistant(answered("a", "f"));
  expect([await thinks(bare), await thinks(bare, user("never mind"))]).toEqual([false, false]);
  expect([await thinks(signed, bare), await thinks(bare, assistant("Done"), user("More"))]).toEqual([true, true]);
});
