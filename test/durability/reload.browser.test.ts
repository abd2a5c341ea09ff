import { describe, expect, test } from "vitest";
import {
  calling,
  decide,
  draftSaved,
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
const holdFirst = (name) => {
  world.shop.hold = (call) => call === world.shop.calls.find((first) => first.name === name) && never();
};

describe.each(["url", "plainUrl"])("at the site's %s, a run goes on after a reload", (origin) => {
  const tab = () => world.tab(`${world.site[origin]}/one`);

  test("while it waits for the first word, and a finished step is not paid for again", async () => {
    world.script(calling("pay rent"), never());
    const page = await tab();
    await post(page, "Pay");
    await eventually(requests).toHaveLength(2);
    await page.reload();
    await shows(page, { status: "idle", said: ["user: Pay", "assistant: Done."], calls: ["pay done"] });
    expect(requests().map(({ results }) => results)).toEqual([[], ["receipt rent"], ["receipt rent"]]);
    expect(world.shop.jobs()).toEqual(["pay rent"]);
  });

  test("in mid-answer, and what had streamed stays, marked as cut, until the retry replaces it", async () => {
    const retry = gate();
    world.script(stallsAfter("The total is"), { text: "It comes to 12.", pause: () => retry });
    const page = await tab();
    await post(page, "Total?");
    await draftSaved(page, "The total is");
    await page.reload();
    await shows(page, { status: "running", said: ["user: Total?", "assistant: The total is (cut)"] });
    retry.open();
    await shows(page, { status: "idle", said: ["user: Total?", "assistant: It comes to 12."] });
    expect(requests()[1].body).toEqual(requests()[0].body);
  });

  test("during a side effect, which is reported as interrupted and not repeated", async () => {
    world.script(calling("pay rent", "pay gas"));
    world.shop.hold = ({ job }) => job === "gas" && never();
    const page = await tab();
    await post(page, "Pay");
    await shows(page, { calls: ["pay done", "pay running"] });
    await eventually(world.shop.jobs).toHaveLength(2);
    await page.reload();
    await shows(page, { status: "idle", calls: ["pay done", "pay interrupted"] });
    expect(requests()[1].results).toEqual(["receipt rent", expect.stringContaining("outcome is unknown")]);
    expect(world.shop.jobs().sort()).toEqual(["pay gas", "pay rent"]);
  });
});

test("a call that only reads is run again after a reload, under the same id", async () => {
  world.script(calling("pay rent", "look up"));
  holdFirst("look");
  const page = await world.tab();
  await post(page, "Pay");
  await eventually(world.shop.jobs).toHaveLength(2);
  await page.reload();
  await shows(page, { status: "idle", calls: ["pay done", "look done"] });
  expect(world.shop.jobs()).toEqual(["pay rent", "look up", "look up"]);
  expect(world.shop.calls[2].callId).toBe(world.shop.calls[1].callId);
  expect(requests()).toHaveLength(2);
});

test("a call whose response was cut by a reload does not run", async () => {
  world.script({ ...calling("pay rent"), pause: (stage) => stage === "end" && never() });
  const page = await world.tab();
  await post(page, "Pay");
  await shows(page, { calls: ["pay waiting"] });
  await page.reload();
  await shows(page, { status: "idle", said: ["user: Pay", "assistant: Done."], calls: [] });
  expect(world.shop.calls).toEqual([]);
});

test("a model that repeats an interrupted call needs a person's approval", async () => {
  world.script(calling("pay rent"), calling("pay rent"));
  holdFirst("pay");
  const page = await world.tab();
  await post(page, "Pay");
  await eventually(world.shop.jobs).toHaveLength(1);
  await page.reload();
  await shows(page, { status: "approval", calls: ["pay interrupted", "pay approval"] });
  expect(world.shop.calls).toHaveLength(1);
});

test("a run goes on after a reload during the wait before a retry", async () => {
  world.script({ status: 429, headers: { "retry-after": "50" } });
  const page = await world.tab();
  await page.evaluate(async () => {
    for await (const { type } of chat.send("Hi")) if (type === "retry") break;
  });
  await page.reload();
  await shows(page, { status: "idle", said: ["user: Hi", "assistant: Done."] });
});

test("queued messages survive a reload, in their order", async () => {
  world.script(never(), "One.", "Two.", "Three.");
  const page = await world.tab();
  for (const text of ["1", "2", "3"]) await post(page, text);
  await shows(page, { said: ["user: 1", "user: 2 (queued)", "user: 3 (queued)"] });
  await eventually(requests).toHaveLength(1);
  await page.reload();
  const said = ["user: 1", "assistant: One.", "user: 2", "assistant: Two.", "user: 3", "assistant: Three."];
  await shows(page, { status: "idle", said });
});

test("a pending approval survives reloads, and the call then runs once", async () => {
  world.script(calling("wire cash"));
  const page = await world.tab();
  await post(page, "Wire");
  for (let reloads = 0; reloads < 4; reloads++) {
    await shows(page, { status: "approval", calls: ["wire approval"] });
    await page.reload();
  }
  await shows(page, { status: "approval" });
  expect(world.shop.calls).toEqual([]);
  await decide(page, "approve");
  await shows(page, { status: "idle", calls: ["wire done"] });
  expect(world.shop.jobs()).toEqual(["wire cash"]);
  expect(requests()).toHaveLength(2);
});

test("events() tells of a resumed run, and resume() joins it", async () => {
  const retry = gate();
  world.script(never(), { text: "Here.", pause: () => retry });
  const page = await world.tab();
  await post(page, "Hi");
  await eventually(requests).toHaveLength(1);
  await page.reload();
  await page.evaluate(() => {
    const events = chat.events();
    const text = async () => {
      for await (const event of events) if (event.type === "text") return event.delta;
    };
    window.heard = Promise.all([text(), chat.resume().then((result) => result.text)]);
  });
  retry.open();
  expect(await page.evaluate(() => heard)).toEqual(["Here.", "Here."]);
  expect(requests()).toHaveLength(2);
});

describe("on a page with other tools", () => {
  async function leaveDuringRead(to) {
    world.script(calling("pay rent", "look up"));
    holdFirst("look");
    const page = await world.tab();
    await post(page, "Pay");
    await eventually(world.shop.jobs).toHaveLength(2);
    await page.goto(world.site.url + to);
    return page;
  }

  test("the model is told that the tool is not available", async () => {
    const page = await leaveDuringRead("/two?tools=none");
    await shows(page, { status: "idle", calls: ["pay done", "look error"] });
    expect(requests()[1].results[1]).toContain("look is not available on this page");
  });

  test("a tool that is added late is waited for", async () => {
    world.site.routes["/late"] = `${world.site.routes["/two"]}<script>setTimeout(agent.addTools, 2000, tools)</script>`;
    const page = await leaveDuringRead("/late?tools=none");
    await shows(page, { status: "idle", calls: ["pay done", "look done"] });
    expect(world.shop.calls.at(-1).page).toBe("/late");
  });
});

test("a tool that navigates after its step is not interrupted, and the next page asks the model", async () => {
  world.script(calling("go two", "pay rent"));
  const page = await world.tab();
  await page.evaluate(() => {
    const leave = () => new Promise(() => location.assign("/two"));
    agent.addTools([defineTool({ name: "go", description: "Goes.", run: (_, { afterStep }) => afterStep(leave) })]);
    window.post("Go");
  });
  await page.waitForURL("**/two");
  await shows(page, { status: "idle", said: ["user: Go", "assistant: Done."], calls: ["go done", "pay done"] });
  expect(requests()).toHaveLength(2);
});

describe("a message sent just before a navigation is answered on the next page", () => {
  const leaving = (script) => `${world.site.routes["/one"]}<script>${script}; location.assign("/two")</script>`;

  test.each([
    ["before the worker has started", 'post("Hi")'],
    ["while the system prompt is asked for", 'agent.configure({ system: () => new Promise(() => {}) }); post("Hi")'],
    ["as the page is hidden", 'addEventListener("pagehide", () => post("Hi"))'],
  ])("%s", async (_, script) => {
    world.site.routes["/leaving"] = leaving(script);
    const page = await world.open();
    await page.evaluate(() => location.assign("/leaving"));
    await page.waitForURL("**/two");
    await shows(page, { status: "idle", said: ["user: Hi", "assistant: Done."] });
    await page.reload();
    await page.evaluate(() => chat.ready);
    expect((await view(page)).said).toHaveLength(2);
  });
});

describe("history after Stop", () => {
  test.each([
    ["look", "cancelled", "was cancelled"],
    ["pay", "interrupted", "outcome is unknown"],
  ])("a running %s is %s, and its late result changes nothing", async (name, state, words) => {
    const late = gate();
    world.script(calling("pay rent", `${name} gas`));
    const page = await world.tab("/one?tools=none");
    await page.exposeFunction("late", () => late);
    await page.evaluate(() => {
      const run = ({ job }) => {
        if (job !== "gas") return "paid";
        window.slow = late().then(() => "too late");
        return slow;
      };
      agent.addTools(tools.map((tool) => ({ ...tool, run })));
      window.post("Pay");
    });
    await shows(page, { calls: ["pay done", `${name} running`] });
    await page.waitForFunction(() => window.slow !== undefined);
    await page.evaluate(() => Promise.all([chat.stop(), chat.send("never mind")]));
    late.open();
    await page.evaluate(() => slow.then(() => chat.send("Anything new?")));

    await shows(page, { status: "idle", calls: ["pay done", `${name} ${state}`] });
    for (const { messages } of requests().slice(1)) {
      expect(messages[1].calls.map((call) => call.result)).toEqual(["paid", expect.stringContaining(words)]);
    }
    expect(requests()).toHaveLength(3);
  });

  test("signed thinking is replayed exactly after a reload, and only to the model that made it", async () => {
    world.script({ reasoning: "Check the date.", ...calling("wire cash") });
    const page = await world.tab();
    await post(page, "Wire");
    await shows(page, { status: "approval" });
    await page.reload();
    await shows(page, { status: "approval" });
    await decide(page, "approve");
    await shows(page, { status: "idle" });
    // The server refuses a signature that is not the one it gave for these words.
    expect(requests()[1].body.messages[1].content).toMatchObject([
      { type: "thinking", thinking: "Check the date.", signature: expect.any(String) },
      { type: "tool_use" },
    ]);

    await page.evaluate(() => {
      agent.configure({ model: { ...model, id: "another" } });
      return chat.send("Again");
    });
    expect(requests()[2].body.messages[1].content).toMatchObject([{ type: "tool_use" }]);
  });

  test("thinking that was stopped before its signature is never sent", async () => {
    const page = await world.tab();
    const frames = [
      { type: "message_start", message: { usage: {} } },
      { type: "content_block_start", index: 0, content_block: { type: "thinking", thinking: "" } },
      { type: "content_block_delta", index: 0, delta: { type: "thinking_delta", thinking: "Half a thought" } },
    ];
    world.site.routes["/v1/messages"] = (_, response) => {
      response.writeHead(200, { "content-type": "text/event-stream" });
      for (const frame of frames) response.write(`event: ${frame.type}\ndata: ${JSON.stringify(frame)}\n\n`);
    };
    const kept = await page.evaluate(async () => {
      agent.configure({ model: { ...model, baseUrl: "/v1" } });
      for await (const { type } of chat.send("Think")) if (type === "reasoning") await chat.stop();
      agent.configure({ model });
      await chat.send("Never mind");
      return chat.getSnapshot().messages[1];
    });
    expect(kept).toMatchObject({ incomplete: true, parts: [{ type: "reasoning", text: "Half a thought" }] });
    expect(JSON.stringify(requests()[0].body.messages)).not.toMatch(/thinking|thought/);
  });
});
