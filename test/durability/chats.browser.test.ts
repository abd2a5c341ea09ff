import { describe, expect, test } from "vitest";
import { calling, draftSaved, eventually, gate, post, shows, stallsAfter, stored, useShop } from "./use-shop.ts";

const world = useShop();
const requests = () => world.shop.server.requests;

async function tabWithChats() {
  world.script("Try the Café Müller.", "Sunny.");
  const page = await world.tab();
  await page.evaluate(async () => {
    await agent.chat("food").send("  Where can I\n eat in Berlin?");
    await agent.chat("__proto__").send(`Weather in 東京 ${"very ".repeat(30)}soon?`);
  });
  return page;
}

test("the list has each chat that has a message, latest first, titled by its first words", async () => {
  const page = await tabWithChats();
  const list = () => page.evaluate(() => agent.chats.list());
  const dates = { createdAt: expect.any(Number), updatedAt: expect.any(Number) };
  expect(await list()).toEqual([
    { id: "__proto__", title: expect.stringMatching(/^Weather in 東京 very.{42}$/), ...dates },
    { id: "food", title: "Where can I eat in Berlin?", ...dates },
  ]);
  await page.evaluate(() => agent.chat("food").send("And tomorrow?"));
  expect(await list()).toMatchObject([{ id: "food", title: "Where can I eat in Berlin?" }, { id: "__proto__" }]);
});

test("a search finds every word, in titles, questions and answers, whatever its case or accents", async () => {
  const page = await tabWithChats();
  await page.evaluate(() => agent.chats.rename("__proto__", "Holiday"));
  const searches = ["berlin CAFE muller", "東京", "holiday", "berlin sunny", ".*", " "];
  const found = await page.evaluate((all) => Promise.all(all.map(agent.chats.search)), searches);
  const ids = found.map((chats) => chats.map(({ id }) => id));
  expect(ids).toEqual([["food"], ["__proto__"], ["__proto__"], [], [], ["__proto__", "food"]]);
});

test("a new title lasts, and one that is empty or for no chat is refused", async () => {
  const page = await tabWithChats();
  const refused = await page.evaluate(async () => {
    await agent.chats.rename("food", " Dinner ");
    await agent.chat("food").send("More");
    return Promise.all([failure(agent.chats.rename("food", " ")), failure(agent.chats.rename("nope", "Title"))]);
  });
  expect(refused).toMatchObject([{ code: "bad_option" }, { message: expect.stringContaining('no saved chat "nope"') }]);
  await page.reload();
  expect(await page.evaluate(() => agent.chats.list())).toMatchObject([{ title: "Dinner" }, {}]);
});

test("a subscriber to the list follows what another tab does", async () => {
  const [a, b] = [await world.tab(), await world.tab()];
  await b.evaluate(() => void agent.chats.subscribe((chats) => Object.assign(window, { chats })));
  const titles = () => eventually(() => b.evaluate(() => window.chats?.map(({ title }) => title)));
  await titles().toEqual([]);
  await a.evaluate(() => chat.send("Hi"));
  await titles().toEqual(["Hi"]);
  await a.evaluate(() => agent.chats.rename("a", "Greeting"));
  await titles().toEqual(["Greeting"]);
  await a.evaluate(() => agent.chats.delete("a"));
  await titles().toEqual([]);
});

