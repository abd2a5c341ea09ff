// The three collections as the tools see them. Every write through here can be undone.

import type { Memory, MemoryItem } from "tabloop";
import { type CollectionName, toEntry, toValue } from "../saved/entry.ts";
import type { SavedItem } from "./describe.ts";

const COLLECTIONS: CollectionName[] = ["todos", "notes", "memory"];

export class SavedItems {
  readonly #open: (name: CollectionName) => Memory;

  constructor(open: (name: CollectionName) => Memory) {
    this.#open = open;
  }

  list(collections = COLLECTIONS): Promise<SavedItem[]> {
    return this.#read(collections, (memory) => memory.list());
  }

  async openTodos(): Promise<SavedItem[]> {
    return (await this.list(["todos"])).filter(({ done }) => !done);
  }

  /** At most `count` of each collection, best first. */
  search(query: string, count: number): Promise<SavedItem[]> {
    return this.#read(COLLECTIONS, async (memory) => (await memory.search(query)).slice(0, count));
  }

  put({ collection, id, ...entry }: SavedItem): Promise<void> {
    return this.#open(collection).put(id, toValue(collection, entry), { undoable: true });
  }

  delete({ collection, id }: SavedItem): Promise<void> {
    return this.#open(collection).delete(id, { undoable: true });
  }

  async #read(collections: CollectionName[], read: (memory: Memory) => Promise<MemoryItem[]>): Promise<SavedItem[]> {
    const itemsOf = async (collection: CollectionName) =>
      (await read(this.#open(collection))).map(({ id, value }) => ({ collection, id, ...toEntry(collection, value) }));
    return (await Promise.all(collections.map(itemsOf))).flat();
  }
}
