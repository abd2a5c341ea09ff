import type { IDBPObjectStore, IDBPTransaction } from "idb";
import type { Query, Table, Transaction } from "./tables.ts";

export type IdbTransaction = IDBPTransaction<unknown, string[], IDBTransactionMode>;
type IdbStore = IDBPObjectStore<unknown, string[], string, "readwrite">;

/** An IndexedDB transaction as the store's own kind. */
export function fromIdb(transaction: IdbTransaction): Transaction {
  const objectStore = (name: string) => table(transaction.objectStore(name) as IdbStore);
  return { objectStore, commit: () => transaction.commit() } as Transaction;
}

function table(store: IdbStore): Table<IDBValidKey, unknown> {
  // A store with a key path takes the key from the value, and refuses to be given one.
  const explicit = (key: IDBValidKey) => (store.keyPath ? undefined : key);
  return {
    get: (key) => store.get(key),
    has: async (key) => (await store.getKey(key)) !== undefined,
    getAll: (query) => store.getAll(range(query), query?.count),
    getAllKeys: (query) => store.getAllKeys(range(query), query?.count),
    put: (value, key) => store.put(value, explicit(key)),
    add: (value, key) => store.add(value, explicit(key)),
    delete: (key) => store.delete(key),
    clear: (query) => store.delete(range(query)),
  };
}

/** Numbers sort before strings, and arrays after both. */
function range({ under, from = Number.NEGATIVE_INFINITY }: Query = {}): IDBKeyRange {
  return under === undefined ? IDBKeyRange.lowerBound(from) : IDBKeyRange.bound([under, from], [under, []]);
}
