import type { Chat, FilePart, Message, Part, ToolPart } from "tabloop";
import { Button } from "../button.tsx";
import { useWidget } from "../context.ts";
import type { Actions } from "../conversation/actions.ts";
import { CopyButton } from "../copy-button.tsx";
import { download } from "../download.ts";
import { FileLabel } from "../file-label.tsx";
import { IconButton } from "../icon.tsx";
import { Markdown } from "../markdown/markdown.tsx";
import { textOf } from "../message-text.ts";
import { format } from "../strings/index.ts";
import { CallTree } from "./call-card.tsx";
import { Editor } from "./editor.tsx";
import { memo } from "./memo.tsx";
import { Picture } from "./picture.tsx";
import { Rating } from "./rating.tsx";
import { Sources } from "./sources.tsx";

/** Where a message stands: it is being answered, it ends an idle chat, or neither. */
export type Place = "live" | "last" | "earlier";

interface MessageProps {
  chat: Chat;
  message: Message;
  place: Place;
  actions: Actions;
}

export const MessageView = memo((props: MessageProps) => {
  const { strings, report } = useWidget();
  const { chat, message, place, actions } = props;
  const { role, parts, queued, url, unreadFiles, incomplete } = message;
  const childrenOf = groupByParent(parts);

  function draw(part: Part, index: number) {
    // An answer that was cut short stays as it was last shown, without its half-written marks.
    const whole = (place !== "live" && !incomplete) || index < parts.length - 1;
    switch (part.type) {
      case "image":
        return <Picture image={part} label={strings.image} />;
      case "file":
        return (
          <button
            type="button"
            part="file"
            title={format(strings.downloadFile, part.name)}
            onClick={() => chat.file(part.id).then(download, report)}
          >
            <FileLabel file={part} />
          </button>
        );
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
    <>
      <div part={`message ${role}`}>
        <span class="unseen">{role === "user" ? strings.you : strings.heading}</span>
        {unreadFiles && <UnreadFiles files={unreadFiles} />}
        {parts.map(draw)}
        {queued && <small>{strings.queued}</small>}
        {role === "assistant" && place !== "live" && <Footer {...props} />}
      </div>
      {role === "user" && !queued && <Editor chat={chat} message={message} actions={actions} />}
    </>
  );
});

function UnreadFiles({ files }: { files: readonly FilePart[] }) {
  const { strings } = useWidget();
  const hasImage = files.some(({ mediaType }) => mediaType.startsWith("image/"));
  return (
    <small>
      {format(strings.unreadFiles, files.map(({ name }) => name).join(", "))} {hasImage && strings.badImage}
    </small>
  );
}

function Footer({ chat, message, place, actions }: MessageProps) {
  const { strings } = useWidget();
  const { id, parts, model, incomplete } = message;
  const hasCalls = parts.some((part) => part.type === "tool");
  // A step that called tools is not yet the answer.
  if (hasCalls && place === "earlier") return null;
  const text = textOf(message);
  const retry = place === "last" ? actions.retry : undefined;
  if (!hasCalls && !text.trim())
    return <NoAnswer text={strings[incomplete ? "incomplete" : "emptyAnswer"]} onRetry={retry} />;
  return (
    <>
      <Sources chat={chat} answer={message} />
      <div class="row actions">
        {text && <CopyButton text={() => text} />}
        {retry && <IconButton icon="retry" label={strings.retry} onClick={retry} />}
        <IconButton icon="branch" label={strings.branch} onClick={() => actions.branchAfter(message)} />
        <Rating messageId={id} />
        <small part="model">{[model, incomplete && strings.incomplete].filter(Boolean).join(" · ")}</small>
      </div>
    </>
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
