// Divides the text that has come so far into blocks that are finished, and an open end that more text may change.

import type { Links } from "marked";
import { withoutHalfLine } from "./half-written.ts";
import { type Block, firstTokens, lengthOf, lexBlocks, lexInline } from "./lexer.ts";

/** A longer table, list or paragraph is drawn as several, so that no update has to read or lay out more than this. */
const MAX_BLOCK = 8000;
const MAX_LINES = 300;
const MAX_PARAGRAPH = 4000;
/** A single list item or a quote cannot be cut without losing its nesting, so it may be this many times as long. */
const NESTED_FACTOR = 3;

export interface Split {
  finished: Block[];
  /** What the finished blocks define. */
  links: Links;
  open: Block[];
  /** The source of the open blocks. */
  rest: string;
  /** Whether the last finished block is the first part of a long one, which the open block continues. */
  isCut?: boolean;
}

export function split(source: string, isWhole: boolean): Split {
  const { blocks, links } = lexBlocks(isWhole ? source : withoutHalfLine(source));
  if (isWhole) return { finished: blocks, links, open: [], rest: "" };

  const isLong = exceeds(source, 1) || (blocks.length === 1 && isProse(blocks[0]) && source.length > MAX_PARAGRAPH);
  const count = isLong ? blocks.length - 1 : blocks.findLastIndex((_, index) => startsAnew(source, blocks, index));
  if (count > 0) {
    const offset = blocks[count]?.offset;
    return {
      finished: blocks.slice(0, count),
      links: Object.keys(links).length > 0 ? lexBlocks(source.slice(0, offset)).links : links,
      open: blocks.slice(count),
      rest: source.slice(offset),
    };
  }

  const parts = isLong && cut(source, blocks[0]);
  if (!parts) return { finished: [], links: {}, open: blocks, rest: source };
  const [head, rest] = parts;
  return { ...split(head, true), open: lexBlocks(withoutHalfLine(rest)).blocks, rest, isCut: true };
}

const exceeds = (source: string, factor: number) =>
  source.length > MAX_BLOCK * factor || source.split("\n").length > MAX_LINES * factor;

const isProse = (block: Block | undefined) => block?.type === "paragraph" || block?.type === "plain";

/** Whether this block is sure not to become part of the one before it. */
function startsAnew(source: string, blocks: Block[], index: number): boolean {
  const offset = blocks[index]?.offset ?? 0;
  const followsBlankLine = /\n[ \t]*\n$/.test(source.slice(Math.max(0, offset - 80), offset));
  // Only a list goes on after a blank line in a way that the start of the next line does not show.
  return followsBlankLine && (blocks[index - 1]?.type !== "list" || source.includes("\n", offset));
}

/** The source of one long block as the sources of two. */
function cut(source: string, block: Block | undefined): [head: string, rest: string] | undefined {
  const at = (index: number): [string, string] => [source.slice(0, index), source.slice(index)];
  const lastLine = source.lastIndexOf("\n", source.length - 2) + 1;
  const lines = source.slice(block?.offset).split("\n");

  switch (block?.type) {
    // Code is quick to read, and Copy must give all of it.
    case "code":
      return undefined;
    case "paragraph":
    case "plain":
      if (source.length <= MAX_PARAGRAPH) return undefined;
      return at(lengthOf(firstTokens(lexInline(source.slice(0, MAX_PARAGRAPH)), MAX_PARAGRAPH)));
    case "table":
      if (block.rows.length < 2) break;
      return [source.slice(0, lastLine), `${lines[0]}\n${lines[1]}\n${source.slice(lastLine)}`];
    case "list": {
      const before = block.items.slice(0, -1);
      if (before.length === 0) break;
      const lineCount = before.reduce((sum, { raw }) => sum + raw.split("\n").length - 1, 0);
      return [lines.slice(0, lineCount).join("\n"), lines.slice(lineCount).join("\n")];
    }
  }
  if (!exceeds(source, NESTED_FACTOR)) return undefined;
  return at(source.length - lastLine < MAX_BLOCK ? lastLine : source.length);
}
