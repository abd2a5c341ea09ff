import type { ChatInfo } from "../core/chat.ts";
import { newId } from "../core/id.ts";
import type { Entry } from "../core/journal.ts";
import { refuse } from "../core/options.ts";
import type { ChatRow, StoreName } from "./schema.ts";
import { chatSearch } from "./search.ts";
import { readable, type Tables, type Transaction } from "./tables.ts";

/** The stores that hold something of a chat. */
export const CHAT_STORES: StoreName[] = ["chats", "commits", "results", "drafts"];

/** A commit waits for any read that began before it, so a long read is split into transactions of this many records. */
export const PAGE_SIZE = 200;

/** Most recently changed first. */
export async function readRows(tables: Tables): Promise<ChatRow[]> {
  const rows: ChatRow[] = [];
  for (let from = ""; ; from = `${rows.at(-1)?.id}\0`) {
    const page = await tables.read(["chats"], (tx) => tx.objectStore("chats").getAll({ from, count: PAGE_SIZE }));
    rows.push(...readable(page));
    if (page.length < PAGE_SIZE) return rows.sort((a, b) => b.updatedAt - a.updatedAt);
  }
}

export function toInfo({ journalId, length, ...chat }: ChatRow): ChatInfo {
  return chat;
}

export async function listChats(tables: Tables, _search?: string): Promise<ChatInfo[]> {
  if (_search?.trim()) return chatSearch(tables)(_search);
  return (await readRows(tables)).map(toInfo);
}

export function renameChat(tables: Tables, id: string, title: string): Promise<void> {
  return tables.write(["chats"], async (tx) => {
    await tx.objectStore("chats").put({ ...(await savedRow(tx, id)), title }, id);
  });
}

export function deleteChat(tables: Tables, id: string): Promise<void> {
  return tables.write(CHAT_STORES, (tx) => removeChat(tx, id));
}

export async function removeChat(transaction: Transaction, id: string): Promise<void> {
  await Promise.all([
    transaction.objectStore("chats").delete(id),
    transaction.objectStore("commits").clear({ under: id }),
    transaction.objectStore("results").clear({ under: id }),
    transaction.objectStore("drafts").delete(id),
  ]);
}

export function forkChat(tables: Tables, fromId: string, id: string, entry: Entry): Promise<void> {
  return tables.write(CHAT_STORES, async (tx) => {
    const { title } = await savedRow(tx, fromId);
    const commits = [...readable(await tx.objectStore("commits").getAll({ under: fromId })), [entry]];
    const results = readable(await tx.objectStore("results").getAll({ under: fromId }));
    const row = { id, title, createdAt: entry.at, updatedAt: entry.at, journalId: newId(), length: commits.length };
    await Promise.all([
      tx.objectStore("chats").add(row, id),
      ...commits.map((commit, position) => tx.objectStore("commits").put(commit, [id, position])),
      ...results.map((result) => tx.objectStore("results").put(result, [id, result.callId])),
    ]);
  });
}

async function savedRow(tx: Transaction, id: string): Promise<ChatRow> {
  const row = await tx.objectStore("chats").get(id);
  return row ?? refuse(`There is no saved chat "${id}". A chat is saved with its first message.`);
}
