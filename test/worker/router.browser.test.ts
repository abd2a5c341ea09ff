import { expect, test } from "vitest";
import { useBrowser } from "../support/browser.ts";
import { inTurn, useProvider } from "../support/provider.ts";

const world = useBrowser();
const provider = useProvider();

const THINGS =
  "weather stock flight hotel recipe movie song book train taxi parcel invoice doctor gym museum garden tide pollen chess poem lottery";

/** Sends each message in turn to an agent with one tool for each of these things, and one described in Chinese. */
async function converse(messages, options = {}, count = 22) {
  const page = await world.open();
  await page.evaluate(
    async ([model, things, messages, options, count]) => {
      const tools = things.split(" ").map((thing) =>
        tool(`get_${thing}`, () => `A ${thing}.`, {
          description: `Look up a ${thing}.`,
          pinned: thing === "lottery",
        }),
      );
      tools.push(tool("inventory", () => "12", { description: "查询门店的奶茶库存" }));
      const chat = createAgent({ model, tools: tools.slice(0, count), ...options }).chat();
      for (const message of messages) await chat.send(message);
    },
    [provider.server.model("anthropic"), THINGS, messages, options, count],
  );
  return provider.server.requests.filter((request) => request.model === "test-model").map((request) => request.tools);
}

test("from twenty tools up, a run starts with the five most relevant, those pinned, and find_tools", async () => {
  const [offered] = await converse(["Which flight and which hotel?"]);
  expect(offered).toHaveLength(7);
  expect(offered).toEqual(expect.arrayContaining(["find_tools", "get_lottery", "get_flight", "get_hotel"]));
});

test("a request in Chinese finds its tool", async () => {
  expect((await converse(["还有多少奶茶？"]))[0]).toContain("inventory");
});

test.each([
  ["nineteen tools", {}, 19],
  ["router: false", { router: false }, 22],
])("with %s, all are offered", async (_, options, count) => {
  expect((await converse(["Hi"], options, count))[0]).toHaveLength(count);
});

test("what find_tools finds is offered from the next step on, after those offered before", async () => {
  provider.server.answer = inTurn(
    { calls: [{ name: "find_tools", input: { query: "chess" } }] },
    { calls: [{ name: "get_chess" }] },
    "Done.",
  );
  const [first, second, third] = await converse(["The weather?"]);
  expect(first).not.toContain("get_chess");
  expect(second.slice(0, first.length)).toEqual(first);
  expect(second).toContain("get_chess");
  expect(third).toEqual(second);
});

test("tools once offered stay while there is room, and then the oldest leave", async () => {
  const offers = await converse([
    "weather stock flight hotel recipe",
    "weather",
    "movie song book train taxi",
    "parcel invoice doctor gym museum",
    "garden tide pollen chess poem",
  ]);
  expect(offers[1]).toEqual(offers[0]);
  expect(offers[3].slice(0, 7)).toEqual(offers[0]);
  expect(offers[4]).toHaveLength(17);
  expect(offers[4]).toContain("get_poem");
  expect(offers[4]).not.toContain("get_stock");
});

test("a router model chooses, and when it fails the local ranking does", async () => {
  const routerAnswers = inTurn("1. `get_tide`, get_pollen.\nAnd no_such_tool", { status: 500 });
  provider.server.answer = (seen) => (seen.model === "small" ? routerAnswers(seen) : "OK");
  const router = { model: provider.server.model("openai", { id: "small" }) };
  const [chosen, ranked] = await converse(["Is it a good day for the beach?", "And a poem?"], { router });
  expect(chosen.slice(2, 4)).toEqual(["get_tide", "get_pollen"]);
  expect(ranked).toContain("get_poem");
});

test("a message that matches no tool adds none, and a tool in use is not pushed out", async () => {
  provider.server.answer = ({ step }) => (step ? "OK" : { calls: [{ name: "get_weather" }] });
  const offers = await converse([
    "weather",
    "谢谢",
    "movie song book train taxi",
    "parcel invoice doctor gym museum",
    "garden tide pollen chess poem",
  ]);
  expect(offers[2]).toEqual(offers[0]);
  expect(offers.at(-1)).toContain("get_weather");
});

test("find_tools says so when nothing matches", async () => {
  provider.server.answer = inTurn({ calls: [{ name: "find_tools", input: { query: "submarine" } }] }, "Done.");
  const [first, second] = await converse(["The weather?"]);
  expect(provider.server.requests[1].results[0]).toContain("No tool matches");
  expect(second).toEqual(first);
});
