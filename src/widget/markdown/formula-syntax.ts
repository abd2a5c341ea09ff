// Where formulas begin and end. GFM has none, and models write four kinds: $…$, $$…$$, \(…\) and \[…\].

export interface FormulaToken {
  type: "formula" | "formulaBlock";
  raw: string;
  /** Absent while the closing mark has not come. */
  tex: string | undefined;
  display: boolean;
}

/** As in Pandoc, there is no space inside either `$` and no digit after the second, so `$40 or $50` is text. */
export const DOLLAR_FORMULA = /\$(?![\s$])((?:\\.|[^\\$`\n])+)(?<![\s([])\$(?![\w$])/;
const INLINE = new RegExp(String.raw`^(?:${DOLLAR_FORMULA.source}|\\\((.+?)\\\))`);
const DISPLAY = /^(?:\$\$(?!\$)([^`]+?)\$\$|\\\[([^`]+?)\\\])/;
/** `\[1\]` and `\[sic\]` are escaped brackets. */
const LOOKS_LIKE_TEX = /^\s|[=^_+]|\\[a-z]/i;

const BLOCK = /^ {0,3}(?:\$\$((?:(?!\$\$|\n\s*\n).)+)\$\$|\\\[((?:(?!\\\]|\n\s*\n).)+)\\\])[ \t]*(?:\n|$)/s;
const UNCLOSED_BLOCK = /^ {0,3}(?:\$\$|\\\[)[ \t]*\n(?:(?!\$\$|\\\]|\n\s*\n).)*$/s;

export function inlineFormula(source: string, before = ""): FormulaToken | undefined {
  const [displayRaw, dollars, brackets] = DISPLAY.exec(source) ?? [];
  if (displayRaw && (dollars || LOOKS_LIKE_TEX.test(brackets ?? "")))
    return { type: "formula", raw: displayRaw, tex: dollars ?? brackets, display: true };
  const [raw, dollar, parentheses] = INLINE.exec(source) ?? [];
  // As in `US$5`.
  if (!raw || (dollar && /[\w$]/.test(before.slice(-1)))) return undefined;
  return { type: "formula", raw, tex: dollar ?? parentheses, display: false };
}

/** A formula on lines of its own. It is read before other blocks, as a line of it may be `=` or start with `- `. */
export function blockFormula(source: string): FormulaToken | undefined {
  const [raw, dollars, brackets] = BLOCK.exec(source) ?? UNCLOSED_BLOCK.exec(source) ?? [];
  if (!raw || (brackets && !LOOKS_LIKE_TEX.test(brackets))) return undefined;
  return { type: "formulaBlock", raw, tex: dollars ?? brackets, display: true };
}

/** The index at which a formula interrupts the paragraph that `source` starts with, or -1. */
export function blockFormulaStart(source: string): number {
  const match = /\n\n|\$\$|\n {0,3}(\$\$|\\\[)/.exec(source);
  return match?.[1] && BLOCK.test(source.slice(match.index + 1)) ? match.index + 1 : -1;
}
