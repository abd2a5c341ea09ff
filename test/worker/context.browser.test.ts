import { expect, test } from "vitest";
import { useBrowser } from "../support/browser.ts";
import { inTurn, useProvider } from "../support/provider.ts";
import { startProviderServer } from "../support/provider-server.ts";
import { sample } from "../support/sample.ts";

const world = useBrowser();
const provider = useProvider();

/** Runs one request of `steps` steps with 50 kB results, against a server that enforces a window of `tokens`. */
async function longRun({ protocol, tokens, steps, contextWindow }) {
  let taken = 0;
  const answered = [];
  const answer = (seen) => {
    answered.push(seen);
    if (seen.tools.length === 0) return `Pages up to ${taken} have been read.`;
    return ++taken < steps
      ? { reasoning: "Next.", text: `Reading page ${taken}.`, calls: [{ name: "read_page", input: { page: taken } }] }
      : "All read.";
  };
  const server = await startProviderServer({ answer, contextTokens: tokens });
  const page = await world.open();
  const outcome = await page.evaluate(
    async ([model, maxSteps]) => {
      const read = ({ page }) =>
        Array.from({ length: 1000 }, (_, row) => ({ page, row, text: "Twenty-two characters." }));
      const agent = createAgent({
        model,
        system: "You read pages.",
        tools: [tool("read_page", read)],
        limits: { maxSteps },
      });
      const chat = agent.chat();
      const { status, text } = await chat.send("Read every page.");
      const calls = callsIn(chat.getSnapshot());
      return {
        status,
        text,
        messages: chat.getSnapshot().messages.length,
        outputs: calls.filter((call) => call.output.length).length,
      };
    },
    [server.model(protocol, { contextWindow }), steps],
  );
  await server.close();
  expect(server.refused).toEqual([]);
  expect(outcome).toEqual({ status: "done", text: "All read.", messages: steps + 1, outputs: steps - 1 });
  return {
    overflows: server.requests.length - answered.length,
    asked: answered.filter((seen) => seen.tools.length > 0),
    answered,
  };
}

const STEPS = sample({ few: 100, all: 500 });

test(`${STEPS} steps with 50 kB results fit a window of 8k tokens, which is learnt from the first overflow`, {
  timeout: 300_000,
}, async () => {
  const { overflows, asked, answered } = await longRun({ protocol: "anthropic", tokens: 8000, steps: STEPS });
  expect(overflows).toBe(1);
  expect(answered.length - asked.length).toBeGreaterThan(0);
  for (const [step, { system, messages, results }] of asked.entries()) {
    expect(system).toBe("You read pages.");
    expect(messages.some((message) => message.role === "user" && message.text.includes("Read every page."))).toBe(true);
    if (step > 0) expect(results[0]).toContain(`"page":${step},`);
  }
  expect(asked.at(-1).messages[0].text).toMatch(/Pages up to \d+ have been read/);
});

test.each(sample({ few: ["openai-compatible"], all: ["openai", "gemini", "openai-compatible"] }))(
  "over %s, a stated window of 4k never overflows",
  async (protocol) => {
    const { overflows, answered, asked } = await longRun({ protocol, tokens: 4096, contextWindow: 4096, steps: 40 });
    expect(overflows).toBe(0);
    // Old results are left out before anything is summarised.
    const firstSummary = answered.findIndex((seen) => !asked.includes(seen));
    expect(firstSummary).toBeGreaterThan(0);
    expect(JSON.stringify(answered[firstSummary - 1].messages)).toContain("This result is left out");
  },
);

test("in a window of a million tokens nothing is compacted", async () => {
  const { answered } = await longRun({ protocol: "gemini", tokens: 1e6, contextWindow: 1e6, steps: 40 });
  expect(answered).toHaveLength(40);
  expect(JSON.stringify(answered.at(-1).messages)).not.toContain("This result is left out");
});

test("a message that no compaction can fit fails as an overflow, and the chat goes on", async () => {
  const server = await startProviderServer({ contextTokens: 4096 });
  const page = await world.open();
  const outcome = await page.evaluate(async (model) => {
    const chat = createAgent({ model }).chat();
    return [(await failure(chat.send("word ".repeat(20_000)))).code, (await chat.send("Something short")).status];
  }, server.model("anthropic"));
  await server.close();
  expect(outcome).toEqual(["context_overflow", "done"]);
});

