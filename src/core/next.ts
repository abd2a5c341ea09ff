import { ANSWER_TOOL, unwrapAnswer } from "./answer.ts";
import { hasFailed, stateOf } from "./call.ts";
import type { LimitReason } from "./chat.ts";
import type { End } from "./journal.ts";
import type { Limits } from "./limits.ts";
import { due } from "./schedule.ts";
import { type Call, callsOf, isOpen, lastCalls, lastStep, type RunState, type State, type Turn } from "./state.ts";

export type Action = { type: "ask" | "plan" | "call" | "wait" } | End;

/** What the run needs now. It reads only the state, so it is the same after a reload as before. */
export function next(state: State, run: RunState, limits: Limits): Action {
  const calls = lastCalls(state);
  if (calls.some(isOpen)) {
    const reason = withheldBy(run, calls, limits);
    if (reason) return { type: "end", status: "limit", reason };
    if (!run.planned) return { type: "plan" };
    const busy = calls.some((call) => stateOf(call) === "running") || due(calls, limits.maxParallelCalls).length > 0;
    return { type: busy ? "call" : "wait" };
  }

  const step = lastStep(state);
  if (step?.runId !== run.id) return { type: "ask" };

  const answer = run.output && calls.find((call) => call.name === ANSWER_TOOL && call.result?.state === "done");
  if (answer) return { type: "end", status: "done", output: unwrapAnswer(answer.input) };
  if (calls.length === 0 && !step.note) {
    if (step.finish === "done") return { type: "end", status: "done" };
    if (step.finish === "length") return { type: "end", status: "limit", reason: "max_output_tokens" };
  }

  const reason = isRepeating(state, run, limits.maxRepeats) ? "max_repeats" : spent(run, limits);
  return reason ? { type: "end", status: "limit", reason } : { type: "ask" };
}

type Spending = Pick<RunState, "steps" | "usage">;

/** The limit that keeps these calls from running, since no model would read their results. */
export function withheldBy(run: Spending, calls: readonly Pick<Call, "name">[], limits: Limits) {
  return calls.every((call) => call.name === ANSWER_TOOL) ? undefined : spent(run, limits);
}

export function spent({ steps, usage }: Spending, limits: Limits): LimitReason | undefined {
  if (steps >= limits.maxSteps) return "max_steps";
  if ((usage.cost ?? 0) >= limits.maxCost) return "max_cost";
  if (usage.inputTokens + usage.outputTokens >= limits.maxTokens) return "max_tokens";
  return undefined;
}

function isRepeating(state: State, run: RunState, times: number): boolean {
  if (run.steps < times) return false;
  const [first = [], ...rest] = state.turns.slice(-times).map(failuresOf);
  return first.some((name) => rest.every((names) => names.includes(name)));
}

/** The tools that only failed in a step. A response that had to be corrected counts as a tool without a name. */
function failuresOf(turn: Turn): string[] {
  if (turn.kind === "step" && turn.note) return [""];
  const calls = callsOf(turn);
  return calls.map((call) => call.name).filter((name) => calls.every((call) => call.name !== name || hasFailed(call)));
}
