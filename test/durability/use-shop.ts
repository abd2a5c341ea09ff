import { afterEach, beforeEach, expect } from "vitest";
import { useBrowser } from "../support/browser.ts";
import { store, stored } from "../support/database.ts";
import { never } from "../support/gate.ts";
import { openShop } from "../support/shop.ts";

export { store, stored } from "../support/database.ts";
export { gate, never } from "../support/gate.ts";
export { calling } from "../support/shop.ts";

/** `useBrowser`, with a fresh `shop` for each test. A test fails if the provider server refused any request. */
export function useShop(launch) {
  const world = useBrowser(launch);
  beforeEach(async () => {
    world.shop = await openShop(world.site, { answer: () => "Done." });
  });
  afterEach(async () => {
    await world.shop.server.close();
    expect(world.shop.server.refused).toEqual([]);
  });
  return Object.assign(world, {
    /** The model answers each request with the next of these, and then with "Done." */
    script(...answers) {
      world.shop.server.answer = () => answers.shift() ?? "Done.";
    },
    /** A tab whose chat has loaded. */
    async tab(where = "/one") {
      const page = await world.open(where);
      await page.evaluate(() => chat.ready);
      return page;
    },
  });
}

export const eventually = (read) => expect.poll(read);

/** An answer that streams these words and then stalls. */
export const stallsAfter = (text) => ({ text, pause: (stage) => stage === "end" && never() });

/** What a tab shows, in short. */
export function view(page) {
  return page.evaluate(() => {
    const snapshot = chat.getSnapshot();
    const { status, reason, error, messages } = snapshot;
    const marks = messages.map(({ incomplete, queued }) => (incomplete ? " (cut)" : queued ? " (queued)" : ""));
    return {
      status: [status, reason ?? error?.code].filter(Boolean).join(": "),
      said: transcript(snapshot).flatMap((line, i) => (line.endsWith(": ") ? [] : line + marks[i])),
      calls: callsIn(snapshot).map(({ name, state }) => `${name} ${state}`),
    };
  });
}

/** Waits until a tab shows this. */
export const shows = (page, expected) => eventually(() => view(page)).toMatchObject(expected);

export const post = (page, text) => page.evaluate((text) => post(text), text);

export function decide(page, decision, index = 0) {
  return page.evaluate(([decision, i]) => chat[decision](callsIn(chat.getSnapshot())[i].callId), [decision, index]);
}

/** Leaves for a page without an agent, and makes all that was saved so much older. */
export async function leaveFor(page, minutes) {
  await page.goto(new URL("/", page.url()).href);
  const earlier = (key, value) => (key === "at" ? value - minutes * 60_000 : value);
  const { commits, drafts } = JSON.parse(JSON.stringify(await stored(page)), earlier);
  await store(page, { commits, drafts });
  await page.evaluate((ms) => {
    const key = "tabloop:default:departures";
    localStorage[key] = JSON.stringify(JSON.parse(localStorage[key]).map(([id, at]) => [id, at - ms]));
  }, minutes * 60_000);
}

/** Waits until the answer so far is on the disk, which it is a few times a second. */
export const draftSaved = (page, text) =>
  eventually(async () => (await stored(page)).drafts[0]?.[1].parts[0]?.text).toBe(text);

/** Ends the tab's process, with no word to its page. */
export async function crash(page) {
  const crashed = page.waitForEvent("crash");
  (await page.context().newCDPSession(page)).send("Page.crash").catch(() => {});
  await crashed;
  await page.close();
}
