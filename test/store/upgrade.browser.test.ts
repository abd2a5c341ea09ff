// Upgrading what format 1 saved, when that goes wrong or the data was damaged already.

import { expect, test } from "vitest";
import { eventually, gate, shows, stored, useShop, view } from "../durability/use-shop.ts";
import { restore } from "../support/database.ts";
import { diskProfile } from "../support/profile.ts";
import { readFixture } from "./fixtures.ts";

const world = useShop();
const fixture = () => JSON.parse(readFixture("format-1-waiting", "database.json", world.shop.server));
const commitsOf = ({ stores }, id) => stores.commits.filter(([[chatId]]) => chatId === id).map(([, commit]) => commit);
const waitingChat = (page) => page.evaluate(() => until(agent.chat("waiting"), ({ status }) => status === "approval"));

test("an upgrade that is killed half-way leaves the old data whole, and is made again", async () => {
  const [old, profile, halfway] = [fixture(), diskProfile(), gate()];
  // The worker stalls, in a request that is never answered, once the upgrade has rewritten one commit of two.
  world.site.routes["/halfway"] = () => halfway.open();
  world.site.routes["/stalling.js"] = `
    const { put } = IDBObjectStore.prototype;
    let commits = 0;
    IDBObjectStore.prototype.put = function (...given) {
      if (this.name === "commits" && ++commits === 2) {
        const request = new XMLHttpRequest();
        request.open("GET", "/halfway", false);
        request.send();
      }
      return put.apply(this, given);
    };
    importScripts("/dist/tabloop.worker.js");`;
  const open = async (path) => {
    const page = await profile.context.newPage();
    await page.goto(world.site.url + path);
    return page;
  };
  try {
    await profile.start();
    await restore(await open("/"), old);
    await open('/one?options={"workerUrl":"/stalling.js"}');
    await halfway;
    await profile.kill();

    await profile.start();
    const left = await stored(await open("/"));
    expect({ ...left, keys: left.keys.length }).toEqual({ ...old.stores, keys: 1 });
    const page = await open("/one");
    expect((await waitingChat(page)).messages[0].parts).toEqual(commitsOf(old, "waiting")[0][0].parts);
    expect((await stored(page)).blobs).toHaveLength(1);
  } finally {
    await profile.remove();
  }
});

test("with no room to move the images, the upgrade leaves them in place, and every chat opens", async () => {
  const old = fixture();
  const [[{ parts }]] = commitsOf(old, "waiting");
  parts[1].data = Array.from({ length: 8 }, () => Buffer.from(crypto.getRandomValues(new Uint8Array(60_000))))
    .map((bytes) => bytes.toString("base64"))
    .join("");
  const blank = await world.open();
  const session = await world.context.newCDPSession(blank);
  await session.send("Storage.overrideQuotaForOrigin", { origin: world.site.url, quotaSize: 1_000_000 });
  await restore(blank, old);

  const page = await world.tab();
  expect((await waitingChat(page)).messages[0].parts).toEqual(parts);
  expect((await stored(page)).blobs).toEqual([]);
  const again = (file) => page.evaluate((file) => agent.import(file), file);
  expect(await again(await page.evaluate(() => agent.export()))).toEqual({ chats: 0, memory: 0 });
});

test("a chat with a commit that cannot be read opens, says so and goes on, and harms nothing else", async () => {
  const old = fixture();
  // Format 1 saved this, and Chromium reads it back as null.
  const tooDeep = { $nested: 1400 };
  commitsOf(old, "a")
    .find(([{ type }]) => type === "response")[0]
    .parts.at(-1).input = tooDeep;
  old.stores.results[0][1].output = tooDeep;
  old.stores.drafts[0][1].parts = tooDeep;
  old.stores.memory.push([[], { ...old.stores.memory[0][1], id: "deep", value: tooDeep }]);
  // This is as far over the limit of format 2, but format 1 could read it.
  old.stores.memory.push([[], { ...old.stores.memory[0][1], id: "readable", value: { $nested: 1100 } }]);
  await restore(await world.open(), old);

  const page = await world.tab();
  const { said } = await view(page);
  expect(said.slice(0, 2)).toEqual(["user: Grüße! Send the cash and the gold.", expect.stringContaining("damaged")]);
  expect(said).toContain("user: This one fails.");
  expect(await page.evaluate(() => chat.send("Still there?"))).toMatchObject({ status: "done" });
  await page.reload();
  await eventually(async () => (await view(page)).said.slice(-2)).toEqual(["user: Still there?", "assistant: Done."]);

  await page.evaluate(() => agent.chat("interrupted").ready);
  expect(await page.evaluate(() => agent.chats.search("rent bill"))).toMatchObject([{ id: "waiting" }]);
  expect(await page.evaluate(() => agent.chats.search("still gold"))).toMatchObject([{ id: "a" }]);
  const ids = () =>
    agent
      .memory()
      .list()
      .then((items) => items.map(({ id }) => id));
  expect(await page.evaluate(ids)).toEqual(["milk", "readable"]);

  const away = await world.tab(`${world.site.plainUrl}/two`);
  const file = await page.evaluate(() => agent.export());
  expect(await away.evaluate((file) => agent.import(file), file)).toEqual({ chats: 6, memory: 2 });
  await shows(away, await view(page));

  const deeper = file.replace('{"text":"Buy milk"}', `${'{"a":'.repeat(1400)}1${"}".repeat(1400)}`);
  const refusal = await away.evaluate((file) => failure(agent.import(file)), deeper);
  expect(refusal).toMatchObject({ code: "bad_import", message: expect.stringContaining("1000 levels") });
});
