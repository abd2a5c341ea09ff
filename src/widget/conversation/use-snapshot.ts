import { useLayoutEffect, useState } from "preact/hooks";
import type { Chat, Snapshot } from "tabloop";

/** The chat's snapshot, once its history is read. Until then it looks empty, and the greeting would flash by. */
export function useSnapshot(chat: Chat): Snapshot | undefined {
  const [latest, setLatest] = useState<{ chat: Chat; snapshot: Snapshot }>();

  useLayoutEffect(() => {
    let state: "loading" | "loaded" | "left" = "loading";
    const update = () => state === "loaded" && setLatest({ chat, snapshot: chat.getSnapshot() });
    const load = () => {
      if (state === "loading") state = "loaded";
      update();
    };
    const unsubscribe = chat.subscribe(update);
    chat.ready.then(load, load);
    return () => {
      state = "left";
      unsubscribe();
    };
  }, [chat]);

  return latest?.chat === chat ? latest.snapshot : undefined;
}
