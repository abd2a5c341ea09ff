// Lays a chat's messages out in time.

import type { Message, Snapshot, ToolPart } from "tabloop";

/** In milliseconds since the run began. */
export interface Span {
  from: number;
  to: number;
}

export interface TimedStep {
  id: string;
  /** While the model was answering. */
  answer: Span;
  /** A call that is yet to run has no span, and one that was refused has an empty one. */
  calls: { call: ToolPart; span: Span | undefined }[];
}

export interface TimedRun {
  id: string;
  prompt: string;
  steps: TimedStep[];
  length: number;
}

export function toRuns({ messages, status }: Pick<Snapshot, "messages" | "status">, now: number): TimedRun[] {
  const begun = messages.filter(({ queued }) => !queued);
  const runs: TimedRun[] = [];
  let origin = 0;
  for (const message of begun) {
    const run = runs.at(-1);
    if (message.role === "user") {
      // A message that was queued is older than its run.
      origin = Math.max(message.createdAt, origin + (run?.length ?? 0));
      const prompt = message.parts.find((part) => part.type === "text")?.text ?? "An image";
      runs.push({ id: message.id, prompt, steps: [], length: 0 });
    } else if (run) {
      const isLive = message === begun.at(-1) && (status === "running" || status === "approval");
      const step = toStep(message, run.length, (at) => at - origin, isLive ? now : undefined);
      run.steps.push(step);
      run.length = Math.max(step.answer.to, ...step.calls.map(({ span }) => span?.to ?? 0));
    }
  }
  return runs;
}

/** `now` is given for the step that is under way. */
function toStep(message: Message, from: number, since: (at: number) => number, now?: number): TimedStep {
  const calls = message.parts.filter((part) => part.type === "tool");
  const isAnswering = !calls.length || calls.some(({ state }) => state === "streaming");
  return {
    id: message.id,
    // A saved step is dated by the end of the model's answer.
    answer: { from, to: Math.max(from, since((isAnswering && now) || message.createdAt)) },
    calls: calls.map((call) => {
      const start = call.startedAt ?? call.endedAt;
      if (start === undefined) return { call, span: undefined };
      return { call, span: { from: since(start), to: since(Math.max(start, call.endedAt ?? now ?? 0)) } };
    }),
  };
}
