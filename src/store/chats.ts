import type { ChatInfo } from "../core/chat.ts";
import type { Entry } from "../core/journal.ts";
import { refuse } from "../core/options.ts";
import { textOf } from "../core/state.ts";
import type { Database, Transaction } from "./database.ts";
import { type StoreName, under } from "./schema.ts";

/** The stores that hold something of a chat. */
export const CHAT_STORES: StoreName[] = ["chats", "commits", "results", "drafts"];

/** Most recently changed first. With `search`, only those whose title or messages hold every word of it. */
export function listChats(database: Database, search = ""): Promise<ChatInfo[]> {
  const words = plain(search).split(/\s+/).filter(Boolean);
  return database.read(["chats", "commits"], async (transaction) => {
    const found: ChatInfo[] = [];
    for (const { journalId, length, ...chat } of await transaction.objectStore("chats").getAll()) {
      const commits = words.length > 0 ? await transaction.objectStore("commits").getAll(under(chat.id)) : [];
      const text = plain([chat.title, ...commits.flat().map(spoken)].join("\n"));
      if (words.every((word) => text.includes(word))) found.push(chat);
    }
    return found.sort((a, b) => b.updatedAt - a.updatedAt);
  });
}

/** Without case, accents or width, as people type what they search for. */
function plain(text: string): string {
  return text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();
}

function spoken(entry: Entry): string {
  return entry.type === "send" || entry.type === "response" ? textOf(entry) : "";
}

export function renameChat(database: Database, id: string, title: string): Promise<void> {
  return database.write(["chats"], async (transaction) => {
    const row = await transaction.objectStore("chats").get(id);
    if (!row) refuse(`There is no saved chat "${id}". A chat is saved with its first message.`);
    await transaction.objectStore("chats").put({ ...row, title });
  });
}

export async function removeChat(transaction: Transaction, id: string): Promise<void> {
  await Promise.all([
    transaction.objectStore("chats").delete(id),
    transaction.objectStore("commits").delete(under(id)),
    transaction.objectStore("results").delete(under(id)),
    transaction.objectStore("drafts").delete(id),
  ]);
}
