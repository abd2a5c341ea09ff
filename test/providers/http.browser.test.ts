// What only a real browser shows: preflights, Content Security Policy and opaque redirects. Answers are scripted.

import { afterEach, beforeEach, expect, test } from "vitest";
import { useBrowser } from "../support/browser.ts";
import { PROTOCOLS, type ProviderServer, startProviderServer } from "../support/provider-server.ts";
import { kitPage } from "../support/site.ts";

const world = useBrowser();
let server: ProviderServer;

beforeEach(async () => {
  server = await startProviderServer({ key: "sk-test-123456", allowHeaders: ["authorization", "content-type"] });
});
afterEach(() => server.close());

async function send(model, path = "/") {
  const page = await world.open(path);
  return page.evaluate((model) => {
    const run = createAgent({ model, limits: { maxRetries: 0 } })
      .chat()
      .send("Hi");
    return run.catch(() => failure(run));
  }, model);
}

test.each(["openai", "openai-compatible"] as const)(
  "%s passes the narrowest preflight, without cookies",
  async (provider) => {
    await world.context.addCookies([{ name: "session", value: "1", url: server.origin }]);
    expect(await send(server.model(provider))).toMatchObject({ status: "done", text: "OK" });
    expect(server.log.map(({ method, headers }) => [method, headers.cookie])).toEqual([
      ["OPTIONS", undefined],
      ["POST", undefined],
    ]);
  },
);

test("a refused preflight names the page's origin in its advice", async () => {
  const { code, message } = await send(server.model("ollama", { headers: { "x-extra": "value" } }));
  expect(code).toBe("unreachable");
  expect(message).toContain(`OLLAMA_ORIGINS=${world.site.url}.`);
});

test.each(PROTOCOLS)("a policy that blocks %s is named, with the origin to allow", async (provider) => {
  world.site.routes["/strict"] = { body: kitPage(), headers: { "content-security-policy": "connect-src 'self'" } };
  const { code, message } = await send(server.model(provider), "/strict");
  expect([code, server.log]).toEqual(["blocked_by_csp", []]);
  expect(message).toContain(`${server.origin}. Add it to connect-src`);
});

test("a redirect is reported, and the key does not follow it", async () => {
  server.answer = () => ({ status: 307, headers: { location: `${world.site.url}/elsewhere` } });
  expect((await send(server.model("openai"))).message).toContain("redirect");
  expect(world.site.hits).not.toContain("/elsewhere");
});
