import { hadEffect } from "../../core/call.ts";
import { shortenText } from "../../core/shorten.ts";
import type { Call, State } from "../../core/state.ts";
import type { Appended } from "../chat/journal.ts";

const MAX_LIST_CHARS = 4000;
const MAX_INPUT_CHARS = 200;

/** A model never sees a parent's children. So a parent's error lists those with side effects, which must not be repeated. */
export function withEffects(entry: Appended, { open, endedChildren }: State): Appended {
  if (entry.type !== "result" || entry.error === undefined) return entry;
  // A tool that shows the page says itself which of its steps ran.
  if (open.get(entry.callId)?.plan?.view) return entry;
  const ran = endedChildren.filter((child) => child.id.startsWith(`${entry.callId}.`) && hadEffect(child));
  if (ran.length === 0) return entry;
  const list = shortenText(ran.map(lineOf).join("\n"), MAX_LIST_CHARS);
  const heading = `Calls with side effects that had already run (${ran.length}). Do not repeat what is done:`;
  return { ...entry, error: `${entry.error}\n\n${heading}\n${list}` };
}

function lineOf({ name, input, result }: Call): string {
  const outcome = result?.state === "interrupted" ? "outcome unknown" : result?.state;
  return `${name}(${shortenText(JSON.stringify(input), MAX_INPUT_CHARS)}): ${outcome}`;
}
