import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Snapshot } from "tabloop";
import type { TabloopChatElement } from "tabloop/widget";
import "tabloop/widget";
import { Timeline } from "./timeline.tsx";

/** The snapshot of whichever chat the element shows. */
export function useSnapshot(element: TabloopChatElement): Snapshot {
  const [chat, setChat] = useState(element.chat);
  const [snapshot, setSnapshot] = useState(chat.getSnapshot());
  useLayoutEffect(() => {
    const follow = () => setChat(element.chat);
    element.addEventListener("chatchange", follow);
    return () => element.removeEventListener("chatchange", follow);
  }, [element]);
  useLayoutEffect(() => chat.subscribe(setSnapshot), [chat]);
  return snapshot;
}

interface PanesProps {
  element: TabloopChatElement;
  snapshot: Snapshot;
  /** Stands above the chat. */
  children: ComponentChildren;
}

/** The chat, and its timeline beside it. */
export function Panes({ element, snapshot, children }: PanesProps) {
  const pane = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => pane.current?.append(element), [element]);
  return (
    <div class="panes">
      <div class="pane" ref={pane}>
        {children}
      </div>
      <Timeline snapshot={snapshot} />
    </div>
  );
}
