// Sends a smaller request when a provider refuses one for its size, whether or not it says so.

import { AgentError } from "../../core/errors.ts";
import type { State } from "../../core/state.ts";
import { mayBeOfSize, quotaIn } from "../../providers/overflow.ts";
import type { Candidate, RunContext } from "../run-context.ts";
import { compose, type Prompt } from "./prompt.ts";
import { capacityEntry, capacityOf, narrowWindow, SMALLEST_WINDOW } from "./window.ts";

const MAX_OVERFLOWS = 6;
const MAX_TRIALS = 14;

/** Keeps a request under 1 MB, which is the default limit of nginx. */
const GATEWAY_IMAGE_BYTES = 700_000;

/** The chats in which a smaller request has been answered after an unexplained refusal. Once may be chance. */
const helpedBefore = new WeakSet<State>();

/** Calls `send` with a prompt that should fit, and with a smaller one for as long as a refusal may be about size. */
export async function withinWindow<Result>(
  context: RunContext,
  model: Candidate,
  send: (prompt: Prompt) => Promise<Result>,
  { fewerImages = false } = {},
): Promise<Result> {
  const known = () => capacityOf(context.state, model.spec);
  const imageBytes = Math.min(known().imageBytes, fewerImages ? GATEWAY_IMAGE_BYTES : Number.POSITIVE_INFINITY);
  let prompt = await compose(context, model, { ...known(), imageBytes });

  for (let overflows = 1; ; overflows++) {
    try {
      return await send(prompt).catch((error) => trySmaller(context, model, send, prompt, error));
    } catch (error) {
      if (!isOverflow(error, prompt) || overflows > MAX_OVERFLOWS) throw error;
      const window = narrowWindow(known().window, prompt.tokens, outputOf(prompt), error);
      await context.commit([capacityEntry(model.spec, { ...known(), window })]);
      const smaller = await compose(context, model, known());
      if (smaller.tokens >= prompt.tokens && outputOf(smaller) >= outputOf(prompt)) throw error;
      prompt = smaller;
    }
  }
}

function isOverflow(error: unknown, { tokens }: Prompt): error is AgentError {
  if (!(error instanceof AgentError)) return false;
  return error.code === "context_overflow" || tokens > (quotaIn(error.message) ?? tokens);
}

function outputOf({ model }: Prompt): number {
  return model.spec.maxOutputTokens ?? 0;
}

/**
 * The last resort, for a refusal that names no limit. Nothing is saved unless a smaller request is answered, so a
 * refusal that has another cause leaves the chat as it was, and is reported in its own words.
 */
async function trySmaller<Result>(
  context: RunContext,
  model: Candidate,
  send: (prompt: Prompt) => Promise<Result>,
  refused: Prompt,
  refusal: unknown,
): Promise<Result> {
  if (!(refusal instanceof AgentError && mayBeOfSize(refusal))) throw refusal;
  let prompt: Prompt | undefined = refused;
  for (let trials = 0; trials < MAX_TRIALS; trials++) {
    prompt = await halve(context, model, prompt);
    if (!prompt) break;
    try {
      const result = await send(prompt);
      if (refusal.code === "too_large" || helpedBefore.has(context.state)) await remember(context, model, prompt);
      helpedBefore.add(context.state);
      return result;
    } catch (error) {
      if (!(error instanceof AgentError && mayBeOfSize(error))) throw error;
    }
  }
  throw refusal;
}

/** A prompt with half of the image data or, if no image can be reduced, with about half of the tokens. */
async function halve(context: RunContext, model: Candidate, prompt: Prompt): Promise<Prompt | undefined> {
  const { capacity, imageBytes, tokens } = prompt;
  if (imageBytes > 0) {
    const lighter = await compose(context, model, { ...capacity, imageBytes: Math.floor(imageBytes / 2) }, true);
    if (lighter.imageBytes < imageBytes) return lighter;
  }
  for (let window = tokens * 0.7; window > SMALLEST_WINDOW / 2; window /= 2) {
    const shorter = await compose(context, model, { ...capacity, window }, true);
    if (shorter.tokens < tokens * 0.9) return shorter;
  }
  return undefined;
}

/** Images are reduced first. If tokens had to be as well, the images are not known to have been the cause. */
function remember(context: RunContext, { spec }: Candidate, { capacity }: Prompt): Promise<void> {
  const known = capacityOf(context.state, spec);
  const learnt = capacity.window < known.window ? { ...known, window: capacity.window } : capacity;
  return context.commit([capacityEntry(spec, learnt)]);
}
