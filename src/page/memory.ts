import { AgentError } from "../core/errors.ts";
import { isTooDeep, type Json, parseJson, TOO_DEEP } from "../core/json.ts";
import { MAX_SIZE } from "../core/limits.ts";
import { check, NAME, refuse } from "../core/options.ts";
import type { MemoryItem } from "../core/tool.ts";
import type { Link } from "./link.ts";
import { LiveList } from "./live-list.ts";

/**
 * The page's own view of what a memory tool keeps. `put` does not check a value against that tool's schema.
 *
 * @example
 * const notes = agent.memory<{ text: string }>("notes");
 * notes.subscribe((items) => draw(items));
 * await notes.put("milk", { text: "Buy milk" });
 */
export interface Memory<Value = Json> {
  /** Most recently changed first. */
  list(): Promise<MemoryItem<Value>[]>;
  get(id: string): Promise<MemoryItem<Value> | undefined>;
  put(id: string, value: Value): Promise<void>;
  delete(id: string): Promise<void>;
  /** Calls back with the list as soon as it is read, and whenever the model or any tab changes it. */
  subscribe(listener: (items: MemoryItem<Value>[]) => void): () => void;
}

export function openMemory(link: Link, name: string): { api: Memory; list: LiveList<MemoryItem> } {
  const list = new LiveList(() => link.call((worker) => worker.listMemory(name)));
  const idOf = (id: string) => check("An item's id", id, NAME);
  const api: Memory = {
    list: list.read,
    subscribe: list.subscribe,
    get: (id) => link.call((worker) => worker.getMemory(name, idOf(id))),
    async put(id, value) {
      const plain = toStored(value);
      await link.call((worker) => worker.putMemory(name, idOf(id), plain));
    },
    async delete(id) {
      await link.call((worker) => worker.deleteMemory(name, idOf(id)));
    },
  };
  return { api, list };
}

/** Only JSON is kept, since only JSON comes back from an export as it was. */
function toStored(value: unknown): Json {
  if (isTooDeep(value)) throw new AgentError("too_large", `This item holds itself, or is ${TOO_DEEP}.`);
  const text = JSON.stringify(value) ?? "";
  if (text.length > MAX_SIZE) throw new AgentError("too_large", "This item passes 16 MB. Store less in it.");
  const plain = parseJson(text);
  if (plain === undefined) refuse("An item's value must be JSON.");
  return plain;
}
