// What a built-in tool can do that others cannot. Neither a class instance nor a symbol can come out of JSON.

import type { Job } from "../core/tool.ts";
import type { Tool } from "./define.ts";

/** What `run` returns to have the worker do the work. */
export class WorkerJob {
  readonly job: Job;

  constructor(job: Job) {
    this.job = job;
  }
}

export const SCOPE: unique symbol = Symbol();

/** A tool whose approvals hold for later calls with the same scope. */
export interface ScopedTool<Input = unknown> extends Tool<Input> {
  [SCOPE]?(input: Input): string | undefined;
}
