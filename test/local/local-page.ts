import { tinyGguf } from "./tiny-gguf.ts";

export const TALKER = tinyGguf({ first: ["From", " here"] });

/** Options that only the full runtime can honour. */
export const FULL_RUNTIME = { body: { seed: 1 } };

/**
 * Gives the function that opens a page with `local`, whose source is `/tiny.gguf`, and `stored()`, the kinds of file
 * that it has cached.
 */
export const opener =
  (world) =>
  async (route, options = {}, path = "/") => {
    world.site.routes["/tiny.gguf"] = Buffer.isBuffer(route) ? { body: route } : route;
    const page = await world.open(path);
    await page.evaluate(`import("/dist/tabloop.local.js").then((module) => Object.assign(globalThis, module))`);
    await page.evaluate((options) => {
      globalThis.local = localModel({ source: "/tiny.gguf", ...options });
      globalThis.stored = async () => {
        const requests = await (await caches.open("tabloop-local")).keys();
        return [...new Set(requests.map(({ url }) => url.match(/key=(\w+)/)[1]))].sort();
      };
    }, options);
    return page;
  };

export const ask = (page) => page.evaluate(async () => (await createAgent({ model: local }).chat().send("Hi")).text);
