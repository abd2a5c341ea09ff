// Syntax highlighting, loaded with the first code block that names a language.

import { SugarHigh, tokenize } from "sugar-high/core";
import { lang, languages } from "sugar-high/lang";

export interface CodeToken {
  text: string;
  /** Such as `keyword` or `string`. Text in the ordinary colour has none. */
  kind?: string;
}

const COLOURED = new Set(["keyword", "string", "comment", "class", "entity"]);

/** Tokens whose texts add up to exactly `code`. `language` is a name, an alias or a file extension. */
export function highlight(code: string, language: string): CodeToken[] {
  const id = lang(language);
  if (!id || id === "plaintext") return [{ text: code }];
  const tokens = tokenize(code, languages.find((each) => each.id === id)?.config).map(([type, text]) => {
    const kind = SugarHigh.TokenTypes[type] ?? "";
    return COLOURED.has(kind) ? { text, kind } : { text };
  });
  return tokens.map(({ text }) => text).join("") === code ? tokens : [{ text: code }];
}
