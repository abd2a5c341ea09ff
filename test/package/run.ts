// Installs the package outside the checkout, from a tarball and from a git URL, and uses it as a stranger would.
// The git URL gives the last commit, without changes that are not committed.

import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { build, createServer } from "vite";
import { launchOptions } from "../support/launch.ts";
import { startProviderServer } from "../support/provider-server.ts";
import { startSite } from "../support/site.ts";

const { version, exports, devDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
const COMPANIONS = [
  "valibot@1",
  "papaparse@5",
  "esbuild@0.28.2",
  ...["typescript", "react", "react-dom", "@wllama/wllama", "@modelcontextprotocol/client"].map(
    (name) => `${name}@${devDependencies[name]}`,
  ),
];

const scratch = mkdtempSync(join(tmpdir(), "tabloop-package-"));
const browser = await chromium.launch(launchOptions());
const provider = await startProviderServer({
  answer: ({ step, results }) =>
    step ? `It is ${results[0]}.` : { calls: [{ name: "add_numbers", input: { a: 2, b: 3 } }] },
});

function run(command, cwd) {
  try {
    return execSync(command, { cwd, encoding: "utf8", stdio: "pipe" });
  } catch (error) {
    throw new Error(`${command} failed:\n${error.stdout}${error.stderr}`);
  }
}

async function inPage(url, use) {
  const page = await browser.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  await page.goto(url);
  await use(page).finally(() => assert.deepEqual(errors, []));
  await page.close();
}

const addsUp = (url) =>
  inPage(`${url}#${encodeURIComponent(JSON.stringify(provider.model("anthropic")))}`, (page) =>
    page.waitForFunction(() => document.title === "It is 5."),
  );

const runsProgram = (url) =>
  inPage(url, async (page) => {
    await page.waitForFunction(() => /^[{"]/.test(document.title));
    assert.equal(await page.title(), '{"value":5}');
  });

async function usesReact(page) {
  await page.getByRole("button", { name: "Use a sample" }).click();
  await page.getByLabel("Message").fill("Where did my money go?");
  await page.getByRole("button", { name: "Send" }).click();
  await page.getByRole("button", { name: "By category" }).click();
  await page.getByRole("row", { name: "Rent 1,900.00" }).waitFor();
  await page.getByText("another way.").waitFor();
  assert.deepEqual([await page.getByRole("listitem").count(), page.workers().length], [4, 1]);
}

const TEST_AGENT = `import { createTestAgent, scriptedModel } from "tabloop/testing";
const model = scriptedModel([{ calls: [{ name: "add" }] }, ({ turns }) => turns.at(-1).parts[0].result.text]);
const globals = Object.keys(globalThis).join();
const { text } = await createTestAgent({ model, tools: [{ name: "add", description: "Adds.", run: () => 5 }] }).chat().send("Go");
console.log(text, Object.keys(globalThis).join() === globals);`;

async function tryOut(source, specifier) {
  const root = mkdtempSync(join(scratch, "app-"));
  const passed = (what) => console.log(`From ${source}: ${what}`);
  cpSync("test/package/app", root, { recursive: true });
  cpSync("demo/react", join(root, "react"), { recursive: true });
  writeFileSync(join(root, "package.json"), JSON.stringify({ private: true, type: "module" }));
  run(`npm install --no-audit --no-fund ${specifier} ${COMPANIONS.join(" ")}`, root);

  const entries = Object.keys(exports)
    .filter((path) => exports[path].types)
    .map((path) => path.replace(".", "tabloop"));
  writeFileSync(join(root, "all.ts"), entries.map((entry, i) => `export * as entry${i} from "${entry}";`).join("\n"));
  cpSync(join(root, "all.ts"), join(root, "all.js"));
  assert.equal(run("node all.js 2>&1", root), "");
  passed("Node imports every entry point, prints nothing and exits");
  writeFileSync(join(root, "test-agent.js"), TEST_AGENT);
  assert.equal(run("node test-agent.js 2>&1", root), "5 true\n");
  passed("a test agent runs in plain Node, and exits");

  for (const [module, resolution] of [
    ["preserve", "bundler"],
    ["nodenext", "nodenext"],
  ]) {
    run(
      `npx tsc main.ts all.ts --noEmit --strict --target es2023 --module ${module} --moduleResolution ${resolution}`,
      root,
    );
    passed(`types resolve for ${resolution}`);
  }

  const vite = { root, configFile: false, logLevel: "error" };
  const dev = await (await createServer({ ...vite, server: { host: "127.0.0.1", port: 0 } })).listen();
  try {
    await addsUp(dev.resolvedUrls.local[0]);
    passed("a chat runs under Vite's dev server");
    await runsProgram(`${dev.resolvedUrls.local[0]}program.html`);
    passed("a program runs under Vite's dev server");
    await inPage(`${dev.resolvedUrls.local[0]}react/`, usesReact);
    passed("the React example works under StrictMode");
  } finally {
    await dev.close();
  }

  const input = ["index.html", "program.html"].map((page) => join(root, page));
  await build({ ...vite, base: "./", build: { outDir: "vite", rolldownOptions: { input } } });
  run("npx esbuild program.ts --bundle --minify --format=esm --outfile=program.js", root);
  // esbuild does not copy the files that a module names.
  for (const file of ["tabloop.sandbox.js", "tabloop.sandbox.wasm"])
    cpSync(join(root, "node_modules/tabloop/dist", file), join(root, file));
  run("npx esbuild main.ts --bundle --minify --format=esm --outfile=esbuild.js", root);
  const routes = { "/esbuild.html": '<!doctype html><script type="module" src="/app/esbuild.js"></script>' };
  routes["/program.html"] = '<!doctype html><script type="module" src="/app/program.js"></script>';
  const site = await startSite({ routes, folders: { "/app/": root } });
  try {
    for (const [what, path] of [
      ["Vite's build", "/app/vite/"],
      ["esbuild", "/esbuild.html"],
      ["a plain script tag", "/app/tag.html"],
    ]) {
      await addsUp(site.url + path);
      passed(`a chat runs under ${what}`);
    }
    for (const path of ["/app/vite/program.html", "/program.html"]) await runsProgram(site.url + path);
    passed("a program runs under Vite's build and esbuild");
  } finally {
    await site.close();
  }
}

try {
  run(`npm pack --pack-destination "${scratch}"`);
  const tarball = `"${join(scratch, `tabloop-${version}.tgz`)}"`;
  run(`npx publint --strict ${tarball}`);
  console.log("publint finds nothing");
  await tryOut("a tarball", tarball);
  await tryOut("a git URL", `"git+${pathToFileURL(".")}"`);
  assert.deepEqual(provider.refused, []);
} finally {
  await Promise.all([browser.close(), provider.close()]);
  rmSync(scratch, { recursive: true });
}
