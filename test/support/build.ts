// Browser tests drive the built files, so these are built first.
import { execSync } from "node:child_process";
import { build } from "vite";
import { DEMO_SITE } from "./site.ts";

/** Bundles a module as a script in .cache/kit/, whose exports become the global `name`. */
function bundle(entry, name, fileName) {
  return build({
    configFile: false,
    logLevel: "warn",
    publicDir: false,
    build: {
      outDir: ".cache/kit",
      emptyOutDir: false,
      minify: false,
      lib: { entry, formats: ["iife"], name, fileName: () => fileName },
      rolldownOptions: { output: { exports: "named" } },
    },
  });
}

export default async function buildForTests() {
  const options = { stdio: "pipe", env: { ...process.env, NODE_ENV: "production" } };
  execSync("npm run build", options);
  // Here and not in the files that use it, since Vite allows a project one build at a time.
  execSync(`npx vite build --outDir "${DEMO_SITE}"`, options);
  await bundle("test/support/kit.js", "kit", "kit.js");
  await bundle("node_modules/zod/index.js", "z", "zod.js");
}
