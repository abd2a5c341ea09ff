// A small site whose agent has tools with side effects, which the site's server counts.

import { startProviderServer } from "./provider-server.ts";
import { kitPage } from "./site.ts";

/** Runs in the page. The query can hold `tools=none`, `more` (tools), `hidden`, and JSON for `options` and for `model`. */
function shopPage(scripted) {
  const query = new URLSearchParams(location.search);
  const atServer = (name, traits) =>
    defineTool({
      name,
      description: `The shop's ${name}.`,
      input: v.object({ job: v.string() }),
      async run({ job }, { callId, signal }) {
        const what = new URLSearchParams({ name, job, callId, page: location.pathname, tab: window.name });
        return (await fetch(`/call?${what}`, { method: "POST", signal })).text();
      },
      ...traits,
    });
  const tools = [atServer("look", { readOnly: true }), atServer("pay"), atServer("wire", { needsApproval: true })];
  const batch = defineTool({
    name: "batch",
    description: "Several jobs in one.",
    input: v.object({ job: v.string() }),
    replayable: true,
    async run({ job }, { call }) {
      const first = await Promise.allSettled(
        ["pay", "pay", "wire", "none"].map((name, i) => call(name, { job: `${job}.${i}` })),
      );
      return [first.map(({ status }) => status), await call("pay", { job: `${job}.last` })];
    },
  });
  if (query.has("more")) tools.push(batch, atServer("click", { inTab: true }));
  if (query.has("hidden")) Object.defineProperty(document, "hidden", { value: true });
  const model = { ...scripted, ...JSON.parse(query.get("model")) };
  const agent = createAgent({ model, tools: query.has("tools") ? [] : tools, ...JSON.parse(query.get("options")) });
  const chat = agent.chat("a");
  const snapshots = [];
  chat.subscribe((snapshot) => snapshots.push(snapshot));
  /** Sends without waiting, for a run that this page may not see the end of. */
  const post = (text) => void failure(chat.send(text));
  Object.assign(globalThis, { agent, chat, model, tools, snapshots, post });
}

/** Serves the shop at `/one`, `/two` and `/three`, with a scripted model behind the strict provider server. */
export async function openShop(site, { provider = "anthropic", ...options } = {}) {
  const server = await startProviderServer(options);
  const shop = {
    server,
    /** Every call that reached the site's server. */
    calls: [],
    /** Awaited before a call is answered. */
    hold: (_call) => undefined,
    jobs: () => shop.calls.map(({ name, job }) => `${name} ${job}`),
  };
  const model = { ...server.model(provider), apiKey: undefined };
  for (const path of ["/one", "/two", "/three"]) site.routes[path] = kitPage(`(${shopPage})(${JSON.stringify(model)})`);
  site.routes["/call"] = async (request, response) => {
    const call = Object.fromEntries(new URL(request.url, site.url).searchParams);
    shop.calls.push(call);
    await shop.hold(call);
    response.end(`receipt ${call.job}`);
  };
  return shop;
}

/** Calls for a scripted answer, from texts such as "pay rent". */
export function calling(...texts) {
  return { calls: texts.map((text) => text.split(" ")).map(([name, job]) => ({ name, input: { job } })) };
}
