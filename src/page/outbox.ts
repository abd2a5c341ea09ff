import type { PageCommand } from "../core/bridge.ts";
import { sameJson } from "../core/json.ts";
import { webStorage } from "./web-storage.ts";

/** A message without its run's setup, which takes as long as the site's `system` function does. */
export type BareSend = Omit<Extract<PageCommand, { type: "send" }>, "setup">;

/** What is known of a command so far. */
type Known = PageCommand | BareSend;

/**
 * A chat's commands on their way to the journal. They arrive in the order in which they were given, however long
 * each takes to build. If the page is left first, the next one to open the chat in this tab delivers them.
 */
export class Outbox<Reply> {
  readonly #stash;
  readonly #deliver: (command: PageCommand) => Promise<Reply>;
  readonly #waiting = new Set<{ command?: Known | undefined }>();
  #away = false;
  /** Resolves once every command posted so far has been dealt with. */
  delivered: Promise<unknown> = Promise.resolve();

  constructor(key: string, deliver: (command: PageCommand) => Promise<Reply>) {
    this.#stash = webStorage<Known[]>("sessionStorage", key);
    this.#deliver = deliver;
  }

  /** `bare` stands in for a command that is still being built when the page is left. */
  post(building: PageCommand | Promise<PageCommand>, bare?: BareSend | Promise<BareSend>): Promise<Reply> {
    const letter: { command?: Known | undefined } = {};
    for (const stage of [bare, building]) {
      // One that cannot be built says so when its turn comes.
      Promise.resolve(stage).then(
        (command) => {
          letter.command = command;
          // The site's own `pagehide` listener may come after ours.
          if (this.#away) this.stash();
        },
        () => {},
      );
    }
    this.#waiting.add(letter);
    const reply = this.delivered.then(() => building).then(this.#deliver);
    this.delivered = reply.catch(() => {}).then(() => this.#waiting.delete(letter));
    return reply;
  }

  stash(): void {
    this.#away = true;
    const commands = [...this.#waiting].flatMap(({ command }) => command ?? []);
    if (commands.length > 0) this.#stash.write(commands);
  }

  /** What other pages have left. One that is back from the back/forward cache still has its own. */
  unstash(): Known[] {
    this.#away = false;
    const commands = this.#stash.read() ?? [];
    if (commands.length > 0) this.#stash.write(undefined);
    return commands.filter((left) => ![...this.#waiting].some(({ command }) => sameJson(command, left)));
  }
}
