import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "vite";

/** A contender with all that it imports, minified, as a site would ship it. */
export async function bundle(name) {
  const entry = join(import.meta.dirname, "contenders", `${name}.js`);
  const [{ output }] = await build({
    configFile: false,
    logLevel: "error",
    publicDir: false,
    define: { "process.env.NODE_ENV": '"production"' },
    build: { write: false, target: "es2023", lib: { entry, formats: ["iife"], name: "contender" } },
  });
  return output[0].code;
}

export const gzippedKB = (code) => gzipSync(code, { level: 9 }).length / 1000;
