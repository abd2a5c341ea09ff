// The items of the three collections, in the one form that the screen draws.

import type { Json } from "tabloop";
import * as v from "valibot";
import { Todo } from "../todo.ts";

export type CollectionName = "todos" | "notes" | "memory";

/** A note or a fact has only its text. */
export interface Entry {
  text: string;
  done?: boolean;
  due?: string;
}

/** A backup may hold any JSON, which is then shown as it is. */
export function toEntry(name: CollectionName, value: Json): Entry {
  const todo = name === "todos" ? v.safeParse(Todo, value) : undefined;
  if (todo?.success) return { text: todo.output.title, done: todo.output.done, due: todo.output.due };
  return { text: typeof value === "string" ? value : JSON.stringify(value) };
}

export function toValue(name: CollectionName, { text, done = false, due }: Entry): Json {
  return name === "todos" ? ({ title: text, done, ...(due && { due }) } satisfies Todo) : text;
}
