// The life of one call: planned, perhaps approved, started, ended.

import type { CallState } from "./chat.ts";
import type { Entry, Result } from "./journal.ts";
import { isObject } from "./json.ts";
import type { Call } from "./state.ts";

/** The call after an entry. A call that has ended never changes, so the first decision wins and a late result is void. */
export function advance(call: Call, entry: Entry): Call {
  if (call.result) return call;
  if ("callId" in entry && entry.callId !== call.id) return call;
  const end = (result: Result): Call => ({ ...call, result: { ...result, at: entry.at } });
  const mayHaveActed = call.startedAt !== undefined && !call.plan?.readOnly;

  switch (entry.type) {
    case "plan":
      return { ...call, plan: entry.plans.find((plan) => plan.callId === call.id) };
    case "approve":
      return awaitsApproval(call) ? { ...call, approved: true } : call;
    case "deny": {
      const error = `The user denied this call, so it was not run.${entry.reason ? ` Their reason: ${entry.reason}` : ""}`;
      return awaitsApproval(call) ? end({ state: "denied", error }) : call;
    }
    case "start":
      return { ...call, startedAt: entry.at };
    case "result": {
      const { type, callId, ...result } = entry;
      return { ...call, result };
    }
    case "takeover":
    case "import": {
      if (mayHaveActed) return end(interrupted("The page closed while it ran."));
      const again = { ...call, startedAt: undefined };
      return entry.type === "import" ? { ...again, plan: undefined, approved: false } : again;
    }
    case "stop":
    case "end": {
      const byLimit = entry.type === "end" && entry.status === "limit";
      if (mayHaveActed) return end(interrupted("The run was stopped while it ran."));
      return end({ state: "cancelled", error: byLimit ? OVER_LIMIT : "This call was cancelled: the run was stopped." });
    }
    default:
      return call;
  }
}

const OVER_LIMIT = "This call was not run: the run had reached its limit.";

/** Gives a call that a limit held back its chance, when the run is resumed. An approval was for the run that ended. */
export function reopen(call: Call): Call {
  const { result, startedAt, approved, ...unrun } = call;
  return result?.error === OVER_LIMIT ? unrun : call;
}

export function interrupted(why: string): Result {
  const error = `This call was interrupted, and its outcome is unknown. ${why} It may have taken effect: check, or ask the user, before you repeat it.`;
  return { state: "interrupted", error };
}

export function awaitsApproval(call: Call): boolean {
  return !call.result && call.plan?.needsApproval === true && !call.approved;
}

/** Whether it ended without doing its job. Returning `{ error }` is how many tools say so. */
export function hasFailed({ result }: Call): boolean {
  return result !== undefined && (result.state !== "done" || (isObject(result.output) && Boolean(result.output.error)));
}

export function stateOf(call: Call): CallState {
  if (call.result) return call.result.state;
  if (call.startedAt !== undefined) return "running";
  return awaitsApproval(call) ? "approval" : "waiting";
}
