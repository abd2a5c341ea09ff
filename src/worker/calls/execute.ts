// Preparing and running one call, wherever its tool lives: on the page, or here.

import { ANSWER_TOOL } from "../../core/answer.ts";
import { interrupted } from "../../core/call.ts";
import { messageOf } from "../../core/errors.ts";
import { type JsonObject, toText } from "../../core/json.ts";
import { nearest } from "../../core/nearest.ts";
import { READ_TOOL } from "../../core/request.ts";
import { dependenciesOf } from "../../core/schedule.ts";
import { shorten } from "../../core/shorten.ts";
import { type Call, lastCalls } from "../../core/state.ts";
import { abortable, after } from "../../core/time.ts";
import type { Prepared, ToolOutcome } from "../../core/tool.ts";
import { FIND_TOOL, findTools } from "../context/router.ts";
import { checkAnswer } from "../model/structured-answer.ts";
import type { Ended, RunContext } from "../run-context.ts";
import { runJob } from "./jobs/run.ts";
import { readResult, wholeOutput } from "./read-result.ts";

/** The loop's own tools. All of them only read. */
function ownTool(
  context: RunContext,
  name: string,
): ((context: RunContext, input: JsonObject) => Promise<ToolOutcome>) | undefined {
  if (name === READ_TOOL) return readResult;
  if (name === FIND_TOOL && context.settings.router) return findTools;
  if (name === ANSWER_TOOL && context.run.output) return checkAnswer;
  return undefined;
}

/** How long validation and a tool's predicates may take, with the page's wait for a tool that comes late. */
const PREPARE_MS = 30_000;

/** It never rejects: whatever is wrong with a call is the model's to read. */
export async function prepare(context: RunContext, { name, input }: Call): Promise<Prepared> {
  const own = ownTool(context, name);
  const names = context.run.setup.tools.map((tool) => tool.name);
  if (!own && !names.includes(name)) return { error: unknownTool(name, names) };
  if (typeof input === "string") {
    const given = toText(shorten(input, 300));
    return {
      error: `The arguments for ${name} are not a valid JSON object. Send them again as one. You sent: ${given}`,
    };
  }
  if (own) return { plan: { readOnly: true, needsApproval: false } };

  const signal = AbortSignal.any([context.signal, AbortSignal.timeout(PREPARE_MS)]);
  const prepared = await abortable(context.page.prepare(name, input), signal).catch(() => ({
    error: `${name} did not finish checking its input, and was not run.`,
  }));
  return "error" in prepared ? { error: toText(shorten(prepared.error, context.limits.maxResultChars)) } : prepared;
}

function unknownTool(name: string, names: string[]): string {
  const guess = nearest(name, names);
  const list = names.length > 0 && names.length < 20 ? ` The tools are: ${names.join(", ")}.` : "";
  return `There is no tool named ${JSON.stringify(name)}.${guess ? ` Did you mean ${guess}?` : ""}${list}`;
}

/** Runs a call to its result, within its time limit. It rejects only when `signal` aborts, and then at once. */
export async function execute(context: RunContext, call: Call, signal: AbortSignal): Promise<Ended> {
  const timeoutMs = call.plan?.timeoutMs ?? context.limits.toolTimeoutMs;
  const timer = new AbortController();
  const cancelTimer = after(timeoutMs, () => timer.abort());
  const limited = AbortSignal.any([signal, timer.signal]);

  try {
    return toEnded(await abortable(dispatch(context, call, limited), limited), context.limits.maxResultChars);
  } catch (error) {
    if (limited.aborted) void context.page.abort(call.id);
    signal.throwIfAborted();
    if (!timer.signal.aborted) return toEnded({ error: messageOf(error) }, context.limits.maxResultChars);
    const why = `${call.name} timed out after ${timeoutMs / 1000} s.`;
    if (!call.plan?.readOnly) return { ...interrupted(why), at: Date.now() };
    return { state: "error", error: `${why} Ask it for less, or go on without it.`, at: Date.now() };
  } finally {
    cancelTimer();
  }
}

async function dispatch(context: RunContext, call: Call, signal: AbortSignal): Promise<ToolOutcome> {
  const { id: callId, name } = call;
  const input = call.input as JsonObject;
  const own = ownTool(context, name);
  if (own) return own(context, input);

  const results = await Promise.all(
    dependenciesOf(call, lastCalls(context.state)).map(async (earlier) => ({
      callId: earlier.id,
      name: earlier.name,
      input: earlier.input,
      output: await wholeOutput(context, earlier),
    })),
  );
  signal.throwIfAborted();
  const { outcome, defers } = await context.page.run({ callId, name, input, results });
  context.deferred ||= defers;
  signal.throwIfAborted();
  return "job" in outcome ? runJob(outcome.job, { signal, memory: context.memory }) : outcome;
}

function toEnded(outcome: ToolOutcome, maxChars: number): Ended {
  const at = Date.now();
  if ("error" in outcome) return { state: "error", error: toText(shorten(outcome.error, maxChars)), at };
  const { output: whole } = outcome;
  if (whole === undefined || toText(whole).length <= maxChars) return { state: "done", ...outcome, at };
  return { state: "done", ...outcome, output: shorten(whole, maxChars), shortened: true, whole, at };
}
