// One chat in two tabs of a real Chromium, interrupted at random. The model is scripted, and side effects are counted
// by the site's server.

import { setTimeout as sleep } from "node:timers/promises";
import { diskProfile } from "../support/profile.ts";
import { seeded } from "../support/random.ts";
import { calling, openShop } from "../support/shop.ts";
import { startSite } from "../support/site.ts";
import { audit } from "./audit.ts";

const PAGES = ["/one?more", "/two?more", "/three?more", "/one?more&hidden", "/two?more&hidden", "/three"];
/** How long a chat may take to come to rest before it counts as stuck. */
const PATIENCE_MS = 90_000;

/** The seed fixes the kinds of interruption and their order. Where in a run each one lands is up to the machine. */
export async function chaos({ interruptions, kills, seed, plain = false, log = () => {} }) {
  const random = seeded(seed);
  const site = await startSite();
  const shop = await openShop(site, { answer: scriptedAnswers(seeded(seed + 1)) });
  shop.hold = () => sleep(Math.random() * 300);
  const origin = plain ? site.plainUrl : site.url;
  const profile = diskProfile();

  const counts = { reload: 0, navigation: 0, close: 0, kill: 0, "in mid-run": 0, stops: 0, decisions: 0, resumes: 0 };
  const [sent, stopped, pageErrors] = [[], new Set(), []];
  const names = new Map();
  /** For each message, the tabs that may run its `inTab` calls: its sender, and any in which the user acted later. */
  const homes = new Map();
  let tabs = [];

  async function open() {
    const page = await profile.context.newPage();
    page.on("pageerror", (error) => pageErrors.push(error.message));
    await page.addInitScript((name) => Object.assign(window, { name }), names.set(page, `tab ${names.size}`).get(page));
    await page.goto(origin + random.pick(PAGES));
    return page;
  }

  async function start() {
    await profile.start();
    tabs = [await open(), await open()];
  }

  const snapshotOf = (page) => page.evaluate(() => chat.ready.then(chat.getSnapshot));

  async function send(page) {
    const text = `message ${sent.length + 1}`;
    sent.push(text);
    homes.set(text, { sender: page, actors: new Set() });
    await page.evaluate((text) => post(text), text);
  }

  /** Does what the chat asks of its user. */
  async function attend(page) {
    const snapshot = await snapshotOf(page);
    if (snapshot.status === "paused") {
      counts.resumes++;
      for (const home of homes.values()) home.actors.add(page);
      await page.evaluate(() => void failure(chat.resume()));
    }
    for (const { state, callId } of snapshot.messages.flatMap(({ parts }) => parts)) {
      if (state !== "approval") continue;
      counts.decisions++;
      for (const home of homes.values()) if (home.sender.isClosed()) home.actors.add(page);
      const decision = random.chance(0.8) ? "approve" : "deny";
      await page.evaluate(([decision, callId]) => chat[decision](callId), [decision, callId]);
    }
    return snapshot;
  }

  /** A message outlives a reload from the call of `send`, and a closed tab from when the chat shows it. */
  const allShown = () =>
    until(() =>
      tabs[0].evaluate((sent) => sent.every((text) => transcript(chat.getSnapshot()).includes(`user: ${text}`)), sent),
    );

  const interrupt = {
    reload: (page) => page.reload(),
    navigation: (page) => page.goto(origin + random.pick(PAGES)),
    async close(page) {
      await allShown();
      await page.close();
      tabs[tabs.indexOf(page)] = await open();
    },
    async kill() {
      await allShown();
      await profile.kill();
      await start();
    },
  };

  const plan = Array.from({ length: interruptions }, () => random.pick(["reload", "navigation", "close"]));
  for (let i = 0; i < kills; i++) plan.splice(random.below(plan.length), 0, "kill");

  try {
    await start();
    for (const [i, kind] of plan.entries()) {
      const page = random.pick(tabs);
      if (random.chance(0.04)) {
        await allShown();
        await page.evaluate(() => chat.stop());
        for (const text of sent.slice(-3)) stopped.add(text);
        counts.stops++;
      }
      const { status, messages } = await attend(page);
      if (status === "idle" || (random.chance(0.3) && !messages.at(-1).queued)) await send(page);
      // Often at once, to catch a message on its way, or a page that has only begun to take over.
      if (random.chance(0.8)) await sleep(random.below(900));

      // The tab that was just used is the likelier driver.
      const victim = random.chance(0.7) ? page : random.pick(tabs);
      if (await victim.evaluate(() => chat.getSnapshot().status !== "idle")) counts["in mid-run"]++;
      await interrupt[kind](victim);
      counts[kind]++;
      log(`${i + 1} of ${plan.length}: ${kind}`);
    }

    await allShown();
    const atRest = await until(async () => {
      const snapshots = [await attend(tabs[0]), await attend(tabs[1])];
      return snapshots.every(({ status }) => status === "idle");
    });
    const snapshots = await Promise.all([...tabs, await open()].map(snapshotOf));
    const [{ commits }] = JSON.parse(await tabs[0].evaluate(() => agent.export())).chats;
    const tabsOf = (text) => [homes.get(text).sender, ...homes.get(text).actors].map((page) => names.get(page));
    const { seen, faults } = audit({ snapshots, entries: commits.flat(), sent, stopped, shop, tabsOf });
    return {
      counts: { ...counts, ...seen },
      faults: { ...faults, stuck: atRest ? faults.stuck : ["the chat"], pageErrors },
    };
  } finally {
    await profile.remove();
    await Promise.all([site.close(), shop.server.close()]);
  }
}

async function until(test) {
  for (const end = Date.now() + PATIENCE_MS; Date.now() < end; await sleep(50)) if (await test()) return true;
  return false;
}

/** One or two steps of calls, then an answer that names its message. No job is ever asked for twice. */
function scriptedAnswers(random) {
  let jobs = 0;
  const call = () => `${random.pick(["pay", "pay", "look", "wire", "click", "batch"])} job${++jobs}`;
  return ({ step, lastUserText }) => {
    const pause = () => sleep(random.below(60));
    if (step > random.below(2)) return { text: `That settles ${lastUserText.match(/message \d+$/)}`, pause };
    return { text: "One moment, please.", ...calling(...Array.from({ length: 1 + random.below(3) }, call)), pause };
  };
}
