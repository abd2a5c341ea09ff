import { hash } from "node:crypto";
import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { build, type Plugin } from "vite";
import { defineConfig } from "vitest/config";

/** Every browser with `AbortSignal.any` has this syntax. Anything older turns private fields into weak maps. */
const TARGET = "es2023";
/** The first browsers with `light-dark()`. */
const CSS_TARGET = ["chrome123", "firefox124", "safari17.5"];
/** For the classic scripts. The minifier folds constants away only while they are still declared `const`. */
const COMPACT = { topLevelVar: false, generatedCode: { symbols: false } };

const QUICKJS = "@jitl/quickjs-wasmfile-release-sync";
const QUICKJS_DIST = `${import.meta.dirname}/node_modules/${QUICKJS}/dist`;

/** Bundles a worker as one classic script: the only kind that starts from a blob on every page, `file://` too. */
async function bundleWorker(entry: string, define = {}) {
  const bundles = await build({
    configFile: false,
    logLevel: "warn",
    publicDir: false,
    define,
    // QuickJS's other builds of this module need Node or `import.meta`, which a classic worker lacks.
    resolve: { alias: { [`${QUICKJS}/emscripten-module`]: `${QUICKJS_DIST}/emscripten-module.cloudflare.cjs` } },
    build: {
      target: TARGET,
      write: false,
      lib: { entry, formats: ["iife"], name: "worker" },
      // idb's `replaceTraps` adds the shortcuts and async iterators that the store does not use.
      rolldownOptions: { output: COMPACT, treeshake: { manualPureFunctions: ["replaceTraps"] } },
    },
  });
  const [bundle] = [bundles].flat();
  if (!bundle || !("output" in bundle)) throw new Error("The worker's build gave no output.");
  return bundle.output[0];
}

const SEARCH_WORKER = "src/tools/site/search/worker.ts";

/**
 * Provides a bundled worker as a string: the agent's as `virtual:worker`, and any other as `./entry.ts?worker-source`.
 * With `fileName`, the agent's is also shipped as a file.
 */
function inlineWorkers(fileName?: string): Plugin {
  return {
    name: "inline-workers",
    enforce: "pre",
    resolveId: (id) => (id === "virtual:worker" ? `\0${id}` : undefined),
    async load(id) {
      const isAgent = id === "\0virtual:worker";
      const entry = isAgent ? "src/worker/main.ts" : /^(.*)\?worker-source$/.exec(id)?.[1];
      if (!entry) return undefined;
      const { code, moduleIds } = await bundleWorker(entry);
      for (const file of moduleIds) if (!file.startsWith("\0")) this.addWatchFile(file);
      if (isAgent && fileName) {
        // A site hosts this file because it forbids inline workers, so the site search's is in it too.
        const search = existsSync(SEARCH_WORKER) ? (await bundleWorker(SEARCH_WORKER)).code : "";
        const source = `if (self.name === "tabloop-search") {${search}} else {${code}}`;
        this.emitFile({ type: "asset", fileName, source });
      }
      return `export default ${JSON.stringify(code)}`;
    },
  };
}

/** Ships the code sandbox as two files, and provides their addresses as `virtual:sandbox`. */
function sandboxFiles(): Plugin {
  return {
    name: "sandbox-files",
    resolveId: (id) => (id === "virtual:sandbox" ? `\0${id}` : undefined),
    async load(id) {
      if (id !== "\0virtual:sandbox") return undefined;
      if (this.environment.mode !== "build") return 'export const workerUrl = "", wasmUrl = "";';
      const ship = (fileName: string, source: string | Uint8Array) =>
        `import.meta.ROLLUP_FILE_URL_${this.emitFile({ type: "asset", fileName, source })}`;
      const worker = ship("tabloop.sandbox.js", (await bundleWorker("src/code/sandbox/worker.ts")).code);
      const wasm = ship("tabloop.sandbox.wasm", readFileSync(`${QUICKJS_DIST}/emscripten-module.wasm`));
      return `export const workerUrl = ${worker}, wasmUrl = ${wasm};`;
    },
  };
}

/** What lies beside dist/tabloop.js, for pages that have no bundler. Each file holds all that it needs. */
const SIDE_FILES = [
  { fileName: "tabloop.launcher.js", entry: "src/widget/launcher.ts", format: "iife" },
  { fileName: "tabloop.local.js", entry: "src/local/index.ts", format: "es" },
  { fileName: "tabloop.math.js", entry: "src/widget/markdown/typeset.ts", format: "es" },
  { fileName: "tabloop.highlight.js", entry: "src/widget/markdown/highlight.ts", format: "es" },
  { fileName: "tabloop.entities.js", entry: "src/widget/markdown/entities.ts", format: "es" },
  { fileName: "tabloop.operate.js", entry: "src/operate/index.ts", format: "es" },
  { fileName: "tabloop.webmcp.js", entry: "src/webmcp/index.ts", format: "es" },
  { fileName: "tabloop.code.js", entry: "src/code/index.ts", format: "es" },
] as const;

