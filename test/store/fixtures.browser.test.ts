// What earlier versions saved must open in every later one.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { MIGRATIONS } from "../../src/store/migrations.ts";
import { shows, useShop } from "../durability/use-shop.ts";
import { store } from "../support/database.ts";

const world = useShop();
const FIXTURES = join(import.meta.dirname, "../fixtures");
const FORMATS = readdirSync(FIXTURES).filter((name) => name.startsWith("format-"));
const read = (format, file) => readFileSync(join(FIXTURES, format, file), "utf8");

const OPENERS = {
  async database(format) {
    const { version, keyPaths, stores } = JSON.parse(read(format, "database.json"));
    const page = await world.open();
    await page.evaluate(
      async ([version, keyPaths]) => {
        const request = indexedDB.open("tabloop:default", version);
        request.onupgradeneeded = () => {
          for (const name in keyPaths) request.result.createObjectStore(name, { keyPath: keyPaths[name] });
        };
        await new Promise((resolve) => request.addEventListener("success", resolve));
        request.result.close();
      },
      [version, keyPaths],
    );
    await store(page, stores);
    return world.tab();
  },
  async export(format) {
    const page = await world.tab();
    await page.evaluate((file) => agent.import(file), read(format, "export.json"));
    return page;
  },
};

test("the present format has a fixture, with every type of entry in it", () => {
  const { stores } = JSON.parse(read(`format-${MIGRATIONS.length}`, "database.json"));
  const source = readFileSync(join(import.meta.dirname, "../../src/core/fold.ts"), "utf8");
  const folded = [...source.matchAll(/case "(\w+)":/g)].map(([, type]) => type);
  const saved = stores.commits.flatMap(([, commit]) => commit.map(({ type }) => type));
  expect(new Set(saved)).toEqual(new Set(folded));
});

describe.each(FORMATS)("%s", (format) => {
  test.each(["database", "export"])("its %s opens, and its chats go on", async (kind) => {
    const page = await OPENERS[kind](format);
    const turnTo = (id) => page.evaluate((id) => void Object.assign(window, { chat: agent.chat(id) }), id);
    const goOn = (method, text) => page.evaluate(([method, text]) => chat[method](text), [method, text]);
    const { requests } = world.shop.server;

    await shows(page, {
      status: "failed: bad_request",
      said: [
        ...["user: Grüße! Send the cash and the gold.", "assistant: On it.", "assistant: The cash is sent."],
        ...["user: Say more.", "assistant: Cut short (cut)", "assistant: , and finished.", "user: This one fails."],
      ],
      calls: ["look done", "wire done", "wire denied"],
    });
    const [shortened] = await page.evaluate(() => callsIn(chat.getSnapshot()));
    world.script({ calls: [{ name: "read_result", input: { id: shortened.callId } }] });
    await goOn("retry");
    expect(requests[1].results[0]).toContain("order-".repeat(50));

    await turnTo("compacted");
    await goOn("send", "More");
    expect(requests[2].messages[0].text).toContain("A summary of the earlier part");

    const cut = ["user: Total?", "assistant: The total is (cut)"];
    await turnTo("stopped");
    await shows(page, { status: "idle", said: cut });
    await turnTo("imported");
    await shows(page, { status: "paused: imported" });
    await turnTo("interrupted");
    await shows(page, { status: expect.stringMatching(/^paused/), said: kind === "database" ? cut : [cut[0]] });
    expect(await goOn("resume")).toMatchObject({ status: "done" });

    expect(await page.evaluate(() => agent.chats.search("payments"))).toMatchObject([{ id: "a", title: "Payments" }]);
    expect(await page.evaluate(() => agent.memory().list())).toMatchObject([{ value: { text: "Buy milk" } }]);
  });
});
