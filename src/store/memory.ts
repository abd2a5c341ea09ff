import type { MemoryItem, MemoryStore } from "../core/tool.ts";
import { readable, type Tables } from "./tables.ts";

export function memoryStore(tables: Tables, changed: (collection: string) => void): MemoryStore {
  return {
    async list(collection) {
      const rows = await tables.read(["memory"], (tx) => tx.objectStore("memory").getAll({ under: collection }));
      return readable(rows)
        .map(toItem)
        .sort((a, b) => b.updatedAt - a.updatedAt);
    },

    async get(collection, id) {
      const row = await tables.read(["memory"], (tx) => tx.objectStore("memory").get([collection, id]));
      return row ? toItem(row) : undefined;
    },

    async put(collection, id, value) {
      await tables.write(["memory"], async (tx) => {
        const updatedAt = Date.now();
        const createdAt = (await tx.objectStore("memory").get([collection, id]))?.createdAt ?? updatedAt;
        await tx.objectStore("memory").put({ collection, id, value, createdAt, updatedAt }, [collection, id]);
      });
      changed(collection);
    },

    async delete(collection, id) {
      const [found] = await tables.write(["memory"], (tx) =>
        Promise.all([
          tx.objectStore("memory").has([collection, id]),
          tx.objectStore("memory").delete([collection, id]),
        ]),
      );
      changed(collection);
      return found;
    },
  };
}

function toItem({ id, value, createdAt, updatedAt }: MemoryItem): MemoryItem {
  return { id, value, createdAt, updatedAt };
}
