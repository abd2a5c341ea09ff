import type { PageSide, Remote } from "../core/bridge.ts";
import type { ModelSpec, Secrets } from "../core/model.ts";
import { needsKey } from "../providers/hosts.ts";
import type { Store } from "../store/store.ts";

/** Joins what the page holds for a model with the key that is kept on the device, which never leaves the worker for it. */
export function secretsSource(page: Remote<PageSide>, store: Pick<Store, "loadKey">) {
  const deviceKeys = new Map<string, Promise<string | undefined>>();

  function deviceKey(origin: string) {
    const key = deviceKeys.get(origin) ?? store.loadKey(origin);
    deviceKeys.set(origin, key);
    key.catch(() => deviceKeys.delete(origin));
    return key;
  }

  return {
    async secretsFor(model: ModelSpec): Promise<Secrets | undefined> {
      const held = await page.secrets(model);
      if (!held || model.provider === "custom") return held;
      const apiKey = held.apiKey ?? (await deviceKey(new URL(model.baseUrl).origin));
      return apiKey || held.headers || !needsKey(model) ? { ...held, ...(apiKey && { apiKey }) } : undefined;
    },
    /** To be called when any tab saves or forgets a key. */
    keysChanged: () => deviceKeys.clear(),
  };
}
