import { expect, test } from "vitest";
import { callIn, calling, said, scripted, statesIn, tool, until } from "../support/agent.ts";
import { gate, never } from "../support/gate.ts";

const shown = (chat) => said(chat.getSnapshot().messages);
const idOf = (chat, index) => chat.getSnapshot().messages[index].id;
const tools = [
  tool("book", ({ city }) => `ticket to ${city}`),
  tool("look", () => "a view", { readOnly: true }),
  tool("wire", () => {}, { needsApproval: true }),
];

test("replace takes back a message and all after it, and the model is told of effects that stay, edit after edit", async () => {
  const { chat, requests } = scripted(
    ["Hello.", calling("look", ["book", { city: "Paris" }]), "Booked.", "One.", "Two."],
    { tools },
  );
  await chat.send("Hi");
  await chat.send("Paris");
  await chat.send("Lisbon", { replace: idOf(chat, 2) });
  await chat.send("Porto", { replace: idOf(chat, 2) });

  expect(shown(chat)).toEqual(["user: Hi", "assistant: Hello.", "user: Porto", "assistant: Two."]);
  const turns = said(requests.at(-1).turns);
  expect(turns).toEqual([
    "user: Hi",
    "assistant: Hello.",
    expect.stringMatching(/not undone.*book.*ticket to Paris.*\|Porto$/s),
  ]);
  expect(turns[2]).not.toMatch(/look|Lisbon/);
});

test("replace stops the run and those behind it, and refuses an id that is not a message of the user's", async () => {
  const { chat } = scripted([calling("wire"), "Fine."], { tools });
  const runs = [chat.send("One"), chat.send("Two")];
  await callIn(chat, "approval");
  await expect(chat.send("No", { replace: idOf(chat, 1) })).rejects.toMatchObject({ code: "bad_option" });
  expect(chat.getSnapshot().status).toBe("approval");
  await chat.send("Three", { replace: idOf(chat, 0) });
  expect((await Promise.all(runs)).map(({ status }) => status)).toEqual(["stopped", "stopped"]);
  expect(shown(chat)).toEqual(["user: Three", "assistant: Fine."]);
});

test("a summary that covers a replaced message goes with it", async () => {
  const requests = [];
  const model = {
    id: "scripted",
    contextWindow: 2000,
    async *stream(request) {
      requests.push(request);
      yield { type: "text", delta: request.system ? "The secret is plum." : "word ".repeat(300) };
      yield { type: "finish", reason: "done" };
    },
  };
  const { chat } = scripted([], { model });
  for (const text of ["Hi", "The secret is plum.", "Three", "Four", "Five", "Six"]) await chat.send(text);
  expect(said(requests.at(-1).turns)[0]).toContain("A summary");
  await chat.send("No secret", { replace: idOf(chat, 2) });
  expect(JSON.stringify(requests.at(-1))).not.toContain("plum");
  expect(said(requests.at(-1).turns)[0]).toBe("user: Hi");
});

test("fork keeps both: the history before a message, or all of it with its open calls closed", async () => {
  const { agent, chat } = scripted(["Hello.", calling("wire"), "In the branch."], { tools });
  await chat.send("Hi");
  chat.send("Wire it").catch(() => {});
  await callIn(chat, "approval");

  const [before, whole] = [await chat.fork(idOf(chat, 2)), await chat.fork()];
  expect(shown(before)).toEqual(["user: Hi", "assistant: Hello."]);
  expect([whole.getSnapshot().status, statesIn(whole)]).toEqual(["idle", ["wire cancelled"]]);
  expect((await before.send("Other")).text).toBe("In the branch.");
  expect([chat.getSnapshot().status, shown(chat).length]).toEqual(["approval", 4]);
  expect(await agent.chats.list()).toHaveLength(3);
  await expect(chat.fork("nothing")).rejects.toMatchObject({ code: "bad_option" });
});

test("the model is told that a message was stopped, so the next does not read as part of it", async () => {
  const asked = gate();
  const { chat, requests } = scripted([() => asked.open() ?? never()]);
  chat.send("Put ten tins in my cart");
  await asked;
  await chat.stop();
  await chat.send("When do you open?");
  expect(said(requests[1].turns)).toEqual([
    "user: Put ten tins in my cart",
    expect.stringMatching(/^assistant: \[The user stopped/),
    "user: When do you open?",
  ]);
});

test("stop({ keep: true }) leaves what had streamed in the model's history, and its known tokens are counted", async () => {
  const requests = [];
  const model = {
    id: "scripted",
    async *stream(request) {
      requests.push(request);
      yield { type: "usage", usage: { inputTokens: 70 } };
      yield { type: "text", delta: "1. Sencha 2. Oolong" };
      if (requests.length === 1) await never();
      yield { type: "finish", reason: "done" };
    },
  };
  const { chat } = scripted([], { model });
  const run = chat.send("List teas");
  await until(chat, ({ messages }) => messages.length === 2);
  await chat.stop({ keep: true });
  expect((await run).usage.inputTokens).toBe(70);
  await chat.send("More about number 2");
  expect(said(requests[1].turns)[1]).toMatch(/^assistant: 1. Sencha 2. Oolong\n\n\[The user stopped/);
});
