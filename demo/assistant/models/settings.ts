// Which models the user chose, for every tab. The key is not here: the agent keeps it.

import type { HostedModel } from "tabloop";
import * as v from "valibot";
import { stored } from "../stored.ts";

const Endpoint = v.looseObject({ provider: v.string(), id: v.string() });

const Settings = v.object({
  cloud: v.optional(v.custom<HostedModel>((value) => v.is(Endpoint, value))),
  /** The `source` of the language model, if one was chosen or downloaded. */
  source: v.optional(v.string()),
  /** The same for the embedder. */
  embedder: v.optional(v.string()),
  /** When a model was last downloaded or deleted, which tells the other tabs. */
  filesChangedAt: v.optional(v.number()),
});

export const settings = stored("localStorage", "tabloop-assistant", Settings);

/** Calls back when another tab may have changed them. A frozen or cached page gets no `storage` events. */
export function watchSettings(listener: () => void): void {
  // In the capture phase, since `resume` is the document's and does not bubble.
  for (const type of ["storage", "pageshow", "resume", "visibilitychange"]) addEventListener(type, listener, true);
}
