import { expect, test, vi } from "vitest";
import { AgentError } from "../../src/index.ts";
import { callIn, calling, said, scripted, statesIn, tool, until } from "../support/agent.ts";
import { gate, never } from "../support/gate.ts";

const queued = (chat) => until(chat, ({ messages }) => messages.at(-1)?.queued);

test("steering cancels what has not started, lets the rest finish, and is in the very next request", async () => {
  const finish = gate();
  const book = vi.fn(() => finish.then(() => "booked"));
  const { chat, requests } = scripted([calling("book", "book", "wire"), "Lisbon it is."], {
    tools: [tool("book", book, { sequential: true }), tool("wire", book, { needsApproval: true })],
  });
  const first = chat.send("Paris");
  await callIn(chat, "running");
  const second = chat.send("No, Lisbon!", { steer: true });
  await callIn(chat, "cancelled");
  finish.open();

  expect(await second).toEqual(await first);
  expect(statesIn(chat)).toEqual(["book done", "book cancelled", "wire cancelled"]);
  expect(book).toHaveBeenCalledOnce();
  expect(requests).toHaveLength(2);
  expect(said(requests[1].turns)).toEqual([
    "user: Paris",
    expect.stringMatching(/booked.*cancelled/),
    "user: No, Lisbon!",
  ]);
});

test.each([
  ["calls", calling("book"), ["book cancelled"]],
  ["a final answer", "Paris it is.", []],
])("a response with %s that was under way does not get ahead of the steering message", async (_, answer, states) => {
  const [asked, finish, book] = [gate(), gate(), vi.fn()];
  const { chat, requests } = scripted([() => asked.open() ?? finish.then(() => answer), "Lisbon it is."], {
    tools: [tool("book", book, { readOnly: true })],
  });
  const run = chat.send("Paris");
  await asked;
  chat.send("No, Lisbon!", { steer: true });
  await queued(chat);
  finish.open();
  expect((await run).text).toBe("Lisbon it is.");
  expect([statesIn(chat), book.mock.calls]).toEqual([states, []]);
  expect(said(requests[1].turns).at(-1)).toBe("user: No, Lisbon!");
});

test("a request that is made again carries a steering message that came meanwhile", async () => {
  const [asked, fail] = [gate(), gate()];
  const busy = new AgentError("overloaded", "Busy.", { retryAfterMs: 1 });
  const { chat, requests } = scripted([() => asked.open() ?? fail.then(() => Promise.reject(busy))]);
  const run = chat.send("Paris");
  await asked;
  chat.send("No, Lisbon!", { steer: true });
  await queued(chat);
  fail.open();
  await run;
  expect(requests.map(({ turns }) => said(turns))).toEqual([["user: Paris"], ["user: Paris", "user: No, Lisbon!"]]);
});

test("with no run it is a plain send, and after Stop it stays in the chat", async () => {
  const asked = gate();
  const { chat } = scripted(["Hello.", () => asked.open() ?? never()]);
  expect((await chat.send("Hi", { steer: true })).text).toBe("Hello.");
  const runs = [chat.send("Paris"), asked.then(() => chat.send("No!", { steer: true }))];
  await queued(chat);
  await chat.stop();
  expect((await Promise.all(runs)).map(({ status }) => status)).toEqual(["stopped", "stopped"]);
  expect(chat.getSnapshot().messages.slice(2)).toMatchObject([{ role: "user" }, { parts: [{ text: "No!" }] }]);
  expect(chat.getSnapshot().messages[3].queued).toBeUndefined();
});

test("steering leaves the guard on repeating an interrupted call switched on", async () => {
  const [asked, steered] = [gate(), gate()];
  const { chat } = scripted([calling("pay"), () => asked.open() ?? steered.then(() => "Hm."), calling("pay")], {
    tools: [tool("pay", never, { timeoutMs: 1 })],
  });
  chat.send("Pay").catch(() => {});
  await asked;
  chat.send("Hurry", { steer: true }).catch(() => {});
  await queued(chat);
  steered.open();
  await callIn(chat, "approval");
  expect(statesIn(chat)).toEqual(["pay interrupted", "pay approval"]);
});

test("the router keeps the tools for the first message beside those for the one that steers", async () => {
  const names = ["flights", "weather", ...Array.from({ length: 25 }, (_, i) => `other${i}`)].reverse();
  const { chat, requests } = scripted([calling("flights")], {
    tools: names.map((name) => tool(name, () => {}, { needsApproval: true })),
  });
  chat.send("Find flights");
  await callIn(chat, "approval");
  await chat.send("And the weather", { steer: true });
  expect(requests[1].tools.map(({ name }) => name)).toEqual(expect.arrayContaining(["flights", "weather"]));
});

test("a search finds a steering message that the model has not read yet", async () => {
  const { agent, chat } = scripted([calling("book")], { tools: [tool("book", () => new Promise(() => {}))] });
  chat.send("Paris").catch(() => {});
  await callIn(chat, "running");
  chat.send("No, Lisbon!", { steer: true }).catch(() => {});
  await until(chat, ({ messages }) => messages.at(-1).queued);
  expect(await agent.chats.search("lisbon")).toHaveLength(1);
});
