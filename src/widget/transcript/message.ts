import type { Chat, Message, Part } from "tabloop";
import type { Context } from "../context.ts";
import { copyButton } from "../copy.ts";
import { fill, h } from "../dom.ts";
import { iconButton } from "../icons.ts";
import { markdown } from "../markdown/markdown.ts";
import { callCard } from "./call-card.ts";
import { picture } from "./picture.ts";

/** Where a message stands: it is being answered, it ends the chat, or others follow it. */
export type Place = "live" | "last" | "earlier";

export interface MessageView {
  node: HTMLElement;
  update(message: Message, place: Place): void;
}

interface PartView {
  type: Part["type"];
  node: HTMLElement;
  update?(part: Part, isWhole: boolean): void;
}

export function messageView(context: Context, chat: Chat, first: Message, retry: () => void): MessageView {
  const { strings } = context;
  const { role } = first;
  const node = h("div", { part: `message ${role}` });
  const speaker = h("span", "unseen", role === "user" ? strings.you : strings.heading);
  let views: PartView[] = [];
  let shown: [Message, Place] | undefined;

  function footer({ parts, model, incomplete, queued }: Message, place: Place) {
    if (role === "user") return queued && h("small", {}, strings.queued);
    // A step that called tools is not yet the answer.
    const goesOn = place === "earlier" && parts.some((part) => part.type === "tool");
    if (place === "live" || goesOn) return undefined;
    const text = parts.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n\n");
    return h(
      "div",
      "row actions",
      text && copyButton(context, () => text),
      place === "last" && iconButton("retry", strings.retry, retry),
      h("small", { part: "model" }, [model, incomplete && strings.incomplete].filter(Boolean).join(" · ")),
    );
  }

  return {
    node,
    update(message, place) {
      if (message === shown?.[0] && place === shown[1]) return;
      shown = [message, place];
      views = message.parts.map((part, index, { length }) => {
        const old = views[index];
        const view = old?.type === part.type ? old : partView(context, chat, part, role);
        view.update?.(part, place !== "live" || index < length - 1);
        return view;
      });
      fill(node, speaker, ...views.map((view) => view.node), footer(message, place));
    },
  };
}

function partView(context: Context, chat: Chat, part: Part, role: Message["role"]): PartView {
  const { type } = part;
  if (type === "image") return { type, node: picture(part, context.strings.image) };
  const body = h("div", { dir: type !== "tool" && "auto" });
  if (type === "tool") return { type, node: body, update: callCard(context, chat, body) };

  body.className = "text";
  if (role === "user") {
    body.append(part.text);
    return { type, node: body };
  }
  const write = markdown(context, body);
  return {
    type,
    node: type === "text" ? body : h("details", { part: type }, h("summary", {}, context.strings.reasoning), body),
    update: ({ text }: typeof part, isWhole) => write(text, isWhole),
  };
}