test("a big result keeps its shape, and the model can search and page through all of it", async () => {
  const rows = Array.from({ length: 300 }, (_, id) => ({ id, name: id === 250 ? "Needle (東京)" : `Row ${id} 🙂` }));
  let id = "";
  let pages = "";
  const read = (input) => ({ calls: [{ name: "read_result", input: { id, ...input } }] });
  provider.server.answer = inTurn(
    { calls: [{ name: "list" }] },
    ({ results }) => {
      id = results[0].match(/id "(\w+)"/)[1];
      return read({ search: "needle (東" });
    },
    () => read({}),
    ({ results: [result] }) => {
      pages += result.slice(result.indexOf("\n") + 1);
      const offset = result.match(/Go on with offset (\d+)/)?.[1];
      return offset ? read({ offset }) : "Done.";
    },
  );
  const page = await world.open();
  await page.evaluate(
    ([model, rows]) =>
      createAgent({ model, tools: [tool("list", () => ({ rows }))], limits: { maxResultChars: 2000 } })
        .chat()
        .send("Go"),
    [provider.server.model("anthropic"), rows],
  );
  const [first, second, third] = provider.server.requests;
  expect([first.tools, second.tools]).toEqual([["list"], ["list", "read_result"]]);
  expect(JSON.parse(second.results[0].split("\n")[0]).rows[0]).toEqual(rows[0]);
  expect(second.results[0].length).toBeLessThan(2100);
  expect(third.results[0]).toContain('{"id":250,"name":"Needle (東京)"}');
  expect(JSON.parse(pages)).toEqual({ rows });
});

/** Sends each message in turn to an agent whose tool `look` returns `result`, and gives how each run ended. */
async function converse(server, { messages, result = "Seen.", ...options }) {
  const page = await world.open();
  const endings = await page.evaluate(
    async ([options, messages, result]) => {
      const chat = createAgent({ ...options, tools: [tool("look", () => result)] }).chat();
      const endings = [];
      for (const message of messages)
        endings.push(
          await chat.send(message).then(
            ({ status }) => status,
            ({ code }) => code,
          ),
        );
      return endings;
    },
    [options, messages, result],
  );
  await server.close();
  expect(server.refused).toEqual([]);
  return endings;
}

const words = (chars) => "word ".repeat(chars / 5);
const looksOnce = ({ step, tools }) => (step === 0 && tools.length > 0 ? { calls: [{ name: "look" }] } : "Fine.");

test("a long message that was answered is summarised when the chat goes on", async () => {
  const server = await startProviderServer({ contextTokens: 8000, answer: () => words(1000) });
  const model = server.model("anthropic", { contextWindow: 8000 });
  expect(await converse(server, { model, messages: [words(30_500), "Why?", "And?"] })).toEqual([
    "done",
    "done",
    "done",
  ]);
});

test("results make do with what a long system prompt leaves", async () => {
  const server = await startProviderServer({ contextTokens: 8000, answer: looksOnce });
  const model = server.model("anthropic", { contextWindow: 8000 });
  expect(await converse(server, { model, system: words(26_500), result: words(15_000), messages: ["Go"] })).toEqual([
    "done",
  ]);
});

test("a summary is made from the results too, even from those that requests had left out", async () => {
  const server = await startProviderServer({ answer: looksOnce });
  const model = server.model("anthropic", { contextWindow: 4096 });
  await converse(server, { model, result: `ord_7731 ${words(400)}`, messages: Array(10).fill(words(1000)) });
  expect(server.requests.find((request) => request.tools.length === 0).lastUserText).toContain("ord_7731");
});

test("what a small model had summarised, when it stood in, is whole again for the large one", async () => {
  const answer = ({ model, lastUserText }) =>
    model === "large" && lastUserText === "Down" ? { status: 529 } : "Fine.";
  const server = await startProviderServer({ answer });
  const model = [
    server.model("anthropic", { id: "large" }),
    server.model("anthropic", { id: "small", contextWindow: 4096 }),
  ];
  await converse(server, { model, limits: { maxRetries: 0 }, messages: [...Array(6).fill(words(3000)), "Down", "Up"] });
  expect(server.requests.at(-2).messages[0].text).toContain("A summary");
  expect(server.requests.at(-1).messages).toHaveLength(15);
});

test("pages that are read in one step each arrive whole", async () => {
  const answer = inTurn(
    { calls: [{ name: "look", id: "big" }] },
    { calls: [0, 9000].map((offset) => ({ name: "read_result", input: { id: "big", offset } })) },
    "Done.",
  );
  const server = await startProviderServer({ answer });
  await converse(server, {
    model: server.model("anthropic", { contextWindow: 8000 }),
    result: words(50_000),
    messages: ["Go"],
  });
  for (const page of server.requests[2].results) {
    const [heading, from, to] = page.match(/^\[Characters (\d+) to (\d+).*\n/);
    expect(page.slice(heading.length)).toBe(words(50_000).slice(from, to));
  }
});
