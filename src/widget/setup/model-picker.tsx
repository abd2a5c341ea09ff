import { useState } from "preact/hooks";
import type { ModelInfo } from "tabloop";
import { useWidget } from "../context.ts";
import { format } from "../strings/index.ts";
import { Field } from "./field.tsx";
import { defaultModel, formatPrice, searchModels } from "./model-list.ts";

/** A list with more models than this is shown open, below a search field. */
const SHORT_LIST = 10;
const VISIBLE_ROWS = 7;

interface ModelPickerProps {
  offered: ModelInfo[];
  id: string;
  onPick(id: string): void;
}

export function ModelPicker({ offered, id, onPick }: ModelPickerProps) {
  const { strings } = useWidget();
  const [query, setQuery] = useState("");
  const isLong = offered.length > SHORT_LIST;
  const matches = searchModels(offered, query);
  const picked = matches.find((model) => model.id === id);
  const price = picked?.price && formatPrice(picked.price);
  const searchLabel = format(strings.searchModels, offered.length);

  function search(text: string) {
    setQuery(text);
    const found = searchModels(offered, text);
    const best =
      found.find((model) => model.id === text.trim()) ?? found.find((model) => model.id === id) ?? defaultModel(found);
    if (best) onPick(best.id);
  }

  function labelOf({ id, name, price }: ModelInfo): string {
    if (price) return `${id} · ${formatPrice(price) ?? strings.free}`;
    return isLong ? id : name || id;
  }

  return (
    <div class="models">
      {isLong && (
        <input
          type="search"
          data-autofocus
          aria-label={searchLabel}
          placeholder={searchLabel}
          value={query}
          onInput={(event) => search(event.currentTarget.value)}
        />
      )}
      <Field label={strings.model}>
        <select
          required
          data-autofocus
          size={isLong ? VISIBLE_ROWS : undefined}
          value={id}
          onChange={(event) => onPick(event.currentTarget.value)}
        >
          {matches.map((model) => (
            <option key={model.id} value={model.id}>
              {labelOf(model)}
            </option>
          ))}
        </select>
      </Field>
      <small aria-live="polite">
        {!picked && strings.noMatch}
        {/* Whichever of the two the list does not show. */}
        {picked?.name && picked.name !== id && <div>{labelOf(picked) === picked.name ? id : picked.name}</div>}
        {price && <div>{format(strings.price, price)}</div>}
        {picked?.takesTools === false && strings.noTools}
      </small>
    </div>
  );
}
