import { ANSWER_TOOL } from "./answer.ts";
import { advance, awaitsApproval, reopen } from "./call.ts";
import type { Part, RunResult } from "./chat.ts";
import { AgentError, type ErrorData } from "./errors.ts";
import type { Entry, Setup } from "./journal.ts";
import type { JsonObject } from "./json.ts";
import {
  type Call,
  callsOf,
  lastCalls,
  lastStep,
  nextStepId,
  type RunState,
  type State,
  textOf,
  type UserTurn,
} from "./state.ts";
import { addUsage, NO_USAGE, type Usage } from "./usage.ts";

/** Adds one entry to the state. Everything that Tabloop knows about a chat comes from here. */
export function fold(state: State, entry: Entry): void {
  const { run } = state;
  if (entry.type === "stop" && entry.runId && entry.runId !== run?.id) {
    withdraw(state, entry.runId);
    return;
  }
  if (entry.type === "approve") rememberScope(state, entry.callId);
  updateCalls(state, (call) => advance(call, entry));
  if (run && entry.type !== "send") run.activeAt = entry.at;

  switch (entry.type) {
    case "send": {
      const turn: UserTurn = { kind: "user", id: entry.runId, at: entry.at, parts: entry.parts };
      state.queue.push({ turn, run: newRun(state, entry, entry.output) });
      if (!run) startNext(state, entry.at);
      return;
    }
    case "resume":
    case "retry":
      state.epoch++;
      if (run) Object.assign(run, { setup: record(state, entry.setup), ...FRESH_START, lostDrivers: [] });
      else goOn(state, entry);
      return;
    case "stop":
      if (run) end(state, run, { status: "stopped", at: entry.at, draft: entry.draft });
      while (state.run && !entry.runId) end(state, state.run, { status: "stopped", at: entry.at });
      return;
    case "import":
      state.approvedScopes.clear();
      for (const queued of state.queue) queued.run.waiting = "resume";
      if (run) Object.assign(run, { waiting: "resume", driver: undefined, planned: false });
      return;
    case "approve":
    case "deny":
    case "start":
    case "result":
      return;
    case "takeover":
      state.epoch++;
      if (!run) return;
      if (run.driver && !entry.left) run.lostDrivers.push(run.driver);
      run.keyed = [...new Set([...run.keyed, ...entry.keyed])];
      Object.assign(run, { driver: entry.driver, waiting: undefined, planned: false });
      return;
    case "wait":
      if (run) Object.assign(run, { driver: undefined, waiting: entry.for });
      return;
    case "response": {
      if (!run || entry.id !== nextStepId(run)) return;
      const { type, modelIndex, usage, ...step } = entry;
      state.turns.push({ kind: "step", runId: run.id, model: run.setup.models[modelIndex]?.id, ...step });
      Object.assign(run, { steps: run.steps + 1, modelIndex, planned: false });
      spend(state, usage);
      return;
    }
    case "plan":
      if (run) run.planned = true;
      return;
    case "offer":
      state.offered = entry.tools;
      return;
    case "compact": {
      const { type, at, ...change } = entry;
      state.compaction = { ...state.compaction, ...change };
      return;
    }
    case "window":
      state.windows.set(entry.model, entry.tokens);
      return;
    case "usage":
      spend(state, entry.usage);
      return;
    case "end": {
      const { type, ...verdict } = entry;
      if (entry.status === "failed" && /^(bad_request|too_large)$/.test(entry.error.code)) markRefused(state);
      if (run) end(state, run, verdict);
      return;
    }
    default:
      entry satisfies never;
      throw new AgentError("storage_newer", "This chat was saved by a newer version of Tabloop. Reload the page.");
  }
}

const FRESH_START = { modelIndex: 0, keyed: [], driver: undefined, waiting: undefined };

type RunStart = { runId: string; setup: Partial<Setup>; at: number };

