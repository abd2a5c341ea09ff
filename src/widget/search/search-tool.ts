import type { Agent, SiteSearchResult, Tool, ToolContext } from "tabloop";
import { plainText } from "./plain-text.ts";
import type { Found } from "./searched.ts";

/** The search tool of each agent that the element made. Sharing the object shares its index with the model's searches. */
export const searchTools = new WeakMap<Agent, Tool>();

/** More than the two lines that are shown. */
const EXCERPT_LENGTH = 240;

/** Searches as the model would, and words the results for a visitor. */
export async function searchSite(tool: Tool, query: string): Promise<Found> {
  const output = await tool.run({ query }, {} as ToolContext);
  // With no match, the tool gives a sentence for the model.
  const results: SiteSearchResult[] = Array.isArray(output) ? output : [];
  return {
    results: results.map(({ url, title, excerpt }) => ({
      url,
      title: plainText(title),
      excerpt: plainText(excerpt).slice(0, EXCERPT_LENGTH),
    })),
    isPartial: !!results[0]?.note,
  };
}
