// @vitest-environment happy-dom

import { expect, test } from "vitest";
import { memoryTool } from "../../src/index.ts";
import { calling, callsIn, said, scripted, tool } from "../support/agent.ts";

test("a test agent runs the real loop in happy-dom, with the DOM, memory and files, and sets no global", async () => {
  const globals = Object.keys(globalThis);
  const { agent, chat, requests } = scripted([calling("retitle", ["memory", { action: "save", value: "Tea" }])], {
    tools: [
      memoryTool(),
      tool("retitle", async (_, { files }) => (document.title = await files[0].text()), { inTab: true }),
    ],
  });
  await chat.send(["Go", new File(["New title"], "title.txt")]);

  expect(callsIn(chat)).toMatchObject([{ state: "done" }, { state: "done" }]);
  expect([document.title, said(requests[0].turns)[0]]).toEqual(["New title", expect.stringContaining("New title")]);
  expect(await agent.memory().list()).toMatchObject([{ value: "Tea" }]);
  expect(Object.keys(globalThis)).toEqual(globals);
});
