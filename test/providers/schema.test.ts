import { Validator } from "@cfworker/json-schema";
import { expect, test } from "vitest";
import { portableSchema } from "../../src/providers/schema.ts";

const text = { type: "string" };

test("an empty schema becomes an object with properties", () => {
  expect(portableSchema({})).toEqual({ type: "object", properties: {} });
});

test("references are inlined wherever they point, and keep the words beside them", () => {
  const schema = portableSchema({
    $ref: "#/definitions/root",
    definitions: {
      "a/b c": { ...text, description: "Old" },
      root: {
        properties: {
          one: { $ref: "#/definitions/a~1b%20c", description: "New" },
          $ref: { anyOf: [{ $ref: "#/definitions/root/properties/one" }] },
          lost: { $ref: "https://elsewhere.example/x.json" },
          data: { enum: [{ $ref: "#" }] },
        },
      },
    },
  });
  const one = { ...text, description: "New" };
  const properties = { one, $ref: { anyOf: [one] }, lost: {}, data: { enum: [{ $ref: "#" }] } };
  expect(schema).toEqual({ type: "object", properties });
});

test.each([
  ["the root", { properties: { name: text, next: { $ref: "#" } } }],
  [
    "each other",
    {
      $ref: "#/$defs/a",
      $defs: {
        a: { properties: { name: text, next: { $ref: "#/$defs/b" } } },
        b: { properties: { name: text, next: { $ref: "#/$defs/a" } } },
      },
    },
  ],
])("references to %s survive, and hold at any depth", (_, schema) => {
  const validator = new Validator(portableSchema(schema), "2020-12");
  const nested = (name, depth) => (depth ? { next: nested(name, depth - 1) } : { name });
  for (const depth of [0, 1, 2, 3, 6]) {
    expect(["x", 1].map((name) => validator.validate(nested(name, depth)).valid)).toEqual([true, false]);
  }
});

test("references that double at each level do not blow up", () => {
  const level = (n) => [n, { properties: { a: { $ref: `#/$defs/${n + 1}` }, b: { $ref: `#/$defs/${n + 1}` } } }];
  const $defs = Object.fromEntries(Array.from({ length: 60 }, (_, n) => level(n)));
  expect(JSON.stringify(portableSchema({ $ref: "#/$defs/0", $defs })).length).toBeLessThan(100_000);
});

test("a union at the root becomes one object that requires what every branch does", () => {
  const branch = (kind, field) => ({
    type: "object",
    properties: { kind: { const: kind }, note: text, [field]: text },
    required: ["kind", field],
    additionalProperties: false,
  });
  expect(portableSchema({ oneOf: [branch("a", "x"), branch("b", "y"), { type: "null" }] })).toEqual({
    type: "object",
    properties: { kind: { anyOf: [{ const: "a" }, { const: "b" }] }, note: text, x: text, y: text },
    required: ["kind"],
  });
});

test("an intersection at the root becomes one object that requires what any part does", () => {
  const part = (field) => ({ properties: { [field]: text }, required: [field] });
  expect(portableSchema({ allOf: [part("x"), part("y")], ...part("z") })).toEqual({
    type: "object",
    properties: { x: text, y: text, z: text },
    required: ["x", "y", "z"],
  });
});

test("every array has items, and a tuple has prefixItems", () => {
  const properties = { any: { type: ["array", "null"] }, pair: { type: "array", items: [text, text] } };
  expect(portableSchema({ properties }).properties).toEqual({
    any: { type: ["array", "null"], items: {} },
    pair: { type: "array", prefixItems: [text, text], items: {} },
  });
});
