import { isObject, type JsonObject } from "../core/json.ts";
import {
  BOOLEAN,
  checkOptions,
  either,
  FUNCTION,
  listOf,
  NAME,
  OBJECT,
  POSITIVE,
  type Rule,
  refuse,
  required,
  TEXT,
} from "../core/options.ts";
import type { EarlierResult, ToolSpec } from "../core/tool.ts";
import { type Schema, toJsonSchema } from "./schema.ts";
import { fits, shapesOf } from "./shapes.ts";

/** What `run` is given besides its input. */
export interface ToolContext {
  /** Aborts on Stop and on a time-out. */
  signal: AbortSignal;
  /** The same after a reload, so it can be an idempotency key. */
  callId: string;
  /** The results of the calls that `after` made this one wait for, in call order. */
  results: EarlierResult[];
  /** Runs `fn` once the step's results are saved. This is how a tool leaves the page. */
  afterStep(fn: () => unknown): void;
}

/** A value, or a function that gives it for a call. Declared as a method so that a `Tool[]` takes any input type. */
type PerCall<Input, Value> = Value | { of(input: Input): Value | Promise<Value> }["of"];

/** Something that a model can call. */
export interface Tool<Input = unknown> {
  /** Letters, digits, `_`, `-` and `.`. */
  name: string;
  /** What it does, and when to use it. The model chooses by this. */
  description: string;
  /** The schema of an object. Without it, the tool takes no input. */
  input?: Schema<Input>;
  /** Returns text, JSON or images. What it throws goes to the model as an error. */
  run(input: Input, context: ToolContext): unknown;
  /** Safe to start early and to repeat. Default false. */
  readOnly?: PerCall<Input, boolean>;
  /** A person must allow the call. Default false. */
  needsApproval?: PerCall<Input, boolean>;
  /** Tools whose calls in the same response must succeed first. */
  after?: readonly string[];
  /** This tool's calls in one response run one by one, in call order. */
  sequential?: boolean;
  /** What a UI shows while it works. */
  label?: PerCall<Input, string>;
  /** Replaces the agent's `toolTimeoutMs`. */
  timeoutMs?: number;
  /** Sample inputs, shown to the model. */
  examples?: readonly JsonObject[];
  /** The router always offers it. */
  pinned?: boolean;
}

const RULES: Record<keyof Tool, Rule> = {
  name: required([
    "1 to 128 letters, digits, _, - or .",
    (value) => typeof value === "string" && /^[\w.-]{1,128}$/.test(value),
  ]),
  description: required(NAME),
  input: ["the schema of an object", Boolean],
  run: required(FUNCTION),
  readOnly: either(BOOLEAN, FUNCTION),
  needsApproval: either(BOOLEAN, FUNCTION),
  after: listOf("tool names", TEXT),
  sequential: BOOLEAN,
  label: either(TEXT, FUNCTION),
  timeoutMs: POSITIVE,
  examples: listOf("input objects", OBJECT),
  pinned: BOOLEAN,
};

/**
 * Defines a tool, and types `run`'s argument from `input`. Throws `bad_option` if a field is wrong.
 *
 * @example
 * const weather = defineTool({
 *   name: "get_weather",
 *   description: "Get the current weather in a city. Use it whenever the user asks about the weather.",
 *   input: v.object({ city: v.pipe(v.string(), v.description("Such as Oslo")) }),
 *   readOnly: true,
 *   run: ({ city }, { signal }) => fetch(`/weather/${encodeURIComponent(city)}`, { signal }).then((r) => r.json()),
 * });
 */
export function defineTool<Input = Record<string, never>>(tool: Tool<Input>): Tool<Input> {
  if (!isObject(tool as unknown)) refuse(`Expected a tool, as defineTool() returns, but got ${typeof tool}.`);
  const owner = `the tool "${String(tool.name ?? "")}"`;
  checkOptions(owner, tool, RULES);
  if (tool.input) {
    const about = `The \`input\` of ${owner}`;
    const schema = toJsonSchema(tool.input, about);
    if (!shapesOf(schema, schema).some((shape) => fits({}, shape))) refuse(`${about} must be ${RULES.input[0]}.`);
  }
  return tool;
}

/** Throws `bad_option` unless `tools` can serve one agent together. */
export function checkTools(tools: readonly Tool[]): void {
  const unvisited = new Map<string, Tool>();
  for (const tool of tools) {
    const { name } = defineTool(tool);
    if (/^(find_tools|read_result|final_answer)$/.test(name)) refuse(`The tool name "${name}" is reserved. Rename it.`);
    if (unvisited.has(name)) refuse(`Two tools are named "${name}". Rename one.`);
    unvisited.set(name, tool);
  }

  function visit(name: string, trail: string[]): void {
    if (trail.includes(name)) {
      const cycle = [...trail.slice(trail.indexOf(name)), name].join(" → ");
      refuse(`\`after\` forms a cycle: ${cycle}. Remove a link; \`sequential\` orders a tool's own calls.`);
    }
    for (const earlier of unvisited.get(name)?.after ?? []) visit(earlier, [...trail, name]);
    unvisited.delete(name);
  }
  for (const { name } of tools) visit(name, []);
}

export function toSpec({ name, description, input, examples = [], pinned }: Tool): ToolSpec {
  return {
    name,
    // The description is the one place for examples that every provider passes on.
    description: [description, ...examples.map((example) => `Example input: ${JSON.stringify(example)}`)].join("\n"),
    input: { properties: {}, ...(input && toJsonSchema(input)), type: "object" },
    ...(pinned && { pinned }),
  };
}
