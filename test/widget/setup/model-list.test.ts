import { expect, test } from "vitest";
import { createAgent } from "../../../src/index.ts";
import { listModels } from "../../../src/providers/models.ts";
import { toModel } from "../../../src/widget/setup/connect.ts";
import { defaultModel, formatPrice, searchModels } from "../../../src/widget/setup/model-list.ts";

const listOf = (ids: string) => ids.split(" ").map((id) => ({ id }));
const endpoint = { provider: "openai-compatible", baseUrl: "http://localhost/v1" } as const;

test.each([
  ["claude-opus-4-7 claude-sonnet-4-20250514 claude-sonnet-4-6 claude-sonnet-4-5-20250929", "claude-sonnet-4-6"],
  ["gpt-3.5-turbo gpt-4.1-mini gpt-5.5-pro gpt-5.4-mini gpt-5-mini", "gpt-5.4-mini"],
  ["a/tiny:free anthropic/claude-sonnet-4.6 anthropic/claude-sonnet-5", "anthropic/claude-sonnet-5"],
  ["llama3 qwen3", "llama3"],
])("a list starts on the newest model of a mid-priced family, or else on its first: %s", (ids, expected) => {
  expect(defaultModel(listOf(ids)).id).toBe(expected);
});

test("a list does not start on a model that takes no tools", () => {
  expect(defaultModel([{ id: "a", takesTools: false }, { id: "b" }]).id).toBe("b");
});

test.each(["gpt 4o", " GPT-4O ", "4o openai", "ｇｐｔ４ｏ", "omni"])("a search for %j finds the model", (query) => {
  const models = [{ id: "openai/gpt-4o", name: "Omni" }, ...listOf("openai/gpt-5 google/gemini")];
  expect(searchModels(models, query)).toEqual([models[0]]);
});

test("a small price keeps its digits, and a price of 0 is free", () => {
  expect(formatPrice({ input: 0.0045, output: 150 })).toBe("$0.0045 / $150");
  expect(formatPrice({ input: 0.1, output: 2.5 })).toBe("$0.10 / $2.50");
  expect(formatPrice({ input: 0, output: 0 })).toBeUndefined();
});

test("the agent takes a listed model with undefined prices, and with sizes of 0 or as text", () => {
  const price = { input: 1, output: 2, cacheRead: undefined };
  const model = toModel(endpoint, { id: "a", price, contextWindow: "8192", maxOutputTokens: 0 });
  expect(createAgent({ model }).model).toStrictEqual([
    { ...endpoint, id: "a", price: { input: 1, output: 2 }, contextWindow: 8192 },
  ]);
});

test("a listed output limit is passed on, but not to Groq, which counts it against a minute's tokens", () => {
  const limitAt = (provider) => toModel({ provider }, { id: "a", maxOutputTokens: 8192 }).maxOutputTokens;
  expect([limitAt("anthropic"), limitAt("groq")]).toEqual([8192, undefined]);
});

test("picture, video, speech and batch-only models are not listed", async () => {
  const data = listOf(
    "grok-imagine-video flux-1-dev veo-3 qwen3-asr-flash a/b:batch llama-prompt-guard-2 a/b qwen3-vl",
  );
  const fetch = async () => Response.json({ data });
  const listed = await listModels(endpoint, {}, { signal: new AbortController().signal, fetch });
  expect(listed.map(({ id }) => id)).toEqual(["a/b", "qwen3-vl"]);
});

test("a list that does not come in time is `unreachable`", async () => {
  const signal = AbortSignal.abort(new DOMException("signal timed out", "TimeoutError"));
  await expect(listModels(endpoint, {}, { signal })).rejects.toMatchObject({
    code: "unreachable",
    message: expect.stringContaining("took too long"),
  });
});
