// The built assistant under a sub-path of a plain static host, and what its user does in it.

import { readFileSync } from "node:fs";
import { chromium } from "playwright-core";
import { afterAll, afterEach, beforeAll, beforeEach, expect } from "vitest";
import { shellOptions } from "../support/launch.ts";
import { startProviderServer } from "../support/provider-server.ts";
import { DEMO_SITE, startSite } from "../support/site.ts";
import { enterKey, pickServer } from "../widget/setup/steps.ts";
import { press } from "../widget/widget.ts";

export { ask, button, eventually, KEY, press, say, sees } from "../widget/widget.ts";

export const APP_PATH = "/some/where/demo/assistant/";
export const SETTINGS = "tabloop-assistant";

export const serveApp = (routes = {}) => startSite({ routes, folders: { "/some/where/": DEMO_SITE } });

/** One browser for the file. Each test gets a `site`, and a scripted provider, `server`. It fails if a page throws. */
export function useApp(options = shellOptions()) {
  let contexts = [];
  let errors = [];
  const world = {
    browser: undefined,
    site: undefined,
    server: undefined,

    /** An empty profile. It has no service worker unless that is asked for, since installing one reloads the page. */
    async profile(contextOptions = {}) {
      const context = await world.browser.newContext({ serviceWorkers: "block", ...contextOptions });
      contexts.push(context);
      context.on("weberror", (event) => errors.push(event.error().message));
      return context;
    },

    /** A profile in which the scripted provider has been chosen. */
    async connectedProfile(contextOptions = {}) {
      const value = JSON.stringify({ cloud: world.server.model("openai-compatible") });
      const origins = [{ origin: world.site.url, localStorage: [{ name: SETTINGS, value }] }];
      return world.profile({ storageState: { cookies: [], origins }, ...contextOptions });
    },

    async open(context) {
      const page = await context.newPage();
      await page.goto(world.site.url + APP_PATH);
      return page;
    },

    /** Has the provider answer each message with these calls, and then with a word. */
    script(...calls) {
      world.server.answer = ({ step }) => (step ? "Scripted answer" : { calls });
    },
  };

  beforeAll(async () => {
    world.browser = await chromium.launch(options);
  });
  afterAll(() => world.browser?.close());
  beforeEach(async () => {
    [contexts, errors] = [[], []];
    world.site = await serveApp();
    world.server = await startProviderServer();
  });
  afterEach(async () => {
    await Promise.all(contexts.map((context) => context.close()));
    await Promise.all([world.site.close(), world.server.close()]);
    expect([...errors, ...world.server.refused]).toEqual([]);
  });
  return world;
}

export const card = (page, name) => page.getByRole("region", { name, exact: true });
export const fields = (page, title) => card(page, title).locator("textarea");
export const shown = (page, title) => fields(page, title).evaluateAll((all) => all.map(({ value }) => value));

/** Waits for the reload that a first visit makes once the service worker is there. */
export const installed = (page) => page.waitForFunction(() => crossOriginIsolated && document.querySelector(".app"));

export async function add(page, label, text) {
  await page.getByLabel(label).fill(text);
  await page.getByLabel(label).press("Enter");
}

/** Stores items by their ids, in this order. The page must show the chat. */
export function seed(page, name, items) {
  return page.locator("tabloop-chat").evaluate(
    async ({ agent }, [name, items]) => {
      for (const [id, value] of Object.entries(items)) await agent.memory(name).put(id, value);
    },
    [name, items],
  );
}

/** The stored values of a collection, in the order of their JSON. The page must show the chat. */
export async function saved(page, name) {
  const items = await page.locator("tabloop-chat").evaluate(({ agent }, name) => agent.memory(name).list(), name);
  return items.map(({ value }) => value).sort((a, b) => (JSON.stringify(a) < JSON.stringify(b) ? -1 : 1));
}

/** Presses a button, and resolves to the text of the file that it saves. */
export async function savedFile(page, name) {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, name)]);
  return readFileSync(await download.path(), "utf8");
}

/** Goes through the chat's set-up screen. */
export async function connect(page, server, key = "") {
  await press(page, "Use a cloud model");
  await pickServer(page, `${server.origin}/v1`);
  await enterKey(page, key);
  await press(page, "Start chatting");
}

/** Points the app at the site's `/model.gguf` and `/embedder.gguf`, and presses Download. */
export async function download(page, site) {
  await page.getByText("Use another model").click();
  for (const [part, file] of [
    ["language", "model"],
    ["search", "embedder"],
  ]) {
    await add(page, `Address of a ${part} model`, `${site.url}/${file}.gguf`);
    await page.getByText(new RegExp(`^${file} · `)).waitFor();
  }
  await page.getByRole("button", { name: /^Download/ }).click();
}

/** The labels under the answers, which name the model of each. */
export const answeredBy = (page) => page.locator("[part=model]:not(:empty):visible").allTextContents();
