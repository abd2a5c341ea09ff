// The files of unsent messages. They are too large for Web Storage, so the tab's record holds only their key.

import type { Saved } from "../saved.ts";

const DATABASE = "tabloop-drafts";
const STORE = "files";
/** A tab that is closed leaves its files behind. They are deleted once they are this old. */
const KEEP_MS = 24 * 60 * 60 * 1000;

/** WebKit's private windows cannot store a `Blob`, so a file is stored as its bytes. */
interface StoredFile {
  name: string;
  type: string;
  bytes: ArrayBuffer;
}

/** The last write. Each waits for the one before, since reading a file takes a while. */
let writing: Promise<unknown> = Promise.resolve();

/** A failure shows when they are loaded, which is when it matters. */
export function saveAttachments({ tab }: Saved, files: readonly File[]): void {
  const old = tab.get().attachments;
  // The time gives the age, and the fraction keeps two tabs apart.
  const key = files.length > 0 ? Date.now() + Math.random() : undefined;
  tab.set({ attachments: key });
  async function write() {
    if (key) {
      const stored = await Promise.all(files.map(toStored));
      await transact((store) => store.put(stored, key));
    }
    if (old) await transact((store) => store.delete(old));
  }
  writing = writing.then(write).catch(() => {});
}

/** Rejects if the tab had files, and they are gone. */
export async function loadAttachments({ tab }: Saved): Promise<File[]> {
  const key = tab.get().attachments;
  await writing;
  const stored = key ? await transact<StoredFile[] | undefined>((store) => store.get(key)).catch(() => undefined) : [];
  deleteOld().catch(() => {});
  if (stored) return stored.map(({ name, type, bytes }) => new File([bytes], name, { type }));
  tab.set({ attachments: undefined });
  throw new Error("The attached files are gone.");
}

async function toStored(file: File): Promise<StoredFile> {
  return { name: file.name, type: file.type, bytes: await file.arrayBuffer() };
}

async function deleteOld(): Promise<void> {
  // Opening it would create it, for every visitor.
  if (!(await indexedDB.databases()).some(({ name }) => name === DATABASE)) return;
  await transact((store) => store.delete(IDBKeyRange.upperBound(Date.now() - KEEP_MS)));
}

function transact<Result>(request: (store: IDBObjectStore) => IDBRequest): Promise<Result> {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open(DATABASE);
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
    opening.onerror = reject;
    opening.onsuccess = () => {
      const transaction = opening.result.transaction(STORE, "readwrite");
      const made = request(transaction.objectStore(STORE));
      transaction.oncomplete = () => resolve(made.result);
      transaction.onabort = reject;
      opening.result.close();
    };
  });
}
