// Names, ids and keys on the way out and back, against the strict test server with scripted answers.

import fc from "fast-check";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { PROTOCOLS, type ProviderServer, startProviderServer } from "../support/provider-server.ts";
import { answered, ask, assistant, hosted, requestFor, tool, user } from "./exchange.ts";

let server: ProviderServer;
beforeAll(async () => {
  server = await startProviderServer();
});
afterEach(() => expect(server.refused.splice(0)).toEqual([]));
afterAll(() => server.close());

describe.each([...PROTOCOLS, "mistral", "openrouter"] as const)("%s", (provider) => {
  test("any tool name goes out legal and comes back as it was", async () => {
    const long = "x".repeat(70);
    const names = [
      "a.b",
      "a b",
      "a_b",
      "a_b_2",
      "天气",
      "库存",
      "1st",
      `${long}1`,
      `${long}2`,
      "__proto__",
      "constructor",
    ];
    server.answer = (seen) => ({ calls: [...seen.tools, "made.up"].map((name) => ({ name })) });
    const { calls } = await ask(server.model(provider), { tools: names.map((name) => tool(name)) });
    expect(calls.map(({ name }) => name)).toEqual([...names, "made.up"]);
    expect(server.requests.at(-1).tools.slice(2, 4)).toEqual(["a_b", "a_b_2"]);
    expect(server.requests.at(-1).declarations[4].description).toContain("天气");
  });

  test("any property name goes out legal and comes back as it was, and free-form keys are left alone", async () => {
    const schema = JSON.parse(`{
      "required": ["城市"],
      "properties": {
        "城市": {}, "国家": {}, "__proto__": {}, "a b": {}, "a_b": {},
        "free": { "additionalProperties": { "properties": { "$top": {} } } },
        "list[]": { "type": "array", "items": { "anyOf": [{ "$ref": "#" }, { "type": "null" }] } }
      }
    }`);
    const input = JSON.parse(`{
      "城市": "北京", "国家": "中国", "__proto__": 1, "a b": 2, "a_b": 3,
      "free": { "a b": { "$top": 4 }, "_top": {} },
      "list[]": [null, { "list[]": [{ "城市": "上海" }] }]
    }`);
    // The model repeats the call that it sees in the history.
    server.answer = ({ messages }) => ({ calls: messages[1].calls.map((call) => ({ name: "f", input: call.input })) });
    const turns = [user("Hi"), assistant(answered("a", "f", { input }))];
    const { calls } = await ask(server.model(provider), { tools: [tool("f", schema)], turns });
    expect(calls[0].arguments).toBe(JSON.stringify(input));

    const { declarations, messages } = server.requests.at(-1);
    const sent = messages[1].calls[0].input;
    expect(Object.keys(sent)).toEqual(Object.keys(declarations[0].schema.properties));
    expect(declarations[0].schema.required).toEqual([Object.keys(sent)[0]]);
    expect(Object.keys(sent.free)).toEqual(["a b", "_top"]);
  });

  test("whatever the ids and names, a request is accepted, begins as the one before, and changes nothing", async () => {
    const providerId = fc.constantFrom(undefined, "", "0", "functions.find:7", "x".repeat(60), "call_1", "abcDEF123");
    const call = fc.record({ providerId, name: fc.constantFrom("a.b", "a_b", "a b", "", "天") });
    const steps = fc.array(fc.array(call, { minLength: 1, maxLength: 3 }), { minLength: 1, maxLength: 4 });
    server.answer = () => "OK";
    const property = fc.asyncProperty(steps, async (calls) => {
      const request = { system: "Hi", tools: [tool("a.b")], turns: [user("Hi")] };
      let before = "";
      for (const [n, step] of calls.entries()) {
        request.turns.push(assistant(...step.map((fields, index) => answered(`${n}.${index}`, "", fields))));
        const untouched = structuredClone(request);
        expect((await ask(server.model(provider), request)).error).toBeUndefined();
        expect(request).toEqual(untouched);
        const json = JSON.stringify(server.requests.at(-1).body);
        expect(json.slice(0, before.length)).toBe(before);
        before = json.slice(0, -"]}".length);
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 15 });
  });

  test("empty blocks and turns are left out, and half a surrogate pair is mended in arguments too", async () => {
    server.answer = () => "OK";
    const call = answered("a", "f", { input: { cut: "\ud83d" } });
    await ask(server.model(provider), {
      system: " ",
      turns: [user("Hi"), assistant(), user(" "), assistant("", call)],
    });
    expect(server.requests.at(-1)).toMatchObject({
      system: undefined,
      messages: [{ text: "Hi" }, { text: "", calls: [{ input: { cut: "\ufffd" } }] }],
    });
  });
});

test("broken arguments of a tool with renamed properties arrive as they were written", async () => {
  server.answer = () => ({ calls: [{ name: "f", arguments: '{"a_b": ' }] });
  const { calls } = await ask(server.model("anthropic"), { tools: [tool("f", { properties: { "a b": {} } })] });
  expect(calls[0].arguments).toBe('{"a_b": ');
});

test("a host that takes no images is told that they were left out", async () => {
  const image = { type: "image", mediaType: "image/png", data: "AAAA" };
  const call = answered("a", "f", { result: { text: "A map", images: [image], isError: false } });
  const { json } = await requestFor(hosted("deepseek"), { turns: [{ role: "user", parts: [image] }, assistant(call)] });
  expect([json.match(/image was left out/g).length, json.includes("AAAA")]).toEqual([2, false]);
});
