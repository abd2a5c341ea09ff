import type { Token, Tokens } from "marked";

/** marked turns the leading tabs of code in a nested list into spaces. This takes such lines from the source again. */
export function restoreTabs(list: Tokens.List): void {
  const lines = list.raw.split("\n");
  let next = 0;
  for (const code of fencesIn(list)) {
    const [fence = ""] = code.raw.trimStart().split("\n", 1);
    const opening = lines.findIndex((line, index) => index >= next && line.endsWith(fence));
    if (opening < 0) return;
    const indent = (lines[opening] ?? "").length - fence.length;
    const restored = code.text.split("\n").map((line, index) => {
      const written = lines[opening + 1 + index] ?? "";
      const content = written.slice(indent);
      return /^[ >]*$/.test(written.slice(0, indent)) && content.trim() === line.trim() ? content : line;
    });
    code.text = restored.join("\n");
    next = opening + code.raw.trimEnd().split("\n").length;
  }
}

function fencesIn(token: Token): Tokens.Code[] {
  if (token.type === "code") return token.codeBlockStyle ? [] : [token as Tokens.Code];
  const { items, tokens } = token as Tokens.Generic;
  return (items ?? tokens ?? []).flatMap(fencesIn);
}
