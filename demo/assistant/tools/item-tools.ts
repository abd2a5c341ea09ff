// Flat tools of one verb each, which even a very small model fills in correctly. None takes an id.

import { defineTool, type Tool } from "tabloop";
import * as v from "valibot";
import type { CollectionName, Entry } from "../saved/entry.ts";
import { describeItem, describeTime, type SavedItem, toResult } from "./describe.ts";
import { bestMatches, shareIn } from "./match.ts";
import type { SavedItems } from "./saved-items.ts";
import { withDue } from "./with-due.ts";

const SEARCH_RESULTS = 10;

const words = (description: string) => v.pipe(v.string(), v.trim(), v.nonEmpty(), v.description(description));

/** `message` gives the user's latest message, which is empty after a reload. */
export function itemTools(saved: SavedItems, message: () => string): Tool[] {
  /** A small model may repeat a call, which must not add the item twice. */
  async function add(collection: CollectionName, id: string, entry: Entry) {
    const isSame = ({ text, done, due }: SavedItem) =>
      !done && text.toLowerCase() === entry.text.toLowerCase() && due === entry.due;
    if (!(await saved.list([collection])).some(isSame)) await saved.put({ collection, id, ...entry });
    return { saved: entry.text, ...(entry.due && { reminder: describeTime(entry.due, entry.text) }) };
  }

  function find(items: SavedItem[], text: string): SavedItem {
    const named = bestMatches(items, text);
    // A small model may translate what the user said.
    const isTranslated = named.length === 0 && shareIn(text, message()) === 0;
    const [item, ...others] = isTranslated ? bestMatches(items, message()) : named;
    if (!item) throw new Error(`Nothing was changed, since no item matches "${text}". Tell the user.`);
    if (others.every((other) => other.text === item.text)) return item;
    const choices = [item, ...others].slice(0, SEARCH_RESULTS).map(describeItem).join("\n");
    throw new Error(`Nothing was changed, since several items match. Ask the user which they mean:\n${choices}`);
  }

  async function mark(title: string, done: boolean) {
    const todos = await saved.list(["todos"]);
    // A chore that comes back is on the list both finished and open.
    const unmarkedFirst = todos.toSorted((a, b) => Number(a.done === done) - Number(b.done === done));
    const todo = find(unmarkedFirst, title);
    if (todo.done !== done) await saved.put({ ...todo, done });
    return { [done ? "finished" : "reopened"]: todo.text };
  }

  return [
    defineTool({
      name: "search_saved",
      description: "Search the user's notes, to-dos and facts.",
      input: v.object({ query: v.optional(v.pipe(v.string(), v.description("Leave it out for the latest")), "") }),
      readOnly: true,
      run: async ({ query }) => toResult(await saved.search(query, SEARCH_RESULTS)),
    }),
    defineTool({
      name: "add_todo",
      description: "Add one task or reminder to the to-do list.",
      input: v.object({ title: words("The task, in the user's words") }),
      sequential: true,
      run: ({ title }, { callId }) => add("todos", callId, withDue(title, message())),
    }),
    defineTool({
      name: "list_todos",
      description: "Get the user's to-do list and reminders.",
      readOnly: true,
      run: async () => toResult(await saved.openTodos()),
    }),
    defineTool({
      name: "finish_todo",
      description: "Mark a to-do as done.",
      input: v.object({ title: words("Its title") }),
      sequential: true,
      run: ({ title }) => mark(title, true),
    }),
    defineTool({
      name: "reopen_todo",
      description: "Mark a to-do as not done.",
      input: v.object({ title: words("Its title") }),
      sequential: true,
      run: ({ title }) => mark(title, false),
    }),
    defineTool({
      name: "save_note",
      description: "Save a new note.",
      input: v.object({ text: words("The note, in the user's words") }),
      sequential: true,
      run: ({ text }, { callId }) => add("notes", callId, { text }),
    }),
    defineTool({
      name: "remember_fact",
      description: "Save a fact about the user.",
      input: v.object({ text: words("The whole fact, in the user's words") }),
      sequential: true,
      run: ({ text }, { callId }) => add("memory", callId, { text }),
    }),
    defineTool({
      name: "change_item",
      description: "Change a saved note, to-do or fact.",
      input: v.object({ old: words("Its present text"), new: words("Its whole new text") }),
      sequential: true,
      async run({ old, new: text }) {
        const item = find(await saved.list(), old);
        const changed = { ...item, ...(item.collection === "todos" ? withDue(text, message()) : { text }) };
        await saved.put(changed);
        return { changed: describeItem(changed) };
      },
    }),
    defineTool({
      name: "delete_item",
      description: "Delete a saved note, to-do or fact.",
      input: v.object({ text: words("Its text") }),
      sequential: true,
      async run({ text }) {
        const item = find(await saved.list(), text);
        await saved.delete(item);
        return { deleted: item.text };
      },
    }),
  ];
}
