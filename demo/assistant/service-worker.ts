// Keeps the app's own files, so that it opens with no network. The models and their wasm are `tabloop/local`'s to keep,
// once the user has agreed to them.

import { addPlugins, type PrecacheEntry, precacheAndRoute } from "workbox-precaching";

/** Filled in by the build. See `build/demo.ts`. */
declare const APP_FILES: PrecacheEntry[];

/** What this file uses of a service worker's scope. TypeScript cannot have those types beside the page's. */
declare const self: {
  registration: { scope: string };
  clients: {
    claim(): Promise<void>;
    matchAll(options: { type: "window" }): Promise<{ focus(): Promise<unknown> }[]>;
    openWindow(url: string): Promise<unknown>;
  };
  addEventListener(type: "activate", listener: (event: Extendable) => void): void;
  addEventListener(
    type: "notificationclick",
    listener: (event: Extendable & { notification: Notification }) => void,
  ): void;
};

interface Extendable {
  waitUntil(work: Promise<unknown>): void;
}

// A model gets more than one thread only on a page with these headers, which most static hosts cannot send. Requests
// to other origins do not pass through here, and the policy allows them because they all use CORS.
addPlugins([
  {
    async handlerWillRespond({ response }) {
      const headers = new Headers(response.headers);
      headers.set("Cross-Origin-Opener-Policy", "same-origin");
      headers.set("Cross-Origin-Embedder-Policy", "require-corp");
      return new Response(response.body, { status: response.status, headers });
    },
  },
]);

precacheAndRoute(APP_FILES, { ignoreURLParametersMatching: [/./] });

// The first visit's page may lose the network before it has loaded all of its scripts.
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));

self.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(
    self.clients
      .matchAll({ type: "window" })
      .then(([tab]) => tab?.focus() ?? self.clients.openWindow(self.registration.scope)),
  );
});
