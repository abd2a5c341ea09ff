import * as v from "valibot";
import { checkOptions, wholeFrom } from "../../core/options.ts";
import { search } from "../../core/search.ts";
import type { Tool } from "../define.ts";
import { openPagefind } from "./pagefind.ts";
import { openSitemap } from "./sitemap.ts";

export interface SiteSearchToolOptions {
  /** How many of a sitemap's pages are read. By default, the first 100. */
  maxPages?: number;
}

export interface SitePage {
  url: string;
  title: string | undefined;
  text: string;
}

/** The best `count` pages for a query, best first. */
export type Searcher = (query: string, count: number) => SitePage[] | Promise<SitePage[]>;

const RESULTS = 5;
const EXCERPT_SENTENCES = 5;
const EXCERPT_CHARS = 1000;

/**
 * A tool that searches this site: with its Pagefind index if it has one, else in the pages of its `sitemap.xml`,
 * which are read at the first search and kept for a day.
 *
 * @example
 * const agent = createAgent({ model, tools: [siteSearchTool({ maxPages: 200 })] });
 */
export function siteSearchTool(options: SiteSearchToolOptions = {}): Tool {
  checkOptions("siteSearchTool()", options, { maxPages: wholeFrom(1) });
  const { maxPages = 100 } = options;
  let opening: Promise<Searcher | undefined> | undefined;

  const tool: Tool<{ query: string }> = {
    name: "search_site",
    description: "Search this site by a few keywords. Link to the pages that you use.",
    input: v.object({ query: v.string() }),
    readOnly: true,
    async run({ query }) {
      opening ??= openNearest(maxPages);
      const searcher = await opening;
      if (!searcher) {
        opening = undefined;
        throw new Error("Found no Pagefind index or sitemap.xml to search. Go on without it.");
      }
      const pages = await searcher(query, RESULTS);
      if (!pages.length) return "No page matches. Try fewer or other words.";
      return pages.map(({ text, ...page }) => ({ ...page, excerpt: excerpt(text, query) }));
    },
  };
  return tool;
}

/** Looks in this page's folder and then in each above it, since a site may stand under any path. */
async function openNearest(maxPages: number): Promise<Searcher | undefined> {
  for (let folder = new URL(".", location.href); ; folder = new URL("..", folder)) {
    const searcher = await openPagefind(folder)
      .catch(() => openSitemap(folder, maxPages))
      .catch(() => undefined);
    if (searcher || folder.pathname === "/") return searcher;
  }
}

/** The sentences that match best, each with the next: a heading or a question is followed by its answer. */
function excerpt(text: string, query: string): string {
  const sentences = text.split(/\n|(?<=[.!?] |[。！？])/);
  const best = search(query, [...sentences.keys()], (at) => sentences[at] ?? "").slice(0, EXCERPT_SENTENCES);
  const chosen = new Set(best.flatMap((at) => sentences.slice(at, at + 2)));
  return ([...chosen].join("\n") || text).slice(0, EXCERPT_CHARS);
}
