import type { RefObject, TextareaHTMLAttributes } from "preact";
import { isComposing } from "../keyboard.ts";

/** More text than this fills the field's greatest height anyway. */
const SIZER_CHARS = 2000;

interface GrowingFieldProps extends TextareaHTMLAttributes<HTMLTextAreaElement> {
  field: RefObject<HTMLTextAreaElement | null>;
  value: string;
  onType(text: string): void;
  onEnter(): void;
}

/** A field for a message, as tall as its text. Shift and Enter begin a new line. */
export function GrowingField({ field, onType, onEnter, ...attributes }: GrowingFieldProps) {
  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== "Enter" || event.shiftKey || isComposing(event)) return;
    event.preventDefault();
    onEnter();
  }

  return (
    <div class="field grow">
      {/* An unseen copy of the text gives the height. */}
      <div aria-hidden="true">{`${attributes.value.slice(0, SIZER_CHARS)} `}</div>
      <textarea
        ref={field}
        rows={1}
        dir="auto"
        enterkeyhint="send"
        onInput={({ currentTarget }) => onType(currentTarget.value)}
        onKeyDown={onKeyDown}
        {...attributes}
      />
    </div>
  );
}
