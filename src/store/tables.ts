// What the store needs of a database. IndexedDB (database.ts) and a Map (in-memory.ts) both provide it.

import type { Records, StoreName } from "./schema.ts";

export interface Tables {
  read<T>(names: StoreName[], work: (transaction: Transaction) => Promise<T>): Promise<T>;
  /**
   * All of `work` is saved, or none of it. It may run twice, and may await nothing but its own transaction.
   * `strict` waits until the disk has it.
   */
  write<T>(
    names: StoreName[],
    work: (transaction: Transaction) => Promise<T>,
    options?: { strict: boolean },
  ): Promise<T>;
}

export interface Transaction {
  objectStore<Name extends StoreName>(name: Name): Table<Records[Name]["key"], Records[Name]["value"]>;
  /** Says that no more requests follow. */
  commit(): void;
}

/** Chromium saves a value that is nested about 1,300 levels deep, and then reads it back as `null`. */
export interface Table<Key, Value> {
  get(key: Key): Promise<Value | null | undefined>;
  has(key: Key): Promise<boolean>;
  /** In the order of their keys. */
  getAll(query?: Query): Promise<(Value | null)[]>;
  getAllKeys(query?: Query): Promise<Key[]>;
  put(value: Value, key: Key): Promise<unknown>;
  /** Fails if the key is taken. */
  add(value: Value, key: Key): Promise<unknown>;
  delete(key: Key): Promise<void>;
  clear(query?: Query): Promise<void>;
}

export interface Query {
  /** The first element of a key that is a pair. */
  under?: string;
  /** The least key; with `under`, its least second element. */
  from?: string | number;
  count?: number;
}

/** Leaves out the values that could not be read. */
export function readable<Value>(values: (Value | null)[]): Value[] {
  return values.filter((value) => value !== null);
}
