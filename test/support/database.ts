// An agent's database, read and written from a page, without the agent.

const DEFAULT = "tabloop:default";

/**
 * What the agent's database holds, as `[key, value]` pairs by store. It is JSON: bytes are `{ $bytes }` or
 * `{ $buffer }`, and a CryptoKey is `{ $key }`, with its bytes if it gives them.
 */
export function stored(page, database = DEFAULT) {
  return page.evaluate(async (database) => {
    const result = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const encodeKeyRow = async ({ lock, iv, sealed }) => ({
      lock: { $key: lock.extractable ? [...new Uint8Array(await crypto.subtle.exportKey("raw", lock))] : [] },
      iv: { $bytes: [...iv] },
      sealed: { $buffer: [...new Uint8Array(sealed)] },
    });
    const encode = (value) => (value instanceof Uint8Array ? { $bytes: [...value] } : value);
    const db = await result(indexedDB.open(database));
    const stores = {};
    for (const name of db.objectStoreNames) {
      const store = db.transaction(name).objectStore(name);
      const [keys, values] = await Promise.all([result(store.getAllKeys()), result(store.getAll())]);
      const encoded = await Promise.all(values.map(name === "keys" ? encodeKeyRow : encode));
      stores[name] = keys.map((key, i) => [key, encoded[i]]);
    }
    db.close();
    return stores;
  }, database);
}

/** Writes pairs such as `stored` gives into the agent's database. `{ $nested: n }` stands for `n` levels of objects. */
export function store(page, stores, database = DEFAULT) {
  return page.evaluate(
    async ([json, database]) => {
      const stores = JSON.parse(json, (_, value) => {
        if (value?.$nested) return Array.from({ length: value.$nested }).reduce((a) => ({ a }), 1);
        if (value?.$buffer) return new Uint8Array(value.$buffer).buffer;
        return value?.$bytes ? new Uint8Array(value.$bytes) : value;
      });
      for (const [, row] of stores.keys ?? []) {
        row.lock = await crypto.subtle.importKey("raw", new Uint8Array(row.lock.$key), "AES-GCM", false, ["decrypt"]);
      }
      const request = indexedDB.open(database);
      await new Promise((resolve) => (request.onsuccess = resolve));
      const transaction = request.result.transaction(Object.keys(stores), "readwrite");
      for (const [name, pairs] of Object.entries(stores)) {
        const store = transaction.objectStore(name);
        for (const [key, value] of pairs) store.put(value, store.keyPath ? undefined : key);
      }
      await new Promise((resolve) => (transaction.oncomplete = resolve));
      request.result.close();
    },
    [JSON.stringify(stores), database],
  );
}

/** Makes the database as a fixture has it, at its version. The page must have no agent. */
export async function restore(page, { version, keyPaths, stores }, database = DEFAULT) {
  await page.evaluate(
    async ([version, keyPaths, database]) => {
      const request = indexedDB.open(database, version);
      request.onupgradeneeded = () => {
        for (const name in keyPaths) request.result.createObjectStore(name, { keyPath: keyPaths[name] });
      };
      await new Promise((resolve) => request.addEventListener("success", resolve));
      request.result.close();
    },
    [version, keyPaths, database],
  );
  await store(page, stores, database);
}
