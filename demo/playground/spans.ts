// Lays a chat's messages out in time.

import type { Message, Snapshot, ToolPart } from "tabloop";
import { emptyHistory } from "./history.ts";

/** In milliseconds since the run began. */
export interface Span {
  from: number;
  to: number;
}

export interface TimedCall {
  call: ToolPart;
  /** A call that is yet to run has no span, and one that was refused has an empty one. */
  span: Span | undefined;
  /** The calls that this one made. */
  made: TimedCall[];
}

export interface TimedStep {
  id: string;
  /** While the model was answering. */
  answer: Span;
  /** Those that the model made. */
  calls: TimedCall[];
}

export interface TimedRun {
  id: string;
  prompt: string;
  steps: TimedStep[];
  /** Each comes after this many of the steps. */
  failures: { at: number; code: string; afterSteps: number }[];
  length: number;
}

export function toRuns(
  { messages, status, error }: Pick<Snapshot, "messages" | "status" | "error">,
  now: number,
  history = emptyHistory(),
): TimedRun[] {
  const begun = messages.filter(({ queued }) => !queued);
  const runs: TimedRun[] = [];
  const origins = new Map<TimedRun, number>();
  let origin = 0;
  for (const message of begun) {
    const run = runs.at(-1);
    if (message.role === "user") {
      // A message that was queued is older than its run.
      origin = Math.max(message.createdAt, origin + (run?.length ?? 0));
      const prompt = message.parts.find((part) => part.type === "text")?.text ?? "An image";
      const next = { id: message.id, prompt, steps: [], failures: [], length: 0 };
      runs.push(next);
      origins.set(next, origin);
    } else if (run) {
      const isLive = message === begun.at(-1) && (status === "running" || status === "approval");
      const dates = history.dates[message.id] ?? [];
      const step = toStep(message, run.length, dates, (at) => at - origin, isLive ? now : undefined);
      run.steps.push(step);
      run.length = Math.max(step.answer.to, ...step.calls.map(({ span }) => span?.to ?? 0));
    }
  }

  for (const [run, start] of origins) {
    const noted = history.failures.filter(({ runId }) => runId === run.id);
    // The run may have failed while another chat was on the screen.
    const unnoted = error && run === runs.at(-1) && !noted.length ? [{ at: start + run.length, code: error.code }] : [];
    for (const failure of [...noted, ...unnoted]) {
      const at = Math.max(0, failure.at - start);
      run.failures.push({
        at,
        code: failure.code,
        afterSteps: run.steps.filter(({ answer }) => answer.from <= at).length,
      });
      run.length = Math.max(run.length, at);
    }
  }
  return runs;
}

/** `earliest` is the end of the step before. `now` is given for the step that is under way. */
function toStep(
  message: Message,
  earliest: number,
  dates: number[],
  since: (at: number) => number,
  now?: number,
): TimedStep {
  const calls = message.parts.filter((part) => part.type === "tool");
  const isAnswering = !calls.length || calls.some(({ state }) => state === "streaming");
  // Between the two lies any time in which the chat had failed, was paused or was closed.
  const requestedAt = isAnswering && now ? message.createdAt : dates.findLast((date) => date < message.createdAt);
  const from = Math.max(earliest, since(requestedAt ?? 0));
  const byParent = new Map<string, ToolPart[]>(calls.map(({ parentId = message.id }) => [parentId, []]));
  for (const call of calls) byParent.get(call.parentId ?? message.id)?.push(call);
  const callsOf = (parentId: string): TimedCall[] =>
    (byParent.get(parentId) ?? []).map((call) => ({ call, span: spanOf(call), made: callsOf(call.callId) }));

  function spanOf({ startedAt, endedAt }: ToolPart): Span | undefined {
    const start = startedAt ?? endedAt;
    return start === undefined ? undefined : { from: since(start), to: since(Math.max(start, endedAt ?? now ?? 0)) };
  }

  return {
    id: message.id,
    // A saved step is dated by the end of the model's answer.
    answer: { from, to: Math.max(from, since((isAnswering && now) || message.createdAt)) },
    calls: callsOf(message.id),
  };
}

/** From the first start among these calls to the last end. */
export function spanOfAll(calls: TimedCall[]): Span | undefined {
  const spans = calls.flatMap(({ span }) => span ?? []);
  if (!spans.length) return undefined;
  return { from: Math.min(...spans.map(({ from }) => from)), to: Math.max(...spans.map(({ to }) => to)) };
}
