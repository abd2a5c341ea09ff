import type { ImportResult } from "../../core/bridge.ts";
import { fold } from "../../core/fold.ts";
import { newId } from "../../core/id.ts";
import type { Entry } from "../../core/journal.ts";
import { canonicalJson } from "../../core/json.ts";
import { callsOf, emptyState, isOpen } from "../../core/state.ts";
import { CHAT_STORES, removeChat } from "../chats.ts";
import { readable, type Tables, type Transaction } from "../tables.ts";
import { type ArchivedChat, parseArchive, refusal } from "./format.ts";

/** Merges an export into what is here, in one transaction. Nothing here is lost, and nothing arrives twice. */
export async function importAll(
  tables: Tables,
  file: string | Blob,
): Promise<ImportResult & { collections: string[] }> {
  const archive = parseArchive(typeof file === "string" ? file : await file.text());
  const chats = archive.chats.map(pauseImported);

  return tables.write([...CHAT_STORES, "memory"], async (tx) => {
    let added = 0;
    for (const chat of chats) if (await merge(tx, chat)) added++;

    const collections: string[] = [];
    for (const { collection, id, value, createdAt, updatedAt } of archive.memory) {
      const here = await tx.objectStore("memory").get([collection, id]);
      if (here && here.updatedAt >= updatedAt) continue;
      await tx.objectStore("memory").put({ collection, id, value, createdAt, updatedAt }, [collection, id]);
      collections.push(collection);
    }
    return { chats: added, memory: collections.length, collections: [...new Set(collections)] };
  });
}

/** A file must not be able to make anything run: its unfinished run is paused, and its approvals are void. */
function pauseImported(chat: ArchivedChat): ArchivedChat {
  const state = emptyState();
  for (const entry of chat.commits.flat()) fold(state, entry);
  const finished = state.run ? state.turns.slice(0, -1) : state.turns;
  if (finished.flatMap(callsOf).some(isOpen)) throw refusal(`In the chat "${chat.id}", a call has lost its result.`);

  const harmless = !state.run && state.approvedScopes.size === 0;
  return harmless ? chat : { ...chat, commits: [...chat.commits, [{ type: "import", at: chat.updatedAt }]] };
}

/** Whether anything was written. A chat that has gone another way here is kept, and the file's comes in beside it. */
async function merge(tx: Transaction, chat: ArchivedChat): Promise<boolean> {
  const { id, title, createdAt, updatedAt, commits, results } = chat;
  const here = canonicalText(readable(await tx.objectStore("commits").getAll({ under: id })));
  const there = canonicalText(commits);
  if (here.startsWith(there)) return false;
  if (!there.startsWith(here)) return merge(tx, { ...chat, id: `${id}~2` });

  const kept = await tx.objectStore("chats").get(id);
  const row = { id, title: kept?.title ?? title, createdAt, updatedAt, journalId: newId(), length: commits.length };
  await Promise.all([
    removeChat(tx, id),
    tx.objectStore("chats").put(row, id),
    ...commits.map((commit, position) => tx.objectStore("commits").put(commit, [id, position])),
    ...results.map((result) => tx.objectStore("results").put(result, [id, result.callId])),
  ]);
  return true;
}

/** A journal as text that begins with the text of any journal that it continues. Tools may have reordered a file's keys. */
function canonicalText(commits: Entry[][]): string {
  const entries = commits.flat().filter((entry) => entry.type !== "import");
  return entries.map((entry) => canonicalJson(entry)).join("\n");
}
