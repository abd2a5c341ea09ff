// The layout of the database. This is a stored format: see docs/persistence.md before changing it.

import type { IDBPDatabase, IDBPTransaction } from "idb";
import type { ChatInfo } from "../core/chat.ts";
import type { Draft, Entry } from "../core/journal.ts";
import type { Json } from "../core/json.ts";
import type { MemoryItem } from "../core/tool.ts";

export interface ChatRow extends ChatInfo {
  /** Tells this journal from an earlier one of the same chat id, which was deleted or replaced. */
  journalId: string;
  /** How many commits the journal has. */
  length: number;
}

/** The key and the value of each store. */
export interface Records {
  chats: { key: string; value: ChatRow };
  /** Entries that were appended together. */
  commits: { key: [chatId: string, position: number]; value: Entry[] };
  /** The whole of each result that the journal holds shortened. */
  results: { key: [chatId: string, callId: string]; value: { callId: string; output: Json } };
  drafts: { key: string; value: Draft };
  /** Who drives a chat, on pages without Web Locks. */
  leases: { key: string; value: { holder: string; renewedAt: number } };
  memory: { key: [collection: string, id: string]; value: MemoryItem & { collection: string } };
  /** By origin. */
  keys: { key: string; value: { lock: CryptoKey; iv: Uint8Array<ArrayBuffer>; sealed: ArrayBuffer } };
}

export type StoreName = keyof Records;

export type Migration = (
  db: IDBPDatabase,
  transaction: IDBPTransaction<unknown, string[], "versionchange">,
) => void | Promise<void>;

/** The database's version is the length of this list. Add to its end, and never change one that has been released. */
export const MIGRATIONS: readonly Migration[] = [
  (db) => {
    db.createObjectStore("chats", { keyPath: "id" });
    db.createObjectStore("memory", { keyPath: ["collection", "id"] });
    for (const name of ["commits", "results", "drafts", "leases", "keys"] as const) db.createObjectStore(name);
  },
];
