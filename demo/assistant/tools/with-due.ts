import { readDue } from "../due.ts";
import { bestMatches, shareIn } from "./match.ts";

const NEXT_TASK = /\b(?:and|then)\b|[;；。\n]|然后|还有/;

/** A to-do with its time. That is read from the user's own message, since a model may drop it from the title. */
export function withDue(title: string, message: string): { text: string; due?: string } {
  const clauses = message.split(NEXT_TASK).flatMap((text) => (readDue(text) ? { text } : []));
  // One time is for all of a message's to-dos. Of several, each to-do takes its own.
  const said = readDue(clauses.length > 1 ? (bestMatches(clauses, title, 0.5)[0]?.text ?? "") : message);
  const inTitle = readDue(title);
  // A message that does not name the to-do, such as "make it an hour later", was for the model to work out.
  const due = shareIn(title, message) > 0 ? (said ?? inTitle) : (inTitle ?? said);
  return { text: title, ...(due && { due }) };
}
