// From state to what a model reads. The same state always gives the same request, so prompt caches hold.

import type { ReasoningPart, TextPart } from "./chat.ts";
import type { Compaction } from "./journal.ts";
import { toText } from "./json.ts";
import type { AnsweredCall, ModelSpec, ModelTurn } from "./model.ts";
import { type Call, callsOf, type State, type Step, type Turn, textOf } from "./state.ts";
import { estimateTokens, fitTokens, IMAGE_TOKENS } from "./tokens.ts";

/** The tool through which a model reads what a request leaves out of a result. */
export const READ_TOOL = "read_result";

/** The share of a request that the results of one step may take. */
export const RESULTS_SHARE = 0.4;

/** A turn as a request carries it. */
export interface Passage {
  /** Where it stands in the chat. */
  position: number;
  turn: ModelTurn;
  tokens: number;
  /** Some result in it is shortened or left out. */
  abridged: boolean;
  opaque?: Step["opaque"];
}

/** The history, compacted so far, with at most `resultTokens` for the results of any one step. */
export function passagesOf(state: State, compaction: Compaction, resultTokens: number): Passage[] {
  const { summary, turnsFrom, resultsFrom } = compaction;
  const passages: Passage[] = [];
  if (turnsFrom > 0) passages.push(userPassage(0, `A summary of the earlier part of this conversation:\n\n${summary}`));

  // The request that the remaining steps were working on stays, word for word.
  const request = state.turns.findLastIndex((turn, position) => position <= turnsFrom && turn.kind === "user");
  const spoken = state.turns
    .map((turn, position) => ({ turn, position }))
    .filter(({ turn, position }) => (position >= turnsFrom || position === request) && turn.kind !== "aside");

  spoken.forEach(({ turn, position }, i) => {
    const userSpokeNext = spoken[i + 1]?.turn.kind === "user";
    // The user sent another message after this turn was refused. With its images, every later request would be too.
    const skipped = userSpokeNext && turn.kind !== "aside" && turn.refused;
    const allowance = skipped || (turn.kind === "step" && position < resultsFrom) ? 0 : resultTokens;
    const passage = toPassage(turn, position, allowance);
    if (passage) passages.push(passage);
    // Few models can continue their own message, so a user turn asks them to.
    const unanswered = turn.kind === "step" && callsOf(turn).length === 0 && !userSpokeNext;
    if (unanswered && turn.finish !== "pause") passages.push(userPassage(position, turn.note ?? CONTINUE));
  });
  return passages;
}

const CONTINUE = "Continue exactly where you stopped.";

/** The turns of a request. Each has its opaque state only if that was made under this same `binding`. */
export function turnsOf(passages: readonly Passage[], binding: string): ModelTurn[] {
  return passages.flatMap(({ turn, opaque }, i): ModelTurn[] => {
    if (turn.role === "assistant" && opaque?.binding === binding) return [{ ...turn, opaque: opaque.state }];
    if (turn.role === "user" || turn.parts.some((part) => part.type === "call")) return [turn];
    // A paused turn cannot be continued without its state, and no request may end with the model's own message.
    const spoke = turn.parts.some((part) => part.type === "text" && part.text.trim());
    return [...(spoke ? [turn] : []), ...(i === passages.length - 1 ? [userPassage(0, CONTINUE).turn] : [])];
  });
}

/** What tells one model from another. */
export function keyOf(model: ModelSpec): string {
  return [model.provider, "baseUrl" in model ? model.baseUrl : "", model.id, model.twin].join(" ");
}

function userPassage(position: number, text: string): Passage {
  const turn: ModelTurn = { role: "user", parts: [{ type: "text", text }] };
  return { position, turn, tokens: tokensOf(turn), abridged: false };
}

/** Turns never change, so each is converted and measured once, and not again for every request. */
const converted = new WeakMap<Turn, { resultTokens: number; passage: Passage | undefined }>();

function toPassage(turn: Turn, position: number, resultTokens: number): Passage | undefined {
  let known = converted.get(turn);
  if (known?.resultTokens !== resultTokens) {
    known = { resultTokens, passage: convert(turn, position, resultTokens) };
    converted.set(turn, known);
  }
  return known.passage;
}

const NO_IMAGE = { type: "text", text: "[An image that could not be sent.]" } as const;

function convert(source: Turn, position: number, resultTokens: number): Passage | undefined {
  if (source.kind === "aside") return undefined;
  if (source.kind === "user") {
    const parts = source.parts
      .filter((part) => part.type === "text" || part.type === "image")
      .map((part) => (part.type === "image" && resultTokens === 0 ? NO_IMAGE : part));
    const turn: ModelTurn = { role: "user", parts };
    return { position, turn, tokens: tokensOf(turn), abridged: false };
  }

  const calls = callsOf(source);
  if (calls.length === 0 && !textOf(source).trim() && source.finish !== "pause") return undefined;
  let abridged = false;
  const parts = source.parts.flatMap((part): TextPart | ReasoningPart | AnsweredCall | [] => {
    if (part.type !== "call") return part.type === "text" || part.type === "reasoning" ? part : [];
    const answer = answered(part, resultTokens / calls.length);
    abridged ||= answer.abridged;
    return answer.call;
  });
  const turn: ModelTurn = { role: "assistant", parts };
  return { position, turn, tokens: tokensOf(turn), abridged, opaque: source.opaque };
}

/** Results this short cost no more than the words that would stand in for them. */
const BRIEF_TOKENS = 60;

function answered(call: Call, tokens: number): { call: AnsweredCall; abridged: boolean } {
  const { id, providerId, name, input, result } = call;
  if (!result) throw new Error(`A request was built while ${name} had no result.`);

  const value = result.error ?? result.output;
  const images = tokens > 0 ? (result.images ?? []) : [];
  const whole = value === undefined ? "" : toText(value);
  const dropped = tokens === 0 && estimateTokens(whole) > BRIEF_TOKENS;
  const shown = dropped ? "" : whole && fitTokens(value ?? "", Math.max(tokens, BRIEF_TOKENS));
  const abridged = result.shortened === true || shown !== whole;
  const mark = `[This result is ${dropped ? "left out" : "shortened"}. To read it, call ${READ_TOOL} with id "${id}".]`;
  const text = abridged ? `${shown}\n${mark}`.trimStart() : shown.trim() ? shown : emptyResult(result.images);

  return {
    abridged,
    call: {
      type: "call",
      id,
      ...(providerId && { providerId }),
      name,
      input: typeof input === "string" ? {} : input,
      result: { text, images, isError: result.state !== "done" },
    },
  };
}

function emptyResult(images: unknown[] | undefined): string {
  return images?.length ? "The tool returned an image." : "The tool finished, and returned nothing.";
}

/** What the role and the framing of a turn or a call cost. */
const FRAME_TOKENS = 12;

function tokensOf(turn: ModelTurn): number {
  let tokens = FRAME_TOKENS;
  for (const part of turn.parts) {
    if (part.type === "image") tokens += IMAGE_TOKENS;
    else if (part.type !== "call") tokens += estimateTokens(part.text);
    else {
      const { text, images } = part.result;
      tokens += estimateTokens(part.name + JSON.stringify(part.input)) + estimateTokens(text);
      tokens += 3 * FRAME_TOKENS + images.length * IMAGE_TOKENS;
    }
  }
  return tokens;
}