function sideFiles(): Plugin {
  return {
    name: "side-files",
    async closeBundle() {
      for (const { fileName, entry, format } of SIDE_FILES.filter(({ entry }) => existsSync(entry))) {
        await build({
          configFile: false,
          logLevel: "warn",
          plugins: [inlineWorkers(), sandboxFiles()],
          resolve: { alias },
          publicDir: false,
          base: "./",
          build: {
            target: TARGET,
            cssTarget: CSS_TARGET,
            emptyOutDir: false,
            lib: { entry, formats: [format], name: "Tabloop", fileName: () => fileName },
            rolldownOptions: { output: { minify: true, ...COMPACT } },
          },
        });
      }
    },
  };
}

/** Adds the shop to the demo site, unbundled, with the files from dist/ that its script tag loads. */
function copyShop(): Plugin {
  return {
    name: "copy-shop",
    writeBundle({ dir }) {
      cpSync("demo/shop", `${dir}/demo/shop`, { recursive: true });
      for (const file of readdirSync("dist").filter((name) => /^tabloop\.|\.wasm$/.test(name)))
        cpSync(`dist/${file}`, `${dir}/${file}`);
    },
  };
}

/** Makes the assistant installable: its manifest, its icons, and a service worker that knows the built files. */
function assistantApp(): Plugin {
  const folder = "demo/assistant";
  return {
    name: "assistant-app",
    enforce: "post",
    async generateBundle(_, bundle) {
      const files = new Map(
        Object.values(bundle).map((file) => [file.fileName, "code" in file ? file.code : file.source]),
      );
      for (const name of ["manifest.webmanifest", "icon.svg", "icon.png"]) {
        const [fileName, source] = [`${folder}/${name}`, readFileSync(`${folder}/${name}`)];
        this.emitFile({ type: "asset", fileName, source });
        files.set(fileName, source);
      }
      const entries = [...files]
        .filter(([name]) => !/wllama.*\.wasm$/.test(name))
        .map(([name, source]) => ({ url: `../../${name}`, revision: hash("sha1", source) }));
      const define = { APP_FILES: JSON.stringify(entries), "process.env.NODE_ENV": '"production"' };
      const { code } = await bundleWorker(`${folder}/service-worker.ts`, define);
      this.emitFile({ type: "asset", fileName: `${folder}/service-worker.js`, source: code });
    },
  };
}

const ENTRY_POINTS = ["code", "local", "mcp", "operate", "testing", "webmcp", "widget"];

const BROWSER_TESTS = "test/**/*.browser.test.ts";

const alias = [
  { find: /^tabloop$/, replacement: `${import.meta.dirname}/src/index.ts` },
  { find: /^tabloop\/(\w+)$/, replacement: `${import.meta.dirname}/src/$1/index.ts` },
];

export default defineConfig(({ mode }) => {
  switch (mode) {
    // The ES modules in dist/. Dependencies stay imports, for the user's bundler to share.
    case "modules":
      return {
        plugins: [inlineWorkers("tabloop.worker.js"), sandboxFiles()],
        resolve: { alias },
        publicDir: false,
        base: "./",
        build: {
          target: TARGET,
          cssTarget: CSS_TARGET,
          cssMinify: true,
          minify: false,
          lib: {
            entry: {
              index: "src/index.ts",
              ...Object.fromEntries(
                ENTRY_POINTS.map((name) => [name, `src/${name}/index.ts`]).filter(([, entry]) => existsSync(entry)),
              ),
            },
            formats: ["es"],
          },
          rolldownOptions: { external: /^(?!tabloop|virtual:|src\/|.*\.wasm|.*\?raw)[@a-z](?!:)/ },
        },
      };
    // Everything in one classic script: the SDK, its worker and the widget.
    case "script-tag":
      return {
        plugins: [inlineWorkers(), sideFiles()],
        // There is no bundler to split off what the widget loads on first use, so it is fetched from the side files.
        resolve: { alias: [{ find: /\/extras\.ts$/, replacement: "/extras-beside.ts" }, ...alias] },
        publicDir: false,
        build: {
          target: TARGET,
          cssTarget: CSS_TARGET,
          emptyOutDir: false,
          lib: { entry: "src/widget/script-tag.ts", formats: ["iife"], name: "Tabloop", fileName: () => "tabloop.js" },
          rolldownOptions: { output: COMPACT },
        },
      };
    // The demo, and the tests.
    default:
      return {
        plugins: [inlineWorkers(), sandboxFiles(), copyShop(), assistantApp()],
        resolve: { alias },
        base: "./",
        appType: "mpa",
        build: {
          outDir: "site",
          target: TARGET,
          cssTarget: CSS_TARGET,
          rolldownOptions: { input: ["index.html", "demo/assistant/index.html", "demo/react/index.html"] },
        },
        preview: { port: 5173 },
        test: {
          testTimeout: 60_000,
          hookTimeout: 120_000,
          projects: [
            {
              extends: true,
              test: { name: "unit", include: ["test/**/*.test.ts"], exclude: [BROWSER_TESTS, "**/node_modules/**"] },
            },
            {
              extends: true,
              test: { name: "browser", include: [BROWSER_TESTS], globalSetup: "test/support/build.ts" },
            },
          ],
        },
      };
  }
});
