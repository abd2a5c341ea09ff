import type { Job, MemoryStore, ToolOutcome } from "../../../core/tool.ts";
import { runFetch } from "./fetch.ts";
import { runMemory } from "./memory.ts";

/** Does the work of a built-in tool. It rejects when `signal` aborts, and with what the store throws. */
export function runJob(job: Job, context: { signal: AbortSignal; memory: MemoryStore }): Promise<ToolOutcome> {
  return job.kind === "fetch" ? runFetch(job, context.signal) : runMemory(job, context.memory);
}
