import fc from "fast-check";
import { expect, test } from "vitest";
import { order } from "../../src/core/schedule.ts";

const plan = (fields) => ({ readOnly: false, needsApproval: false, ...fields });
const waits = (...calls) =>
  Object.fromEntries(order(calls.map(([id, fields]) => ({ id, name: id[0], plan: plan(fields) }))));

test("a readOnly call waits for earlier side effects, and nothing waits for it", () => {
  expect(waits(["r1", { readOnly: true }], ["w1"], ["r2", { readOnly: true }], ["w2"])).toEqual({
    r1: [],
    w1: [],
    r2: ["w1"],
    w2: [],
  });
});

test("`after` outranks call order, and only where the two disagree", () => {
  expect(waits(["a", { after: ["r"] }], ["w"], ["r", { readOnly: true }])).toEqual({ a: ["r"], w: [], r: ["w"] });
});

test("whatever the order of the calls, all of them can run, and each after those that it names", () => {
  // A tool may only name tools before it in the alphabet, as createAgent() refuses cycles.
  const tools = fc.tuple(
    ...["a", "b", "c", "d"].map((name, i, names) =>
      fc.record({ name: fc.constant(name), after: fc.subarray(names.slice(0, i)), sequential: fc.boolean() }),
    ),
  );
  const picks = fc.array(fc.tuple(fc.nat(3), fc.boolean()), { maxLength: 10 });
  const property = fc.property(tools, picks, (tools, picks) => {
    const calls = picks.map(([tool, readOnly], i) => ({
      id: `${i}`,
      name: tools[tool].name,
      plan: plan({ ...tools[tool], readOnly }),
    }));
    const waitsFor = order(calls);
    const ran = [];
    for (const _ of calls)
      ran.push(
        calls.findLast((call) => !ran.includes(call) && waitsFor.get(call.id).every((id) => ran.includes(calls[id]))),
      );
    expect(ran).not.toContain(undefined);
    ran.forEach((call, i) => {
      for (const later of ran.slice(i + 1)) {
        expect(call.plan.after).not.toContain(later.name);
        if (call.plan.sequential && later.name === call.name) expect(+later.id).toBeGreaterThan(+call.id);
      }
    });
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