/** Spreads come last here and in a step: V8 is slow to add fields after one, which a long chat feels. */
function newRun(state: State, { runId, setup, at }: RunStart, output: JsonObject | undefined): RunState {
  return {
    id: runId,
    setup: record(state, setup),
    output,
    steps: 0,
    usage: NO_USAGE,
    activeAt: at,
    lostDrivers: [],
    planned: false,
    ...FRESH_START,
  };
}

function record(state: State, change: Partial<Setup>): Setup {
  state.setup = { ...state.setup, ...change };
  return state.setup;
}

function startNext(state: State, at: number): void {
  const queued = state.queue.shift();
  state.run = queued && { ...queued.run, activeAt: at };
  if (queued) state.turns.push(queued.turn);
}

/** Starts a run with no new message. A retry first takes back the last answer, but never a step that made calls. */
function goOn(state: State, entry: RunStart & { type: "resume" | "retry" }): void {
  const { turns, compaction } = state;
  if (turns.at(-1)?.kind === "aside") turns.pop();
  const step = lastStep(state);
  const retrying = entry.type === "retry" || step?.restored;
  const replaces = retrying && callsOf(step).every((call) => call.name === ANSWER_TOOL) ? step : undefined;
  if (replaces) turns.pop();
  else if (step && updateCalls(state, reopen)) turns.push({ ...(turns.pop() as typeof step), runId: entry.runId });
  state.compaction = {
    ...compaction,
    resultsFrom: Math.min(compaction.resultsFrom, turns.length),
    turnsFrom: Math.min(compaction.turnsFrom, turns.length),
  };
  state.run = { replaces, ...newRun(state, entry, state.ended.at(-1)?.run.output) };
}

type Verdict = (Omit<RunResult, "text" | "usage"> | { status: "failed"; error: ErrorData }) & {
  at: number;
  draft?: Part[] | undefined;
  fallbackText?: string;
};

function end(state: State, run: RunState, { at, draft, fallbackText, ...verdict }: Verdict): void {
  if (run.replaces && run.steps === 0) state.turns.push({ ...run.replaces, restored: true });
  const parts: Part[] = fallbackText ? [{ type: "text", text: fallbackText }] : (draft ?? []);
  if (parts.length > 0) {
    state.turns.push({ kind: "aside", id: nextStepId(run), at, parts, incomplete: !fallbackText });
  }
  const text = run.steps > 0 || parts.length > 0 ? textOf(state.turns.at(-1)) : "";
  state.ended.push({ run, ending: { text, usage: run.usage, ...verdict } });
  startNext(state, at);
}

/** Takes a message out of the queue, before any model has seen it. */
function withdraw(state: State, runId: string): void {
  const queued = state.queue.find(({ run }) => run.id === runId);
  if (!queued) return;
  state.queue = state.queue.filter((other) => other !== queued);
  state.ended.push({ run: queued.run, ending: { status: "stopped", text: "", usage: NO_USAGE } });
}

function markRefused({ turns }: State): void {
  const last = turns.at(-1);
  if (last && last.kind !== "aside") turns[turns.length - 1] = { ...last, refused: true };
}

function spend(state: State, usage: Usage): void {
  state.usage = addUsage(state.usage, usage);
  if (state.run) state.run.usage = addUsage(state.run.usage, usage);
}

function rememberScope(state: State, callId: string): void {
  const scope = lastCalls(state).find((call) => call.id === callId && awaitsApproval(call))?.plan?.scope;
  if (scope) state.approvedScopes.add(scope);
}

/** Whether any call changed. */
function updateCalls(state: State, update: (call: Call) => Call): boolean {
  const step = lastStep(state);
  if (!step) return false;
  const parts = step.parts.map((part) => (part.type === "call" ? update(part) : part));
  const changed = parts.some((part, i) => part !== step.parts[i]);
  if (changed) state.turns[state.turns.length - 1] = { ...step, parts };
  return changed;
}
