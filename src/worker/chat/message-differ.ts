import type { Message } from "../../core/chat.ts";
import type { Draft } from "../../core/journal.ts";
import { diff, type Patch } from "../../core/patch.ts";
import type { State, Turn } from "../../core/state.ts";
import { draftToMessage, toMessage } from "../../core/view.ts";

/** Remembers which messages the page has, so that it is sent only what has changed. */
export class MessageDiffer {
  readonly #turns: Turn[] = [];
  /** What the page has after those turns: the draft, and messages that are queued. */
  #pending: Message[] = [];

  patch(state: State, draft: Draft | undefined): Patch {
    let keep = Math.min(this.#turns.length, state.turns.length);
    while (keep > 0 && this.#turns[keep - 1] !== state.turns[keep - 1]) keep--;

    const before = [...this.#turns.splice(keep).map(toMessage), ...this.#pending];
    const changed = state.turns.slice(keep);
    for (const turn of changed) this.#turns.push(turn);
    this.#pending = [
      ...(draft?.parts.length ? [draftToMessage(draft)] : []),
      ...state.queue.map(({ turn }) => ({ ...toMessage(turn), queued: true })),
    ];
    return diff(keep, before, [...changed.map(toMessage), ...this.#pending]);
  }
}
