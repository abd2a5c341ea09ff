import type { Draft, Result } from "../core/journal.ts";
import type { Json } from "../core/json.ts";
import type { Limits } from "../core/limits.ts";
import type { ModelSpec, Secrets } from "../core/model.ts";
import type { RunState, State } from "../core/state.ts";
import type { Appended } from "./chat/journal.ts";
import type { Environment } from "./environment.ts";

/** A model that this page can call. */
export interface Candidate {
  spec: ModelSpec;
  secrets: Secrets;
  /** Its place in the run's fallback list. */
  index: number;
}

/** A result on its way into the journal. */
export type Ended = Result & { at: number; whole?: Json };

/** What the loop works with while this tab drives one run. */
export interface RunContext extends Environment {
  state: State;
  run: RunState;
  limits: Limits;
  models: Candidate[];
  /** Aborts when the run ends, whoever ends it, and when another tab takes over. */
  signal: AbortSignal;
  /** Calls that started before their response was committed, and have not ended. */
  headStarts: Map<string, Promise<Ended>>;
  /** The page may have work that a tool left for after its step. Asking at every step would cost a round trip. */
  deferred: boolean;

  /** What it takes to call a model now. It is asked for each request, so that a forgotten key is not sent again. */
  secretsFor(model: ModelSpec): Promise<Secrets | undefined>;

  /** Appends outcomes, or throws if this is no longer the driver. `strict` is for the start of a side effect. */
  commit(outcomes: Appended[] | (() => Appended[]), options?: { strict: boolean }): Promise<void>;
  /** Resolves at the next commit, from any tab. */
  changed(): Promise<void>;

  /** The draft of the step that is next, if there is one. */
  draft(): Draft | undefined;
  show(change: Partial<Draft>): void;
}
