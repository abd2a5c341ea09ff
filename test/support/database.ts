// The default agent's database, read and written from a page, behind the agent's back.

/** What the agent's database holds, as `[key, value]` pairs by store. */
export function stored(page) {
  return page.evaluate(async () => {
    const result = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const db = await result(indexedDB.open("tabloop:default"));
    const stores = {};
    for (const name of db.objectStoreNames) {
      const store = db.transaction(name).objectStore(name);
      const [keys, values] = await Promise.all([result(store.getAllKeys()), result(store.getAll())]);
      stores[name] = keys.map((key, i) => [key, values[i]]);
    }
    db.close();
    return stores;
  });
}

/** Writes pairs such as `stored` gives into the agent's database. */
export function store(page, stores) {
  return page.evaluate(async (stores) => {
    const request = indexedDB.open("tabloop:default");
    await new Promise((resolve) => (request.onsuccess = resolve));
    const transaction = request.result.transaction(Object.keys(stores), "readwrite");
    for (const [name, pairs] of Object.entries(stores)) {
      const store = transaction.objectStore(name);
      for (const [key, value] of pairs) store.put(value, store.keyPath ? undefined : key);
    }
    await new Promise((resolve) => (transaction.oncomplete = resolve));
    request.result.close();
  }, stores);
}
