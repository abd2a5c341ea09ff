// Who drives a run: one tab at a time, and only one that is fit to.

import type { Departures } from "../../core/bridge.ts";
import type { Part, PauseReason } from "../../core/chat.ts";
import { AgentError, toErrorData } from "../../core/errors.ts";
import type { Draft } from "../../core/journal.ts";
import type { Limits } from "../../core/limits.ts";
import { next } from "../../core/next.ts";
import { isOpen, lastCalls, type RunState, type State } from "../../core/state.ts";
import { abortable, sleep } from "../../core/time.ts";
import type { Journal } from "../chat/journal.ts";
import type { Environment } from "../environment.ts";
import { loop } from "../loop.ts";
import type { Candidate, RunContext } from "../run-context.ts";

/** A run that stood still for longer is not taken up unasked: its user has moved on. */
const STALE_MS = 10 * 60_000;
const MOST_CRASHES = 3;
/** How long a tab stands back for a better one, or for a page that is still loading. Twice that, if it lacks something. */
const COURTESY_MS = 750;

/** A chat as one tab has it open. */
export interface DriverHost {
  env: Environment;
  journal: Journal;
  /** Runs that were asked for in this tab. */
  own: ReadonlySet<string>;
  draft(): Draft | undefined;
  /** What to keep in view of the draft, if the run ends here. */
  remains(): { draft?: Part[] };
  show(change: Partial<Draft>): void;
  /** Leaves the run alone until the journal changes. */
  pause(reason: PauseReason): void;
}

export function needsDriver(state: State, run: RunState, limits: Limits, online: boolean): boolean {
  return run.waiting === "network" ? online : next(state, run, limits).type !== "wait";
}

/** Waits for the lock, then drives the run as far as it goes, unless it should not go on by itself. */
export async function contend(host: DriverHost, run: RunState, signal: AbortSignal): Promise<void> {
  const standBackMs = await host.env.lock(signal, () => consider(host, run, signal, true));
  if (!standBackMs) return;
  await sleep(standBackMs, signal);
  await host.env.lock(signal, () => consider(host, run, signal, false));
}

async function consider(host: DriverHost, run: RunState, signal: AbortSignal, mayYield: boolean) {
  const { env, journal } = host;
  await journal.sync();
  const { state } = journal;
  const { epoch } = state;
  if (state.run !== run || !needsDriver(state, run, env.settings.limits, !env.network().aborted)) return undefined;

  const specs = run.setup.models;
  const open = lastCalls(state).filter(isOpen);
  const tools = run.setup.tools
    .map((tool) => tool.name)
    .filter((name) => (run.steps === 0 && !run.driver) || open.some((call) => call.name === name));
  const asked = Promise.all([env.page.capabilities(specs, tools), env.page.departures()]);
  const [{ secrets, hasTools, hidden }, departures] = await abortable(asked, signal);
  const models = specs
    .flatMap((spec, index) => (secrets[index] ? [{ spec, secrets: secrets[index], index }] : []))
    .filter((model) => model.secrets.apiKey || !run.keyed.includes(model.index));

  // A `resume()` that comes before the verdict finds no pause to lift, so what this tab asked for is never paused.
  const own = host.own.has(run.id);
  let pause = run.waiting === "resume" ? "imported" : own ? undefined : pauseOf(run, host.draft(), departures);
  const keyed = models.filter((model) => model.secrets.apiKey).map((model) => model.index);
  if (!pause && mayYield) {
    const mayLackKey = keyed.length === 0 && state.ended.at(-1)?.run.keyed.length;
    if (models.length === 0 || mayLackKey || !hasTools) return 2 * COURTESY_MS;
    // A hidden tab stands back for the page that the last driver was navigating to, and any tab for a new run's sender.
    if (run.driver ? hidden : run.steps === 0 && !own) return COURTESY_MS;
  }
  if (!pause && models.length === 0 && !own) pause = "no_key";

  const unchanged = () => journal.state.run === run && state.epoch === epoch;
  if (!pause) {
    const left = departures[run.driver ?? ""] !== undefined;
    const takeover = { type: "takeover", driver: env.settings.pageId, keyed, ...(left && { left }) } as const;
    const taken = await journal.append(() => (unchanged() ? [takeover] : []));
    if (taken) await drive(host, run, epoch + 1, models, signal);
  } else if (state.queue.some((queued) => host.own.has(queued.run.id))) {
    // Whoever sends a new message to a paused chat has given up on the old run.
    await journal.append(() => (unchanged() ? [{ type: "stop", runId: run.id, ...host.remains() }] : []));
  } else if (unchanged()) host.pause(pause);
  return undefined;
}

function pauseOf(run: RunState, draft: Draft | undefined, departures: Departures): PauseReason | undefined {
  const lost = run.driver ? [...run.lostDrivers, run.driver] : run.lostDrivers;
  if (lost.filter((page) => !departures[page]).length >= MOST_CRASHES) return "crashed";
  const interruptedAt = Math.max(run.activeAt, draft?.at ?? 0, departures[run.driver ?? ""] ?? 0);
  return run.waiting !== "network" && Date.now() - interruptedAt > STALE_MS ? "stale" : undefined;
}

async function drive(
  host: DriverHost,
  run: RunState,
  epoch: number,
  models: Candidate[],
  outer: AbortSignal,
): Promise<void> {
  const { env, journal } = host;
  const { state } = journal;
  const over = new AbortController();
  const signal = AbortSignal.any([outer, over.signal]);
  const check = () => {
    if (journal.state !== state || state.run !== run || state.epoch !== epoch) over.abort();
  };
  const unwatch = journal.watch(check);

  const context: RunContext = {
    ...env,
    state,
    run,
    models,
    signal,
    limits: env.settings.limits,
    headStarts: new Map(),
    deferred: true,
    secretsFor: async (model) => (await env.page.capabilities([model], [])).secrets[0],
    draft: host.draft,
    show: (change) => signal.aborted || host.show(change),
    async commit(outcomes, options) {
      // The transaction has just caught up with the journal, so a driver that was replaced finds out here at the latest.
      const decide = () => (signal.aborted ? [] : typeof outcomes === "function" ? outcomes() : outcomes);
      await journal.append(decide, options);
      signal.throwIfAborted();
    },
    changed() {
      let stop = () => {};
      const commit = new Promise<void>((resolve) => {
        stop = journal.watch(resolve);
      });
      return abortable(commit, signal).finally(stop);
    },
  };

  try {
    check();
    if (models.length === 0) throw noKey(run);
    await loop(context);
  } catch (error) {
    if (signal.aborted) return;
    // With no storage, not even the failure can be saved. The run stays as it is, for `resume()`.
    if (error instanceof AgentError && error.code.startsWith("storage_")) throw error;
    const failed = { type: "end", status: "failed", error: toErrorData(error), ...host.remains() } as const;
    await journal.append(() => (signal.aborted ? [] : [failed]));
  } finally {
    over.abort();
    unwatch();
  }
}

function noKey({ setup }: RunState): AgentError {
  const [model] = setup.models;
  const where = model && "baseUrl" in model ? new URL(model.baseUrl).origin : "this model";
  return new AgentError(
    "no_key",
    `There is no API key for ${where}. Give one as the model's apiKey, or with agent.keys.set().`,
  );
}
