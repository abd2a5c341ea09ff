// Keys that the user keeps on this device. Each is sealed under a WebCrypto key that scripts can use but not read,
// with its origin as additional data, so that it does not open under another.

import type { Database } from "./database.ts";

const encode = (text: string) => new TextEncoder().encode(text);

export async function saveKey(database: Database, origin: string, key: string): Promise<void> {
  const lock = await crypto.subtle.generateKey({ name: "AES-GCM", length: 256 }, false, ["encrypt", "decrypt"]);
  const iv = crypto.getRandomValues(new Uint8Array(12));
  const sealed = await crypto.subtle.encrypt(
    { name: "AES-GCM", iv, additionalData: encode(origin) },
    lock,
    encode(key),
  );
  await database.write(["keys"], (tx) => tx.objectStore("keys").put({ lock, iv, sealed }, origin));
}

export async function loadKey(database: Database, origin: string): Promise<string | undefined> {
  const row = await database.read(["keys"], (tx) => tx.objectStore("keys").get(origin));
  if (!row) return undefined;
  const { lock, iv, sealed } = row;
  const key = await crypto.subtle.decrypt({ name: "AES-GCM", iv, additionalData: encode(origin) }, lock, sealed);
  return new TextDecoder().decode(key);
}

export function deleteKey(database: Database, origin: string): Promise<void> {
  return database.write(["keys"], (tx) => tx.objectStore("keys").delete(origin));
}
