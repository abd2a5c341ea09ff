// The global `tabloopReady`: a list of callbacks that the page may fill before or after the script has loaded.

/** Calls what is in the list, and from then on whatever is pushed, at once. One that throws does not stop the rest. */
export function drainReadyQueue(argument: () => unknown): void {
  const page = window as { tabloopReady?: ((argument: unknown) => void)[] };
  page.tabloopReady ??= [];
  const queue = page.tabloopReady;
  queue.push = (...callbacks) => {
    for (const callback of callbacks) {
      try {
        callback(argument());
      } catch (error) {
        reportError(error);
      }
    }
    return 0;
  };
  queue.push(...queue.splice(0));
}
