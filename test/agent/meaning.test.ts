import { afterEach, describe, expect, test, vi } from "vitest";
import { AgentError } from "../../src/index.ts";
import { scriptedModel } from "../../src/testing/index.ts";
import { calling, resultsIn, scripted, tool } from "../support/agent.ts";

afterEach(() => vi.restoreAllMocks());

const TOPICS = [/umbrella|forecast/, /eat|peanuts/, /car|parking/];

/** A scripted embedder, with a dimension for each topic. `read` lists the texts that it was given. */
function topicEmbedder(id = "topics") {
  const read = [];
  async function embed(texts) {
    read.push(...texts);
    return texts.map((text) => [...TOPICS.map((topic) => Number(topic.test(text))), 0.1]);
  }
  return { id, read, embed };
}

const others = Array.from({ length: 24 }, (_, i) => tool(`t${i}`, () => {}));
const forecast = tool("forecast", () => "Rain");
const offered = (request) => request.tools.map(({ name }) => name);

async function withMemory(embed) {
  const memory = scripted([], { embed }).agent.memory("memory");
  for (const value of ["No peanuts", "parking: level 3", "Shoe size 41"]) await memory.put(value, value);
  return { memory, first: async (query) => (await memory.search(query))[0]?.value };
}

describe("an embedder", () => {
  test("lets the router and find_tools reach a tool that shares no word with the request", async () => {
    const tools = [...others, forecast];
    const byWords = scripted([], { tools });
    await byWords.chat.send("Should I take an umbrella?");
    expect(offered(byWords.requests[0])).not.toContain("forecast");

    const { chat, requests } = scripted([calling(["find_tools", { query: "umbrella" }])], {
      tools,
      embed: topicEmbedder(),
    });
    await chat.send("Should I take an umbrella?");
    expect(offered(requests[0]).slice(0, 2)).toEqual(["find_tools", "forecast"]);
    expect(resultsIn(requests[1])[0]).toContain("forecast");
  });

  test("finds a memory by meaning, and reads each item once, and again when it changes", async () => {
    const embedder = topicEmbedder();
    const { memory, first } = await withMemory(embedder);
    expect(await first("anything I can't eat?")).toBe("No peanuts");
    await memory.put("Shoe size 41", "Shoe size 42");
    expect(await first("where is the car?")).toBe("parking: level 3");
    expect(embedder.read.filter((text) => !text.endsWith("?")).sort()).toEqual([
      "No peanuts",
      "Shoe size 41",
      "Shoe size 42",
      "parking: level 3",
    ]);
  });

  test.each([
    ["throws", () => Promise.reject(new Error("No GPU"))],
    ["gives too few vectors", async () => []],
    ["gives no numbers", async (texts) => texts.map(() => ["x"])],
  ])("that %s leaves it to words, and the console is told once", async (_, embed) => {
    const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
    const { first } = await withMemory({ id: "broken", embed });
    expect([await first("shoes"), await first("eat")]).toEqual(["Shoe size 41", undefined]);
    expect(warn.mock.calls).toEqual([[expect.stringContaining("words alone decide")]]);
  });

  test("that never answers holds up neither a search nor a request", async () => {
    const embed = { id: "stuck", embed: () => new Promise(() => {}) };
    const { chat, requests } = scripted([], { tools: [...others, forecast], embed });
    const [found] = await Promise.all([(await withMemory(embed)).first("shoes"), chat.send("The forecast, please")]);
    expect(found).toBe("Shoe size 41");
    expect(offered(requests[0])).toContain("forecast");
  });
});

describe("prompts and maxTools", () => {
  const add = tool("add", () => "Added", { prompts: ["Remind me to call"] });
  const tools = [others[0], forecast, add];

  async function offers(messages, { answers = [], ...options }) {
    const { stream, requests } = scriptedModel(() => answers.shift() ?? "Done.");
    const { chat } = scripted([], { model: { id: "small", maxTools: 1, stream }, tools, ...options });
    for (const message of messages) await chat.send(message);
    return { requests, names: requests.map(offered) };
  }

  test("the model is offered only the tool whose prompts suit each message, and never sees them", async () => {
    const { names, requests } = await offers(["Remind me of the rent", "And the forecast?"], {});
    expect(names).toEqual([["add"], ["forecast"]]);
    expect(JSON.stringify(requests)).not.toContain("to call");
  });

  test("a message that matches nothing goes on with the last tool used", async () => {
    const { names } = await offers(["Remind me of the rent", "and eggs"], { answers: [calling("add")] });
    expect(names).toEqual([["add"], ["add"], ["add"]]);
  });

  test("a pinned tool counts towards the limit", async () => {
    const { names } = await offers(["The forecast"], { tools: [forecast, { ...add, pinned: true }] });
    expect(names).toEqual([["add"]]);
  });

  test("a fallback with no limit gets all the tools", async () => {
    const stream = vi.fn(() => {
      throw new AgentError("not_downloaded", "Download it first.");
    });
    const small = { id: "small", maxTools: 1, stream };
    const large = scriptedModel(["Done."]);
    await scripted([], { model: [small, large], tools }).chat.send("The forecast");
    expect(offered(stream.mock.calls[0][0])).toEqual(["forecast"]);
    expect(offered(large.requests[0])).toEqual(["t0", "forecast", "add"]);
  });
});
