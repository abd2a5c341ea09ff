import { next } from "../../core/next.ts";
import { due } from "../../core/schedule.ts";
import { type Call, isOpen, lastCalls } from "../../core/state.ts";
import type { RunContext } from "../run-context.ts";
import { execute } from "./execute.ts";

/** Runs the open calls of a step side by side, and saves each result as it comes. Those that need a person are left. */
export async function runCalls(context: RunContext): Promise<void> {
  const open = lastCalls(context.state).filter(isOpen);
  await Promise.all(open.map(({ id }) => runCall(context, id)));
}

async function runCall(context: RunContext, callId: string): Promise<void> {
  const call = await start(context, callId);
  if (!call) return;
  const ended = await (context.headStarts.get(callId) ?? execute(context, call, context.signal));
  context.headStarts.delete(callId);
  await context.commit([{ type: "result", callId, ...ended }]);
}

/** Resolves to the call once its start is saved; or to nothing, if it ends unrun or only a person can move it. */
async function start(context: RunContext, callId: string): Promise<Call | undefined> {
  const { state, run, limits } = context;
  const mine = () => due(lastCalls(state), limits.maxParallelCalls).filter((outcome) => outcome.callId === callId);
  for (;;) {
    context.signal.throwIfAborted();
    const call = lastCalls(state).find(({ id }) => id === callId);
    if (!call || call.result) return undefined;
    if (call.startedAt !== undefined) return call;

    if (mine().length > 0) await context.commit(mine, { strict: !call.plan?.readOnly });
    else if (next(state, run, limits).type === "call") await context.changed();
    else return undefined;
  }
}
