import { expect, test } from "vitest";
import { useBrowser } from "../../support/browser.ts";
import { eventually } from "../../widget/widget.ts";
import { call, pageWith, strictPage } from "./call.ts";

const world = useBrowser();

async function open(route) {
  world.site.routes["/shop/tea.html"] = route;
  const page = await world.open("/shop/tea.html");
  await page.evaluate(() => void Object.assign(globalThis, { siteTool: pageTool() }));
  return page;
}
const read = async (page) => (await call(page, "pageTool")).output;

test("a page is read as lines, with its headings, links and tables, under a strict policy", async () => {
  const page = await open(
    strictPage(`<h2>Green
      tea</h2><p>From <a href="farm.html">our <b>farm</b></a>. <img alt="A leaf"></p>
      <table><tr><th>Size<th>Price<tr><td>50 g<td>€6</table><pre>if (hot)\n  wait()</pre>`),
  );
  expect(await read(page)).toEqual({
    url: `${world.site.url}/shop/tea.html`,
    title: "Strict",
    text: `## Green tea\nFrom [our farm](${world.site.url}/shop/farm.html). A leaf\nSize | Price |\n50 g | €6 |\nif (hot)\n  wait()`,
  });
});

const UNREAD = `<input value="SECRET"><input type="password" value="SECRET"><textarea>SECRET</textarea>
  <select><option>SECRET</select><output>SECRET</output><div contenteditable><p>SECRET</p></div>
  <p hidden>SECRET</p><p style="display:none">SECRET</p><p style="visibility:hidden">SECRET</p>
  <p style="opacity:0">SECRET</p><p aria-hidden="true">SECRET</p><details>SECRET<p>SECRET</details>
  <dialog>SECRET</dialog><template>SECRET</template><script>"SECRET"</script><p data-tabloop-ignore>SECRET</p>
  <tabloop-chat><template shadowrootmode="open">SECRET</template>SECRET</tabloop-chat>`;

test("form values, editable and hidden content and the widget are not read, even when selected", async () => {
  const page = await open(pageWith(`<p>Before</p>${UNREAD}<p>After</p>`));
  await page.evaluate(() => getSelection().selectAllChildren(document.body));
  await eventually(() => read(page)).toMatchObject({ text: "Before\nAfter", selection: "Before\nAfter" });
});

test("text selected inside a field is not read", async () => {
  const page = await open(pageWith("<p>Hello</p><textarea>SECRET</textarea>"));
  await page.locator("textarea").selectText();
  expect(JSON.stringify(await read(page))).not.toContain("SECRET");
});

test("what shows through web components, display: contents and folded details is read", async () => {
  const page = await open(
    pageWith(`<x-card><template shadowrootmode="open"><p>Own <slot></slot></p></template>slotted</x-card>
      <div style="display:contents"><p>Boxless</p></div><details><summary>Question</summary>Answer</details>`),
  );
  expect((await read(page)).text).toBe("Own slotted\nBoxless\nQuestion");
});

test("a selection outlasts a move to the chat's text box, but not a click on the page", async () => {
  const page = await open(
    pageWith(`<p><span>Oolong</span> is half oxidised.</p><h1>Elsewhere</h1>
      <tabloop-chat><template shadowrootmode="open"><textarea></textarea></template></tabloop-chat>`),
  );
  await page.dblclick("span");
  await eventually(async () => (await read(page)).selection).toBe("Oolong");
  await page.click("textarea");
  await page.keyboard.type("What is this?");
  expect((await read(page)).selection).toBe("Oolong");
  await page.click("h1");
  await eventually(async () => (await read(page)).selection).toBeUndefined();
});
