// Reads and judges requests to the assistant, in the format of docs/assistant.md. A model wrote the files beside this
// one, so they are model-labelled. later.json was written after tuning, without sight of the assistant.

import { readFileSync } from "node:fs";
import * as v from "valibot";

/** What the clock says during every request. */
export const NOW = "2026-03-14T09:41:00Z";

const COLLECTIONS = ["notes", "todos", "memory"];

const Pattern = v.pipe(
  v.string(),
  v.transform((source) => new RegExp(source, "i")),
);
const byCollection = (item) => v.optional(v.record(v.picklist(COLLECTIONS), v.array(item)), {});
const Requests = v.pipe(
  v.array(
    v.object({
      ask: v.pipe(v.string(), v.nonEmpty()),
      has: byCollection(v.union([v.string(), v.looseObject({ title: v.string() })])),
      stores: byCollection(Pattern),
      mayStore: byCollection(Pattern),
      says: v.optional(Pattern, ""),
    }),
  ),
  v.nonEmpty("It has no requests"),
);

export function toRequests(json) {
  const { success, output, issues } = v.safeParse(Requests, json);
  if (!success) throw new Error(v.summarize(issues));
  return output;
}

export function readRequests(file) {
  try {
    return toRequests(JSON.parse(new TextDecoder().decode(readFileSync(file))));
  } catch (error) {
    throw new Error(`${file} is not a list of requests. ${error.message}`);
  }
}

const show = (value) => (typeof value === "string" ? value : `[${value.done ? "x" : " "}] ${value.title}`);
const toJson = (value) => JSON.stringify(value);
const isSame = (a = [], b = []) => JSON.stringify(a.map(toJson).sort()) === JSON.stringify(b.map(toJson).sort());

/** Whether each item has a pattern of its own, and each required pattern an item. */
function pairsOff([item, ...items], required, optional) {
  if (item === undefined) return required.length === 0;
  return (
    required.some((pattern, i) => pattern.test(item) && pairsOff(items, required.toSpliced(i, 1), optional)) ||
    optional.some((pattern, i) => pattern.test(item) && pairsOff(items, required, optional.toSpliced(i, 1)))
  );
}

export function passes({ has, stores, mayStore, says }, { stored, text }) {
  const holds = (name) => {
    const items = stored[name].map(show);
    if (stores[name]) return pairsOff(items, stores[name], mayStore[name] ?? []);
    const before = (has[name] ?? []).map((value) => ({ test: (item) => item === show(value) }));
    return pairsOff(items, before, mayStore[name] ?? []);
  };
  return says.test(text) && COLLECTIONS.every(holds);
}

/** Whether undoing every change brought back exactly what was there before. */
export function isRestored({ has }, { afterUndo }) {
  return COLLECTIONS.every((name) => isSame(has[name], afterUndo[name]));
}
