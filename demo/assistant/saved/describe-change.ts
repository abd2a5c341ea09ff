import type { MemoryChange } from "tabloop";
import { formatTime, strings } from "../strings.ts";
import { type CollectionName, toEntry } from "./entry.ts";
import { excerpt } from "./excerpt.ts";

/** What a model did to an item, in words. */
export function describeChange(name: CollectionName, change: MemoryChange): string {
  const noun = strings.nouns[name];
  const [before, after] = [change.before, change.after].map((value) =>
    value === undefined ? undefined : toEntry(name, value),
  );
  if (!after) return strings.removed(noun, excerpt(before?.text ?? ""));

  const text = excerpt(after.text);
  if (!before) {
    const added = strings.added(noun, text);
    return after.due ? strings.withTime(added, formatTime(after.due)) : added;
  }
  const sentences = [
    before.text !== after.text && strings.reworded(noun, ...differing(before.text, after.text)),
    before.done !== after.done && (after.done ? strings.ticked(text) : strings.unticked(text)),
    before.due !== after.due && (after.due ? strings.timed(text, formatTime(after.due)) : strings.untimed(text)),
  ];
  return sentences.filter(Boolean).join(strings.separator) || strings.resaved(noun, text);
}

/** How many characters of the shared start are shown before a difference that lies far into a text. */
const LEAD = 20;

/** Excerpts of two texts, from where they begin to differ. */
function differing(before: string, after: string): [string, string] {
  const [old, changed] = [[...before], [...after]];
  const shared = [...old, undefined].findIndex((character, i) => character !== changed[i]);
  const from = (characters: string[]) =>
    excerpt(shared > 2 * LEAD ? `…${characters.slice(shared - LEAD).join("")}` : characters.join(""));
  return [from(old), from(changed)];
}
