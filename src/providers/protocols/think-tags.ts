import { type Emit, emitDelta } from "../protocol.ts";

const OPEN = "<think>";
const CLOSE = "</think>";

/**
 * Emits text, but as reasoning what stands in `<think>` tags at its very start. Later tags are the answer's own
 * words. It holds back only what may yet turn out to be a tag, until `flush`.
 */
export function splitThinkTags(emit: Emit): { write(delta: string): void; flush(): void } {
  let stage: "start" | "thinking" | "gap" | "answer" = "start";
  let blank = "";
  let held = "";

  function write(delta: string): void {
    let text = held + delta;
    held = "";
    if (stage === "start") {
      const rest = text.trimStart();
      if (OPEN.startsWith(rest)) {
        blank += text.slice(0, text.length - rest.length);
        held = rest;
        return;
      }
      stage = rest.startsWith(OPEN) ? "thinking" : "answer";
      text = stage === "thinking" ? rest.slice(OPEN.length) : blank + text;
      blank = "";
    }
    if (stage === "thinking") {
      const end = text.indexOf(CLOSE);
      if (end < 0) {
        const tail = text.slice(Math.max(0, text.lastIndexOf("<")));
        if (CLOSE.startsWith(tail)) held = tail;
        emitDelta(emit, "reasoning", text.slice(0, text.length - held.length));
        return;
      }
      emitDelta(emit, "reasoning", text.slice(0, end));
      text = text.slice(end + CLOSE.length);
      stage = "gap";
    }
    if (stage === "gap") text = text.trimStart();
    if (emitDelta(emit, "text", text)) stage = "answer";
  }

  function flush(): void {
    emitDelta(emit, stage === "thinking" ? "reasoning" : "text", blank + held);
    blank = held = "";
  }

  return { write, flush };
}
