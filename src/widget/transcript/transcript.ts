// The messages of one chat. Only the latest are in the DOM, and only those that changed are drawn again.

import type { Chat, Snapshot } from "tabloop";
import type { Context } from "../context.ts";
import { button, fill, h } from "../dom.ts";
import { icon, iconButton } from "../icons.ts";
import { type MessageView, messageView } from "./message.ts";

const PAGE = 30;
/** How far from the end, in pixels, still counts as the end. */
const SLACK = 24;

export interface TranscriptActions {
  suggest(text: string): void;
  retry(): void;
}

export function transcript(context: Context, chat: Chat, { suggest, retry }: TranscriptActions) {
  const { strings, suggestions } = context;
  let views = new Map<string, MessageView>();
  let first = 0;
  let most = PAGE;
  let following = true;
  let lastTop = 0;
  let lastShape = "";

  const welcome = h(
    "div",
    { part: "welcome" },
    icon("chat"),
    h("p", {}, strings.greeting),
    ...suggestions.map((text) =>
      h("button", { class: "button", part: "suggestion", onclick: () => suggest(text) }, text),
    ),
  );
  const dots = h("div", { class: "dots", role: "img", "aria-label": strings.running }, h("i"), h("i"), h("i"));
  const earlier = button(strings.earlier, showEarlier);
  const latest = iconButton("down", strings.latest, () => {
    log.focus();
    follow();
  });
  const list = h("div", "messages");
  const log = h(
    "div",
    // Read out word by word, a stream would be noise. The answer is announced once it is whole.
    {
      part: "log",
      role: "log",
      "aria-live": "off",
      "aria-label": strings.conversation,
      tabindex: 0,
      onscroll,
      onclick,
    },
    list,
  );

  const resized = new ResizeObserver(() => (following ? follow() : onscroll()));
  resized.observe(list);
  resized.observe(log);

  function onscroll() {
    const top = log.scrollTop;
    // Growth alone moves the end away too, so only a move upwards lets go of it.
    following = log.scrollHeight - top - log.clientHeight < SLACK || (following && top >= lastTop);
    lastTop = top;
    latest.hidden = following;
  }

  /** What the reader unfolds must not scroll away. */
  function onclick({ target }: Event) {
    if ((target as Element).closest("summary")) following = false;
  }

  function follow() {
    following = latest.hidden = true;
    log.scrollTop = log.scrollHeight;
    lastTop = log.scrollTop;
  }

  function showEarlier() {
    const fromEnd = log.scrollHeight - log.scrollTop;
    following = false;
    first = Math.max(0, first - PAGE);
    most += PAGE;
    if (first === 0) log.focus();
    update(chat.getSnapshot());
    log.scrollTop = log.scrollHeight - fromEnd;
  }

  function update({ messages, status }: Snapshot) {
    // Nothing is taken from under a reader who has scrolled up.
    if (following || first >= messages.length) first = Math.max(0, messages.length - most);
    const last = messages.findLast((message) => !message.queued);
    const busy = status === "running" || status === "approval";

    const before = views;
    views = new Map();
    for (const message of messages.slice(first)) {
      const view = before.get(message.id) ?? messageView(context, chat, message, retry);
      view.update(message, message !== last ? "earlier" : busy ? "live" : status === "idle" ? "last" : "earlier");
      views.set(message.id, view);
    }
    const nodes = [...views].flatMap(([id, { node }]) =>
      id === last?.id && status === "running" ? [node, dots] : node,
    );
    fill(list, first > 0 && earlier, messages.length === 0 && welcome, ...nodes);

    // What has just been taken away moves the scroll position up, which must not pass for the reader's doing.
    const shape = status + messages.length;
    if (following && shape !== lastShape) follow();
    lastShape = shape;
  }

  return {
    node: h("div", "transcript", log, latest),
    update,
    follow,
    /** The last answer, as it reads on the screen. */
    lastAnswer: () =>
      [...list.querySelectorAll<HTMLElement>("[part~=message]:last-child[part~=assistant] > .text")]
        // biome-ignore lint/performance/useDomNodeTextContent: `textContent` would run blocks and cells together.
        .map((text) => text.innerText)
        .join("\n"),
  };
}
