// Items and times as a model reads them. A small model answers in the language of what it read last.

import type { CollectionName, Entry } from "../saved/entry.ts";

export interface SavedItem extends Entry {
  collection: CollectionName;
  id: string;
}

export function hasChinese(text: string): boolean {
  return /\p{sc=Han}/u.test(text);
}

export function describeItem({ text, done, due }: SavedItem): string {
  return `${text}${due ? ` (${describeTime(due, text)})` : ""}${done ? " (done)" : ""}`;
}

export function toResult(items: SavedItem[]): { results: string[] } {
  return { results: items.map(describeItem) };
}

/** In the language of `text`. */
export function describeTime(instant: string | number, text: string): string {
  return new Date(instant).toLocaleString(hasChinese(text) ? "zh" : "en-GB", { dateStyle: "full", timeStyle: "short" });
}
