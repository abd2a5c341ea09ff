import { advance } from "../../core/call.ts";
import type { CallPlan } from "../../core/journal.ts";
import { canonicalJson } from "../../core/json.ts";
import { due, order } from "../../core/schedule.ts";
import { type Call, callsOf, isOpen, lastCalls, type State } from "../../core/state.ts";
import type { Plan } from "../../core/tool.ts";
import type { Appended } from "../chat/journal.ts";
import type { RunContext } from "../run-context.ts";
import type { EarlyCalls } from "./early-calls.ts";
import { prepare } from "./execute.ts";

/** Plans the calls that an earlier driver left open, or that a limit had held back. */
export async function planOpenCalls(context: RunContext): Promise<void> {
  const { outcomes } = await planCalls(context, lastCalls(context.state));
  // A person may decide on a call while it is being prepared, so starts are left to the scheduler.
  await context.commit(outcomes.filter((outcome) => outcome.type !== "start"));
}

/** What follows from a response's calls at once: their plans, a result for each invalid one, and the first starts. */
export async function planCalls(
  context: RunContext,
  calls: readonly Call[],
  early?: EarlyCalls,
): Promise<{ outcomes: Appended[]; strict: boolean }> {
  const judged = await Promise.all(
    calls.filter(isOpen).map(async (call) => {
      const known = early?.recall(call);
      const prepared = await (known?.prepared ?? prepare(context, call));
      const verdict = "plan" in prepared ? { plan: guard(context.state, call, prepared.plan) } : prepared;
      return { id: call.id, name: call.name, start: known?.start, plan: undefined, error: undefined, ...verdict };
    }),
  );

  const waits = order(judged);
  const plans: (CallPlan & { callId: string })[] = [];
  const outcomes: Appended[] = [{ type: "plan", plans }];
  for (const { id: callId, plan, error, start } of judged) {
    const waitsFor = waits.get(callId) ?? [];
    if (plan) plans.push({ ...plan, callId, waitsFor });
    else outcomes.push({ type: "result", callId, state: "error", error });

    if (!start || waitsFor.length > 0 || plan?.needsApproval) continue;
    outcomes.push({ type: "start", callId, at: start.at });
    if (start.ended) outcomes.push({ type: "result", callId, ...start.ended });
    else context.headStarts.set(callId, start.ending);
  }

  const planned = calls.map((call) => outcomes.reduce((now, outcome) => advance(now, { at: 0, ...outcome }), call));
  outcomes.push(...due(planned, context.limits.maxParallelCalls));
  return { outcomes, strict: plans.some((plan) => !plan.readOnly) };
}

/** Settles whether a person must approve: not twice for one scope, but always for what may have been done already. */
function guard(state: State, call: Call, plan: Plan): Plan {
  if (!plan.readOnly && repeatsInterrupted(state, call)) return { ...plan, needsApproval: true };
  return plan.scope && state.approvedScopes.has(plan.scope) ? { ...plan, needsApproval: false } : plan;
}

function repeatsInterrupted({ turns }: State, call: Call): boolean {
  return turns
    .slice(turns.findLastIndex((turn) => turn.kind === "user"))
    .flatMap(callsOf)
    .filter((past) => past.result?.state === "interrupted" && past.name === call.name)
    .some((past) => normalizedInput(past) === normalizedInput(call));
}

/** An input without its form, since validation mends slips such as "5" for 5, and the tool would get the same. */
function normalizedInput({ input }: Call): string {
  return canonicalJson(input)
    .replace(/["\\\s]/g, "")
    .toLowerCase();
}
