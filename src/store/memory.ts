import type { MemoryItem, MemoryStore } from "../core/tool.ts";
import type { Database } from "./database.ts";
import { under } from "./schema.ts";

export function memoryStore(database: Database, changed: (collection: string) => void): MemoryStore {
  return {
    async list(collection) {
      const rows = await database.read(["memory"], (tx) => tx.objectStore("memory").getAll(under(collection)));
      return rows.map(toItem).sort((a, b) => b.updatedAt - a.updatedAt);
    },

    async get(collection, id) {
      const row = await database.read(["memory"], (tx) => tx.objectStore("memory").get([collection, id]));
      return row && toItem(row);
    },

    async put(collection, id, value) {
      await database.write(["memory"], async (tx) => {
        const updatedAt = Date.now();
        const createdAt = (await tx.objectStore("memory").get([collection, id]))?.createdAt ?? updatedAt;
        await tx.objectStore("memory").put({ collection, id, value, createdAt, updatedAt });
      });
      changed(collection);
    },

    async delete(collection, id) {
      const [found] = await database.write(["memory"], (tx) =>
        Promise.all([
          tx.objectStore("memory").count([collection, id]),
          tx.objectStore("memory").delete([collection, id]),
        ]),
      );
      changed(collection);
      return found > 0;
    },
  };
}

function toItem({ id, value, createdAt, updatedAt }: MemoryItem): MemoryItem {
  return { id, value, createdAt, updatedAt };
}
