import type { Json } from "../../../core/json.ts";
import { search } from "../../../core/search.ts";
import type { MemoryItem, MemoryJob, MemoryStore, ToolOutcome } from "../../../core/tool.ts";

const MAX_MATCHES = 20;

export async function runMemory(job: MemoryJob, store: MemoryStore): Promise<ToolOutcome> {
  const { collection } = job;
  const notFound = (id: string) => ({ error: `No item has the id "${id}". Search or list to find the right one.` });
  switch (job.action) {
    case "save": {
      const before = await store.get(collection, job.id);
      await store.put(collection, job.id, job.value);
      // A model that made up an id which was taken can then save what it overwrote.
      return { output: { saved: job.id, ...(before && { replaced: before.value }) } };
    }
    case "read": {
      const item = await store.get(collection, job.id);
      return item ? { output: show(item) } : notFound(job.id);
    }
    case "delete":
      return (await store.delete(collection, job.id)) ? { output: { deleted: job.id } } : notFound(job.id);
    case "list":
      return { output: { items: (await store.list(collection)).map(show) } };
    case "search": {
      const all = await store.list(collection);
      const matches = search(job.query, all, ({ id, value }) => `${id} ${wordsIn(value)}`);
      const items = matches.slice(0, MAX_MATCHES).map(show);
      // The search goes by words, so a model that put it differently should not conclude that nothing is there.
      const isPartial = matches.length ? matches.length > MAX_MATCHES : all.length > 0;
      const note = `${matches.length} of ${all.length} items have these words. Try other words, or list them all.`;
      return { output: { items, ...(isPartial && { note }) } };
    }
  }
}

function show({ id, value }: MemoryItem): Json {
  return { id, value };
}

/** The text of a value without its keys, which every item of a collection shares. */
function wordsIn(value: Json): string {
  return typeof value === "object"
    ? Object.values(value ?? {})
        .map(wordsIn)
        .join(" ")
    : `${value}`;
}
