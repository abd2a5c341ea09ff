// Typed text that is not yet in its collection. Web Storage is written at once, so it outlasts a tab that dies.

import * as v from "valibot";
import { stored } from "../stored.ts";
import type { CollectionName } from "./entry.ts";

const Draft = v.object({
  text: v.string(),
  /** The item as it was when the typing began. For a new item, what it is to be. */
  base: v.object({ text: v.string(), done: v.optional(v.boolean()), due: v.optional(v.string()) }),
  /** The id that the text gets if the item has been changed meanwhile. It is fixed, so saving twice adds one item. */
  copyId: v.string(),
  /** The page in which it was typed. */
  page: v.optional(v.string(), ""),
});

export type Draft = v.InferInput<typeof Draft>;

export const THIS_PAGE = `tabloop-assistant:page:${Math.random()}`;
// Held until the page is gone. A plain http page has no locks.
void navigator.locks?.request(THIS_PAGE, () => new Promise(() => {}));

export async function whenGone(page: string): Promise<void> {
  await navigator.locks?.request(page, () => {});
}

/** By the item's id. */
export const draftsOf = (name: CollectionName) =>
  stored("localStorage", `tabloop-assistant:drafts:${name}`, v.record(v.string(), v.optional(Draft)));

/** What is in the Add fields, by the collection's name. */
export const unadded = stored("localStorage", "tabloop-assistant:unadded", v.record(v.string(), v.string()));
