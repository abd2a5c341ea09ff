import { wrapSchema } from "../core/answer.ts";
import type { PageCommand, Remote, Update, WorkerSide } from "../core/bridge.ts";
import type { ChatEvent, RunEnding, Snapshot } from "../core/chat.ts";
import { type AgentError, fromErrorData, toErrorData } from "../core/errors.ts";
import { newId } from "../core/id.ts";
import type { Setup } from "../core/journal.ts";
import { sameJson } from "../core/json.ts";
import { checkOptions } from "../core/options.ts";
import { applyPatch, sameFields } from "../core/patch.ts";
import { NO_USAGE } from "../core/usage.ts";
import { type Schema, toJsonSchema } from "../tools/schema.ts";
import type { Chat, SendOptions } from "./chat.ts";
import { Feed } from "./feed.ts";
import { type Input, toParts } from "./input.ts";
import type { Link } from "./link.ts";
import { Listeners } from "./listeners.ts";
import { type BareSend, Outbox } from "./outbox.ts";
import { type Run, RunHandle } from "./run.ts";

export interface ChatHost {
  name: string;
  link: Link;
  /** What a run would begin with now. `stopped` ends the wait for the system prompt. */
  setup(stopped: AbortSignal): Promise<Setup>;
  /** From here on, the worker's updates for this chat are for this object. */
  attach(chat: OpenChat): void;
}

const SEND_RULES = {
  signal: ["an AbortSignal", (value: unknown) => value instanceof AbortSignal],
  output: ["a schema", Boolean],
} as const;

const EMPTY: Snapshot = { status: "idle", messages: [], usage: NO_USAGE };

/** The page's side of a chat: it passes commands on, and keeps the snapshot that the worker's updates add up to. */
export class OpenChat implements Chat {
  readonly id: string;

  readonly #host: ChatHost;
  readonly #outbox: Outbox<RunEnding | undefined>;
  readonly #listeners = new Listeners<Snapshot>();
  readonly #events = new Feed<ChatEvent>();
  readonly #handles = new Set<RunHandle>();
  /** Of the last run that ended, which `resume` and `retry` carry on. */
  #lastOutput: Schema | undefined;
  #snapshot = EMPTY;
  #runId: string | undefined;
  #opened: { worker: Remote<WorkerSide>; loading: Promise<void> } | undefined;
  #stopping = new AbortController();

