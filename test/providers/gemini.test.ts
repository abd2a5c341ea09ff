// The fixtures are synthetic.

import { expect, test } from "vitest";
import { answered, assistant, hosted, read, requestFor, sse, tool, user } from "./exchange.ts";

const stream = (parts, finishReason = "STOP") =>
  read(
    "gemini",
    sse(...parts.map((part) => ({ candidates: [{ content: { parts: [part] } }] })), { candidates: [{ finishReason }] }),
  );
const sentBack = async (turn, id = "gemini-4") =>
  (await requestFor(hosted("gemini", { id }), { turns: [user("Hi"), turn] })).body.contents.slice(1);

test("each signature goes back on its own part, and only unsigned text is merged", async () => {
  const kept = [
    { text: "c", thoughtSignature: "one" },
    { executableCode: { code: "1" } },
    { functionCall: { id: "x", name: "f", args: {} }, thoughtSignature: "c2ln" },
    { functionCall: { name: "g", args: { n: 1 } } },
    { text: "", thoughtSignature: "last" },
  ];
  const response = await stream([{ text: "Hm", thought: true }, { text: "a" }, { text: "b" }, ...kept, { text: "" }]);
  const [model, results] = await sentBack(response.turn([{}, { text: "No", isError: true }]));
  expect(model.parts).toEqual([{ text: "ab" }, ...kept]);
  expect(results.parts.map((part) => part.functionResponse)).toEqual([
    { id: "x", name: "f", response: { output: "ok" } },
    { name: "g", response: { error: "No" } },
  ]);
});

test("from Gemini 3, a foreign step's first call skips the check, and images go inside the result", async () => {
  const images = [{ type: "image", mediaType: "image/png", data: "AAAA" }];
  const turn = assistant(answered("a", "f", { result: { text: "ok", images, isError: false } }), answered("b", "f"));
  const inlineData = { mimeType: "image/png", data: "AAAA" };

  const [model, results] = await sentBack(turn);
  expect(model.parts.map((part) => part.thoughtSignature)).toEqual(["skip_thought_signature_validator", undefined]);
  expect(results.parts[0].functionResponse.parts).toEqual([{ inlineData }]);

  const older = await sentBack(turn, "gemini-2.5-flash");
  expect(JSON.stringify(older.slice(0, 2))).not.toMatch(/thoughtSignature|inlineData/);
  expect(older[2].parts[1]).toEqual({ inlineData });
});

test.each([
  ["refusal", "SAFETY RECITATION LANGUAGE BLOCKLIST PROHIBITED_CONTENT SPII IMAGE_SAFETY"],
  ["invalid", "MALFORMED_FUNCTION_CALL UNEXPECTED_TOOL_CALL TOO_MANY_TOOL_CALLS OTHER FINISH_REASON_UNSPECIFIED"],
  ["length", "MAX_TOKENS CONTINUATION"],
])("%s: %s", async (reason, stops) => {
  for (const detail of stops.split(" ")) expect((await stream([], detail)).finish).toMatchObject({ reason, detail });
});

test("a blocked prompt is a refusal", async () => {
  const { finish } = await read("gemini", sse({ promptFeedback: { blockReason: "OTHER" } }));
  expect(finish).toMatchObject({ reason: "refusal", detail: "OTHER" });
});

test.each([
  ["gemini-4", undefined, undefined],
  ["gemini-4", "max", { includeThoughts: true, thinkingLevel: "HIGH" }],
  ["gemini-4", "none", { includeThoughts: false, thinkingLevel: "MINIMAL" }],
  ["gemini-2.5-flash", "none", { includeThoughts: false, thinkingBudget: 0 }],
  ["gemini-2.5-flash", "medium", { includeThoughts: true, thinkingBudget: 8192 }],
  ["gemini-4", 300, { includeThoughts: true, thinkingBudget: 300 }],
])("%s with reasoning %s is asked for %j", async (id, reasoning, config) => {
  expect((await requestFor(hosted("gemini", { id, reasoning }))).body.generationConfig.thinkingConfig).toEqual(config);
});

test("a schema loses the keywords that Gemini refuses, but not their meaning, nor properties of those names", async () => {
  const input = {
    $schema: "https://json-schema.org/draft/2020-12/schema",
    title: "Trip",
    additionalProperties: false,
    properties: { far: { $ref: "#/$defs/far" }, const: { const: "km" }, title: { default: { title: "x" } } },
    $defs: { far: { type: "number", exclusiveMinimum: 0, examples: [1] } },
  };
  const { tools } = (await requestFor(hosted("gemini"), { tools: [tool("f", input)] })).body;
  expect(tools[0].functionDeclarations[0].parametersJsonSchema).toEqual({
    type: "object",
    additionalProperties: false,
    properties: {
      far: { type: "number", minimum: 0, description: "greater than 0" },
      const: { enum: ["km"] },
      title: { default: { title: "x" } },
    },
  });
});
