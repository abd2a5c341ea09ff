import { describe, expect, test } from "vitest";
import {
  calling,
  crash,
  decide,
  eventually,
  gate,
  never,
  post,
  shows,
  stallsAfter,
  useShop,
  view,
} from "./use-shop.ts";

const world = useShop();
const requests = () => world.shop.server.requests;

describe.each([
  ["with Web Locks", "url"],
  ["on plain http", "plainUrl"],
])("two tabs, %s", (_, origin) => {
  async function twoTabs(second = "/two") {
    const tabs = [await world.tab(`${world.site[origin]}/one`), await world.tab(world.site[origin] + second)];
    expect(await tabs[0].evaluate(() => "locks" in navigator)).toBe(origin === "url");
    return tabs;
  }

  test("one follows the other's answer as it streams, and hears the same events", async () => {
    const rest = gate();
    world.script(calling("pay rent"), { text: "It is paid.", pause: (_, word) => word === 2 && rest });
    const tabs = await twoTabs();
    for (const tab of tabs) {
      await tab.evaluate(() => {
        window.heard = (async (events, told = []) => {
          for await (const { type, delta } of events) {
            if (type === "run_end") return told.join("");
            if (type !== "call_update") told.push(delta ?? `<${type}>`);
          }
        })(chat.events());
      });
    }
    await post(tabs[0], "Pay");
    await shows(tabs[1], { status: "running", said: ["user: Pay", "assistant: It is "] });
    rest.open();
    for (const tab of tabs) {
      const story = "<step_start><call_start><call_end><step_end><step_start>It is paid.<step_end>";
      expect(await tab.evaluate(() => heard)).toBe(story);
    }
    expect(requests()).toHaveLength(2);
  });

  test("both send at once: both messages are kept, one run goes at a time, and the tabs agree", async () => {
    let [active, most] = [0, 0];
    world.shop.server.answer = async ({ lastUserText }) => {
      most = Math.max(most, ++active);
      await new Promise((resolve) => setTimeout(resolve, 100));
      active--;
      return `Got ${lastUserText}`;
    };
    const [a, b] = await twoTabs();
    const results = await Promise.all([a.evaluate(() => chat.send("one")), b.evaluate(() => chat.send("two"))]);
    expect(results.map(({ text }) => text)).toEqual(["Got one", "Got two"]);
    for (const tab of [a, b]) await shows(tab, { status: "idle", said: expect.objectContaining({ length: 4 }) });
    expect(await a.evaluate(() => chat.getSnapshot())).toEqual(await b.evaluate(() => chat.getSnapshot()));
    expect([most, requests().length]).toEqual([1, 2]);
  });

  test("the one that follows can stop the run, which hangs up on the model", async () => {
    world.script(stallsAfter("So far"));
    const [a, b] = await twoTabs();
    const run = a.evaluate(() => chat.send("Hi"));
    await shows(b, { said: ["user: Hi", "assistant: So far"] });
    await b.evaluate(() => chat.stop());
    expect(await run).toMatchObject({ status: "stopped", text: "So far" });
    await eventually(() => requests()[0].signal.aborted).toBe(true);
    for (const tab of [a, b]) await shows(tab, { status: "idle", said: ["user: Hi", "assistant: So far (cut)"] });
  });

  test("either can answer an approval, and the first decision wins", async () => {
    world.script(calling("wire cash", "wire gold"));
    const [a, b] = await twoTabs();
    await post(a, "Wire");
    for (const tab of [a, b]) await shows(tab, { calls: ["wire approval", "wire approval"] });
    await decide(b, "deny", 1);
    await decide(a, "approve", 1);
    await Promise.all([decide(a, "approve"), decide(b, "approve")]);
    for (const tab of [a, b]) await shows(tab, { status: "idle", calls: ["wire done", "wire denied"] });
    expect(world.shop.jobs()).toEqual(["wire cash"]);
  });

  test.each([
    ["closes", (page) => page.close()],
    ["crashes", crash],
  ])("the other takes over when the driver %s in a side effect", async (_, lose) => {
    world.script(calling("pay rent"), calling("pay gas"));
    world.shop.hold = ({ job }) => job === "rent" && never();
    const [a, b] = await twoTabs();
    await post(a, "Pay");
    await eventually(world.shop.jobs).toHaveLength(1);
    await lose(a);
    await shows(b, { status: "idle", calls: ["pay interrupted", "pay done"] });
    expect(world.shop.calls).toMatchObject([
      { job: "rent", page: "/one" },
      { job: "gas", page: "/two" },
    ]);
  });

  test("a page with other tools takes over, and tells the model what it lacks", async () => {
    world.script(never(), calling("pay rent"));
    const [a, b] = await twoTabs("/two?tools=none");
    await post(a, "Pay");
    await eventually(requests).toHaveLength(1);
    await a.close();
    await shows(b, { status: "idle", calls: ["pay error"] });
    expect(requests()[2].results[0]).toContain("pay is not available on this page");
  });

  test("a queued message is driven by the tab that sent it, with that tab's tools", async () => {
    const first = gate();
    world.script({ text: "First.", pause: () => first }, calling("pay rent"));
    const [a, b] = await twoTabs("/two?tools=none");
    await post(b, "Hi");
    await eventually(requests).toHaveLength(1);
    await post(a, "Pay");
    await shows(b, { said: ["user: Hi", "user: Pay (queued)"] });
    first.open();
    await shows(b, { status: "idle", calls: ["pay done"] });
  });
});

test("on plain http, a driver that stalls loses its lease, and what it then hears is void", async () => {
  const [answer, stall] = [gate(), gate()];
  world.script(answer.then(() => calling("pay rent")));
  world.site.routes["/stall"] = (_, response) => stall.then(() => response.end());
  const [a, b] = [await world.tab(`${world.site.plainUrl}/one`), await world.tab(`${world.site.plainUrl}/two`)];
  await post(a, "Pay");
  await eventually(requests).toHaveLength(1);
  await a.workers()[0].evaluate((url) => {
    const request = new XMLHttpRequest();
    request.open("GET", url, false);
    setTimeout(() => request.send(), 100);
  }, `${world.site.plainUrl}/stall`);

  await shows(b, { status: "idle", said: ["user: Pay", "assistant: Done."] });
  answer.open();
  stall.open();
  await shows(a, { status: "idle", said: ["user: Pay", "assistant: Done."], calls: [] });
  expect(world.shop.calls).toEqual([]);
});

test("agents of different names share nothing", async () => {
  const [a, b] = [await world.tab(), await world.tab('/two?options={"name":"other"}')];
  await a.evaluate(() => chat.send("Hi"));
  expect(await b.evaluate(() => agent.chats.list())).toEqual([]);
  expect((await view(b)).said).toEqual([]);
});
