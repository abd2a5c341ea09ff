// The entries of a journal. This is a stored format: see docs/persistence.md before changing it.

import type { EndState, ImagePart, LimitReason, Part, ReasoningPart, TextPart } from "./chat.ts";
import type { ErrorData } from "./errors.ts";
import type { Json, JsonObject } from "./json.ts";
import type { FinishReason, ModelSpec } from "./model.ts";
import type { Plan, ToolSpec } from "./tool.ts";
import type { Usage } from "./usage.ts";

/** What a run begins with. An entry holds only the fields that differ from the last ones recorded. */
export interface Setup {
  models: ModelSpec[];
  system: string;
  tools: ToolSpec[];
}

/** What a person wants. Any tab may append one. */
export type Command<RunSetup = Partial<Setup>> =
  | { type: "send"; runId: string; setup: RunSetup; parts: (TextPart | ImagePart)[]; output?: JsonObject }
  | { type: "resume" | "retry"; runId: string; setup: RunSetup }
  /** Of one run, or else of the present one and all that are queued. */
  | { type: "stop"; runId?: string; draft?: Part[] }
  | { type: "approve"; callId: string }
  | { type: "deny"; callId: string; reason?: string }
  | { type: "import" };

/** What happened. Only the driver appends one. */
export type Outcome =
  /**
   * A page became the driver. This raises the chat's epoch, as `resume` and `retry` do. `keyed` are the places of the
   * models that it has a key for, which is how other pages learn that a site's own server needs one. `left` says
   * that the last driver did not crash: a browser that is killed forgets its latest departures.
   */
  | { type: "takeover"; driver: string; keyed: number[]; left?: true }
  /** The driver let go, as there is nothing to do for now. */
  | { type: "wait"; for: "approval" | "network" }
  | ({ type: "response" } & ModelResponse)
  | { type: "plan"; plans: (CallPlan & { callId: string })[] }
  | { type: "start"; callId: string }
  | ({ type: "result"; callId: string } & Result)
  /** The router changed which tools the model sees. */
  | { type: "offer"; tools: string[] }
  | ({ type: "compact" } & Partial<Compaction>)
  /** A request overflowed, which showed the model's window to be smaller than was thought. */
  | { type: "window"; model: string; tokens: number }
  /** Tokens spent outside a response: on a summary, on the router, or on a request that failed. */
  | { type: "usage"; usage: Usage }
  | End;

export type End = { type: "end" } & (
  | { status: "done"; output?: Json }
  | { status: "limit"; reason: LimitReason; fallbackText?: string }
  | { status: "failed"; error: ErrorData; draft?: Part[] }
);

export type Entry = (Command | Outcome) & { at: number };

export interface ModelResponse {
  id: string;
  /** The model's place in the run's fallback list. */
  modelIndex: number;
  parts: (TextPart | ReasoningPart | ResponseCall)[];
  finish: Exclude<FinishReason, "refusal">;
  /** What to tell the model, if the run cannot end with this response although it has no calls. */
  note?: string;
  /** The provider's state, and a fingerprint of everything that it may be bound to. */
  opaque?: { state: Json; binding: string };
  usage: Usage;
}

export interface ResponseCall {
  type: "call";
  id: string;
  providerId?: string;
  name: string;
  /** As the model gave it: an object, or else the text that was not one. */
  input: JsonObject | string;
}

export interface CallPlan extends Plan {
  /** Ids of the calls that must end before this one starts. */
  waitsFor: string[];
}

export interface Result {
  state: EndState;
  output?: Json;
  images?: ImagePart[];
  error?: string;
  /** `output` is shortened, and the whole is stored beside the journal. */
  shortened?: boolean;
}

/** How much of the history a request carries. Positions count turns. */
export interface Compaction {
  /** Results before this position are left out. */
  resultsFrom: number;
  /** Turns before this position are replaced by `summary`. */
  turnsFrom: number;
  summary: string;
  /** The size of request, in tokens, that this was made for. */
  budget: number;
}

/** The answer so far. It lives outside the journal, and is never sent to a model. */
export interface Draft {
  /** The id that its step will have. */
  id: string;
  at: number;
  model?: string;
  parts: Part[];
  /** `parts` are from a request that broke off, and stay in view until its retry has something to show. */
  cut?: boolean;
  /** The step's latest retry. */
  retry?: { count: number; delayMs: number; error?: ErrorData };
}
