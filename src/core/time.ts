/** Timers overflow past this, and then fire at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Calls back after `ms`, which may be infinite. Returns the function that cancels it. */
export function after(ms: number, callback: () => void): () => void {
  const timer = setTimeout(callback, Math.min(ms, LONGEST_TIMER_MS));
  return () => clearTimeout(timer);
}

/** Settles as `promise` does, unless `signal` aborts first: then it rejects with the reason, and stops waiting. */
export function abortable<T>(promise: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    promise.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

export function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  let cancel = () => {};
  const elapsed = new Promise<void>((resolve) => {
    cancel = after(ms, resolve);
  });
  return signal ? abortable(elapsed, signal).finally(cancel) : elapsed;
}

export interface Throttled {
  (): void;
  cancel(): void;
}

/** Runs `work` at most once in `ms`, and always once more after the last call. With `eager`, the first call is at once. */
export function throttle(ms: number, work: () => void, { eager = false } = {}): Throttled {
  let cancel: (() => void) | undefined;
  let wanted = false;
  const tick = () => {
    cancel = wanted ? after(ms, tick) : undefined;
    if (!wanted) return;
    wanted = false;
    work();
  };
  const throttled = () => {
    wanted = true;
    if (cancel) return;
    if (eager) tick();
    else cancel = after(ms, tick);
  };
  throttled.cancel = () => {
    cancel?.();
    cancel = undefined;
    wanted = false;
  };
  return throttled;
}
