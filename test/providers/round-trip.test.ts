// Whole exchanges with the strict test server, whose answers are scripted.

import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { resolveEndpoint } from "../../src/providers/hosts.ts";
import { checkKey, listModels } from "../../src/providers/models.ts";
import { windowIn } from "../../src/providers/overflow.ts";
import { PROTOCOLS, type ProviderServer, startProviderServer } from "../support/provider-server.ts";
import { answered, ask, assistant, tool, user } from "./exchange.ts";

const KEY = "sk-test-0123456789abcdef";
const PNG = { type: "image", mediaType: "image/png", data: "AAAA" } as const;
const GIF = { ...PNG, mediaType: "image/gif" };
const tools = [tool("weather.get", { properties: { city: { type: "string" } } })];
const twoCalls = {
  reasoning: "Two cities.",
  text: "Looking now.",
  calls: ["Oslo", "東京"].map((city) => ({ name: "weather_get", input: { city } })),
};

let server: ProviderServer;
beforeAll(async () => {
  server = await startProviderServer({ key: KEY, contextTokens: 5000 });
});
afterEach(() => {
  server.answer = () => "OK";
  expect(server.refused.splice(0)).toEqual([]);
});
afterAll(() => server.close());

describe.each([...PROTOCOLS, "mistral", "deepseek", "moonshot", "openrouter"] as const)("%s", (provider) => {
  const model = (fields?) => server.model(provider, fields);

  test("parallel calls, their results and the signed reasoning go back in one request", async () => {
    server.answer = ({ step, results }) => (step ? results.join(" and ") : twoCalls);
    const request = { system: "Be brief.", tools, turns: [user("Weather?")] };
    const first = await ask(model({ reasoning: 2000 }), request);
    expect(first).toMatchObject({ reasoning: "Two cities.", text: "Looking now.", finish: { reason: "done" } });
    expect(first.calls).toMatchObject(twoCalls.calls.map(({ input }) => ({ name: "weather.get", input })));
    expect(first.finish.opaque).toBeDefined();

    request.turns.push(first.turn([{ text: "cold" }, { text: "Error: no data", isError: true }]));
    const second = await ask(model({ reasoning: 2000 }), request);
    expect(second.text).toBe("cold and Error: no data");
    expect(server.requests.at(-1).messages[1].calls.map((call) => call.isError)).toEqual([false, true]);

    request.turns.push(second.turn(), user("Thanks"));
    expect((await ask(model(), request)).error).toBeUndefined();
  });

  test("a history from other hosts, with odd ids, names and gaps, is accepted", async () => {
    const turns = [
      user("One \ud83d"),
      user("Two"),
      assistant(
        "",
        answered("a", "查天气", { providerId: "functions.find:7" }),
        answered("b", "", { providerId: "0" }),
      ),
      assistant({ type: "reasoning", text: "Hm." }),
      assistant(
        " \n",
        answered("c", "gone.tool", { providerId: "0" }),
        answered("d", "x", { providerId: "x".repeat(90) }),
      ),
      user("never mind"),
      assistant("Cut off"),
      assistant(answered("e", "weather.get", { result: { text: " ", images: [PNG, GIF], isError: true } })),
      assistant("Also cut off"),
    ];
    expect(await ask(model({ reasoning: 2000 }), { tools, turns })).toMatchObject({ text: "OK", error: undefined });
  });

  test.each(["length", "refusal"] as const)("a %s stop is told from a clean one", async (finish) => {
    server.answer = () => ({ text: "Half", finish });
    expect(await ask(model())).toMatchObject({ text: "Half", finish: { reason: finish } });
  });

  test("a stream that just closes has no finish", async () => {
    server.answer = () => ({ ...twoCalls, finish: "drop" });
    expect(await ask(model())).toMatchObject({ text: "Looking now.", finish: undefined, error: undefined });
  });

  test("usage is counted alike", async () => {
    const usage = { inputTokens: 100, outputTokens: 30, cacheReadTokens: 60, cacheWriteTokens: 0, reasoningTokens: 20 };
    server.answer = () => ({ text: "Hi", usage });
    expect((await ask(model())).usage).toEqual(usage);
  });

  test("an abort rejects with its reason, and hangs up", async () => {
    const stop = new AbortController();
    server.answer = () => ({ text: "a b", pause: (_, index) => index && new Promise(() => {}) });
    const emit = (event) => event.type === "text" && stop.abort("stopped");
    expect(await ask(model(), {}, { signal: stop.signal, emit })).toMatchObject({ error: "stopped", text: "a " });
    await expect.poll(() => server.requests.at(-1).signal.aborted).toBe(true);
  });

  test("a wrong key, a missing one and an overflow each have their code", async () => {
    const { error } = await ask(model({ apiKey: "sk-wrong-key-9876" }));
    expect(error.code).toBe("bad_key");
    expect(error.message).not.toMatch(/wrong|9876/);
    expect((await ask(model({ apiKey: undefined }))).error.code).toBe("no_key");
    const overflow = (await ask(model(), { turns: [user("x".repeat(30_000))] })).error;
    expect([overflow.code, windowIn(overflow.message)]).toEqual(["context_overflow", 5000]);
  });

  test("chat models are listed over all pages, and a key is checked", async () => {
    const endpoint = resolveEndpoint(model(), server.origin);
    const options = { signal: new AbortController().signal };
    const models = await listModels(endpoint, { apiKey: KEY }, options);
    expect(models.map(({ id }) => id)).toEqual(["test-model", "test-model-2"]);
    await checkKey(endpoint, { apiKey: KEY }, options);
    expect(server.log.at(-1).url).toMatch(provider === "openrouter" ? /\/key$/ : /\/models$/);
    await expect(checkKey(endpoint, { apiKey: "nope" }, options)).rejects.toMatchObject({ code: "bad_key" });
  });
});

