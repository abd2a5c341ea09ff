import { expose, wrap } from "comlink";
import { BRIDGE_VERSION, type PageSide, type Remote, type WorkerSettings, type WorkerSide } from "../core/bridge.ts";
import { AgentError, fromErrorData, isErrorData, throwingData } from "../core/errors.ts";
import { newId } from "../core/id.ts";
import { abortable } from "../core/time.ts";
import { spawn } from "./spawn.ts";

export interface LinkOptions {
  settings: Omit<WorkerSettings, "pageId">;
  workerUrl: string | undefined;
  page: PageSide;
  tabIds(): string[];
  /** The worker is gone: by `error`, or else because the page is being left, and may come back. */
  lost(pageId: string, error: AgentError | undefined): void;
  /** The page has come back from the back/forward cache, or has thawed. */
  returned(): void;
}

interface Connection {
  pageId: string;
  worker: Promise<Remote<WorkerSide>>;
  gone: AbortController;
}

const LEFT = Symbol("left");
const PING_MS = 1000;
const MISSED_PINGS = 12;

/** The connection to the worker, which starts on first use, ends with the page, and starts again when it is next needed. */
export class Link {
  readonly #options: LinkOptions;
  readonly #closing = new AbortController();
  readonly #proxies: object[] = [];
  #connection: Connection | undefined;
  #away: { back: Promise<void>; comeBack(): void } | undefined;
  #listening = false;

  constructor(options: LinkOptions) {
    this.#options = options;
  }

  /** Asks the worker. It never hangs on one that has gone; if the page was only away, the next worker is asked again. */
  async call<T>(ask: (worker: Remote<WorkerSide>) => Promise<T>): Promise<T> {
    for (;;) {
      if (this.#away) await this.#away.back;
      this.#closing.signal.throwIfAborted();
      this.#connection ??= this.#connect();
      const { worker, gone } = this.#connection;
      try {
        return await abortable(worker.then(ask), gone.signal);
      } catch (error) {
        if (error !== LEFT) throw isErrorData(error) ? fromErrorData(error) : error;
      }
    }
  }

  /** Tells the worker something, if one is running. */
  tell(say: (worker: Remote<WorkerSide>) => Promise<void>): void {
    this.#connection?.worker.then(say).catch(() => {});
  }

  close(): void {
    const error = new AgentError("closed", "This agent has been closed. Create another with createAgent().");
    this.#closing.abort(error);
    this.#end(this.#connection, error);
  }

  #connect(): Connection {
    const { settings, workerUrl, page } = this.#options;
    const pageId = newId();
    const gone = new AbortController();

    const handshake = async (started: Worker) => {
      if (gone.signal.aborted) started.terminate();
      gone.signal.addEventListener("abort", () => started.terminate());
      expose(throwingData(page), started);
      const worker = this.#wrap(started);
      const lifeLock = await worker.start({ ...settings, pageId }, BRIDGE_VERSION);
      if (lifeLock)
        navigator.locks.request(lifeLock, { signal: gone.signal }, () => this.#end(connection, died())).catch(() => {});
      else this.#watch(worker, connection);
      void worker.wake(navigator.onLine, this.#options.tabIds());
      return worker;
    };
    const connection: Connection = { pageId, gone, worker: spawn(workerUrl, handshake) };
    connection.worker.catch((error: AgentError) => this.#end(connection, error));
    if (typeof document !== "undefined") this.#listen();
    return connection;
  }

  /** Without Web Locks, a worker's death shows only in its silence. Pings are counted, as a dialog stops the page's timers. */
  #watch(worker: Remote<WorkerSide>, connection: Connection): void {
    let unanswered = 0;
    const timer = setInterval(() => {
      if (++unanswered > MISSED_PINGS) return this.#end(connection, died());
      void worker.ping().then(() => {
        unanswered = 0;
      });
    }, PING_MS);
    connection.gone.signal.addEventListener("abort", () => clearInterval(timer));
  }

  /**
   * Comlink makes a proxy each time that a method is named, and runs a finalizer when one is collected. Chromium evicts
   * a page from the back/forward cache if that happens there, so each proxy is made once and kept.
   */
  #wrap(started: Worker): Remote<WorkerSide> {
    const remote = wrap(started);
    const methods = {} as Remote<WorkerSide>;
    this.#proxies.push(remote, methods);
    return new Proxy(methods, {
      get: (made: Record<string, unknown>, name: string) => (made[name] ??= Reflect.get(remote, name)),
    }) as Remote<WorkerSide>;
  }

  #end(connection: Connection | undefined, error?: AgentError): void {
    if (!connection || connection !== this.#connection) return;
    this.#connection = undefined;
    this.#options.lost(connection.pageId, error);
    connection.gone.abort(error ?? LEFT);
  }

  #listen(): void {
    if (this.#listening) return;
    this.#listening = true;
    const on = (target: EventTarget, types: string[], listener: (event: Event) => void) => {
      for (const type of types) target.addEventListener(type, listener, { signal: this.#closing.signal });
    };

    const wake = () => this.tell((worker) => worker.wake(navigator.onLine, this.#options.tabIds()));
    on(window, ["online", "offline"], wake);
    on(document, ["visibilitychange"], wake);

    // A frozen worker would keep its lock from the other tabs, and so does WebKit's after a navigation.
    const leave = () => {
      let comeBack = () => {};
      const back = new Promise<void>((resolve) => {
        comeBack = resolve;
      });
      this.#away ??= { back, comeBack };
      this.#end(this.#connection);
    };
    const enter = () => {
      const away = this.#away;
      this.#away = undefined;
      away?.comeBack();
      if (away) this.#options.returned();
    };
    on(window, ["pagehide"], leave);
    on(document, ["freeze"], leave);
    on(window, ["pageshow"], enter);
    on(document, ["resume"], enter);
    // On Back, the page that is left may write its outbox and its id only after this one has been shown.
    on(window, ["storage"], (event) => {
      const { key } = event as StorageEvent;
      if (key?.endsWith(":tab")) wake();
      if (!this.#away && key?.includes(":outbox:")) this.#options.returned();
    });
  }
}

function died(): AgentError {
  return new AgentError(
    "worker_failed",
    "Tabloop's worker was ended, perhaps for lack of memory. The chat is saved: call resume() to go on.",
  );
}
