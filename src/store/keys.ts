// Keys that the user keeps on this device. Each is encrypted with a WebCrypto key that scripts can use but not read,
// with its origin as additional data, so that it cannot be decrypted for another.

import type { Tables } from "./tables.ts";

const encode = (text: string) => new TextEncoder().encode(text);

export async function saveKey(tables: Tables, origin: string, key: string): Promise<void> {
  const lock = await crypto.subtle.generateKey({ name: "AES-GCM", length: 256 }, false, ["encrypt", "decrypt"]);
  const iv = crypto.getRandomValues(new Uint8Array(12));
  const sealed = await crypto.subtle.encrypt(
    { name: "AES-GCM", iv, additionalData: encode(origin) },
    lock,
    encode(key),
  );
  await tables.write(["keys"], (tx) => tx.objectStore("keys").put({ lock, iv, sealed }, origin));
}

export async function loadKey(tables: Tables, origin: string): Promise<string | undefined> {
  const row = await tables.read(["keys"], (tx) => tx.objectStore("keys").get(origin));
  if (!row) return undefined;
  const { lock, iv, sealed } = row;
  const key = await crypto.subtle.decrypt({ name: "AES-GCM", iv, additionalData: encode(origin) }, lock, sealed);
  return new TextDecoder().decode(key);
}

export function deleteKey(tables: Tables, origin: string): Promise<void> {
  return tables.write(["keys"], (tx) => tx.objectStore("keys").delete(origin));
}

export function listKeys(tables: Tables): Promise<string[]> {
  return tables.read(["keys"], (tx) => tx.objectStore("keys").getAllKeys());
}
