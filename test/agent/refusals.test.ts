import { expect, test } from "vitest";
import { AgentError } from "../../src/index.ts";
import { scriptedModel } from "../../src/testing/index.ts";
import { calling, said, scripted, tool } from "../support/agent.ts";

/** A provider whose filter refuses every request in which `isRefused` finds something. */
function filtered(code, isRefused) {
  return scriptedModel(({ turns }) => {
    if (isRefused(said(turns).join())) throw new AgentError(code, "Content Exists Risk");
    return said(turns).at(-1) === "user: Read it" ? calling("read") : "Fine.";
  });
}

test.each([
  ["a message", "bad_request", "POISON"],
  ["a file", "refusal", new File(["POISON"], "a.txt")],
  ["a result", "refusal", "Read it"],
])("after %s that a filter refuses (%s), the next message is answered", async (_, code, input) => {
  const model = filtered(code, (text) => text.includes("POISON"));
  const { chat } = scripted([], { model, tools: [tool("read", () => "POISON")] });
  await chat.send("My name is Ada");
  await expect(chat.send(input)).rejects.toMatchObject({ code });
  expect((await chat.send("Thanks")).text).toBe("Fine.");

  model.requests.length = 0;
  await chat.send("Again");
  expect(model.requests.map(({ turns }) => said(turns).join())).toEqual([
    expect.stringMatching(/Ada.*provider refused it/),
  ]);
});

test("a refusal that has another cause costs the chat none of its messages", async () => {
  let isBroken = true;
  const model = filtered("bad_request", () => isBroken);
  const { chat } = scripted([], { model });
  for (const text of ["One", "Two"]) await expect(chat.send(text)).rejects.toThrow("Content Exists Risk");
  isBroken = false;
  await chat.send("Three");
  expect(said(model.requests.at(-1).turns)).toEqual(["user: One", "user: Two", "user: Three"]);
});
