// The order in which the calls of one response run.

import { awaitsApproval, hasFailed, stateOf } from "./call.ts";
import type { Outcome } from "./journal.ts";
import { type Call, isOpen } from "./state.ts";
import type { Plan } from "./tool.ts";

interface Planned {
  id: string;
  name: string;
  /** Absent for a call that will not run. */
  plan?: Plan | undefined;
}

/** For each call, the ids of those that it waits for. Rules are applied strongest first, and none may close a cycle. */
export function order(calls: readonly Planned[]): Map<string, string[]> {
  const waits = new Map(calls.map((call) => [call.id, [] as string[]]));
  const rules: ((call: Planned, other: Planned, earlier: boolean) => boolean | undefined)[] = [
    (call, other) => call.plan?.after?.includes(other.name),
    (call, other, earlier) => earlier && call.plan?.sequential && other.name === call.name,
    (call, other, earlier) => earlier && call.plan?.readOnly && other.plan?.readOnly === false,
  ];

  for (const rule of rules) {
    calls.forEach((call, i) => {
      const behind = waitingFor(call.id, waits);
      const ahead = calls.filter((other, j) => !behind.has(other.id) && rule(call, other, j < i));
      waits.get(call.id)?.push(...ahead.map((other) => other.id));
    });
  }
  return waits;
}

/** This call, and all that wait for it, however indirectly. */
function waitingFor(id: string, waits: Map<string, string[]>): Set<string> {
  const found = new Set([id]);
  for (const awaited of found) {
    for (const [other, ids] of waits) if (ids.includes(awaited)) found.add(other);
  }
  return found;
}

/** The calls whose results this one gets, in call order. */
export function dependenciesOf(call: Call, calls: readonly Call[]): Call[] {
  const after = call.plan?.after;
  return after?.length ? calls.filter((other) => other !== call && after.includes(other.name)) : [];
}

/** What can happen now: a start for each call that nothing holds back, and an end for each that can no longer run. */
export function due(calls: readonly Call[], maxParallel: number): Extract<Outcome, { type: "start" | "result" }>[] {
  const open = new Set(calls.filter(isOpen).map((call) => call.id));
  let free = maxParallel - calls.filter((call) => stateOf(call) === "running").length;

  return calls.flatMap((call): ReturnType<typeof due> => {
    if (!call.plan || call.result || call.startedAt !== undefined) return [];
    const failed = dependenciesOf(call, calls).find(hasFailed);
    if (failed) {
      const error = `This call was skipped, because it depends on ${failed.name}, which did not succeed.`;
      return [{ type: "result", callId: call.id, state: "cancelled", error }];
    }
    const held = awaitsApproval(call) || call.plan.waitsFor.some((id) => open.has(id));
    return !held && free-- > 0 ? [{ type: "start", callId: call.id }] : [];
  });
}
