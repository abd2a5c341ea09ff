// chrono-node's English, with the spoken forms that it lacks and without the matches that are no time in a to-do.

import type { ParsedResult, Parser } from "chrono-node";
import { casual } from "chrono-node/en";

const HOURS = "one two three four five six seven eight nine ten eleven twelve".split(" ");
const MINUTES: Record<string, number> = {
  ...{ five: 5, ten: 10, fifteen: 15, quarter: 15, twenty: 20, "twenty five": 25, thirty: 30, half: 30 },
  ...{ "thirty five": 35, forty: 40, "forty five": 45, fifty: 50, "fifty five": 55 },
};
const MINUTE = Object.keys(MINUTES).toReversed().join("|").replaceAll(" ", "[ -]");
const minutesOf = (words = "") => MINUTES[words.toLowerCase().replace("-", " ")] ?? 0;

/** "at five", "five thirty pm", "half past five", "by 5" */
const spokenClock: Parser = {
  pattern: () =>
    new RegExp(
      `\\b(?<lead>(?:at|by|around) )?(?:(?:a )?(?<offset>${MINUTE}) (?<side>past|to) )?` +
        `(?<hour>${HOURS.join("|")}|1[0-2]|[1-9])(?: (?<minute>${MINUTE}))?` +
        "(?<unit> o['’]?clock)?(?: ?(?<meridiem>[ap])\\.?m\\b\\.?)?(?![\\w%/]|[:.,-]\\d)",
      "i",
    ),
  extract(_, { groups = {} }) {
    const { lead, offset = "", side = "", hour = "", minute, unit, meridiem } = groups;
    // Without one of these, it is a count: "five eggs", "five to ten people".
    if (!lead && !unit && !meridiem && !/half|quarter/i.test(offset)) return null;
    const named = Number(hour) || HOURS.indexOf(hour.toLowerCase()) + 1;
    const isPm = meridiem?.toLowerCase() === "p";
    const hours = meridiem ? (named % 12) + (isPm ? 12 : 0) : named;
    const total = hours * 60 + minutesOf(minute) + minutesOf(offset) * (/to/i.test(side) ? -1 : 1);
    return {
      hour: (Math.floor(total / 60) + 24) % 24 || (meridiem ? 0 : 12),
      minute: (total + 60) % 60,
      ...(meridiem && { meridiem: Number(isPm) }),
    };
  },
};

const dayAfterTomorrow: Parser = {
  pattern: () => /\b(?:the )?day after tomorrow\b/i,
  extract: ({ refDate: now }) => dayOf(new Date(now.getFullYear(), now.getMonth(), now.getDate() + 2)),
};

/** "on the 5th", but not "on the 5th floor" */
const dayOfMonth: Parser = {
  pattern: () => /\b(?:on|by) the ([12]?\d|3[01])(?:st|nd|rd|th)(?=$|[,.!?]| (?:at|to|in)\b)/i,
  extract({ refDate: now }, match) {
    const day = Number(match[1]);
    const dates = [0, 1, 2].map((months) => new Date(now.getFullYear(), now.getMonth() + months, day));
    const date = dates.find((each, months) => each.getDate() === day && (months > 0 || day >= now.getDate()));
    return date ? dayOf(date) : null;
  },
};

const dayOf = (date: Date) => ({ year: date.getFullYear(), month: date.getMonth() + 1, day: date.getDate() });

const parser = casual.clone();
parser.parsers.unshift(spokenClock, dayAfterTomorrow, dayOfMonth);

/** What can follow a bare hour. Any other word makes it a count or an address: "look at 2 flats", "at 5 Mill Lane". */
const AFTER_HOUR = new RegExp(
  "^(?:\\s*$|\\s*[^\\w\\s]| (?:to|that|about|for|with|in|on|at|and|so|if|when|i|we|my|the|a|please|sharp|" +
    "remind|today|tonight|tomorrow|this|next|\\w+day)\\b)",
  "i",
);

function isTime({ text, index, start }: ParsedResult, sentence: string): boolean {
  const [before, after] = [sentence.slice(0, index), sentence.slice(index + text.length)];
  const isIntroduced = /\b(?:on|by|at|this|next|every|until|before|due|in the) $/i.test(before);
  if (/^(?:at|by|around) \w+$/i.test(text) && start.isCertain("hour")) {
    if (/\b(?:look|looking|priced?|sells?|up|down|increase|reduce|multiply|divide) $/i.test(before)) return false;
    return !before.trim() || AFTER_HOUR.test(after);
  }
  // A length of time is a moment only with a word that says so: "in an hour", but not "run for an hour".
  if (start.tags().has("result/relativeDate")) return /^(?:in|within|after|next)\b|(?:later|from now)\b/i.test(text);
  // "sun cream", "1/2 kg", "morning paper"
  if (/^(?:[a-z]{3}\.?|\d+\/\d+|morning|afternoon|evening|night)$/i.test(text)) return isIntroduced && text !== "now";
  // A month alone names no day.
  return !start.isCertain("month") || start.isCertain("day");
}

export function findEnglishTimes(sentence: string, now: Date): ParsedResult[] {
  return parser.parse(sentence, now, { forwardDate: true }).filter((result) => isTime(result, sentence));
}
