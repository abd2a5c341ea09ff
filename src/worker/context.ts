// Keeps requests inside the model's window. Only requests are compacted: the user's own history stays whole.

import { AgentError } from "../core/errors.ts";
import type { Compaction } from "../core/journal.ts";
import type { ModelRequest } from "../core/model.ts";
import { type Passage, passagesOf, toRequest } from "../core/request.ts";
import { estimateTokens, toolTokens } from "../core/tokens.ts";
import { answerTools } from "./answer.ts";
import type { Candidate, Drive } from "./drive.ts";
import { READ_DECLARATION } from "./read-result.ts";
import { offeredTools } from "./router.ts";
import { summarise } from "./summary.ts";
import { budgetOf, narrowWindow } from "./window.ts";

export interface Prompt {
  request: ModelRequest;
  binding: string;
  tokens: number;
}

const MAX_OVERFLOWS = 6;

/** Each compaction costs the prompt cache, so it frees enough for many steps: history is brought down to this share. */
const AFTER_COMPACTION = 0.6;

/** Calls `send` with a prompt that should fit, and with a smaller one for as long as the provider says that it does not. */
export async function withinWindow(drive: Drive, model: Candidate, send: (prompt: Prompt) => Promise<void>) {
  let prompt = await compose(drive, model);
  for (let overflows = 1; ; overflows++) {
    try {
      return await send(prompt);
    } catch (error) {
      if (!(error instanceof AgentError) || error.code !== "context_overflow" || overflows > MAX_OVERFLOWS) throw error;
      await drive.commit([narrowWindow(drive.state, model.spec, prompt.tokens, error)]);
      const smaller = await compose(drive, model);
      if (smaller.tokens >= prompt.tokens) throw error;
      prompt = smaller;
    }
  }
}

async function compose(drive: Drive, model: Candidate): Promise<Prompt> {
  const { state } = drive;
  const { system } = drive.run.setup;
  const budget = budgetOf(state, model.spec);
  const offered = [...(await offeredTools(drive, budget)), ...answerTools(drive)];
  const fixed = estimateTokens(system) + toolTokens([...offered, READ_DECLARATION]);

  let passages = passagesOf(state, budget);
  if (total(passages) > budget - fixed) {
    await compact(drive, model, budget, budget - fixed);
    passages = passagesOf(state, budget);
  }
  const tools = passages.some((passage) => passage.abridged) ? [...offered, READ_DECLARATION] : offered;
  return {
    ...toRequest(state, passages, { model: model.spec, system, tools, budget }),
    tokens: fixed + total(passages),
  };
}

/** First leaves out old results, which the model can still read on request. If that is not enough, summarises. */
async function compact(drive: Drive, model: Candidate, budget: number, room: number): Promise<void> {
  const { state } = drive;
  const { compaction } = state;
  const goal = room * AFTER_COMPACTION;
  const whole = passagesOf(state, budget);
  const recent = startOfTail(whole, goal / 2);
  let change: Partial<Compaction> = { resultsFrom: Math.max(recent, compaction.resultsFrom) };

  const lean = passagesOf(state, budget, { ...compaction, ...change });
  if (total(lean) > goal) {
    // The last step stays, as the model has yet to read its results, unless it alone is more than a request holds.
    const last = whole.at(-1);
    const turnsFrom = last?.turn.role === "assistant" && last.tokens > budget ? state.turns.length : recent;
    const old = lean.filter((passage) => passage.position < turnsFrom);
    const kept = passagesOf(state, budget, { ...compaction, ...change, turnsFrom });
    if (turnsFrom > compaction.turnsFrom && total(kept) < total(lean)) {
      change = { ...change, turnsFrom, summary: await summarise(drive, model, old, budget) };
    }
  }
  if (change.turnsFrom || change.resultsFrom !== compaction.resultsFrom)
    await drive.commit([{ type: "compact", ...change }]);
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
