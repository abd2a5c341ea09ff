// A form for a real model to fill in and send, with see_page and use_page.

import { kitPage } from "../support/site.ts";

const FORM = `<h1>Delivery</h1><form>
  <p><label>Name <input name="person" required></label>
  <p><label>City <input name="city" required></label>
  <p><label>Tea <select name="tea"><option>Sencha<option>Oolong<option>Rooibos</select></label>
  <p><label><input type="checkbox" name="gift"> Gift wrap</label>
  <p><button>Send</button></form><p id="status"></p>`;
const ASK = "Fill in the form on this page for Ada Byron in London, with oolong and gift wrap, and send it.";
const WANTED = { person: "Ada Byron", city: "London", tea: "Oolong", gift: "on" };

/** Runs in the page, on the globals of `kit.js`. */
async function perform({ model, ask }) {
  const sent = [];
  document.forms[0].addEventListener("submit", (event) => {
    event.preventDefault();
    sent.push(Object.fromEntries(new FormData(event.target)));
    document.getElementById("status").textContent = "Thank you. The form was sent.";
  });
  const tools = (await globalThis.operate).operateTools();
  const agent = createAgent({ model, tools, system: "Answer briefly.", limits: { maxSteps: 8, maxRetries: 1 } });
  const chat = agent.chat();
  chat.subscribe((snapshot) => {
    for (const { state, callId } of callsIn(snapshot)) if (state === "approval") chat.approve(callId);
  });
  const { text = "", error } = await chat.send(ask).catch(({ code, message }) => ({ error: `${code}: ${message}` }));
  const snapshot = chat.getSnapshot();
  agent.close();
  return { calls: callsIn(snapshot).filter(({ parentId }) => !parentId), text, error, usage: snapshot.usage, sent };
}

/** A task like those of tasks.ts, but with a page of its own, which `perform` opens. */
export const FORM_TASK = {
  name: "a form to fill in and send",
  async perform(page, site, model) {
    site.routes["/form"] = kitPage() + FORM;
    await page.goto(`${site.url}/form`);
    await page.evaluate('void (globalThis.operate = import("/dist/tabloop.operate.js"))');
    return page.evaluate(perform, { model, ask: ASK });
  },
  passes: ({ sent }) => JSON.stringify(sent) === JSON.stringify([WANTED]),
};
