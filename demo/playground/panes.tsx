import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Snapshot } from "tabloop";
import type { TabloopChatElement } from "tabloop/widget";
import "tabloop/widget";
import { type History, loadHistory, record, saveHistory } from "./history.ts";
import { Timeline } from "./timeline.tsx";

interface ShownChat {
  snapshot: Snapshot;
  history: History;
}

/** Follows whichever chat the element shows. */
export function useShownChat(element: TabloopChatElement): ShownChat {
  const [chat, setChat] = useState(element.chat);
  const [shown, setShown] = useState(() => ({ snapshot: chat.getSnapshot(), history: loadHistory(chat.id) }));
  useLayoutEffect(() => {
    const follow = () => setChat(element.chat);
    element.addEventListener("chatchange", follow);
    return () => element.removeEventListener("chatchange", follow);
  }, [element]);
  useLayoutEffect(() => {
    let last = { snapshot: chat.getSnapshot(), history: loadHistory(chat.id) };
    return chat.subscribe((snapshot) => {
      const history = record(last.history, last.snapshot, snapshot, Date.now());
      if (history !== last.history) saveHistory(chat.id, history);
      last = { snapshot, history };
      setShown(last);
    });
  }, [chat]);
  return shown;
}

interface PanesProps {
  element: TabloopChatElement;
  shown: ShownChat;
  /** Stands above the chat. */
  children: ComponentChildren;
}

/** The chat, and its timeline beside it. */
export function Panes({ element, shown, children }: PanesProps) {
  const pane = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => pane.current?.append(element), [element]);
  // On a phone the lower end of the chat, where Allow appears, is off the screen.
  const needsApproval = shown.snapshot.status === "approval";
  useLayoutEffect(() => {
    if (needsApproval) pane.current?.scrollIntoView({ block: "nearest" });
  }, [needsApproval]);
  return (
    <div class="panes">
      <div class="pane" ref={pane}>
        {children}
      </div>
      <Timeline {...shown} />
    </div>
  );
}
