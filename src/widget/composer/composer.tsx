import type { RefObject } from "preact";
import type { Snapshot } from "tabloop";
import { useWidget } from "../context.ts";
import { IconButton } from "../icon.tsx";
import { isComposing } from "../keyboard.ts";
import { pickFiles } from "../pick-files.ts";
import { Picture } from "../transcript/picture.tsx";
import { usageText } from "./usage-text.ts";
import type { Draft } from "./use-draft.ts";

const IMAGE_TYPES = ["image/png", "image/jpeg", "image/gif", "image/webp"];
/** More text than this fills the field's greatest height anyway. */
const SIZER_CHARS = 2000;

interface ComposerProps {
  draft: Draft;
  field: RefObject<HTMLTextAreaElement | null>;
  snapshot: Snapshot | undefined;
  onStop(): void;
}

export function Composer({ draft, field, snapshot, onStop }: ComposerProps) {
  const { strings, locale, report } = useWidget();
  const { text, files } = draft;
  const canStop = snapshot && snapshot.status !== "idle" && snapshot.status !== "failed";

  /** For a button that its own action removes or disables. */
  const keepingFocus = (action: () => unknown) => () => {
    field.current?.focus();
    action();
  };

  function attach(added: File[]) {
    const images = added.filter((file) => IMAGE_TYPES.includes(file.type));
    report(images.length < added.length ? strings.badImage : undefined);
    draft.attach(images);
  }

  function attachFrom(event: Event, transfer: DataTransfer | null) {
    if (!transfer?.files.length) return;
    event.preventDefault();
    attach([...transfer.files]);
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== "Enter" || event.shiftKey || isComposing(event)) return;
    event.preventDefault();
    draft.send();
  }

  function onPaste(event: ClipboardEvent) {
    // A word processor offers a picture of the text that was copied, beside the text.
    if (!event.clipboardData?.types.includes("text/rtf")) attachFrom(event, event.clipboardData);
  }

  return (
    <div class="compose">
      {/* biome-ignore lint/a11y/noStaticElementInteractions: a drop is a shortcut for the button inside. */}
      <div
        part="composer"
        onDragOver={(event) => event.dataTransfer?.types.includes("Files") && event.preventDefault()}
        onDrop={(event) => attachFrom(event, event.dataTransfer)}
      >
        <div class="row tray">
          {files.map((file) => (
            <div key={file}>
              <Picture image={file} label={file.name} />
              <IconButton icon="close" label={strings.removeImage} onClick={keepingFocus(() => draft.detach(file))} />
            </div>
          ))}
        </div>
        <div class="row">
          <IconButton
            icon="image"
            label={strings.attach}
            onClick={() => pickFiles({ accept: IMAGE_TYPES.join(), multiple: true }, attach)}
          />
          <div class="field grow">
            {/* An unseen copy of the text makes the field as tall as it needs to be. */}
            <div aria-hidden="true">{`${text.slice(0, SIZER_CHARS)} `}</div>
            <textarea
              ref={field}
              rows={1}
              dir="auto"
              enterkeyhint="send"
              placeholder={strings.placeholder}
              aria-label={strings.message}
              data-autofocus
              value={text}
              onInput={({ currentTarget }) => draft.type(currentTarget.value)}
              onKeyDown={onKeyDown}
              onPaste={onPaste}
            />
          </div>
          <IconButton part="stop" icon="stop" label={strings.stop} hidden={!canStop} onClick={keepingFocus(onStop)} />
          <IconButton
            part="send"
            icon="up"
            label={strings.send}
            disabled={!text.trim() && files.length === 0}
            onClick={keepingFocus(draft.send)}
          />
        </div>
      </div>
      <small part="usage">{snapshot && usageText(snapshot.usage, strings, locale)}</small>
    </div>
  );
}
