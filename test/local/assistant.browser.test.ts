// The built assistant, under a sub-path. Its model is generated (see tiny-gguf.ts), unless GGUF names a real one.

import { execSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { launchOptions } from "../support/launch.ts";
import { startProviderServer } from "../support/provider-server.ts";
import { startSite } from "../support/site.ts";
import { serveFile } from "./serve-file.ts";
import { callTokens, tinyGguf } from "./tiny-gguf.ts";

const { GGUF } = process.env;
const PATIENCE_MS = GGUF ? 1_200_000 : 60_000;
const BUILT = ".cache/assistant";
const SAVER = tinyGguf({ first: callTokens("notes", { action: "save", value: "4711" }) });

beforeAll(() => {
  const env = { ...process.env, NODE_ENV: "production" };
  execSync(`npx vite build --outDir ${BUILT}`, { stdio: "pipe", env });
});

/** A site with the assistant, and `start`, which opens it in a new browser on the same profile. */
async function setUp(model = { body: SAVER }) {
  const site = await startSite({ routes: { "/model.gguf": model }, folders: { "/some/where/": BUILT } });
  const profile = mkdtempSync(join(tmpdir(), "tabloop-"));
  const contexts = [];
  const errors = [];
  onTestFinished(async () => {
    await Promise.all([site.close(), ...contexts.map((context) => context.close())]);
    rmSync(profile, { recursive: true, maxRetries: 5 });
    expect(errors).toEqual([]);
  });

  async function start(options) {
    const context = await chromium.launchPersistentContext(profile, { ...launchOptions(), ...options });
    contexts.push(context);
    context.setDefaultTimeout(PATIENCE_MS);
    context.on("weberror", (event) => errors.push(event.error().message));
    const page = await context.newPage();
    await page.goto(`${site.url}/some/where/demo/assistant/`);
    return page;
  }
  return { site, start };
}

const press = (page, name) => page.getByRole("button", { name, exact: typeof name === "string" }).click();
const items = (page, title) => page.getByRole("region", { name: title }).locator("textarea");

async function download(page, site) {
  await page.getByText("Use another model").click();
  await page.getByLabel("URL of a GGUF file").fill(`${site.url}/model.gguf`);
  await press(page, "Use this URL");
  await page.getByText("model", { exact: true }).waitFor();
  await press(page, /^Download/);
}

async function say(page, text) {
  const field = page.getByRole("textbox", { name: "Message" });
  await field.fill(text);
  await field.press("Enter");
}

/** The label under the answer of that number. */
const answeredBy = (page, n) => page.locator("[part=model]:not(:empty):visible").nth(n).textContent();

test("after one visit, a restarted browser with no network saves a note", { timeout: 2 * PATIENCE_MS }, async () => {
  const { site, start } = await setUp(GGUF ? serveFile(GGUF) : undefined);
  const visit = await start();
  await visit.evaluate(async () => void (await navigator.serviceWorker.ready));
  expect(site.hits.filter((hit) => /\.(wasm|gguf)/.test(hit))).toEqual([]);
  const devtools = await visit.context().newCDPSession(visit);
  expect(await devtools.send("Page.getInstallabilityErrors")).toEqual({ installabilityErrors: [] });
  await download(visit, site);
  await visit.getByText("Ready to answer offline").waitFor();
  await visit.context().close();
  await site.close();

  const page = await start({ offline: true });
  await say(page, "Save a note: the gate code is 4711.");
  expect(await items(page, "Notes").inputValue()).toContain("4711");
  await page.locator("tabloop-chat").evaluate(({ chat }) => {
    return new Promise((resolve) => chat.subscribe(({ status }) => status === "idle" && resolve(status)));
  });
  expect(await answeredBy(page, 0)).toBe("model");

  await page.reload();
  expect(await items(page, "Notes").inputValue()).toContain("4711");
});

test("the user adds, edits, ticks off and deletes what the assistant keeps", async () => {
  const page = await (await setUp()).start();
  const kept = (name) => () =>
    page
      .locator("tabloop-chat")
      .evaluate(async ({ agent }, name) => (await agent.memory(name).list()).map(({ value }) => value), name);
  const eventually = (name) => expect.poll(kept(name), { timeout: 30_000 });

  await press(page, "Saved");
  await page.getByLabel("Add a to-do").fill(" <b>Buy milk</b> ");
  await page.keyboard.press("Enter");
  await eventually("todos").toEqual([{ title: "<b>Buy milk</b>", done: false }]);
  await items(page, "To-dos").fill("买牛奶");
  await items(page, "To-dos").blur();
  await page.getByLabel("Done: 买牛奶").click();
  await eventually("todos").toEqual([{ title: "买牛奶", done: true }]);
  await press(page, "Delete: 买牛奶");
  await eventually("todos").toEqual([]);
});

test("a download shows its progress and can be cancelled, and a model can be deleted", async () => {
  const { site, start } = await setUp((request, response) => {
    response.writeHead(200, { "content-length": SAVER.length });
    if (request.method === "HEAD") response.end();
    else response.write(SAVER.subarray(0, 1000));
  });
  const page = await start();
  await download(page, site);
  await page.locator(`progress[value="1000"][max="${SAVER.length}"]`).waitFor();
  await press(page, "Cancel");

  site.routes["/model.gguf"] = { body: SAVER };
  await press(page, /^Download/);
  await press(page, "Delete model");
  await page.getByRole("button", { name: /^Download/ }).waitFor();
  expect(await page.getByRole("alert").count()).toBe(0);
  expect(await page.evaluate(async () => (await (await caches.open("tabloop-local")).keys()).length)).toBe(0);
});

test("each answer is labelled with the cloud's model or the device's", async () => {
  const server = await startProviderServer({ answer: () => "From the cloud" });
  onTestFinished(() => server.close());
  const { site, start } = await setUp({ body: tinyGguf({ first: ["From", " here"] }) });
  const page = await start();
  await download(page, site);
  await page.getByText("Ready to answer offline").waitFor();
  await page.getByLabel("Provider").selectOption("openai-compatible");
  await page.getByLabel("Base URL").fill(`${server.origin.replace("127.0.0.1", "cloud.test")}/v1`);
  await page.getByLabel("Model id").fill("scripted-cloud");
  await page.getByLabel("API key").fill("a-key");
  await press(page, "Connect");
  await page.getByRole("button", { name: "Forget" }).waitFor();

  const labels = [];
  for (const network of ["Online", "Offline", "Online"]) {
    await page.context().setOffline(network === "Offline");
    await page.getByText(network, { exact: true }).waitFor();
    await say(page, "Hello");
    labels.push(await answeredBy(page, labels.length));
  }
  expect(labels).toEqual(["scripted-cloud", "model", "scripted-cloud"]);
});
