import { expect, test } from "vitest";
import { useBrowser } from "../../support/browser.ts";
import { kitPage } from "../../support/site.ts";
import { call, strictPage } from "./call.ts";

const world = useBrowser();

test("the run goes on at the new page, and asks the model nothing while the old one unloads", async () => {
  const script = `
    const model = scriptedModel((request) => {
      sessionStorage.asked = (sessionStorage.asked ?? "") + location.pathname + " ";
      return request.turns.length === 1 ? { calls: [{ name: "go_to_page", input: { url: "b.html" } }] } : "Here.";
    });
    globalThis.chat = createAgent({ model, tools: [navigateTool()] }).chat("a");`;
  world.site.routes["/shop/a.html"] = kitPage(script);
  // Slow, so that a run that did not wait would have time to ask.
  world.site.routes["/shop/b.html"] = (_, response) =>
    setTimeout(() => response.writeHead(200, { "content-type": "text/html" }).end(kitPage(script)), 500);
  const page = await world.open("/shop/a.html");
  await page.evaluate(() => void chat.send("Go").catch(() => {}));
  await page.waitForURL("**/shop/b.html");
  const ended = await page.evaluate(async () => {
    const snapshot = await until(chat, (each) => each.status === "idle" && each.messages.length === 3);
    return [transcript(snapshot).at(-1), callsIn(snapshot)[0].state, sessionStorage.asked];
  });
  expect(ended).toEqual(["assistant: Here.", "done", "/shop/a.html /shop/b.html "]);
});

test("a move within the page does not hold the run up", async () => {
  world.site.routes["/a.html"] = strictPage('<h2 id="prices">Prices</h2>');
  const page = await world.open("/a.html");
  const waits = await page.evaluate(async () => {
    const left = [];
    await navigateTool().run({ url: "#prices" }, { afterStep: (work) => left.push(work) });
    return left[0]() instanceof Promise;
  });
  expect([waits, page.url()]).toEqual([false, `${world.site.url}/a.html#prices`]);
});

test("what is not a page of this site is refused, and the user stays", async () => {
  const elsewhere = `${world.site.plainUrl}/landed`;
  world.site.routes["/out"] = { status: 302, headers: { location: elsewhere } };
  world.site.routes["/broken"] = { status: 500, body: "Oops" };
  world.site.routes["/data.json"] = "{}";
  const page = await world.open();
  const urls = [elsewhere, "/out", "/gone", "/broken", "/data.json", "javascript:alert(1)", "data:text/html,Hi"];
  for (const url of urls) {
    expect((await call(page, "navigateTool", { url })).error, url).toMatch(/^Found no page of this site/);
  }
  expect(page.url()).toBe(`${world.site.url}/`);
  expect(world.site.hits).not.toContain("/landed");
});
