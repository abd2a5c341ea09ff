// The end of a text that is still streaming. A mark whose meaning is not yet known is held back or closed, so that it
// does not show for a moment and then vanish.

import type { Links } from "marked";
import { type AnswerToken, lexWindow } from "./lexer.ts";

/** What may yet become a list's marker, a fence, a rule, a heading's underline or a table's second row. */
const ONLY_MARKS = /^(?:[-+*_=#>`~|:.)$\\\d \t[]|(?<=\[)x|(?<=\[[ x])\]){1,300}$/;

/** Drops a last line that holds nothing but marks. */
export function withoutHalfLine(source: string): string {
  const start = source.lastIndexOf("\n") + 1;
  return ONLY_MARKS.test(source.slice(start)) ? source.slice(0, start) : source;
}

/** Marks, half an entity or half an emoji at the very end, or a table's header that lacks its second row. */
const LOOSE_END = /(?:[*_~`\\!\s\ud800-\udbff]{1,12}|&#?\w{0,8}|<\/?\w{0,8}|(?<=^|\n)\|.*)$/;
/** The start of a link, an image, a definition or a formula, which is held back until it ends or grows too long. */
const UNFINISHED =
  /^(?:!?\[(?:[^[\]]|!?\[[^\]]*(?:\][^\]]*)?$){0,300}(?:\](?:\((?:[^()]|\([^()]*\)){0,600}(?:\([^()]*)?|\[[^\]]{0,60}|:\s*)?)?|\$\$?(?:[^\s\d$][^$\n]{0,80})?|\$\$[^$]{1,300}\$?|\\[([].{0,300}|<\w+:[^\s>]*)$/s;
const OPENER = /!?\[|\$\$?|\\[([]|<|`+|(?<![\w*])(?:\*{2,3}(?=[^\s*])|(?:\*|_{1,3})(?=\p{L}))|~~(?=\S)/gu;
/** With more unclosed marks than this, they are unlikely to be emphasis. */
const MAX_UNCLOSED = 3;

/** The tokens that `text` is likely to start with once it is whole. */
export function lexHalfWritten(text: string, links: Links): AnswerToken[] {
  let body = text.replace(LOOSE_END, "");
  let closers = "";
  for (let tries = 0; ; tries++) {
    const tokens = lexWindow(body + closers, links);
    const openers = unmatchedOpeners(tokens);
    const code = openers.find(({ mark }) => mark.startsWith("`"));
    const held = openers.find(
      ({ index }) => index < (code?.index ?? body.length) && UNFINISHED.test(body.slice(index)),
    );
    const unclosed = code ?? openers.findLast(({ mark }) => /[*_~]/.test(mark));
    const isEmphasis = openers.filter(({ mark }) => /[*_~]/.test(mark)).length <= MAX_UNCLOSED;
    if (tries > MAX_UNCLOSED || !(held ?? code ?? (isEmphasis && unclosed))) return tokens;
    if (held) body = body.slice(0, held.index).replace(LOOSE_END, "");
    else closers += unclosed?.mark;
  }
}

/** The opening marks that the lexer left as text, with their indexes in the source. */
function unmatchedOpeners(tokens: AnswerToken[]): { mark: string; index: number }[] {
  const text = tokens
    .map(({ type, raw }) => (type === "text" || /^\\[([]$/.test(raw) ? raw : ".".repeat(raw.length)))
    .join("");
  return [...text.matchAll(OPENER)].slice(-20).map(({ 0: mark, index }) => ({ mark, index }));
}
