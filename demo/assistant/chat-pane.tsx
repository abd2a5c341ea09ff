import { useLayoutEffect, useRef } from "preact/hooks";
import type { Chat } from "tabloop";
import "tabloop/widget";
import type { TabloopChatElement } from "tabloop/widget";
import type { Models } from "./models/models.ts";
import { strings } from "./strings.ts";

interface Props {
  models: Models;
  /** Each increase shows the set-up screen. */
  setupRequests: number;
  /** The user has picked a hosted model on that screen, or forgotten its key. */
  onChoice(isPicked: boolean): void;
  /** Reports when the user last sent a message in the chat on show. */
  onAsked(at: number): void;
}

/** The conversation and the set-up of a hosted model, which are all `<tabloop-chat>`'s work. */
export function ChatPane({ models, setupRequests, onChoice, onAsked }: Props) {
  const pane = useRef<HTMLDivElement>(null);
  const chat = useRef<TabloopChatElement>(undefined);

  useLayoutEffect(() => {
    const element = document.createElement("tabloop-chat");
    chat.current = element;
    element.setAttribute("name", "assistant");
    element.toggleAttribute("setup");
    Object.assign(element, { agent: models.agent, strings: strings.widget, suggestions: strings.suggestions });
    element.addEventListener("modelchoice", (event) => {
      event.preventDefault();
      onChoice(event.detail !== null);
      models.setCloud(event.detail ?? undefined);
    });
    element.addEventListener("input", (event) => {
      if (event.composedPath()[0] instanceof HTMLTextAreaElement) models.warm();
    });
    const opened = new Set<Chat>();
    let unwatchChat = () => {};
    element.addEventListener("chatchange", () => {
      opened.add(element.chat);
      unwatchChat();
      unwatchChat = element.chat.subscribe(({ messages }) => {
        const asked = messages.findLast(({ role, queued }) => role === "user" && !queued);
        if (asked) onAsked(asked.createdAt);
      });
    });
    pane.current?.replaceChildren(element);

    let { cloud } = models.state;
    const unwatchModels = models.subscribe(() => {
      // A run keeps the models that it began with, and would go on sending its chat to a forgotten one.
      if (cloud && !models.state.cloud) for (const each of opened) each.stop({ keep: true }).catch(reportError);
      cloud = models.state.cloud;
      // This has the header name the present model.
      element.agent = models.agent;
    });
    return () => {
      unwatchChat();
      unwatchModels();
    };
  }, [models]);

  useLayoutEffect(() => {
    if (setupRequests > 0) chat.current?.showSetup();
  }, [setupRequests]);

  return <div class="chat" ref={pane} />;
}
