// The site's search, which stands in for the model until there is one.

import { useLayoutEffect, useState } from "preact/hooks";
import type { Chat } from "tabloop";
import { useWidget } from "../context.ts";
import { searchSite, searchTools } from "./search-tool.ts";
import type { Searched } from "./searched.ts";

export type Search = ReturnType<typeof useSearch>;

export function useSearch(chat: Chat) {
  const { agent, models, saved } = useWidget();
  const tool = searchTools.get(agent);
  const read = () => saved.tab.get().searched;
  const [latest, setLatest] = useState(read);
  const [failed, setFailed] = useState<{ searched: Searched; error: unknown }>();
  const searched = tool && latest?.chatId === chat.id ? latest : undefined;

  function save(next: Searched | undefined) {
    saved.tab.set({ searched: next });
    setLatest(next);
  }

  useLayoutEffect(() => {
    if (!tool || !searched || searched.found) return undefined;
    let isCurrent = true;
    searchSite(tool, searched.question).then(
      (found) => isCurrent && save({ ...searched, found }),
      (error) => isCurrent && setFailed({ searched, error }),
    );
    return () => {
      isCurrent = false;
    };
  }, [searched]);

  // Back may restore a page from before the question was replaced or answered.
  useLayoutEffect(() => {
    const update = () => setLatest(read());
    addEventListener("pageshow", update);
    return () => removeEventListener("pageshow", update);
  }, [saved]);

  return {
    ...searched,
    error: failed?.searched === searched ? failed?.error : undefined,

    /** Resolves to whether the search took the message. Files, and a reply in a chat that has begun, need a model. */
    async take(question: string, files: readonly unknown[]): Promise<boolean> {
      if (!tool) return false;
      const isReady = await chat.ready.then(() => models.ready()).catch(() => true);
      const takes = !isReady && files.length === 0 && (!!searched || chat.getSnapshot().messages.length === 0);
      if (takes || isReady) save(takes ? { chatId: chat.id, question } : undefined);
      return takes;
    },

    /** Gives the waiting question to `send`. Returns whether there was one. */
    handOver(send: (question: string) => unknown): boolean {
      const question = searched && read()?.question;
      if (!question) return false;
      save(undefined);
      send(question);
      return true;
    },
  };
}
