// How many tokens a request to a model may hold.

import type { AgentError } from "../../core/errors.ts";
import { fingerprint } from "../../core/id.ts";
import type { ModelSpec } from "../../core/model.ts";
import { keyOf } from "../../core/request.ts";
import type { State } from "../../core/state.ts";
import { windowIn } from "../../providers/errors.ts";
import { contextWindowOf } from "../../providers/hosts.ts";
import type { Appended } from "../chat/journal.ts";

/** Assumed of a custom model that does not say. */
const USUAL_WINDOW = 128_000;
const SMALLEST_WINDOW = 1024;
/** Kept free for the answer, unless the model has a limit of its own or a small window. */
const ANSWER_TOKENS = 16_384;

/** What an overflow taught holds only until the model's own settings change. */
function windowKey(model: ModelSpec): string {
  return fingerprint([keyOf(model), model.contextWindow, model.maxOutputTokens].join());
}

function windowOf(state: State, model: ModelSpec): number {
  const stated = model.provider === "custom" ? (model.contextWindow ?? USUAL_WINDOW) : contextWindowOf(model);
  return state.windows.get(windowKey(model)) ?? stated;
}

export function budgetOf(state: State, model: ModelSpec): number {
  const window = windowOf(state, model);
  const answer = model.maxOutputTokens
    ? Math.min(model.maxOutputTokens, window / 2)
    : Math.min(ANSWER_TOKENS, window / 4);
  return Math.floor(window - answer);
}

/** A window in which a request of this estimated size would have been compacted first. */
export function narrowWindow(state: State, model: ModelSpec, tokens: number, overflow: AgentError): Appended {
  const named = windowIn(overflow.message);
  const smaller = Math.min(windowOf(state, model), named ?? tokens * 0.7, tokens * 0.9);
  return { type: "window", model: windowKey(model), tokens: Math.floor(Math.max(smaller, SMALLEST_WINDOW)) };
}
