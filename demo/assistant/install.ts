// The service worker, and the reload that gives the first visit's page its headers.

import * as v from "valibot";
import { stored } from "./stored.ts";

const RELOADED = "tabloop-assistant:reloaded";
const tab = stored("sessionStorage", RELOADED, v.object({ forHeaders: v.optional(v.boolean()) }));

/** Starts to watch the user. The function that it returns tells whether they have left the page alone since. */
export function watchUser(): () => boolean {
  const acted = new AbortController();
  for (const type of ["pointerdown", "keydown", "input", "drop"]) {
    addEventListener(type, () => acted.abort(), { capture: true, signal: acted.signal });
  }
  return () => !acted.signal.aborted;
}

/** Whether a reload would give the model more threads. Where one has not helped, another is not tried. */
export function lacksHeaders(): boolean {
  return !crossOriginIsolated && Boolean(navigator.serviceWorker?.controller) && !tab.read().forHeaders;
}

export function reload(): void {
  tab.patch({ forHeaders: true });
  location.reload();
}

/** Makes the app open offline. On the first visit it then reloads, unless the user has begun to use the page. */
export function install(): void {
  const isLeftAlone = watchUser();
  navigator.serviceWorker?.addEventListener("controllerchange", () => {
    if (lacksHeaders() && isLeftAlone()) reload();
  });
  // The dev server has no service worker, and a plain http page cannot have one.
  navigator.serviceWorker?.register("service-worker.js").catch(() => console.info("This page will not open offline."));
}