test.each(PROTOCOLS)("%s takes images from the user and from a tool", async (provider) => {
  const call = answered("a", "look", { result: { text: "A map.", images: [PNG], isError: false } });
  await ask(server.model(provider), { turns: [{ role: "user", parts: [GIF] }, assistant(call)] });
  const { messages, results } = server.requests.at(-1);
  expect(messages[0].images).toEqual(["image/gif"]);
  expect((provider === "openai-compatible" ? messages[2] : messages[1].calls[0]).images).toEqual(["image/png"]);
  expect(results).toEqual(["A map."]);
});

test("a redirect is reported, and not followed", async () => {
  server.answer = () => ({ status: 307, headers: { location: `${server.origin}/elsewhere` } });
  const { error } = await ask(server.model("openai"));
  expect(error).toMatchObject({ code: "bad_request", message: expect.stringContaining("redirect") });
  expect(server.log.map(({ url }) => url)).not.toContain("/elsewhere");
});

describe("the test server refuses", () => {
  test.each(["anthropic", "openai", "gemini"] as const)(
    "a signature of %s once anything before it changed",
    async (provider) => {
      server.answer = () => twoCalls;
      const model = server.model(provider);
      const turn = (await ask(model, { tools, turns: [user("Hi")] })).turn();
      const request = { tools, turns: [user("Hi"), turn] };
      await ask({ ...model, id: "other" }, request);
      await ask(model, { ...request, system: "New" });
      await ask(model, { ...request, tools: [...tools, tool("more")] });
      await ask(model, { ...request, turns: [user("Ho"), turn] });
      expect(server.refused.splice(0)).toEqual(Array(4).fill(expect.stringContaining("different conversation")));
    },
  );

  const damage = [
    ["anthropic", /no tool_result/, (body) => body.messages[2].content.shift()],
    ["anthropic", /blank/, (body) => body.messages[1].content.unshift({ type: "text", text: "" })],
    [
      "anthropic",
      /thinking block/,
      (body) => Object.assign(body, { thinking: { type: "enabled", budget_tokens: 1024 } }),
    ],
    ["openai-compatible", /no tool message/, (body) => body.messages.pop() && body.messages.pop()],
    ["openai-compatible", /answers no call/, (body) => body.messages.splice(1, 1)],
    ["mistral", /cannot follow/, (body) => body.messages.push({ role: "user", content: "Hi" })],
    ["deepseek", /reasoning_content/, (body) => delete body.messages[1].reasoning_content],
    ["openai", /no output/, (body) => body.input.pop()],
    ["openai", /strict/, (body) => delete body.tools[0].strict],
    ["gemini", /number of function responses/, (body) => body.contents[2].parts.pop()],
    ["gemini", /missing a thought_signature/, (body) => delete body.contents[1].parts[0].thoughtSignature],
  ] as const;
  test.each(damage)("%s: %s", async (provider, complaint, change) => {
    const turns = [user("Hi"), assistant(answered("a", "one"), answered("b", "two"))];
    const damaging = (url, init) => {
      const body = JSON.parse(init.body);
      change(body);
      if (body.messages?.at(-1).role === "assistant") body.messages.push({ role: "user", content: "Hi" });
      return fetch(url, { ...init, body: JSON.stringify(body) });
    };
    expect((await ask(server.model(provider), { tools, turns }, { fetch: damaging })).error.code).toBe("bad_request");
    expect(server.refused.splice(0)).toEqual([expect.stringMatching(complaint)]);
  });
});
