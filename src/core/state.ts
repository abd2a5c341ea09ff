import type { ImagePart, Part, ReasoningPart, RunEnding, TextPart } from "./chat.ts";
import type { CallPlan, Compaction, ModelResponse, ResponseCall, Result, Setup } from "./journal.ts";
import type { JsonObject } from "./json.ts";
import { NO_USAGE, type Usage } from "./usage.ts";

/**
 * What a journal adds up to. The fold updates it in place, so that an entry costs only what it adds; but a turn is
 * replaced and never changed, and only at the end of the list, so whoever watches finds what is new by identity.
 */
export interface State {
  turns: Turn[];
  run: RunState | undefined;
  queue: { run: RunState; turn: UserTurn }[];
  ended: { run: RunState; ending: RunEnding }[];
  /** The last one recorded, which the next entry's differs from. */
  setup: Setup;
  usage: Usage;
  epoch: number;
  approvedScopes: Set<string>;
  offered: string[];
  compaction: Compaction;
  windows: Map<string, number>;
}

export interface RunState {
  id: string;
  setup: Setup;
  /** The schema of the answer, if it is to be structured. */
  output: JsonObject | undefined;
  steps: number;
  usage: Usage;
  modelIndex: number;
  /** When it last moved. */
  activeAt: number;
  driver?: string | undefined;
  /** Pages that drove it and went away without letting go. */
  lostDrivers: string[];
  /** The places of the models that a driver has had a key for. */
  keyed: number[];
  waiting?: "approval" | "network" | "resume" | undefined;
  /** The present driver has planned the open calls. Another page may have other tools, so each plans anew. */
  planned: boolean;
  /** The answer that a retry took back. */
  replaces?: Step | undefined;
}

export type Turn = UserTurn | Step | Aside;

interface Spoken {
  /** The provider refused the request that ended with this turn, perhaps for its images. */
  refused?: boolean;
}

export interface UserTurn extends Spoken {
  kind: "user";
  id: string;
  at: number;
  parts: (TextPart | ImagePart)[];
}

export interface Step extends Spoken, Pick<ModelResponse, "id" | "finish" | "note" | "opaque"> {
  kind: "step";
  runId: string;
  at: number;
  model: string | undefined;
  parts: (TextPart | ReasoningPart | Call)[];
  /** A retry took it back, and then ended with no answer of its own. */
  restored?: true;
}

/** Shown to the user and never to a model: an answer that was cut off, or `fallbackText`. */
export interface Aside {
  kind: "aside";
  id: string;
  at: number;
  parts: Part[];
  incomplete: boolean;
}

export interface Call extends ResponseCall {
  plan?: CallPlan | undefined;
  approved?: boolean;
  startedAt?: number | undefined;
  result?: (Result & { at: number }) | undefined;
}

export const NO_COMPACTION: Compaction = {
  resultsFrom: 0,
  turnsFrom: 0,
  summary: "",
  budget: Number.POSITIVE_INFINITY,
};

export function emptyState(): State {
  return {
    turns: [],
    run: undefined,
    queue: [],
    ended: [],
    setup: { models: [], system: "", tools: [] },
    usage: NO_USAGE,
    epoch: 0,
    approvedScopes: new Set(),
    offered: [],
    compaction: NO_COMPACTION,
    windows: new Map(),
  };
}

/** The id of the step that the run will take next. Every tab arrives at the same one. */
export function nextStepId(run: RunState): string {
  return `${run.id}.${run.steps + 1}`;
}

export function lastStep(state: State): Step | undefined {
  const last = state.turns.at(-1);
  return last?.kind === "step" ? last : undefined;
}

export function callsOf(turn: Turn | undefined): Call[] {
  return turn?.kind === "step" ? turn.parts.filter((part) => part.type === "call") : [];
}

/** The calls of the last step. No earlier one can still be open. */
export function lastCalls(state: State): Call[] {
  return callsOf(state.turns.at(-1));
}

export function isOpen(call: Call): boolean {
  return !call.result;
}

export function textOf(turn: { parts: readonly (Part | Call)[] } | undefined): string {
  return turn?.parts.map((part) => (part.type === "text" ? part.text : "")).join("") ?? "";
}
