import { expect, test } from "vitest";
import { decide, needsDriver, TAB_MS, YIELD_MS } from "../../../src/worker/driver/policy.ts";
import { DONE, foldAll, plan, response, send, start, takeover } from "../../support/journal.ts";

const FIT = { own: false, inRunTab: false, hasModel: true, hasKey: true, hasTools: true, hidden: false };
const NEW = [send("a", { tab: "first" })];
const DRIVEN = [...NEW, takeover("one")];
const FOR_TAB = [...DRIVEN, { type: "wait", for: "tab" }];
const IN_CLICK = [...DRIVEN, response("a.1", "", ["c"]), plan({ c: { inTab: true } }), start("c")];
const CRASHED = [...DRIVEN, takeover("two"), takeover("three")];
const LATE = 11 * 60_000;

const drive = { type: "drive" };
const yieldFor = (ms) => ({ type: "yield", ms });
const pause = (reason) => ({ type: "pause", reason });

test.each([
  ["the sender drives a new run at once", NEW, { own: true }, drive],
  ["another tab yields to the sender", NEW, {}, yieldFor(YIELD_MS)],
  ["but only for so long", NEW, { yieldedMs: YIELD_MS }, drive],
  ["a visible tab takes over at once", DRIVEN, {}, drive],
  ["a hidden one yields to the next page", DRIVEN, { hidden: true }, yieldFor(YIELD_MS)],
  ["one that lacks a tool yields for longer", DRIVEN, { hasTools: false }, yieldFor(2 * YIELD_MS)],
  [
    "so does one with no key, after a run that had one",
    [send("z"), takeover("one", { keyed: [0] }), DONE, ...NEW],
    { hasKey: false },
    yieldFor(2 * YIELD_MS),
  ],
  [
    "one that can call no model pauses in the end",
    DRIVEN,
    { hasModel: false, yieldedMs: 2 * YIELD_MS },
    pause("no_key"),
  ],
  ["the run's tab is waited for", FOR_TAB, { yieldedMs: 2000 }, yieldFor(TAB_MS - 2000)],
  ["also when a call was cut off in it", IN_CLICK, {}, yieldFor(TAB_MS)],
  ["and then given up", FOR_TAB, { yieldedMs: TAB_MS }, { type: "drive", tab: "gone" }],
  [
    "the run's tab drives at once, hidden and with no key",
    FOR_TAB,
    { inRunTab: true, hidden: true, hasModel: false },
    drive,
  ],
  [
    "one that was given up says that it is back",
    [...FOR_TAB, takeover("two", { tab: "gone" })],
    { inRunTab: true },
    { type: "drive", tab: "here" },
  ],
  ["a run that has stood still is paused", DRIVEN, { now: LATE }, pause("stale")],
  ["unless its driver has just left", DRIVEN, { now: LATE, departures: { one: LATE } }, drive],
  ["or it waited for the network", [...DRIVEN, { type: "wait", for: "network" }], { now: LATE, own: true }, drive],
  ["three crashes pause it", CRASHED, {}, pause("crashed")],
  ["and a page that left is no crash", CRASHED, { departures: { two: 1 } }, drive],
  [
    "an imported run is paused for any tab",
    [...NEW, { type: "import" }],
    { own: true, hasModel: false },
    pause("imported"),
  ],
])("%s", (_, entries, situation, verdict) => {
  const state = foldAll(entries);
  expect(decide(state, state.run, { ...FIT, departures: {}, draftAt: 0, now: 0, yieldedMs: 0, ...situation })).toEqual(
    verdict,
  );
});

test("a run that waits for a person or the network needs no driver until that comes", () => {
  const needs = (online, ...entries) => ((state) => needsDriver(state, state.run, online))(foldAll(...entries));
  const asking = [
    ...DRIVEN,
    response("a.1", "", ["w", "x"]),
    plan({ w: { needsApproval: true }, x: { question: true } }),
  ];
  const wait = (what) => ({ type: "wait", for: what });
  expect(needs(true, asking, wait("approval"))).toBe(false);
  expect(needs(true, asking, wait("approval"), { type: "approve", callId: "w" })).toBe(true);
  expect([true, false].map((online) => needs(online, DRIVEN, wait("network")))).toEqual([true, false]);
});
