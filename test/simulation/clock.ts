const { setImmediate } = globalThis;

/** Virtual time. Timers fire one by one, each after everything that the last one set off, so a seed fixes the order. */
export class Clock {
  now = Date.UTC(2026, 0, 1);
  #timers = [];

  setTimeout = (callback, ms = 0) => {
    const timer = { at: this.now + ms, callback };
    this.#timers.splice(this.#timers.findLastIndex((other) => other.at <= timer.at) + 1, 0, timer);
    return timer;
  };

  clearTimeout = (timer) => {
    const index = this.#timers.indexOf(timer);
    if (index >= 0) this.#timers.splice(index, 1);
  };

  /** Runs until `done()`, or for `ms`. Resolves to whether it is done. */
  async run(ms, done = () => false) {
    const end = this.now + ms;
    for (;;) {
      await new Promise((resolve) => setImmediate(resolve));
      if (done()) return true;
      if (!(this.#timers[0]?.at <= end)) break;
      const timer = this.#timers.shift();
      this.now = timer.at;
      timer.callback();
    }
    this.now = end;
    return false;
  }

  /** Stands in for the timers, the date and `Math.random` while `work` runs. */
  async rule(random, work) {
    const real = [globalThis.setTimeout, globalThis.clearTimeout, Date.now, Math.random, Error.stackTraceLimit];
    const install = (parts) => {
      [globalThis.setTimeout, globalThis.clearTimeout, Date.now, Math.random, Error.stackTraceLimit] = parts;
    };
    // Every abort makes an error, and deep stacks for those would take much of the time.
    install([this.setTimeout, this.clearTimeout, () => this.now, random, 2]);
    try {
      return await work();
    } finally {
      install(real);
    }
  }
}
