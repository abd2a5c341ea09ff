const SLICE_MS = 8;

let sliceEnd = 0;

/** Await this often in long work on the page's thread. It ends the present task once that has run for a few milliseconds. */
export async function pause(): Promise<void> {
  if (performance.now() < sliceEnd) return;
  // Reading a blob takes a turn of the event loop, and a hidden tab does not delay it as it does timers.
  await new Blob([" "]).text();
  sliceEnd = performance.now() + SLICE_MS;
}
