import type { ParsedResult } from "chrono-node";
import { findChineseTimes } from "./due/chinese.ts";
import { findEnglishTimes } from "./due/english.ts";
import { momentOf } from "./due/moment.ts";

/**
 * Reads the time in an English or Chinese sentence, as an ISO instant after `now`.
 *
 * @example
 * readDue("Call Mum at five"); // At 09:41, this is 17:00 today.
 */
export function readDue(text: string, now = new Date()): string | undefined {
  const chinese = findChineseTimes(text, now);
  const english = findEnglishTimes(text, now).filter((phrase) => !chinese.some((other) => overlap(phrase, other)));
  const phrases = choose([...chinese, ...english], text);
  return phrases.length > 0 ? momentOf(phrases, now)?.toISOString() : undefined;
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
