import type { PageCommand } from "../core/bridge.ts";
import { webStorage } from "./web-storage.ts";

/**
 * A chat's commands on their way to the journal. They arrive in the order in which they were given, however long
 * each takes to build. If the page is left first, the next one to open the chat in this tab delivers them.
 */
export class Outbox<Reply> {
  readonly #stash;
  readonly #deliver: (command: PageCommand) => Promise<Reply>;
  readonly #waiting = new Set<{ command?: PageCommand }>();
  #last: Promise<unknown> = Promise.resolve();

  constructor(key: string, deliver: (command: PageCommand) => Promise<Reply>) {
    this.#stash = webStorage<PageCommand[]>("sessionStorage", key);
    this.#deliver = deliver;
  }

  post(building: PageCommand | Promise<PageCommand>): Promise<Reply> {
    const letter: { command?: PageCommand } = {};
    const built = Promise.resolve(building).then((command) => {
      letter.command = command;
      return command;
    });
    // One that cannot be built says so when its turn comes.
    built.catch(() => {});
    this.#waiting.add(letter);
    const reply = this.#last.then(() => built).then(this.#deliver);
    this.#last = reply.catch(() => {}).then(() => this.#waiting.delete(letter));
    return reply;
  }

  stash(): void {
    const commands = [...this.#waiting].flatMap(({ command }) => command ?? []);
    if (commands.length > 0) this.#stash.write(commands);
  }

  unstash(): PageCommand[] {
    const commands = this.#stash.read() ?? [];
    if (commands.length > 0) this.#stash.write(undefined);
    return commands;
  }
}
