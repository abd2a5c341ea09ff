// The pages that an answer drew on: those that the provider cited, and those of the site that it linked to or read.

import type { Message } from "tabloop";
import { textOf } from "../message-text.ts";

export interface Source {
  url: URL;
  title: string | undefined;
}

const MOST_RELATED = 3;
/** The address of an inline link or of a link's definition, or one that stands bare. */
const ADDRESS = /(?<=\][(:]\s?<?)[^\s()<>]+|https?:\/\/[^\s()<>。，）]*[^\s()<>。，）.,;:!?*]/g;

/**
 * For the last of these messages, each page once. If it drew on none, `related` has the best results of its searches.
 * `base` is the address against which relative links resolve.
 */
export function findSources(messages: readonly Message[], base: string): { sources: Source[]; related: Source[] } {
  const run = messages.slice(messages.findLastIndex(({ role }) => role === "user") + 1);

  function toSources(values: unknown[]): Source[] {
    return values.flatMap((value) => {
      const { url, title } = Object(value);
      const parsed = typeof url === "string" && URL.canParse(url, base) && new URL(url, base);
      if (!parsed || !/^https?:$/.test(parsed.protocol)) return [];
      return { url: parsed, title: (typeof title === "string" && title.trim()) || undefined };
    });
  }
  const partsOf = (some: readonly Message[]) => some.flatMap(({ parts }) => parts);
  const resultsOf = (name: string, some: readonly Message[]) =>
    toSources(
      partsOf(some).flatMap((part): unknown => (part.type === "tool" && part.name === name ? part.output : [])),
    );

  // A follow-up may link to what an earlier run found.
  const seen = [...resultsOf("search_site", messages), ...resultsOf("read_page", messages)];
  const links = toSources(
    messages.slice(-1).flatMap((answer) => [...textOf(answer).matchAll(ADDRESS)].map(([url]) => ({ url }))),
  );
  const linked = links.flatMap(
    (link) =>
      seen.find(({ url }) => url.href === link.url.href) ?? seen.find((page) => pageOf(page) === pageOf(link)) ?? [],
  );
  const cited = toSources(partsOf(run).filter((part) => part.type === "source"));
  const sources = distinct([...cited, ...linked, ...resultsOf("read_page", run)]);
  return { sources, related: sources.length > 0 ? [] : distinct(resultsOf("search_site", run)).slice(0, MOST_RELATED) };
}

/** An address without its anchor. After `#/` or `#!` comes a route, which is a page of its own. */
const pageOf = ({ url }: Source) => url.href.replace(/#(?![/!]).*/, "");

function distinct(sources: Source[]): Source[] {
  const pages = sources.map(pageOf);
  return sources.filter((source, index) => pages.indexOf(pageOf(source)) === index);
}