  constructor(id: string, host: ChatHost) {
    this.id = id;
    this.#host = host;
    const deliver = (command: PageCommand) =>
      this.#call((worker) => worker.command(id, command)).catch((error) => {
        if (error.code?.startsWith?.("storage_") && !this.#runId) this.#showFailure(error);
        throw error;
      });
    this.#outbox = new Outbox(`tabloop:${host.name}:outbox:${id}`, deliver);
    this.#postLeft();
  }

  get ready(): Promise<void> {
    return this.#call(async () => {});
  }

  send = <Result>(input: Input, options: SendOptions<Result> = {}): Run<Result> => {
    checkOptions("send()", options, SEND_RULES);
    const { signal, output } = options;
    const runId = newId();
    const handle = Object.assign(new RunHandle(), { runId, output });
    if (signal?.aborted) handle.hear({ type: "run_end", status: "stopped", text: "", usage: NO_USAGE, runId });
    else {
      const schema = output && { output: wrapSchema(toJsonSchema(output, "The `output` of send()")) };
      const bare = toParts(input).then((parts): BareSend => ({ type: "send", runId, parts, ...schema }));
      this.#begin(handle, this.#withSetup(bare, signal), bare);
      signal?.addEventListener("abort", () => this.#postUnwatched({ type: "stop", runId }), { signal: handle.ended });
    }
    return handle.run as Run<Result>;
  };

  resume = (): Run => this.#goOn("resume");
  retry = (): Run => this.#goOn("retry");

  stop = async (): Promise<void> => {
    this.#stopping.abort();
    this.#stopping = new AbortController();
    await this.#outbox.post({ type: "stop" });
  };

  approve = async (callId: string): Promise<void> => {
    await this.#outbox.post({ type: "approve", callId });
  };

  deny = async (callId: string, reason?: string): Promise<void> => {
    await this.#outbox.post({ type: "deny", callId, ...(typeof reason === "string" && { reason }) });
  };

  events = (): AsyncIterableIterator<ChatEvent> => {
    this.open();
    return this.#events.mark()();
  };

  subscribe = (listener: (snapshot: Snapshot) => void): (() => void) => {
    this.open();
    listener(this.#snapshot);
    return this.#listeners.add(listener);
  };

  getSnapshot = (): Snapshot => this.#snapshot;

  // What follows is for the agent, and no part of `Chat`.

  /** Has the worker open the chat, if it has not. A failure shows in the snapshot. */
  open(): void {
    // On a server there is nothing to open, and the first snapshot is the same as the browser's.
    if (typeof document !== "undefined") this.ready.catch((error) => this.#showFailure(error));
  }

  receive({ patch, chatStatus, usage, runId, events }: Update): void {
    const old = this.#snapshot;
    this.#runId = runId;
    this.#show({
      ...chatStatus,
      ...(old.error && sameJson(old.error, chatStatus.error) && { error: old.error }),
      messages: applyPatch(old.messages, patch),
      usage: sameFields(old.usage, usage) ? old.usage : usage,
    });

    for (const event of events) {
      if (event.type === "run_end") this.#lastOutput = this.outputOf(event.runId);
      this.#events.push(event);
      for (const handle of this.#handles) handle.hear(event);
    }
    if (!chatStatus.error || !runId) return;
    for (const handle of this.#handles) if (handle.saved) handle.fail(fromErrorData(chatStatus.error));
  }

  outputOf(runId: string): Schema | undefined {
    return [...this.#handles].find((handle) => handle.runId === runId)?.output;
  }

  /** The worker is gone: by `error`, or else with the page. */
  lost(error: AgentError | undefined): void {
    this.#opened = undefined;
    if (!error) {
      this.#outbox.stash();
      return;
    }
    for (const handle of this.#handles) handle.fail(error);
    if (error.code === "closed") this.#events.end();
    else this.#showFailure(error);
  }

  /** The page is back, with the commands that it had not delivered. */
  returned(): void {
    this.#postLeft();
    this.open();
  }

  /** Lets go of the worker, unless someone is still listening. It opens again when it is next used. */
  release(): boolean {
    const idle = this.#listeners.size === 0 && this.#handles.size === 0;
    if (idle) this.#opened = undefined;
    return idle;
  }

  #call<T>(ask: (worker: Remote<WorkerSide>) => Promise<T>): Promise<T> {
    this.#host.attach(this);
    return this.#host.link.call(async (worker) => {
      if (this.#opened?.worker !== worker) {
        const awaited = [...this.#handles].flatMap(({ runId, saved }) => (saved && runId) || []);
        this.#opened = { worker, loading: worker.open(this.id, awaited) };
      }
      const opened = this.#opened;
      await opened.loading.catch((error) => {
        if (this.#opened === opened) this.#opened = undefined;
        throw error;
      });
      return ask(worker);
    });
  }

  async #withSetup<Bare>(building: Bare | Promise<Bare>, signal?: AbortSignal): Promise<Bare & { setup: Setup }> {
    const stopped = AbortSignal.any([this.#stopping.signal, ...(signal ? [signal] : [])]);
    const [bare, setup] = await Promise.all([building, this.#host.setup(stopped)]);
    return { ...bare, setup };
  }

  #goOn(type: "resume" | "retry"): Run {
    const handle = new RunHandle();
    // Which run there is to go on with is known only once the commands before this one have had their effect.
    const command = this.#withSetup(this.#outbox.delivered.then(() => this.ready)).then(({ setup }) => {
      const runId = this.#runId ?? newId();
      Object.assign(handle, { output: this.#runId ? this.outputOf(runId) : this.#lastOutput, runId });
      return { type, runId, setup };
    });
    this.#begin(handle, command);
    return handle.run;
  }

  /** Posts the command that starts a run, and follows that run to its end. */
  #begin(handle: RunHandle, command: Promise<PageCommand>, bare?: Promise<BareSend>): void {
    this.#handles.add(handle);
    handle.ended.addEventListener("abort", () => this.#handles.delete(handle));
    this.#outbox.post(command, bare).then(
      (ending) => {
        handle.saved = true;
        if (ending && handle.runId) handle.hear({ type: "run_end", ...ending, runId: handle.runId });
      },
      (error) => handle.fail(error),
    );
  }

  /** Posts the commands that an earlier page of this tab had no time to deliver. */
  #postLeft(): void {
    for (const left of this.#outbox.unstash()) {
      if (left.type !== "send" || "setup" in left) this.#postUnwatched(left);
      else this.#postUnwatched(this.#withSetup(left), left);
    }
  }

  /** Posts a command that no one is waiting for, so that its failure can only show in the snapshot. */
  #postUnwatched(command: PageCommand | Promise<PageCommand>, bare?: BareSend): void {
    this.#outbox.post(command, bare).catch((error) => this.#showFailure(error));
  }

  #showFailure(error: unknown): void {
    const { messages, usage, error: shown } = this.#snapshot;
    const data = toErrorData(error);
    if (data.code !== "closed" && !sameJson(shown, data))
      this.#show({ status: "failed", error: data, messages, usage });
  }

  #show(snapshot: Snapshot): void {
    if (sameFields(snapshot, this.#snapshot)) return;
    this.#snapshot = snapshot;
    this.#listeners.notify(snapshot);
  }
}
