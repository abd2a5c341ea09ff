// Keeps requests inside the model's window. Only requests are compacted: the user's own history stays whole.

import { AgentError } from "../../core/errors.ts";
import { fingerprint } from "../../core/id.ts";
import type { Compaction } from "../../core/journal.ts";
import type { ModelRequest } from "../../core/model.ts";
import { keyOf, type Passage, passagesOf, RESULTS_SHARE, turnsOf } from "../../core/request.ts";
import { NO_COMPACTION } from "../../core/state.ts";
import { estimateTokens, toolTokens } from "../../core/tokens.ts";
import { READ_DECLARATION } from "../calls/read-result.ts";
import { answerTools } from "../model/structured-answer.ts";
import type { Candidate, RunContext } from "../run-context.ts";
import { offeredTools } from "./router.ts";
import { summarise } from "./summary.ts";
import { budgetOf, narrowWindow } from "./window.ts";

export interface Prompt {
  request: ModelRequest;
  /** A fingerprint of all that the opaque state of the response may be bound to. */
  binding: string;
  tokens: number;
}

const MAX_OVERFLOWS = 6;

/** Each compaction costs the prompt cache, so it frees enough for many steps: history is brought down to this share. */
const AFTER_COMPACTION = 0.6;

/** Calls `send` with a prompt that should fit, and with a smaller one for as long as the provider says that it does not. */
export async function withinWindow(context: RunContext, model: Candidate, send: (prompt: Prompt) => Promise<void>) {
  let prompt = await compose(context, model);
  for (let overflows = 1; ; overflows++) {
    try {
      return await send(prompt);
    } catch (error) {
      if (!(error instanceof AgentError) || error.code !== "context_overflow" || overflows > MAX_OVERFLOWS) throw error;
      await context.commit([narrowWindow(context.state, model.spec, prompt.tokens, error)]);
      const smaller = await compose(context, model);
      if (smaller.tokens >= prompt.tokens) throw error;
      prompt = smaller;
    }
  }
}

async function compose(context: RunContext, model: Candidate): Promise<Prompt> {
  const { state } = context;
  const { system } = context.run.setup;
  const budget = budgetOf(state, model.spec);
  const offered = [...(await offeredTools(context, budget)), ...answerTools(context)];
  const fixed = estimateTokens(system) + toolTokens([...offered, READ_DECLARATION]);
  const room = budget - fixed;
  const resultTokens = Math.max(1, Math.min(budget, 2 * room) * RESULTS_SHARE);
  const history = (compaction: Compaction) => passagesOf(state, compaction, resultTokens);

  // What a much smaller model had to leave out, when it stood in, is not kept from this one.
  let compaction = budget > 2 * state.compaction.budget ? NO_COMPACTION : state.compaction;
  let passages = history(compaction);
  if (total(passages) > room) {
    const smaller = await compact(context, model, { ...compaction, budget }, history, room);
    if (smaller) {
      const { summary, ...change } = smaller;
      await context.commit([{ type: "compact", ...change, ...(summary !== state.compaction.summary && { summary }) }]);
      compaction = state.compaction;
      passages = history(compaction);
    }
  }
  const tools = passages.some((passage) => passage.abridged) ? [...offered, READ_DECLARATION] : offered;
  const binding = fingerprint(JSON.stringify([keyOf(model.spec), system, tools, resultTokens, compaction]));
  const request = { ...(system && { system }), turns: turnsOf(passages, binding), tools };
  return { request, binding, tokens: fixed + total(passages) };
}

/** First leaves out old results, which the model can still read on request. If that is not enough, summarises. */
async function compact(
  context: RunContext,
  model: Candidate,
  before: Compaction,
  history: (compaction: Compaction) => Passage[],
  room: number,
): Promise<Compaction | undefined> {
  const { turns } = context.state;
  const goal = room * AFTER_COMPACTION;
  const sizeWith = (change: Partial<Compaction>) => total(history({ ...before, ...change }));
  const whole = history(before);
  const recent = startOfTail(whole, goal / 2);
  const resultsFrom = Math.max(recent, before.resultsFrom);

  const lean = sizeWith({ resultsFrom });
  if (lean > goal) {
    // The last step stays, as the model has yet to read its results, unless it alone is more than a request holds.
    const last = whole.at(-1);
    let turnsFrom = last?.turn.role === "assistant" && last.tokens > before.budget ? turns.length : recent;
    // A step keeps the message that it answered, and that may be the long one.
    const latest = turns.findLastIndex((turn) => turn.kind === "user");
    if (sizeWith({ resultsFrom, turnsFrom }) > goal) turnsFrom = Math.max(turnsFrom, latest);

    if (turnsFrom > before.turnsFrom && sizeWith({ resultsFrom, turnsFrom }) < lean) {
      const old = history({ ...before, resultsFrom: 0 }).filter((passage) => passage.position < turnsFrom);
      return { ...before, resultsFrom, turnsFrom, summary: await summarise(context, model, old, before.budget) };
    }
  }
  return resultsFrom > before.resultsFrom ? { ...before, resultsFrom } : undefined;
}

/** The position from which the passages fit in `tokens`. The last turn always counts as fitting. */
function startOfTail(passages: readonly Passage[], tokens: number): number {
  let start = passages.at(-1)?.position ?? 0;
  let sum = 0;
  for (const passage of passages.toReversed()) {
    sum += passage.tokens;
    if (sum > tokens) break;
    start = passage.position;
  }
  return start;
}

function total(passages: readonly Passage[]): number {
  return passages.reduce((sum, passage) => sum + passage.tokens, 0);
}
