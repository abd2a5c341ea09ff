import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { expect, test } from "vitest";
import { examplesIn, PAGES } from "./support/docs.ts";

test("every example type-checks against the source", () => {
  const folder = ".cache/examples";
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  for (const { name, code } of PAGES.flatMap(examplesIn)) writeFileSync(join(folder, name), `${code}\nexport {};\n`);
  const config = { extends: "../../tsconfig.json", include: [".", "../../src/*.d.ts"], exclude: [] };
  writeFileSync(join(folder, "tsconfig.json"), JSON.stringify(config));

  expect(readdirSync(folder).length).toBeGreaterThan(10);
  const { stdout, status } = spawnSync(`npx tsc -p ${folder}`, { shell: true, encoding: "utf8" });
  expect({ stdout, status }).toEqual({ stdout: "", status: 0 });
});

function anchorsIn(page) {
  const headings = [...readFileSync(page, "utf8").matchAll(/^#+ (.*)$/gm)];
  return headings.map(([, text]) =>
    text
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );
}

test.each(PAGES)("every link in %s leads somewhere", (page) => {
  const prose = readFileSync(page, "utf8").replace(/```.*?```|`[^`\n]*`/gs, "");
  const broken = [...prose.matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].filter(([, path, anchor]) => {
    const target = join(dirname(page), path || basename(page));
    return !existsSync(target) || (anchor && !anchorsIn(target).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});
