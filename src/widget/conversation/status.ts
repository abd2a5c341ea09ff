import type { Snapshot, ToolPart } from "tabloop";

const NO_KEY = { code: "no_key", message: "" } as const;

/** A run whose agent was closed stays saved, and goes on wherever its chat is next opened. */
export function isUnderWay({ status, error }: Snapshot): boolean {
  return error ? error.code === "closed" : status !== "idle" && status !== "paused";
}

/** Why the run failed. One that is paused for want of a key has failed, as far as the visitor can tell. */
export function failureOf({ reason, error }: Snapshot): Snapshot["error"] {
  return reason === "no_key" ? NO_KEY : error;
}

/** The calls that a message would answer, oldest first. A paused run would not read an answer. */
export function openQuestions({ status, messages }: Snapshot): ToolPart[] {
  if (status !== "question" && status !== "approval") return [];
  const parts = messages.findLast(({ queued }) => !queued)?.parts ?? [];
  return parts.flatMap((part) => (part.type === "tool" && part.state === "question" ? part : []));
}
