// Limits how much all answers together draw in one frame. Work is counted in characters and not timed, because most of
// its cost is the layout that comes after it.

export const CHARS_PER_FRAME = 2000;
const FRAME_MS = 16;

/** Each returns what it cost, in characters. */
type Job = () => number;

const queue = new Set<Job>();
let spent = 0;
let isFrameOpen = false;

/** Runs `job` at once if this frame has room for it, and otherwise in a later one. */
export function schedule(job: Job): void {
  if (!isFrameOpen) setTimeout(nextFrame, FRAME_MS);
  isFrameOpen = true;
  if (spent >= CHARS_PER_FRAME) queue.add(job);
  else {
    queue.delete(job);
    // The job may schedule others, which add to `spent` meanwhile.
    const cost = job();
    spent += cost;
  }
}

function nextFrame(): void {
  isFrameOpen = false;
  spent = 0;
  for (const job of queue) {
    if (spent >= CHARS_PER_FRAME) break;
    schedule(job);
  }
}
