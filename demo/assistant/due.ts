import type { ParsedResult } from "chrono-node";
import { findChineseTimes } from "./due/chinese.ts";
import { findEnglishTimes } from "./due/english.ts";
import { momentOf } from "./due/moment.ts";

/**
 * Reads the time in an English or Chinese sentence. `due` is an ISO instant after `now`, and `rest` is the sentence
 * without the words of the time.
 *
 * @example
 * readDue("Call Mum at five"); // At 09:41, this is 17:00 today and "Call Mum".
 */
export function readDue(text: string, now = new Date()): { due: string; rest: string } | undefined {
  const chinese = findChineseTimes(text, now);
  const english = findEnglishTimes(text, now).filter((phrase) => !chinese.some((other) => overlap(phrase, other)));
  const phrases = choose([...chinese, ...english], text);
  const due = phrases.length > 0 && momentOf(phrases, now);
  const times = phrases.filter((phrase) => !isTopic(phrase, text));
  return due ? { due: due.toISOString(), rest: without(times, text) } : undefined;
}

const endOf = ({ index, text }: ParsedResult) => index + text.length;
const overlap = (a: ParsedResult, b: ParsedResult) => a.index < endOf(b) && b.index < endOf(a);

/** In "at five, book a table for Friday", Friday is what the to-do is about. */
function isTopic(phrase: ParsedResult, text: string): boolean {
  return /\b(?:for|about|of) $/i.test(text.slice(0, phrase.index)) || /^(?:['’]s|的)/.test(text.slice(endOf(phrase)));
}

/** The first phrase for the day, for the clock, and for the part of the day. One phrase may be several of these. */
function choose(found: ParsedResult[], text: string): ParsedResult[] {
  const times = found.filter((phrase) => !isTopic(phrase, text));
  const phrases = (times.length > 0 ? times : found).toSorted((a, b) => a.index - b.index);
  const [first] = phrases;
  if (first?.start.isCertain("second")) return [first];
  const hasDay = ({ start }: ParsedResult) => start.isCertain("day") || start.isCertain("weekday");
  const hasClock = ({ start }: ParsedResult) => start.isCertain("hour");
  const chosen = [hasDay, hasClock, (phrase: ParsedResult) => !hasDay(phrase) && !hasClock(phrase)].map((test) =>
    phrases.find(test),
  );
  return phrases.filter((phrase) => chosen.includes(phrase));
}

/** The small words that lead to a time or follow it, and mean nothing without it. */
const LEADING = /(?:\b(?:at|on|by|for|around|before|until|due|this|in the) +|[在于])*$/i;
const TRAILING = /^(?:[钟鐘]|的时候|左右|之前|以前|['’]s\b|的)*/;

function without(phrases: ParsedResult[], text: string): string {
  const rest = phrases.reduceRight((whole, phrase) => {
    const before = whole.slice(0, phrase.index).replace(LEADING, "");
    const after = whole.slice(endOf(phrase)).replace(TRAILING, "");
    // A phrase may have taken the space beside it, and must not leave two.
    const gap = /\w\s*$/.test(before) && /^\s*\w/.test(after) ? " " : "";
    return before.trimEnd() + (gap || (/[,;:]\s*$/.test(before) ? " " : "")) + after.trimStart();
  }, text);
  return rest.replace(/^[\s,，、:：;；]+|[\s,，、:：;；]+$/g, "");
}
