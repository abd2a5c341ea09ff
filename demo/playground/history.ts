// What the timeline needs and a saved chat does not hold: when each request went out, and failures that were retried.
// Both are noted while the chat is on the screen.

import type { Snapshot } from "tabloop";

export interface History {
  /** By message id, each `createdAt` that it has had. A step is dated by its request at first, and then by its end. */
  dates: Record<string, number[]>;
  /** `runId` is the id of the user's message. */
  failures: { runId: string; at: number; code: string }[];
}

export const emptyHistory = (): History => ({ dates: {}, failures: [] });

/** Returns the same history if the change from `before` to `snapshot` adds nothing to it. */
export function record(history: History, before: Snapshot, snapshot: Snapshot, now: number): History {
  const begun = snapshot.messages.filter(({ queued }) => !queued);
  const runId = begun.findLast(({ role }) => role === "user")?.id;
  if (runId && snapshot.error && before.status !== "failed" && before.status !== "idle")
    return { ...history, failures: [...history.failures, { runId, at: now, code: snapshot.error.code }] };

  const last = begun.at(-1);
  if (snapshot.status !== "running" || last?.role !== "assistant") return history;
  const dates = history.dates[last.id] ?? [];
  if (dates.includes(last.createdAt)) return history;
  return { ...history, dates: { ...history.dates, [last.id]: [...dates, last.createdAt] } };
}

export function loadHistory(chatId: string): History {
  try {
    return { ...emptyHistory(), ...JSON.parse(localStorage.getItem(`timeline:${chatId}`) ?? "{}") };
  } catch {
    return emptyHistory();
  }
}

export function saveHistory(chatId: string, history: History): void {
  try {
    localStorage.setItem(`timeline:${chatId}`, JSON.stringify(history));
  } catch {
    // Storage is blocked or full. The timeline is right until the next reload.
  }
}
