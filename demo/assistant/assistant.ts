// What the assistant is: its instructions and its tools. `npm run eval` scores exactly these.

import { type Agent, type AgentOptions, createAgent, geolocationTool, memoryTool, timeTool } from "tabloop";
import type { LocalModelOptions } from "tabloop/local";
import * as v from "valibot";

const Todo = v.object({
  title: v.pipe(v.string(), v.trim(), v.nonEmpty()),
  done: v.optional(v.boolean(), false),
});

export type Todo = v.InferOutput<typeof Todo>;

// It holds no date: while the start of the prompt stays the same, a local model need not read it again.
export const system =
  "You are a personal assistant. Use the tools to keep the user's notes, to-dos and memory. " +
  "Answer briefly, in the user's language.";

export const tools = [
  memoryTool({ name: "notes", description: "The user's notes. Save a note, or search them." }),
  memoryTool({ name: "todos", description: "The user's to-do list: tasks and reminders.", input: Todo }),
  memoryTool({ name: "memory", description: "Facts about the user that they ask you to remember." }),
  timeTool(),
  geolocationTool(),
];

/** What the local model needs, besides its source. */
export const LOCAL_OPTIONS: LocalModelOptions = {};

export function createAssistant({ embed: _, ...options }: Pick<AgentOptions, "model"> & { embed?: unknown }): Agent {
  return createAgent({ name: "assistant", system, tools, ...options });
}
