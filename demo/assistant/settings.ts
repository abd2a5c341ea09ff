// Which models the user chose. The key is not here: the agent keeps it.

import type { HostedModel } from "tabloop";

export type Cloud = Pick<HostedModel, "provider" | "id" | "baseUrl">;

export interface Settings {
  cloud?: Cloud;
  /** The `source` of the local model, if it is not the default. */
  source?: string;
}

const KEY = "tabloop-assistant";

export function loadSettings(): Settings {
  return JSON.parse(localStorage.getItem(KEY) ?? "{}");
}

export function saveSettings(change: Settings) {
  localStorage.setItem(KEY, JSON.stringify({ ...loadSettings(), ...change }));
}
