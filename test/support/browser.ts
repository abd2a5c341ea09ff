import { chromium } from "playwright-core";
import { afterAll, afterEach, beforeAll, beforeEach, expect } from "vitest";
import { shellOptions } from "./launch.ts";
import { startSite } from "./site.ts";

/**
 * One Chromium for the file, and for each test a fresh profile (`context`) and a fresh `site`. A test fails if one of
 * its pages throws; one that means to can empty `pageErrors`.
 */
export function useBrowser(options = shellOptions()) {
  const world = {
    browser: undefined,
    context: undefined,
    site: undefined,
    pageErrors: [],
    /** A new tab, at a path of the site or at a URL. */
    async open(where = "/") {
      const page = await world.context.newPage();
      await page.goto(new URL(where, world.site.url).href);
      return page;
    },
  };

  beforeAll(async () => {
    world.browser = await chromium.launch(options);
  });
  afterAll(() => world.browser?.close());

  beforeEach(async () => {
    world.site = await startSite();
    world.context = await world.browser.newContext();
    world.pageErrors = [];
    world.context.on("weberror", (event) => world.pageErrors.push(event.error().message));
  });
  afterEach(async () => {
    await world.context.close();
    await world.site.close();
    expect(world.pageErrors).toEqual([]);
  });
  return world;
}
