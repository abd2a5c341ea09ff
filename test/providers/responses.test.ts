// The fixtures are synthetic.

import { expect, test } from "vitest";
import { hosted, read, requestFor, sse, user } from "./exchange.ts";

const stream = (items, response = {}, first = 0) =>
  read(
    "openai",
    sse(
      ...items.map((item, index) => ({ type: "response.output_item.done", output_index: first + index, item })),
      { type: "keepalive" },
      { type: "response.completed", response: { output: items, ...response } },
    ),
  );
const sentBack = async (turn) =>
  (await requestFor(hosted("openai"), { turns: [user("Hi"), turn] })).body.input.slice(1, -1);

const reasoning = { type: "reasoning", id: "rs_1", summary: [], encrypted_content: "sealed" };
const message = { type: "message", id: "msg_1", phase: "commentary", content: [{ type: "output_text", text: "Hi" }] };
const call = { type: "function_call", id: "fc_1", call_id: "call_1", name: "f", arguments: "{}" };

test("items go back in order with their ids and phase, and reasoning without its status", async () => {
  const items = await sentBack((await stream([{ ...reasoning, status: "completed" }, message, call])).turn());
  expect(items).toMatchObject([reasoning, message, call]);
  expect(items[0]).toEqual(reasoning);
});

test("reasoning that is not encrypted stays behind, and so do the ids that depend on it", async () => {
  const items = await sentBack((await stream([{ ...reasoning, encrypted_content: null }, message, call])).turn());
  expect(items.map(({ type, id, phase }) => [type, id, phase])).toEqual([
    ["message", undefined, "commentary"],
    ["function_call", undefined, undefined],
  ]);
});

test("reasoning that nothing followed is not sent", async () => {
  const items = await sentBack((await stream([message, reasoning, { ...message, content: [] }])).turn());
  expect(items.map(({ type }) => type)).toEqual(["message"]);
});

test("a call is not doubled when the closing snapshot numbers it otherwise, and needs no state", async () => {
  expect(await stream([call], {}, 1)).toMatchObject({
    calls: [{ providerId: "call_1" }],
    finish: { opaque: undefined },
  });
});

test.each([
  [{ status: "incomplete", incomplete_details: { reason: "content_filter" } }, "refusal"],
  [{ status: "incomplete", incomplete_details: { reason: "reasoning_deadline_exceeded" } }, "invalid"],
  [{ status: "cancelled" }, "invalid"],
])("%j means %s", async (response, reason) => {
  expect((await stream([call], response)).finish.reason).toBe(reason);
});

test.each([
  [{}, {}],
  [
    { reasoning: "none", maxOutputTokens: 99 },
    { reasoning: { effort: "none" }, max_output_tokens: 99 },
  ],
  [{ reasoning: 20_000 }, { reasoning: { effort: "high", summary: "auto" }, include: ["reasoning.encrypted_content"] }],
])("%j adds only %j, and nothing is stored", async (fields, expected) => {
  const { input, ...rest } = (await requestFor(hosted("openai", fields))).body;
  expect(rest).toEqual({ model: "m", stream: true, store: false, ...expected });
});

test("items are told apart by their ids where a server sends no output_index, as llama.cpp does", async () => {
  const calls = ["Oslo", "Lima"].map((city) => ({
    type: "function_call",
    call_id: city,
    name: "f",
    arguments: `{"city":"${city}"}`,
  }));
  const reply = await read(
    "openai",
    sse(
      { type: "response.output_item.added", item: { ...message, content: [] } },
      { type: "response.output_text.delta", item_id: message.id, delta: "Hi" },
      ...calls.flatMap((item) => [
        { type: "response.output_item.added", item: { ...item, arguments: "" } },
        { type: "response.function_call_arguments.delta", item_id: item.call_id, delta: item.arguments },
      ]),
      ...[message, ...calls].map((item) => ({ type: "response.output_item.done", item })),
      { type: "response.completed", response: { output: [message, ...calls] } },
    ),
  );
  expect([reply.text, ...reply.calls.map(({ input }) => input.city)]).toEqual(["Hi", "Oslo", "Lima"]);
});
