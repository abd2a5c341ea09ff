// The folders that the benchmark's pages load: two builds of Tabloop, and other runtimes' packages.

import { execFileSync, execSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { build } from "vite";

/** Version 0.1.0. */
const RELEASED_COMMIT = "0428233";
const CACHE = resolve(".cache/bench-local");
const PAGES = "test/bench/local/pages";

/** Its source. It is inside the checkout so that it finds the same `node_modules`, with the wllama that it pins. */
export const RELEASED = join(CACHE, "released");

export async function buildReleased() {
  mkdirSync(RELEASED, { recursive: true });
  const paths = ["src", "demo", "test/eval/requests.ts", "vite.config.ts", "tsconfig.json", "package.json"];
  const archive = execFileSync("git", ["archive", RELEASED_COMMIT, ...paths], { maxBuffer: 1e9 });
  execFileSync("tar", ["x"], { cwd: RELEASED, input: archive });
  cpSync(PAGES, join(RELEASED, PAGES), { recursive: true });

  // Its build takes paths from the working directory.
  const checkout = process.cwd();
  process.chdir(RELEASED);
  return buildPage("released").finally(() => process.chdir(checkout));
}

export const buildCurrent = () => buildPage("current");

async function buildPage(name) {
  const outDir = join(CACHE, `${name}-page`);
  // An entry that was passed to `build` would be added to the library's own.
  const config = ({ build }) => {
    build.lib.entry = { page: `${PAGES}/${name}.js` };
  };
  await build({
    logLevel: "error",
    mode: "modules",
    plugins: [{ name: "only-the-page", config }],
    build: { outDir, emptyOutDir: true, rolldownOptions: { external: () => false } },
  });
  return outDir;
}

/** Gives a `node_modules` that has the package. */
export function install(name, version) {
  const prefix = join(CACHE, `${name.split("/").at(-1)}-${version}`);
  const modules = join(prefix, "node_modules");
  if (!existsSync(join(modules, name))) {
    execSync(`npm install --prefix "${prefix}" --ignore-scripts --no-audit --no-fund ${name}@${version}`);
  }
  return modules;
}
