import { newId } from "../core/id.ts";
import type { Draft, Entry } from "../core/journal.ts";
import type { Json } from "../core/json.ts";
import { textOf } from "../core/state.ts";
import type { ChatRow } from "./schema.ts";
import { readable, type Tables, type Transaction } from "./tables.ts";

/** How far a reader has come in which journal. */
export interface Cursor {
  journalId: string | undefined;
  length: number;
}

/** What follows a cursor. If the journal is no longer the cursor's, it is all of the present one. */
export interface Tail {
  journalId: string | undefined;
  commits: Entry[][];
}

/** An entry on its way in. The `whole` of a shortened result is stored beside the journal, not in it. */
export type NewEntry = Entry & { whole?: Json };

/** One chat's journal, and what lies beside it. */
export interface JournalStore {
  read(cursor: Cursor): Promise<Tail>;
  /**
   * In one transaction: shows `decide` what others have appended, then appends what it returns as one commit.
   * Resolves to that commit, or to none if it was empty.
   */
  append(cursor: Cursor, decide: (missed: Tail) => NewEntry[], options: { strict: boolean }): Promise<Tail>;
  loadResult(callId: string): Promise<Json | undefined>;
  loadDraft(): Promise<Draft | undefined>;
  saveDraft(draft: Draft): Promise<void>;
}

const TITLE_LENGTH = 60;

export function journalStore(tables: Tables, chatId: string): JournalStore {
  async function readTail(transaction: Transaction, cursor: Cursor) {
    const row = await transaction.objectStore("chats").get(chatId);
    const from = row?.journalId === cursor.journalId ? cursor.length : 0;
    const commits =
      row && row.length > from
        ? readable(await transaction.objectStore("commits").getAll({ under: chatId, from }))
        : [];
    return { row, tail: { journalId: row?.journalId, commits } };
  }

  async function append(transaction: Transaction, cursor: Cursor, decide: (missed: Tail) => NewEntry[]) {
    const { row, tail } = await readTail(transaction, cursor);
    const decided = decide(tail);
    const [first] = decided;
    if (!first) return { ...tail, commits: [] };

    const chat = row ?? newRow(chatId, first);
    const commit = decided.map(({ whole, ...entry }) => entry);
    const writes = Promise.all([
      transaction.objectStore("commits").add(commit, [chatId, chat.length]),
      transaction.objectStore("chats").put({ ...chat, length: chat.length + 1, updatedAt: first.at }, chatId),
      ...decided.map((entry) => {
        if (entry.type === "end" || entry.type === "stop") return transaction.objectStore("drafts").delete(chatId);
        if (entry.type !== "result" || entry.whole === undefined) return undefined;
        const { callId, whole: output } = entry;
        return transaction.objectStore("results").put({ callId, output }, [chatId, callId]);
      }),
    ]);
    // Left alone, it would commit only after the writes had answered, one round trip later.
    transaction.commit();
    await writes;
    return { journalId: chat.journalId, commits: [commit] };
  }

  return {
    read: (cursor) => tables.read(["chats", "commits"], async (tx) => (await readTail(tx, cursor)).tail),
    append: (cursor, decide, options) =>
      tables.write(["chats", "commits", "results", "drafts"], (tx) => append(tx, cursor, decide), options),
    loadResult: (callId) =>
      tables.read(["results"], async (tx) => (await tx.objectStore("results").get([chatId, callId]))?.output),
    loadDraft: () => tables.read(["drafts"], async (tx) => (await tx.objectStore("drafts").get(chatId)) ?? undefined),
    saveDraft: (draft) =>
      tables.write(["chats", "drafts"], async (tx) => {
        // A chat that was deleted in mid-answer must leave nothing behind.
        if (await tx.objectStore("chats").has(chatId)) await tx.objectStore("drafts").put(draft, chatId);
      }),
  };
}

function newRow(id: string, first: Entry): ChatRow {
  const text = first.type === "send" ? textOf(first).trim() : "";
  const title = [...text.slice(0, 4 * TITLE_LENGTH).replace(/\s+/g, " ")].slice(0, TITLE_LENGTH).join("");
  return { id, title, createdAt: first.at, updatedAt: first.at, journalId: newId(), length: 0 };
}
