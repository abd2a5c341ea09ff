// The export file. This is a stored format: see docs/persistence.md before changing it.

import { AgentError } from "../../core/errors.ts";
import type { Entry } from "../../core/journal.ts";
import { isObject, parseJson } from "../../core/json.ts";
import { NO_USAGE } from "../../core/usage.ts";
import type { Records } from "../schema.ts";

export const FORMAT = "tabloop";
export const VERSION = 1;

export interface ArchivedChat extends Omit<Records["chats"]["value"], "journalId" | "length"> {
  commits: Entry[][];
  results: Records["results"]["value"][];
}

export interface Archive {
  format: typeof FORMAT;
  version: typeof VERSION;
  chats: ArchivedChat[];
  memory: Records["memory"]["value"][];
}

/**
 * What a value must look like, written as an example of it: a test, a list of one shape, or an object of shapes.
 * Valibot would say the same, but it would then be in every user's worker, at 2 kB.
 */
type Shape = ((value: unknown) => Shape | boolean | undefined) | [Shape] | { [field: string]: Shape };

const text: Shape = (value) => typeof value === "string";
const number: Shape = Number.isFinite;
const oneOf = (words: string) => (value: unknown) => words.split(" ").includes(value as string);
const present: Shape = (value) => value !== undefined;
const optional = (shape: Shape) => (value: unknown) => value === undefined || shape;
const byType = (shapes: Record<string, Shape>) => (value: unknown) =>
  isObject(value) && Object.hasOwn(shapes, String(value.type)) && shapes[String(value.type)];

const image = { mediaType: text, data: text };
const words = { text: { text }, reasoning: { text } };
const draft = optional([byType({ ...words, tool: { callId: text, name: text, state: text } })]);
const usage = { ...Object.fromEntries(Object.keys(NO_USAGE).map((count) => [count, number])), cost: optional(number) };
const setup = {
  models: optional([{ provider: text, id: text }]),
  system: optional(text),
  tools: optional([{ name: text, description: text, input: {} }]),
};
const at = number;
const ofRun = { at, runId: text, setup };
const ofCall = { at, callId: text };

const entry = byType({
  send: { ...ofRun, parts: [byType({ text: { text }, image })], output: optional({}) },
  resume: ofRun,
  retry: ofRun,
  stop: { at, draft },
  approve: ofCall,
  deny: ofCall,
  import: { at },
  takeover: { at, driver: text, keyed: [number] },
  wait: { at, for: text },
  response: {
    at,
    id: text,
    modelIndex: number,
    parts: [byType({ ...words, call: { id: text, name: text, input: (value) => typeof value === "string" || {} } })],
    finish: oneOf("done length pause invalid"),
    note: optional(text),
    usage,
  },
  plan: { at, plans: [{ callId: text, waitsFor: [text], label: optional(text), after: optional([text]) }] },
  start: ofCall,
  result: {
    ...ofCall,
    state: oneOf("done error denied cancelled interrupted"),
    error: optional(text),
    images: optional([image]),
  },
  offer: { at, tools: [text] },
  compact: {
    at,
    resultsFrom: optional(number),
    turnsFrom: optional(number),
    summary: optional(text),
    budget: optional(number),
  },
  window: { at, model: text, tokens: number },
  usage: { at, usage },
  end: {
    at,
    status: oneOf("done limit failed"),
    error: optional({ code: text, message: text }),
    fallbackText: optional(text),
    draft,
  },
} satisfies Record<Entry["type"], Shape>);

const dated: Shape = {
  id: (value) => typeof value === "string" && value.trim() !== "",
  createdAt: number,
  updatedAt: number,
};
const archive: Shape = {
  chats: [{ ...dated, title: text, commits: [[entry]], results: [{ callId: text, output: present }] }],
  memory: [{ ...dated, collection: text, value: present }],
};

export function parseArchive(json: string): Archive {
  // Some editors put a byte order mark in front, which `trim` takes off.
  const data = parseJson(json.trim());
  if (data === undefined) throw refusal(json.trim() ? "It is not JSON, or it is cut short." : "It is empty.");
  if (!isObject(data) || data.format !== FORMAT) throw refusal("It is JSON, but not a Tabloop export.");
  check(data.version, number, ".version");
  if (data.version !== VERSION) {
    throw refusal(`It is of version ${data.version}, and this Tabloop reads version ${VERSION}.`);
  }
  check(data, archive, "");
  return data as unknown as Archive;
}

function check(value: unknown, shape: Shape | boolean | undefined, path: string): void {
  if (typeof shape === "function") {
    check(value, shape(value), path);
  } else if (Array.isArray(shape) && Array.isArray(value)) {
    for (const [i, item] of value.entries()) check(item, shape[0], `${path}[${i}]`);
  } else if (isObject(shape) && isObject(value)) {
    for (const [field, inner] of Object.entries(shape)) check(value[field], inner as Shape, `${path}.${field}`);
  } else if (shape !== true) {
    throw refusal(`It is damaged: ${path.slice(1)} is missing or wrong.`);
  }
}

export function refusal(reason: string): AgentError {
  return new AgentError("bad_import", `This file cannot be imported. ${reason} Nothing was changed.`);
}
