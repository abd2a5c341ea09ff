import type { ChatInfo } from "../core/chat.ts";
import { fold } from "../core/fold.ts";
import type { Entry } from "../core/journal.ts";
import { emptyState, textOf } from "../core/state.ts";
import { PAGE_SIZE, readRows, toInfo } from "./chats.ts";
import type { ChatRow } from "./schema.ts";
import { readable, type Tables } from "./tables.ts";

/**
 * Makes the function that finds the chats whose title or messages hold every word of a text. It keeps the text of
 * each chat, so that the next search reads only the journals that have changed.
 */
export function chatSearch(tables: Tables): (text: string) => Promise<ChatInfo[]> {
  let texts = new Map<string, string>();
  let queue: Promise<unknown> = Promise.resolve();

  async function search(text: string): Promise<ChatInfo[]> {
    const rows = await readRows(tables);
    const known = texts;
    for (const batch of batches(rows.filter((row) => !known.has(versionOf(row))))) {
      await tables.read(["commits"], (tx) =>
        Promise.all(
          batch.map(async (row) => {
            const commits = readable(await tx.objectStore("commits").getAll({ under: row.id }));
            known.set(versionOf(row), normalize(shownText(commits)));
          }),
        ),
      );
    }
    texts = new Map(rows.map((row) => [versionOf(row), known.get(versionOf(row)) ?? ""]));

    const words = normalize(text).split(/\s+/);
    const matches = (row: ChatRow) => {
      const places = [normalize(row.title), texts.get(versionOf(row))];
      return words.every((word) => places.some((place) => place?.includes(word)));
    };
    return rows.filter(matches).map(toInfo);
  }

  // One at a time: a search for each keystroke would otherwise read every journal once for each.
  return (text) => {
    const found = queue.then(() => search(text));
    queue = found.catch(() => {});
    return found;
  };
}

function versionOf({ journalId, length }: ChatRow): string {
  return `${journalId} ${length}`;
}

/** Groups chats so that a group has about `PAGE_SIZE` commits. */
function* batches(rows: ChatRow[]): Generator<ChatRow[]> {
  let [start, commits] = [0, 0];
  for (const [i, { length }] of rows.entries()) {
    commits += length;
    if (commits < PAGE_SIZE && i < rows.length - 1) continue;
    yield rows.slice(start, i + 1);
    [start, commits] = [i + 1, 0];
  }
}

/** The text of the messages that the chat shows, which leaves out what a retry or an edit took back. */
function shownText(commits: Entry[][]): string {
  const state = emptyState();
  try {
    for (const entry of commits.flat()) fold(state, entry);
  } catch {
    // The chat reports this when it is opened. It must not fail the search of the others.
  }
  return [...state.turns, ...state.queue.map(({ turn }) => turn)].map(textOf).join("\n");
}

/** Without case, accents or width, as people type what they search for. */
function normalize(text: string): string {
  return text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();
}
