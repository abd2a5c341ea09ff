// Keeps the app's own files, so that it opens with no network. The model and its wasm are `localModel`'s to keep, once
// the user has agreed to them.

import { type PrecacheEntry, precacheAndRoute } from "workbox-precaching";

/** Filled in by the build. See `vite.config.ts`. */
declare const APP_FILES: PrecacheEntry[];

precacheAndRoute(APP_FILES, { ignoreURLParametersMatching: [/./] });
