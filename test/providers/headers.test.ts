import { expect, test } from "vitest";
import { inTurn, useProvider } from "../support/provider.ts";
import { agentWith } from "./hosted-agent.ts";

const provider = useProvider({});
const TOKEN = "tok-7Hq2xZp9Lw";

test("a headers function is asked once for each request, retry, list of models and check, and for nothing else", async () => {
  let asked = 0;
  const model = provider.server.model("openai", { headers: async () => ({ authorization: `Bearer ${++asked}` }) });
  provider.server.answer = inTurn({ status: 429, headers: { "retry-after-ms": "1" } }, "OK");
  const { agent, chat } = agentWith(model);
  await agent.keys.has(model);
  await chat.send("Hi");
  await agent.models({ provider: "openai", baseUrl: model.baseUrl });
  await agent.keys.check(model);
  expect(provider.server.log.map(({ headers }) => headers.authorization)).toEqual(
    [1, 2, 3, 4].map((n) => `Bearer ${n}`),
  );
  expect(asked).toBe(4);
});

test.each([
  ["threw", () => Promise.reject(new Error(TOKEN))],
  ["must be an object", () => TOKEN],
  ["legal header names and values", () => ({ authorization: `${TOKEN}\n${TOKEN}` })],
])("a headers function that fails sends nothing, and the error says: %s", async (words, headers) => {
  const { chat } = agentWith(provider.server.model("openai", { headers }));
  const error = await chat.send("Hi").catch((thrown) => thrown);
  expect(error).toMatchObject({ code: "bad_option", message: expect.stringContaining(words) });
  expect(error.message).not.toContain(TOKEN);
  expect(provider.server.log).toEqual([]);
});

test("what a headers function gave is hidden where the provider echoes it", async () => {
  provider.server.answer = () => ({ status: 401, body: { error: { message: `Expired: ${TOKEN}` } } });
  const { chat } = agentWith(provider.server.model("openai", { headers: () => ({ authorization: TOKEN }) }));
  await expect(chat.send("Hi")).rejects.toMatchObject({
    code: "bad_key",
    message: expect.stringContaining("Expired: [hidden]"),
  });
});
