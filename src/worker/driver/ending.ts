import type { WorkerSettings } from "../../core/bridge.ts";
import type { End } from "../../core/journal.ts";
import { next } from "../../core/next.ts";
import type { State } from "../../core/state.ts";

/** The run's end, if that is what comes next. It is decided as it is appended, since a steering message may come first. */
export function endIfDone(state: State, settings: WorkerSettings): End[] {
  const action = state.run && next(state, state.run, settings.limits);
  if (action?.type !== "end") return [];
  const unanswered = action.status === "limit" && action.reason !== "max_output_tokens";
  return [unanswered ? { ...action, fallbackText: settings.fallbackText } : action];
}
