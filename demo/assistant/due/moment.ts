// Which moment the time phrases of a sentence mean, where they leave the day or the half of the day open.

import type { ParsedResult } from "chrono-node";

/** The parts of a day: their words, the hour that stands for each, and the first hour of its twelve. */
const PERIODS = [
  { words: /afternoon|下午/i, usual: 15, from: 12 },
  { words: /中午/, usual: 12, from: 10 },
  { words: /evening|(?<!mid)night|晚|夜/i, usual: 20, from: 16 },
  { words: /morning|早|上午|晨/i, usual: 9, from: 0 },
];

/** The first moment after `now` that fits the phrases. */
export function momentOf(phrases: ParsedResult[], now: Date): Date | undefined {
  // "In ten minutes" and "5pm UTC" leave nothing open.
  const exact = phrases.find(({ start }) => start.isCertain("second") || start.isCertain("timezoneOffset"));
  if (exact && exact.start.date() > now) return exact.start.date();

  const dated = phrases.find(({ start }) => start.isCertain("day") || start.isCertain("weekday"))?.start;
  const day = dated?.date() ?? now;
  const at = (days: number, minutes: number) =>
    new Date(day.getFullYear(), day.getMonth(), day.getDate() + days, 0, minutes);
  if (at(1, 0) <= now) return undefined;

  const times = minutesOfDay(phrases);
  const onTheDay = times.map((minutes) => at(0, minutes)).find((moment) => moment > now);
  if (onTheDay) return onTheDay;
  if (dated && !dated.isCertain("day")) return at(7, times[0]);
  // "Today" or "tonight", said after its usual hour.
  if (dated && !phrases.some(hasClock)) return at(0, Math.min((now.getHours() + 1) * 60, 24 * 60));
  return at(1, times[0]);
}

const hasClock = ({ start }: ParsedResult) => start.isCertain("hour");

/** The times of day that the phrases may mean, earliest first, in minutes from midnight. */
function minutesOfDay(phrases: ParsedResult[]): [number, ...number[]] {
  const period = PERIODS.find(({ words }) => phrases.some(({ text }) => words.test(text)));
  const clock = phrases.find(hasClock);
  if (!clock) return period ? [period.usual * 60] : [9 * 60, 18 * 60];

  const hour = clock.start.get("hour") ?? 0;
  const at = (hours: number) => hours * 60 + (clock.start.get("minute") ?? 0);
  if (period) return [at(period.from + ((hour + 24 - period.from) % 12))];
  const isPlain =
    clock.start.isCertain("meridiem") || hour === 0 || hour >= 12 || /(?<![\d:.])0\d[:.]/.test(clock.text);
  if (isPlain) return [at(hour)];
  // Nobody means the small hours without saying so.
  return hour <= 5 ? [at(hour + 12)] : [at(hour), at(hour + 12)];
}
