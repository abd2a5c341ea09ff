// From state to what a UI draws.

import { awaitsApproval, stateOf } from "./call.ts";
import type { Message, Part, PauseReason, Snapshot, ToolPart } from "./chat.ts";
import type { Draft } from "./journal.ts";
import { type Call, lastCalls, type State, type Turn } from "./state.ts";

export function toMessage(turn: Turn): Message {
  const { id, at: createdAt } = turn;
  switch (turn.kind) {
    case "user":
      return { id, role: "user", parts: turn.parts, createdAt };
    case "aside":
      return { id, role: "assistant", parts: turn.parts, createdAt, ...(turn.incomplete && { incomplete: true }) };
    case "step": {
      const parts = turn.parts.map((part) => (part.type === "call" ? toToolPart(part) : part));
      const incomplete = turn.finish === "length" || turn.finish === "invalid";
      return { id, role: "assistant", parts, createdAt, model: turn.model, ...(incomplete && { incomplete }) };
    }
  }
}

export function draftToMessage({ id, at, model, parts, cut }: Draft): Message {
  return {
    id,
    role: "assistant",
    createdAt: at,
    model,
    ...(cut ? { parts: cutOff(parts), incomplete: true } : { parts }),
  };
}

/** The parts of an answer that will not be finished: none of its calls counts. */
export function cutOff(parts: readonly Part[]): Part[] {
  return parts.map((part) => {
    if (part.type !== "tool") return part;
    const { type, callId, name, input } = part;
    return { type, callId, name, input, state: "cancelled" };
  });
}

export function toToolPart(call: Call): ToolPart {
  const { id: callId, name, input, plan, startedAt, result } = call;
  const { output, images, error, at: endedAt } = result ?? {};
  const known = Object.entries({ label: plan?.label, output, images, error, startedAt, endedAt });
  const optional = Object.fromEntries(known.filter(([, value]) => value !== undefined));
  return { type: "tool", callId, name, input, state: stateOf(call), ...optional };
}

export type ChatStatus = Pick<Snapshot, "status" | "reason" | "error">;

/** `pause` is why this tab does not drive the run, although no other does. */
export function statusOf(state: State, pause: PauseReason | undefined): ChatStatus {
  if (state.run) {
    const reason = state.run.waiting === "resume" ? "imported" : pause;
    if (reason) return { status: "paused", reason };
    if (state.run.waiting === "network") return { status: "offline" };
    return { status: lastCalls(state).some(awaitsApproval) ? "approval" : "running" };
  }
  const ending = state.ended.at(-1)?.ending;
  if (ending?.status === "failed") return { status: "failed", error: ending.error };
  return { status: "idle", ...(ending?.reason && { reason: ending.reason }) };
}
