import { isObject, type Json, type JsonObject } from "../core/json.ts";
import { type Schema, toJsonSchema, validate } from "../tools/schema.ts";

/** The schema of a structured answer. */
export interface Output {
  /** As the input of a tool, which must be an object: anything else is the `value` of one. */
  input: JsonObject;
  check(answer: unknown): Promise<{ value: unknown } | { error: string }>;
}

export function toOutput(schema: Schema<unknown>): Output {
  const json = toJsonSchema(schema);
  if (json.type === "object") return { input: json, check: (answer) => validate(schema, answer as Json) };

  const { $defs, ...value } = json;
  return {
    input: { type: "object", properties: { value }, required: ["value"], ...($defs && { $defs }) },
    check: (answer) => validate(schema, (isObject(answer) && "value" in answer ? answer.value : answer) as Json),
  };
}
