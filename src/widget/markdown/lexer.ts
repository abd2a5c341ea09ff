// Text to marked's tokens. Blocks and their inline content are read separately, so that only what changed is read again.

import { Lexer, type Links, type MarkedOptions, type MarkedToken, type Token } from "marked";
import { blockFormula, blockFormulaStart, type FormulaToken, inlineFormula } from "./formula-syntax.ts";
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

const tokenizer = new AnswerTokenizer();

class AnswerLexer extends Lexer {
  #depth = 0;

  constructor(onBlock?: (rest: string, tokens: unknown) => void) {
    super({
      gfm: true,
      tokenizer,
      hooks: { emStrongMask: maskForEmphasis } as MarkedOptions["hooks"],
      extensions: {
        renderers: {},
        childTokens: {},
        block: [
          (source, tokens) => {
            onBlock?.(source, tokens);
            return blockFormula(source);
          },
        ],
        startBlock: [blockFormulaStart],
        inline: [(source, tokens) => inlineFormula(source, tokens.at(-1)?.raw)],
        startInline: [(source) => source.indexOf("$")],
      },
    });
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
    const lexer = new AnswerLexer((rest, siblings) => {
      if (siblings === tokens) offsets[tokens.length] = source.length - rest.length;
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
  return { blocks: blocks.filter(({ type }) => type !== "space"), links };
}

/** `lexEnd` reads the last window of the text. */
export function lexInline(text: string, links: Links = Object.create(null), lexEnd = lexWindow): AnswerToken[] {
  const tokens: AnswerToken[] = [];
  let rest = text;
  while (rest.length > INLINE_WINDOW) {
    const head = firstTokens(lexWindow(rest.slice(0, INLINE_WINDOW), links), INLINE_WINDOW);
    tokens.push(...head);
    rest = rest.slice(lengthOf(head));
  }
  return [...tokens, ...lexEnd(rest, links)];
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
