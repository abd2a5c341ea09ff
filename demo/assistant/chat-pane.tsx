import { useEffect, useRef } from "preact/hooks";
import type { Agent } from "tabloop";
import "tabloop/widget";

/** The conversation, which is all `<tabloop-chat>`'s work. */
export function ChatPane({ agent }: { agent: Agent }) {
  const main = useRef<HTMLElement>(null);
  useEffect(() => {
    const chat = document.createElement("tabloop-chat");
    chat.setAttribute("name", "assistant");
    chat.setAttribute("heading", "Chat");
    chat.setAttribute("greeting", "I keep your notes and to-dos, and remember what you tell me.");
    chat.suggestions = ["Add buy milk to my to-do list", "Save a note: the gate code is 4711", "What time is it?"];
    chat.agent = agent;
    main.current?.replaceChildren(chat);
  }, [agent]);
  return <main ref={main} />;
}
