// Text to marked's tokens. Blocks and their inline content are read separately, so that only what changed is read again.

import { Lexer, type Links, type MarkedOptions, type MarkedToken, type Token } from "marked";
import { blockFormulaStart, type FormulaToken, inlineFormula } from "./formula-syntax.ts";
import { restoreTabs } from "./restore-tabs.ts";
import { AnswerTokenizer, maskForEmphasis } from "./tokenizer.ts";

/** What is nested too deeply to be read, and is shown as it was written. */
interface PlainToken {
  type: "plain";
  raw: string;
}

export type AnswerToken = MarkedToken | FormulaToken | PlainToken;

/** A block, with the index in the source at which it starts. */
export type Block = AnswerToken & { offset: number };

const MAX_DEPTH = 16;
/** Some runs of marks take marked quadratic time, so it reads no more inline text than this at once. */
const INLINE_WINDOW = 2000;
/** A span that is no longer than this is never cut. */
const LOOKAHEAD = 600;

/** The tokens of the latest full windows, which a long paragraph asks for again each time it grows. */
const recentWindows = new Map<string, AnswerToken[]>();

class AnswerLexer extends Lexer {
  #depth = 0;

  constructor(onTopBlock?: (rest: string) => void) {
    const tokenizer = new AnswerTokenizer();
    super({
      gfm: true,
      tokenizer,
      hooks: { emStrongMask: maskForEmphasis } as MarkedOptions["hooks"],
      extensions: {
        renderers: {},
        childTokens: {},
        startBlock: [blockFormulaStart],
        inline: [(source, tokens) => inlineFormula(source, tokens.at(-1)?.raw)],
        startInline: [(source) => source.indexOf("$")],
      },
    });
    tokenizer.onBlock = (rest) => this.#depth === 1 && onTopBlock?.(rest);
  }

  override blockTokens(source: string, tokens?: Token[], isClipped?: boolean) {
    return this.#nest(() => super.blockTokens(source, tokens, isClipped)) as Lexer["tokens"];
  }

  override inlineTokens(source: string, tokens?: Token[]) {
    return this.#nest(() => super.inlineTokens(source, tokens));
  }

  #nest(read: () => Token[]): Token[] {
    if (++this.#depth > MAX_DEPTH) throw new RangeError("The text is nested too deeply.");
    const tokens = read();
    this.#depth--;
    return tokens;
  }
}

/** The blocks of `source`, without their inline tokens, and the link references that they define. */
export function lexBlocks(source: string): { blocks: Block[]; links: Links } {
  const tokens: Token[] = [];
  const links: Links = Object.create(null);
  // A token's `raw` is not always its exact source, so the offsets cannot be added up from it.
  const offsets: number[] = [];
  for (let start = 0; start < source.length; ) {
    const lexer = new AnswerLexer((rest) => {
      offsets[tokens.length] = source.length - rest.length;
    });
    lexer.tokens.links = links;
    try {
      lexer.blockTokens(source.slice(start), tokens);
      break;
    } catch {
      const from = offsets[tokens.length] ?? start;
      start = source.indexOf("\n\n", from) + 1 || source.length;
      tokens.push({ type: "plain", raw: source.slice(from, start) });
    }
  }
  const blocks = tokens.map(
    (token, index) =>
      ({ ...token, type: token.type === "text" ? "paragraph" : token.type, offset: offsets[index] }) as Block,
  );
  for (const block of blocks) if (block.type === "list" && block.raw.includes("\t")) restoreTabs(block);
  return { blocks: blocks.filter(({ type }) => type !== "space"), links };
}

/** `lexEnd` reads the last window of the text. */
export function lexInline(text: string, links: Links = Object.create(null), lexEnd = lexWindow): AnswerToken[] {
  const tokens: AnswerToken[] = [];
  let rest = text;
  while (rest.length > INLINE_WINDOW) {
    const head = lexFullWindow(rest.slice(0, INLINE_WINDOW), links);
    tokens.push(...head);
    rest = rest.slice(lengthOf(head));
  }
  return [...tokens, ...lexEnd(rest, links)];
}

function lexFullWindow(text: string, links: Links): AnswerToken[] {
  const tokens = recentWindows.get(text) ?? firstTokens(lexWindow(text, links), INLINE_WINDOW);
  if (recentWindows.size > 16) recentWindows.clear();
  // With a bracket, the tokens may depend on which references are defined.
  if (!text.includes("]")) recentWindows.set(text, tokens);
  return tokens;
}

export function lexWindow(text: string, links: Links): AnswerToken[] {
  const lexer = new AnswerLexer();
  lexer.tokens.links = links;
  try {
    return lexer.inlineTokens(text) as AnswerToken[];
  } catch {
    return [{ type: "plain", raw: text }];
  }
}

export const lengthOf = (tokens: AnswerToken[]) => tokens.reduce((sum, { raw }) => sum + raw.length, 0);

/** Of the tokens of a text that was cut at `length`, those that the cut cannot have changed. They end with a word. */
export function firstTokens(tokens: AnswerToken[], length: number): AnswerToken[] {
  const kept: AnswerToken[] = [];
  let room = length - LOOKAHEAD;
  for (const token of tokens) {
    if (room <= 0) break;
    const isCut = token.raw.length > room && (token.type === "text" || token.type === "plain");
    const head = token.raw.slice(0, room);
    kept.push(isCut ? { ...token, raw: /^.*[\s。，]/s.exec(head)?.[0] ?? head } : token);
    room -= token.raw.length;
  }
  return kept;
}
