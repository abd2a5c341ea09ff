import { byScore, createIndex, tokenize } from "../../core/search.ts";
import { readable } from "./readable.ts";
import type { Searcher, SitePage } from "./search.ts";

const KEPT_MS = 86_400_000;
/** It includes the wait for a free connection. */
const REQUEST_MS = 20_000;
const MAX_PAGE_CHARS = 50_000;
const MAX_SITEMAPS = 20;

/** Searches the first pages of the sitemap in `folder`. Rejects if there is none, or if none of its pages can be read. */
export async function openSitemap(folder: URL, maxPages: number): Promise<Searcher> {
  const sitemap = `${folder}sitemap.xml`;
  const key = `${sitemap}?${maxPages}`;
  // Plain http has no caches, and a browser may refuse them.
  const cache = await globalThis.caches?.open("tabloop").catch(() => {});
  const saved: { at: number; pages: SitePage[] } | undefined = await (await cache?.match(key))?.json();
  let pages = saved && Date.now() - saved.at < KEPT_MS && saved.pages;
  if (!pages) {
    const read = await Promise.allSettled((await listPages(sitemap, maxPages)).map(readPage));
    pages = read.flatMap((page) => (page.status === "fulfilled" ? page.value : []));
    if (!pages.length) throw new Error();
    // What a lost connection left out must not stay out for a day.
    if (read.every((page) => page.status === "fulfilled")) {
      await cache?.put(key, Response.json({ at: Date.now(), pages })).catch(() => {});
    }
  }

  const documents: string[][] = [];
  for (const { title, text } of pages) {
    // By way of a blob, for a turn of the event loop that a hidden tab does not slow as it does timers.
    documents.push(tokenize(await new Blob([`${title} ${title} ${text}`]).text()));
  }
  const score = createIndex(documents);
  return (query, count) => {
    const scores = score(tokenize(query));
    return byScore(pages, scores).slice(0, Math.min(count, scores.filter(Boolean).length));
  };
}

async function listPages(sitemap: string, maxPages: number): Promise<string[]> {
  const sitemaps = new Set([sitemap]);
  const pages = new Set<string>();
  for (const url of sitemaps) {
    for (const entry of (await load(url))?.querySelectorAll("url>loc,sitemap>loc") ?? []) {
      if (!URL.canParse(entry.textContent, url)) continue;
      // A sitemap names the public host, even in a preview of the site. Its paths are read from this one.
      const { pathname, search } = new URL(entry.textContent, url);
      const [list, max] = entry.matches("url>*") ? [pages, maxPages] : [sitemaps, MAX_SITEMAPS];
      if (list.size < max) list.add(`${location.origin}/${pathname.slice(1)}${search}`);
    }
    if (pages.size >= maxPages) break;
  }
  return [...pages];
}

async function readPage(url: string): Promise<SitePage[]> {
  const page = await load(url);
  if (!page?.body) return [];
  const text = readable(page.querySelector("main") ?? page.body).slice(0, MAX_PAGE_CHARS);
  return [{ url, title: page.title, text }];
}

/** `DOMParser` is a Trusted Types sink, and this is not. The document is inert: it runs and loads nothing. */
function load(url: string): Promise<Document | null> {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("GET", url);
    request.responseType = "document";
    request.timeout = REQUEST_MS;
    request.onloadend = () => {
      const { status, response, responseURL } = request;
      if (!status || status >= 500) reject();
      else resolve(status < 300 && responseURL.startsWith(`${location.origin}/`) ? response : null);
    };
    request.send();
  });
}
