import { useRef, useState } from "preact/hooks";
import { DueEditor } from "../reminders/due-editor.tsx";
import { formatTime, strings } from "../strings.ts";
import type { Collection, Item } from "./collection.ts";
import { excerpt } from "./excerpt.ts";

interface Props {
  collection: Collection;
  item: Item;
  /** What the user has typed in it, which stays on show whatever happens to the item meanwhile. */
  draft: string | undefined;
}

export function Row({ collection, item, draft }: Props) {
  const [isTiming, setTiming] = useState(false);
  const clock = useRef<HTMLButtonElement>(null);
  const isTodo = collection.name === "todos";
  const text = draft ?? item.text;

  function onKeyDown(event: KeyboardEvent) {
    // These keys are an input method's while it is open. Safari says so only by the code.
    if (event.isComposing || event.keyCode === 229) return;
    if (event.key === "Escape") collection.discard(item.id);
    if (event.key !== "Enter" || event.shiftKey) return;
    event.preventDefault();
    collection.save(item.id);
  }

  function setDue(due: string | undefined) {
    collection.set(item.id, { due });
    setTiming(false);
    clock.current?.focus();
  }

  return (
    <li class="item" data-done={item.done || undefined}>
      {isTodo && (
        <label class="target">
          <input
            type="checkbox"
            aria-label={strings.doneItem(excerpt(text))}
            checked={item.done ?? false}
            onChange={({ currentTarget }) => collection.set(item.id, { done: currentTarget.checked })}
          />
        </label>
      )}
      <div class="text">
        {/* The wrapper repeats the text unseen, which makes the field as high as its text in every browser. */}
        <div class="growing" data-text={text}>
          <textarea
            rows={1}
            enterkeyhint="done"
            aria-label={strings.collections[collection.name].edit}
            value={text}
            onInput={({ currentTarget }) => collection.type(item, currentTarget.value)}
            onKeyDown={onKeyDown}
            onBlur={() => collection.save(item.id)}
          />
        </div>
        {item.due && <time dateTime={item.due}>{formatTime(item.due)}</time>}
      </div>
      {isTodo && (
        <button
          ref={clock}
          type="button"
          class="target"
          aria-label={strings.timeOf(excerpt(text))}
          aria-expanded={isTiming}
          onClick={() => setTiming(!isTiming)}
        >
          <Icon path="M12 7v5l3 2m6-2a9 9 0 1 1-18 0 9 9 0 0 1 18 0" />
        </button>
      )}
      <button
        type="button"
        class="target"
        aria-label={strings.deleteItem(excerpt(text))}
        onClick={() => collection.delete(item)}
      >
        <Icon path="m6 6 12 12M18 6 6 18" />
      </button>
      {isTiming && <DueEditor item={item} onChange={setDue} />}
    </li>
  );
}

function Icon({ path }: { path: string }) {
  return (
    <svg viewBox="0 0 24 24" aria-hidden="true">
      <path d={path} />
    </svg>
  );
}
