import { byScore, createIndex, tokenize } from "../core/search.ts";
import type { ToolSpec } from "../core/tool.ts";

const indexes = new WeakMap<readonly ToolSpec[], ReturnType<typeof createIndex>>();

/** All of `tools`, the most relevant to `query` first. The index is kept for as long as the array is. */
export function rankTools(query: string, tools: readonly ToolSpec[]): ToolSpec[] {
  const index =
    indexes.get(tools) ??
    createIndex(
      tools.map(({ name, description, input }) => tokenize(`${name} ${description} ${JSON.stringify(input)}`)),
    );
  indexes.set(tools, index);
  return byScore(tools, index(tokenize(query)));
}
