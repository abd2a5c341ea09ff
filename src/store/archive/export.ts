import { CHAT_STORES } from "../chats.ts";
import { readable, type Tables } from "../tables.ts";
import { type Archive, FORMAT, VERSION } from "./format.ts";

/** Chats and memory, as JSON. Keys are in a store that this does not open. */
export function exportAll(tables: Tables): Promise<string> {
  return tables.read([...CHAT_STORES, "memory"], async (tx) => {
    const rows = readable(await tx.objectStore("chats").getAll());
    const chats = await Promise.all(
      rows.map(async ({ journalId, length, ...chat }) => ({
        ...chat,
        commits: readable(await tx.objectStore("commits").getAll({ under: chat.id })),
        results: readable(await tx.objectStore("results").getAll({ under: chat.id })),
      })),
    );
    const memory = readable(await tx.objectStore("memory").getAll());
    return JSON.stringify({ format: FORMAT, version: VERSION, chats, memory } satisfies Archive);
  });
}
