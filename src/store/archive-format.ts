// The export file. This is a stored format: see docs/persistence.md before changing it.

import * as v from "valibot";
import { AgentError } from "../core/errors.ts";
import type { Entry } from "../core/journal.ts";
import { isObject, type Json } from "../core/json.ts";
import type { Schema } from "./schema.ts";

export const FORMAT = "tabloop";
export const VERSION = 1;

export interface ArchivedChat extends Omit<Schema["chats"]["value"], "journalId" | "length"> {
  commits: Entry[][];
  results: Schema["results"]["value"][];
}

export interface Archive {
  format: typeof FORMAT;
  version: typeof VERSION;
  chats: ArchivedChat[];
  memory: Schema["memory"]["value"][];
}

const text = v.string();
const number = v.number();
const id = v.pipe(text, v.nonEmpty());
const present = v.custom<Json>((value) => value !== undefined);
const object = v.custom(isObject, "Expected an object");
const optional = v.optional;
const list = v.array;
const fields = v.object;
const kind = <Fields extends v.ObjectEntries>(types: string, more: Fields) =>
  fields({ type: v.picklist(types.split(" ")), ...more });

const words = kind("text reasoning", { text });
const image = kind("image", { mediaType: text, data: text });
const shown = list(v.variant("type", [words, image, kind("tool", { callId: id, name: text, state: text })]));
const usage = fields({
  inputTokens: number,
  outputTokens: number,
  cacheReadTokens: number,
  cacheWriteTokens: number,
  reasoningTokens: number,
  cost: optional(number),
});
const setup = fields({
  models: optional(list(fields({ provider: text, id: text }))),
  system: optional(text),
  tools: optional(list(fields({ name: text, description: text, input: object }))),
});

const happened = <Fields extends v.ObjectEntries>(types: string, more: Fields) => kind(types, { at: number, ...more });
const entry = v.variant("type", [
  happened("send", { runId: id, setup, parts: list(v.variant("type", [words, image])), output: optional(object) }),
  happened("resume retry", { runId: id, setup }),
  happened("stop", { draft: optional(shown) }),
  happened("approve deny start", { callId: id }),
  happened("import takeover wait", {}),
  happened("response", {
    id,
    modelIndex: number,
    parts: list(v.variant("type", [words, kind("call", { id, name: text, input: v.union([text, object]) })])),
    finish: text,
    note: optional(text),
    usage,
  }),
  happened("plan", { plans: list(fields({ callId: id, waitsFor: list(id), label: optional(text) })) }),
  happened("result", { callId: id, state: text, error: optional(text), images: optional(list(image)) }),
  happened("offer", { tools: list(text) }),
  happened("compact", { resultsFrom: optional(number), turnsFrom: optional(number), summary: optional(text) }),
  happened("window", { model: text, tokens: number }),
  happened("usage", { usage }),
  happened("end", {
    status: text,
    error: optional(fields({ code: text, message: text })),
    fallbackText: optional(text),
    draft: optional(shown),
  }),
]);

const dated = { id, createdAt: number, updatedAt: number };
const archive = fields({
  chats: list(
    fields({
      ...dated,
      title: text,
      commits: list(list(entry)),
      results: list(fields({ callId: id, output: present })),
    }),
  ),
  memory: list(fields({ ...dated, collection: id, value: present })),
});

export function parseArchive(json: string): Archive {
  let data: unknown;
  try {
    // Some editors put a byte order mark in front, which `trim` takes off.
    data = JSON.parse(json.trim());
  } catch {
    throw refusal(json.trim() ? "It is not JSON, or it is cut short." : "It is empty.");
  }
  if (!isObject(data) || data.format !== FORMAT) throw refusal("It is JSON, but not a Tabloop export.");
  if (data.version !== VERSION) {
    throw refusal(`It is of version ${JSON.stringify(data.version)}, and this Tabloop reads version ${VERSION}.`);
  }
  const [issue] = v.safeParse(archive, data, { abortEarly: true }).issues ?? [];
  if (issue) throw refusal(`It is damaged at ${v.getDotPath(issue)} (${issue.message.slice(0, 200)}).`);
  return data as unknown as Archive;
}

export function refusal(reason: string): AgentError {
  return new AgentError("bad_import", `This file cannot be imported. ${reason} Nothing was changed.`);
}
