import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";

const ROOT = join(import.meta.dirname, "../..");
/** The built demo, which a test can serve as one of its `folders`. */
export const DEMO_SITE = join(ROOT, ".cache/demo-site");
const TYPES = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".css": "text/css",
  ".json": "application/json",
  ".xml": "application/xml",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/** A page with the globals of `kit.js`, which then runs `script`, if there is one. */
export function kitPage(script = "") {
  return `<!doctype html><meta charset="utf-8"><title>Test</title><script src="/kit.js"></script><script>${script}</script>`;
}

/**
 * A site on loopback. It serves `routes` (a body, `{ body, headers, status }`, or a Node handler) and `folders`,
 * besides `/dist/`, `/kit.js`, `/zod.js` and a page with the kit at `/`. Routes can be added later; `hits` lists what was asked for.
 */
export async function startSite({ routes = {}, folders = {} } = {}) {
  const scripts = { "/kit.js": join(ROOT, ".cache/kit/kit.js"), "/zod.js": join(ROOT, ".cache/kit/zod.js") };
  const mounted = { "/dist/": join(ROOT, "dist"), ...folders, ...scripts };
  const hits = [];

  async function fromDisk(path) {
    const prefix = Object.keys(mounted).findLast(
      (each) => path.startsWith(each) && (each !== "/" || !path.startsWith("/dist/")),
    );
    const file = prefix && join(mounted[prefix], path.slice(prefix.length), path.endsWith("/") ? "index.html" : "");
    const body = file && (await readFile(file).catch(() => undefined));
    return body ? { body } : path === "/" ? kitPage() : { status: 404, body: "Not found" };
  }

  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, "http://site");
    hits.push(request.url);
    const route = routes[pathname] ?? (await fromDisk(pathname));
    if (typeof route === "function") return route(request, response);
    const { body, headers, status = 200 } = typeof route === "string" ? { body: route } : route;
    response.writeHead(status, {
      "content-type": TYPES[(!pathname.endsWith("/") && extname(pathname)) || ".html"] ?? "application/octet-stream",
      ...headers,
    });
    response.end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const { port } = server.address();

  return {
    url: `http://127.0.0.1:${port}`,
    /** The same site under a name that is not a secure context: no Web Locks, no WebCrypto. */
    plainUrl: `http://plain.test:${port}`,
    routes,
    hits,
    close() {
      server.closeAllConnections();
      return new Promise((resolve) => server.close(resolve));
    },
  };
}
