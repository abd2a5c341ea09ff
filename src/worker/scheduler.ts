import { next } from "../core/next.ts";
import { due } from "../core/schedule.ts";
import { type Call, isOpen, lastCalls } from "../core/state.ts";
import type { Drive } from "./drive.ts";
import { execute } from "./toolbox.ts";

/** Runs the open calls of a step side by side, and saves each result as it comes. Those that need a person are left. */
export async function runCalls(drive: Drive): Promise<void> {
  const open = lastCalls(drive.state).filter(isOpen);
  await Promise.all(open.map(({ id }) => runCall(drive, id)));
}

async function runCall(drive: Drive, callId: string): Promise<void> {
  const call = await start(drive, callId);
  if (!call) return;
  const ended = await (drive.headStarts.get(callId) ?? execute(drive, call, drive.signal));
  drive.headStarts.delete(callId);
  await drive.commit([{ type: "result", callId, ...ended }]);
}

/** Resolves to the call once its start is saved; or to nothing, if it ends unrun or only a person can move it. */
async function start(drive: Drive, callId: string): Promise<Call | undefined> {
  const { state, run, limits } = drive;
  const mine = () => due(lastCalls(state), limits.maxParallelCalls).filter((outcome) => outcome.callId === callId);
  for (;;) {
    drive.signal.throwIfAborted();
    const call = lastCalls(state).find(({ id }) => id === callId);
    if (!call || call.result) return undefined;
    if (call.startedAt !== undefined) return call;

    if (mine().length > 0) await drive.commit(mine, { strict: !call.plan?.readOnly });
    else if (next(state, run, limits).type === "call") await drive.changed();
    else return undefined;
  }
}
