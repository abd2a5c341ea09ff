import { shareIn } from "./match.ts";

/** Enough for the chats that one tab runs at a time. */
const KEPT = 3;

/** What the user said last. A tool is not told which chat it was called in, so it asks by the words of its input. */
export class RecentMessages {
  #messages: string[] = [];

  add(message: string): void {
    this.#messages = [message, ...this.#messages.filter((each) => each !== message)].slice(0, KEPT);
  }

  /** The latest message that shares a word with `input`, or else the latest. Empty after a reload. */
  behind(input: string): string {
    return this.#messages.find((message) => shareIn(input, message) > 0) ?? this.#messages[0] ?? "";
  }
}