describe("deleting a chat", () => {
  const NOTHING = { chats: [], commits: [], results: [], drafts: [] };

  test.each(["the same", "another"])("in mid-answer from %s tab stops its runs and leaves nothing", async (which) => {
    world.script(calling(`look ${"x".repeat(300)}`), stallsAfter("So far"));
    const [a, b] = [await world.tab('/one?options={"limits":{"maxResultChars":200}}'), await world.tab()];
    const runs = a.evaluate(() => Promise.all([chat.send("One"), chat.send("Two")]));
    await draftSaved(a, "So far");
    expect((await stored(a)).results).toHaveLength(1);

    await (which === "another" ? b : a).evaluate(() => agent.chats.delete("a"));
    expect(await runs).toMatchObject([{ status: "stopped" }, { status: "stopped" }]);
    await eventually(() => requests()[1].signal.aborted).toBe(true);
    for (const tab of [a, b]) await shows(tab, { status: "idle", said: [] });
    expect(await stored(a)).toMatchObject(NOTHING);
  });

  test("during a call drops its result, and the id starts a new chat", async () => {
    const paid = gate();
    world.script(calling("pay rent"));
    world.shop.hold = () => paid;
    const [a, b] = [await world.tab(), await world.tab()];
    await post(a, "Pay");
    await eventually(world.shop.jobs).toHaveLength(1);
    await b.evaluate(() => agent.chats.delete("a"));
    paid.open();
    await b.evaluate(() => chat.send("Anew"));
    for (const tab of [a, b]) await shows(tab, { status: "idle", said: ["user: Anew", "assistant: Done."], calls: [] });
    expect(requests()[1].messages).toHaveLength(1);
  });

  test("leaves alone a chat whose id begins like its own", async () => {
    const page = await world.tab();
    await page.evaluate(async () => {
      for (const id of ["a", "ab"]) await agent.chat(id).send("Hi");
      await agent.chats.delete("a");
      await agent.chats.delete("never saved");
    });
    await page.reload();
    const kept = await page.evaluate(() => until(agent.chat("ab"), ({ messages }) => messages.length).then(transcript));
    expect(kept).toEqual(["user: Hi", "assistant: Done."]);
  });
});

describe("retry()", () => {
  test("replaces the last answer in every tab, and runs no call again", async () => {
    world.script(calling("pay rent"), "First.", "Second.");
    const [a, b] = [await world.tab(), await world.tab()];
    await a.evaluate(() => chat.send("Pay"));
    await shows(b, { status: "idle", said: ["user: Pay", "assistant: First."] });
    expect(await b.evaluate(() => chat.retry())).toMatchObject({ status: "done", text: "Second." });
    for (const tab of [a, b]) await shows(tab, { said: ["user: Pay", "assistant: Second."], calls: ["pay done"] });
    expect(requests()[2].body).toEqual(requests()[1].body);
    expect(world.shop.jobs()).toEqual(["pay rent"]);
  });

  test("that fails puts the answer back, untold, and resume() tries again to replace it", async () => {
    world.script("First.", { status: 400 }, "Second.");
    const page = await world.tab();
    await page.evaluate(() => chat.send("Hi"));
    const told = await page.evaluate(async () => {
      const events = chat.events();
      await failure(chat.retry());
      const types = [];
      for await (const { type } of events) if (types.push(type) && type === "run_end") return types;
    });
    expect(told).toEqual(["step_start", "step_end", "run_end"]);
    await page.reload();
    await shows(page, { status: "failed: bad_request", said: ["user: Hi", "assistant: First."] });
    await page.evaluate(() => chat.resume());
    await shows(page, { status: "idle", said: ["user: Hi", "assistant: Second."] });
    expect(requests()[2].body).toEqual(requests()[0].body);
  });

  test("that fails leaves the answer in the history that the model reads next", async () => {
    world.script("First.", { status: 400 });
    const page = await world.tab();
    await page.evaluate(async () => [await chat.send("Hi"), await failure(chat.retry()), await chat.send("Why?")]);
    expect(JSON.stringify(requests()[2].body)).toContain("First.");
  });

  test("goes on from a failure, which a reload has kept in view", async () => {
    world.script({ status: 400 });
    const page = await world.tab();
    await post(page, "Hi");
    await shows(page, { status: "failed: bad_request" });
    await page.reload();
    await shows(page, { status: "failed: bad_request" });
    await page.evaluate(() => chat.retry());
    await shows(page, { status: "idle", said: ["user: Hi", "assistant: Done."] });
  });

  test("has nothing to do in an empty chat", async () => {
    const page = await world.tab();
    expect(await page.evaluate(() => chat.retry())).toMatchObject({ status: "done", text: "" });
    expect(requests()).toEqual([]);
  });
});
