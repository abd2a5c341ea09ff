import * as v from "valibot";
import { expect, test } from "vitest";
import { askUserTool, defineTool } from "../../src/index.ts";
import { callIn, calling, resultsIn, scripted, statesIn } from "../support/agent.ts";

const asking = calling(["ask_user", { question: "Which size?", choices: ["Small", "Large"] }]);

test("a question waits, is marked in the list, and the first answer is its result", async () => {
  const { agent, chat, requests } = scripted([asking], { tools: [askUserTool()] });
  const run = chat.send("Tea, please");
  const { callId, input } = await callIn(chat, "question");
  expect([chat.getSnapshot().status, input.choices]).toEqual(["question", ["Small", "Large"]]);
  expect(await agent.chats.list()).toMatchObject([{ waiting: true }]);

  await chat.approve(callId);
  await Promise.all([chat.respond(callId, " Large "), chat.respond(callId, "Small")]);
  await run;
  await chat.respond(callId, "Too late");
  expect(resultsIn(requests[1])).toEqual(["Large"]);
});

test("an answer that the schema refuses is refused with the reason, and the question stays", async () => {
  const answer = v.object({ guests: v.pipe(v.number(), v.maxValue(8, "We seat eight at most.")) });
  const { chat, requests } = scripted([calling("ask_party")], {
    tools: [defineTool({ name: "ask_party", description: "Ask how many are coming.", answer })],
  });
  const run = chat.send("A table");
  const { callId } = await callIn(chat, "question");
  await expect(chat.respond(callId, { guests: 12 })).rejects.toMatchObject({
    code: "bad_option",
    message: expect.stringContaining("We seat eight at most"),
  });
  expect(chat.getSnapshot().status).toBe("question");
  await chat.respond(callId, { guests: "4" });
  await run;
  expect(resultsIn(requests[1])).toEqual(['{"guests":4}']);
});

test("a question can be declined, and a long answer is kept whole", async () => {
  const { chat, requests } = scripted([asking, asking], { tools: [askUserTool()], limits: { maxResultChars: 200 } });
  const run = chat.send("Tea, please");
  await chat.deny((await callIn(chat, "question")).callId);
  const { callId } = await callIn(chat, "question");
  await chat.respond(callId, "big".repeat(500));
  await run;
  expect(statesIn(chat)).toEqual(["ask_user denied", "ask_user done"]);
  expect(resultsIn(requests[1])).toEqual(["The user declined to answer."]);
  expect(await chat.result(callId)).toBe("big".repeat(500));
});

test("a tool has `run` or `answer`, never both", () => {
  expect(() => defineTool({ name: "both", description: "Both.", answer: v.string(), run() {} })).toThrow("`run`");
});

test("a subscriber to the list sees that a chat no longer waits, while its run goes on", async () => {
  const { agent, chat } = scripted([asking, () => new Promise(() => {})], { tools: [askUserTool()] });
  let latest = [];
  agent.chats.subscribe((chats) => {
    latest = chats;
  });
  chat.send("Tea, please").catch(() => {});
  const { callId } = await callIn(chat, "question");
  await expect.poll(() => latest[0]?.waiting).toBe(true);
  await chat.respond(callId, "Large");
  await expect.poll(() => latest[0].waiting).toBeUndefined();
});
