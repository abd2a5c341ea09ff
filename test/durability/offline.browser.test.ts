import { expect, test } from "vitest";
import { leaveFor, post, shows, stallsAfter, useShop } from "./use-shop.ts";

const world = useShop();
const requests = () => world.shop.server.requests;

/** A tab whose model is under a name that does not look like this machine. */
function remoteTab() {
  const baseUrl = `${world.shop.server.origin.replace("127.0.0.1", "models.test")}/v1`;
  return world.tab(`/one?model=${JSON.stringify({ baseUrl })}`);
}

/** Says that there is no network, while loopback still works: what a laptop without Wi-Fi does. */
function unplug() {
  Object.defineProperty(navigator, "onLine", { value: false, configurable: true });
  dispatchEvent(new Event("offline"));
}

function plugIn() {
  delete navigator.onLine;
  dispatchEvent(new Event("online"));
}

test("messages sent with no network are saved, and go out when it is back", async () => {
  const page = await remoteTab();
  await world.context.setOffline(true);
  const runs = page.evaluate(() => Promise.all([chat.send("One"), chat.send("Two")]));
  await shows(page, { status: "offline", said: ["user: One", "user: Two (queued)"] });
  await world.context.setOffline(false);
  expect(await runs).toMatchObject([{ status: "done" }, { status: "done" }]);
  expect(requests().map(({ lastUserText }) => lastUserText)).toEqual(["One", "Two"]);
});

test("such a message waits through a reload, without a request", async () => {
  await world.context.addInitScript(unplug);
  const page = await remoteTab();
  await post(page, "Hi");
  await shows(page, { status: "offline" });
  await page.reload();
  await shows(page, { status: "offline", said: ["user: Hi"] });
  expect(world.shop.server.log).toEqual([]);
  await page.evaluate(plugIn);
  await shows(page, { status: "idle", said: ["user: Hi", "assistant: Done."] });
});

test("such a message goes out from a page that is opened an hour later", async () => {
  const page = await remoteTab();
  await page.evaluate(unplug);
  await post(page, "Hi");
  await shows(page, { status: "offline" });
  await leaveFor(page, 60);
  await shows(await remoteTab(), { status: "idle", said: ["user: Hi", "assistant: Done."] });
});

test("an answer that the network cuts is asked for again when it is back", async () => {
  world.script(stallsAfter("The total is"));
  const page = await remoteTab();
  await post(page, "Total?");
  await shows(page, { said: ["user: Total?", "assistant: The total is"] });
  await world.context.setOffline(true);
  await shows(page, { status: "offline", said: ["user: Total?", "assistant: The total is (cut)"] });
  await world.context.setOffline(false);
  await shows(page, { status: "idle", said: ["user: Total?", "assistant: Done."] });
});

test("Stop ends the wait for the network", async () => {
  const page = await remoteTab();
  await world.context.setOffline(true);
  const run = page.evaluate(() => chat.send("Hi"));
  await shows(page, { status: "offline" });
  await page.evaluate(() => chat.stop());
  expect(await run).toMatchObject({ status: "stopped" });
});

test("a model on this machine is still tried", async () => {
  const page = await world.tab();
  await page.evaluate(unplug);
  expect(await page.evaluate(() => chat.send("Hi"))).toMatchObject({ text: "Done." });
});
