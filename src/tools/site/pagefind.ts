import type { Searcher } from "./search.ts";

/** The part of Pagefind's browser API that is used here. */
interface Pagefind {
  search(query: string): Promise<{
    results: { data(): Promise<{ url: string; meta: { title?: string }; content: string }> }[];
  }>;
}

/** Searches with the Pagefind index in `folder`. Rejects if there is none. */
export async function openPagefind(folder: URL): Promise<Searcher> {
  const pagefind: Pagefind = await import(/* @vite-ignore */ /* webpackIgnore: true */ `${folder}pagefind/pagefind.js`);
  // Its WebAssembly loads at the first search, and a Content Security Policy may forbid that.
  await pagefind.search("");
  return async (query, count) => {
    const { results } = await pagefind.search(query);
    return Promise.all(
      results.slice(0, count).map(async (result) => {
        const { url, meta, content } = await result.data();
        return { url: new URL(url, folder).href, title: meta.title, text: content };
      }),
    );
  };
}
