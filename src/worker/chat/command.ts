import type { PageCommand } from "../../core/bridge.ts";
import { awaitsApproval } from "../../core/call.ts";
import type { Part, RunEnding } from "../../core/chat.ts";
import type { Command, Setup } from "../../core/journal.ts";
import { sameJson } from "../../core/json.ts";
import { lastCalls, type State } from "../../core/state.ts";
import { NO_USAGE } from "../../core/usage.ts";

/**
 * The entry for a command, given the latest state; or none, if it has nothing to do. A page that restarts its worker
 * gives its commands again, so giving one twice is the same as giving it once.
 */
export function toEntry(
  state: State,
  command: PageCommand,
  { halted, remains }: { halted: boolean; remains: { draft?: Part[] } },
): Command | undefined {
  switch (command.type) {
    case "send":
      return isKnown(state, command.runId) ? undefined : { ...command, setup: changes(state.setup, command.setup) };
    case "resume":
    case "retry": {
      const finished = command.type === "resume" && state.ended.at(-1)?.ending.status === "done";
      const wanted = state.run
        ? state.run.id === command.runId && (halted || state.run.waiting === "resume")
        : state.turns.length > 0 && !finished && !isKnown(state, command.runId);
      return wanted ? { ...command, setup: changes(state.setup, command.setup) } : undefined;
    }
    case "stop": {
      const present = (command.runId ?? state.run?.id) === state.run?.id;
      return state.run && { ...command, ...(present && remains) };
    }
    case "approve":
    case "deny":
      return lastCalls(state).some((call) => call.id === command.callId && awaitsApproval(call)) ? command : undefined;
  }
}

/** How a run that was asked for has ended; or, if it never began, how the last one did. Nothing while it is under way. */
export function endingOf(state: State, runId: string): RunEnding | undefined {
  if (isUnderWay(state, runId)) return undefined;
  const ended = state.ended.findLast(({ run }) => run.id === runId) ?? state.ended.at(-1);
  return ended?.ending ?? { status: "done", text: "", usage: NO_USAGE };
}

export function isUnderWay({ run, queue }: State, runId: string): boolean {
  return run?.id === runId || queue.some((queued) => queued.run.id === runId);
}

function isKnown(state: State, runId: string): boolean {
  return isUnderWay(state, runId) || state.ended.some(({ run }) => run.id === runId);
}

function changes(before: Setup, setup: Setup): Partial<Setup> {
  return Object.fromEntries(
    Object.entries(setup).filter(([key, value]) => !sameJson(value, before[key as keyof Setup])),
  );
}
