// chrono-node's Chinese, with the spoken forms that it lacks and without the matches that are no time in a to-do.

import type { ParsedResult } from "chrono-node";
import { hans, hant } from "chrono-node/zh";

/** Forms that chrono-node does not read, and ones that it does. Each pair has one length, so that positions hold. */
const REWORDINGS: [RegExp, string][] = [
  [/(?<=[点點])一刻/g, "15"],
  [/(?<=[点點])三刻/g, "45"],
  [/(?<=[钟鐘时時天周])以(?=[后後])/g, "之"],
  [/(?<=\d)：(?=\d)/g, ":"],
];

/** 一点 also means "a little", and 三点 "three points". */
function isTime({ text, index }: ParsedResult, sentence: string): boolean {
  const [before, after] = [sentence.slice(0, index), sentence.slice(index + text.length)];
  if (!/\p{Script=Han}/u.test(text) || /^[现現]在$/.test(text)) return false;
  if (/^[点點儿兒]|^(?:建议|意见|要求|理由|原因|内容)/.test(after) || before.endsWith("第")) return false;
  if (/^一[点點]$/.test(text)) return /(?:^|[，,。\s我在到])$/.test(before) || /^(?:[钟鐘]|提醒|叫)/.test(after);
  return true;
}

export function findChineseTimes(sentence: string, now: Date): ParsedResult[] {
  const reworded = REWORDINGS.reduce((text, [from, to]) => text.replace(from, to), sentence);
  const [simplified = [], traditional = []] = [hans, hant].map(({ casual }) =>
    casual.parse(reworded, now, { forwardDate: true }).filter((result) => isTime(result, reworded)),
  );
  const covered = (results: ParsedResult[]) => results.reduce((sum, { text }) => sum + text.length, 0);
  return covered(traditional) > covered(simplified) ? traditional : simplified;
}
