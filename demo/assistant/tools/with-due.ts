import { readDue } from "../due.ts";
import { bestMatches, shareIn } from "./match.ts";

const NEXT_TASK = /\b(?:and|then)\b|[;；。\n]|然后|还有/;

/**
 * The title and the time of a to-do. The time is read from the user's own message where it has one, since a model may
 * drop it from the title, or make one up.
 */
export function withDue(title: string, message: string): { text: string; due?: string } {
  const timed = message.split(NEXT_TASK).filter((clause) => readDue(clause));
  const clauses = timed.map((text) => ({ text }));
  // One time is for all of a message's to-dos. Of several, each to-do takes its own.
  const said = readDue(timed.length > 1 ? (bestMatches(clauses, title)[0]?.text ?? "") : message);
  const inTitle = readDue(title);
  // A message that does not name the to-do, such as "make it an hour later", was for the model to work out.
  const due = (shareIn(inTitle?.rest || title, message) > 0 ? (said ?? inTitle) : (inTitle ?? said))?.due;
  return { text: inTitle?.rest || title, ...(due && { due }) };
}
