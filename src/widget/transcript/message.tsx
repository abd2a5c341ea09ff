import type { Chat, Message, Part, ToolPart } from "tabloop";
import { Button } from "../button.tsx";
import { useWidget } from "../context.ts";
import { CopyButton } from "../copy-button.tsx";
import { IconButton } from "../icon.tsx";
import { Markdown } from "../markdown/markdown.tsx";
import { CallTree } from "./call-card.tsx";
import { memo } from "./memo.tsx";
import { Picture } from "./picture.tsx";

/** Where a message stands: it is being answered, it ends an idle chat, or neither. */
export type Place = "live" | "last" | "earlier";

interface MessageProps {
  chat: Chat;
  message: Message;
  place: Place;
  onRetry(): void;
}

export const MessageView = memo((props: MessageProps) => {
  const { strings } = useWidget();
  const { chat, message, place } = props;
  const { role, parts, queued, url } = message;
  const childrenOf = groupByParent(parts);

  function draw(part: Part, index: number) {
    const whole = place !== "live" || index < parts.length - 1;
    switch (part.type) {
      case "image":
        return <Picture image={part} label={strings.image} />;
      case "tool":
        return !part.parentId && <CallTree chat={chat} call={part} childrenOf={childrenOf} />;
      case "reasoning":
        return (
          <details part="reasoning">
            <summary>{strings.reasoning}</summary>
            <Markdown text={part.text} whole={whole} base={url} />
          </details>
        );
      case "text":
        if (role === "assistant") return <Markdown text={part.text} whole={whole} base={url} />;
        return (
          <div class="text" dir="auto">
            {part.text}
          </div>
        );
      default:
        return null;
    }
  }

  return (
    <div part={`message ${role}`}>
      <span class="unseen">{role === "user" ? strings.you : strings.heading}</span>
      {parts.map(draw)}
      {queued && <small>{strings.queued}</small>}
      {role === "assistant" && place !== "live" && <Footer {...props} />}
    </div>
  );
});

function Footer({ message: { parts, model, incomplete }, place, onRetry }: MessageProps) {
  const { strings } = useWidget();
  const hasCalls = parts.some((part) => part.type === "tool");
  // A step that called tools is not yet the answer.
  if (hasCalls && place === "earlier") return null;
  const text = parts.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n\n");
  const retry = place === "last" ? onRetry : undefined;
  if (!hasCalls && !text.trim())
    return <NoAnswer text={strings[incomplete ? "incomplete" : "emptyAnswer"]} onRetry={retry} />;
  return (
    <div class="row actions">
      {text && <CopyButton text={() => text} />}
      {retry && <IconButton icon="retry" label={strings.retry} onClick={retry} />}
      <small part="model">{[model, incomplete && strings.incomplete].filter(Boolean).join(" · ")}</small>
    </div>
  );
}

/** The mark that stands where an answer would be. */
export function NoAnswer({ text, onRetry }: { text: string; onRetry?: () => void }) {
  const { strings } = useWidget();
  return (
    <div class="row no-answer">
      <small>{text}</small>
      {onRetry && <Button label={strings.retry} onClick={onRetry} />}
    </div>
  );
}

function groupByParent(parts: readonly Part[]): Map<string, ToolPart[]> {
  const groups = new Map<string, ToolPart[]>();
  for (const part of parts) {
    if (part.type !== "tool" || !part.parentId) continue;
    const group = groups.get(part.parentId) ?? [];
    group.push(part);
    groups.set(part.parentId, group);
  }
  return groups;
}
