import { useEffect, useState } from "preact/hooks";
import type { Json, Memory, MemoryItem } from "tabloop";
import type { Todo } from "./assistant.ts";

/** How the items of a collection are shown and changed. */
interface Kind {
  text(value: Json): string;
  withText(text: string, value?: Json): Json;
  /** Only items that can be ticked off have it. */
  done?(value: Json): boolean;
}

export const TEXT: Kind = { text: String, withText: (text) => text };

export const TODO: Kind = {
  text: (value) => (value as Todo).title,
  withText: (title, value) => ({ done: false, ...(value as Todo | undefined), title }),
  done: (value) => (value as Todo).done,
};

interface Props {
  title: string;
  noun: string;
  /** Something to say to the assistant, shown while the collection is empty. */
  hint: string;
  memory: Memory;
  kind: Kind;
}

/** A `memoryTool` collection, which the user and the model both read and write. */
export function Collection({ title, noun, hint, memory, kind }: Props) {
  const [items, setItems] = useState<MemoryItem[]>([]);
  const [error, setError] = useState("");
  // By age, so that an item does not jump away when it is edited.
  useEffect(() => memory.subscribe((all) => setItems(all.toSorted((a, b) => b.createdAt - a.createdAt))), [memory]);

  async function attempt(change: () => Promise<unknown>) {
    try {
      await change();
      setError("");
    } catch (failure) {
      setError((failure as Error).message);
    }
  }

  function add(form: HTMLFormElement) {
    const text = String(new FormData(form).get("text")).trim();
    // A short id, because a small model has to copy it.
    const id = Math.random().toString(36).slice(2, 10);
    if (text) attempt(() => memory.put(id, kind.withText(text)).then(() => form.reset()));
  }

  function edit({ id, value }: MemoryItem, field: HTMLTextAreaElement) {
    const text = field.value.trim();
    if (!text) field.value = kind.text(value);
    else if (text !== kind.text(value)) attempt(() => memory.put(id, kind.withText(text, value)));
  }

  return (
    <section class="card" aria-label={title}>
      <h2>
        {title} <small>{items.length || ""}</small>
      </h2>
      {!items.length && <p class="quiet">Try “{hint}”.</p>}
      <ul>
        {items.map((item) => (
          <li key={item.id}>
            {kind.done && (
              <input
                type="checkbox"
                aria-label={`Done: ${kind.text(item.value)}`}
                checked={kind.done(item.value)}
                onChange={({ currentTarget: { checked } }) =>
                  attempt(() => memory.put(item.id, { ...(item.value as Todo), done: checked }))
                }
              />
            )}
            <textarea
              key={kind.text(item.value)}
              rows={1}
              aria-label={`Edit ${noun}`}
              defaultValue={kind.text(item.value)}
              onBlur={(event) => edit(item, event.currentTarget)}
            />
            <button
              type="button"
              class="remove"
              aria-label={`Delete: ${kind.text(item.value)}`}
              onClick={() => attempt(() => memory.delete(item.id))}
            >
              ×
            </button>
          </li>
        ))}
      </ul>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          add(event.currentTarget);
        }}
      >
        <input
          name="text"
          class="add"
          aria-label={`Add a ${noun}`}
          placeholder={`+ Add a ${noun}`}
          autocomplete="off"
        />
      </form>
      {error && <p role="alert">{error}</p>}
    </section>
  );
}
