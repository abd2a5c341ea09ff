// Feeds a growing text to the Markdown parser.

import type { Context } from "../context.ts";
import { disguise, openParser } from "./markdown-elements.ts";

/** How much is parsed and laid out in one task, so that a long answer never holds up the page. */
const SLICE_CHARS = 2000;
const SLICE_MS = 16;

/** Returns the function that shows the text so far. Unless that `isWhole`, more may be added to it. */
export function markdown(context: Context, root: HTMLElement): (text: string, isWhole: boolean) => void {
  let parser: ReturnType<typeof openParser> | undefined = openParser(context, root);
  let text = "";
  let whole = false;
  let written = 0;
  let ended = false;
  let waiting = false;

  function pump() {
    // A last sign waits for the character that says what it is.
    const available = text.length - Number(!whole && /[_*]/.test(text.slice(-1)));
    const end = Math.max(written, Math.min(available, written + SLICE_CHARS));
    const from = Math.max(0, written - 1);
    const slice = disguise(text.slice(from, end + 1)).slice(written - from, end - from);
    written = end;
    waiting = written < available;
    if (waiting) setTimeout(pump, SLICE_MS);
    if (ended) return;
    ended = whole && !waiting;
    try {
      parser?.write(slice.replaceAll("\r", ""));
      if (ended) parser?.end();
    } catch {
      parser = undefined;
    }
    // What cannot be parsed is shown as it was written.
    if (!parser) root.textContent = text.slice(0, written);
  }

  return (next, isWhole) => {
    if (next !== text && (ended || !next.startsWith(text))) {
      root.replaceChildren();
      parser = openParser(context, root);
      written = 0;
      ended = false;
    }
    text = next;
    whole = isWhole;
    if (!waiting) pump();
  };
}
