import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { expect, test } from "vitest";

/** The table in docs/architecture.md. "index.ts" is the public API. */
const MAY_IMPORT = {
  core: [],
  providers: ["core/"],
  store: ["core/"],
  tools: ["core/"],
  worker: ["core/", "providers/", "store/"],
  page: ["core/", "tools/", "providers/hosts.ts"],
  widget: ["index.ts"],
  local: ["core/", "tools/define.ts", "index.ts"],
  code: ["core/", "tools/start-worker.ts", "index.ts"],
  operate: ["core/", "tools/"],
  webmcp: ["core/", "tools/", "operate/", "index.ts"],
  mcp: ["core/", "index.ts"],
  testing: ["core/", "tools/", "page/", "store/", "worker/service.ts", "index.ts"],
};

function importsOf(folder) {
  const files = readdirSync(join("src", folder), { recursive: true }).filter((file) => /\.tsx?$/.test(file));
  return files.flatMap((file) => {
    const source = readFileSync(join("src", folder, file), "utf8");
    return [...source.matchAll(/^(?:import|export|\}) .*?"(\.[^"]+)";$/gm)].map(([, path]) => ({
      file,
      target: join(folder, dirname(file), path).replaceAll(sep, "/"),
    }));
  });
}

test.each(Object.entries(MAY_IMPORT))("%s imports only what it may", (folder, allowed) => {
  const imports = importsOf(folder);
  expect(imports).not.toEqual([]);
  expect(
    imports.filter(({ target }) => ![`${folder}/`, ...allowed].some((prefix) => target.startsWith(prefix))),
  ).toEqual([]);
});

test("no module imports itself, however indirectly, not even for a type", () => {
  const imports = Object.keys(MAY_IMPORT).flatMap((folder) =>
    importsOf(folder).map(({ file, target }) => ({ from: join(folder, file).replaceAll(sep, "/"), target })),
  );
  const checked = new Set();
  const visit = (file, trail) => {
    expect(trail, `a cycle through ${file}`).not.toContain(file);
    if (checked.has(file)) return;
    for (const { target } of imports.filter(({ from }) => from === file)) visit(target, [...trail, file]);
    checked.add(file);
  };
  for (const { from } of imports) visit(from, []);
});
