import type { Agent, Chat } from "tabloop";
import type { LocalModel } from "tabloop/local";
import type { Strings } from "./strings/index.ts";

/**
 * `<tabloop-chat>`. With no `agent` it makes one from its attributes.
 *
 * @example
 * const element = document.createElement("tabloop-chat");
 * element.agent = createAgent({ model: { provider: "anthropic", id: "claude-sonnet-5-6" }, tools });
 * element.addEventListener("chatchange", () => console.log(element.chat.id));
 * document.body.append(element);
 */
export interface TabloopChatElement extends HTMLElement {
  agent: Agent;
  /** The chat on show, at first the one that was last used. Reading it starts the worker. A change fires `chatchange`. */
  chat: Chat;
  /** Whether a launcher's panel is open. */
  open: boolean;
  /** Replacements for any of the built-in texts. */
  strings: Partial<Strings>;
  /** Prompts that an empty chat offers. */
  suggestions: readonly string[];
  /** What the set-up screen offers to a visitor who has no key. */
  localModel: LocalModel | undefined;
  /** Shows the screen for choosing a model and entering a key. */
  showSetup(): void;
}
