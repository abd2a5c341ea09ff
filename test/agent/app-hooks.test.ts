import * as v from "valibot";
import { expect, test, vi } from "vitest";
import { askUserTool } from "../../src/index.ts";
import { calling, resultsIn, said, scripted, tool } from "../support/agent.ts";

const redact = (request) => JSON.parse(JSON.stringify(request).replaceAll("4111", "****"));

test("beforeRequest changes what leaves, the provider's own record of a turn included, and not the chat", async () => {
  const requests = [];
  const model = {
    id: "scripted",
    async *stream(request) {
      requests.push(request);
      const text = requests.length === 1 ? "Is it 4111?" : "Fine.";
      yield { type: "text", delta: text };
      yield { type: "finish", reason: "done", opaque: btoa(text) };
    },
  };
  const { chat } = scripted([], { model, beforeRequest: async (request) => redact(request) });
  for (const text of ["My card is 4111", "Yes", "Thanks"]) await chat.send(text);
  expect(said(requests[2].turns).slice(0, 2)).toEqual(["user: My card is ****", "assistant: Is it ****?"]);
  expect(requests[2].turns.map((turn) => turn.opaque)).toEqual([
    undefined,
    undefined,
    undefined,
    btoa("Fine."),
    undefined,
  ]);
  expect(said(chat.getSnapshot().messages)[0]).toBe("user: My card is 4111");
});

test("beforeRequest sees the router's requests and summaries too", async () => {
  const [left, seen] = [[], []];
  const model = {
    id: "scripted",
    contextWindow: 3000,
    async *stream(request) {
      left.push(request);
      yield { type: "text", delta: "word ".repeat(400) };
      yield { type: "finish", reason: "done" };
    },
  };
  const tools = Array.from({ length: 20 }, (_, i) => tool(`t${i}`, () => {}));
  const { chat } = scripted([], {
    model,
    tools,
    router: { model },
    beforeRequest: (request) => void seen.push(request),
  });
  for (let i = 0; i < 6; i++) await chat.send("More");
  expect(seen).toEqual(left);
  expect(seen.map(({ system }) => system?.split(" ")[0])).toEqual(expect.arrayContaining(["Answer", "Summarise"]));
});

test.each([
  ["throws", () => Promise.reject(new Error("No consent")), "No consent"],
  ["returns no request", () => "hello", "must return a request"],
])("if beforeRequest %s, nothing is sent", async (_, beforeRequest, words) => {
  const { chat, requests } = scripted([], { beforeRequest });
  await expect(chat.send("Hi")).rejects.toMatchObject({ code: "bad_option", message: expect.stringContaining(words) });
  expect(requests).toEqual([]);
});

test("agent.run() has only its own tools, denies what needs a person, gives its output and stores nothing", async () => {
  const wire = vi.fn();
  const { agent, requests } = scripted(
    [calling("wire", ["ask_user", { question: "Sure?" }]), calling(["final_answer", { mood: "glad" }])],
    { system: "The agent's.", tools: [tool("agents_own", wire)] },
  );
  const { output } = await agent.run("Classify this", {
    system: "Classify.",
    tools: [tool("wire", wire, { needsApproval: true }), askUserTool()],
    output: v.object({ mood: v.string() }),
  });
  expect(output).toEqual({ mood: "glad" });
  expect([requests[0].system, ...requests[0].tools.map(({ name }) => name)]).toEqual([
    "Classify.",
    "wire",
    "ask_user",
    "final_answer",
  ]);
  expect(resultsIn(requests[1])).toEqual([expect.stringContaining("denied"), expect.stringContaining("declined")]);
  expect(wire).not.toHaveBeenCalled();
  expect(JSON.parse(await agent.export()).chats).toEqual([]);
});

test("agent.model is a copy", () => {
  const { agent } = scripted([]);
  agent.model[0].id = "changed";
  agent.model.pop();
  expect(agent.model).toMatchObject([{ id: "scripted" }]);
});
