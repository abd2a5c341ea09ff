import { type Agent, type Chat, finishOpenRouterSignIn } from "tabloop";
import type { LocalModel } from "tabloop/local";
import {
  AGENT_ATTRIBUTES,
  ATTRIBUTES,
  agentFor,
  type LocalLoader,
  localeOf,
  offerOf,
  read,
  readList,
  refuseKeys,
} from "./attributes.ts";
import { fill, h } from "./dom.ts";
import { type Frame, floatingFrame, inlineFrame } from "./frame.ts";
import { errorNotice } from "./notice.ts";
import { type Panel, panel } from "./panel.ts";
import { type Saved, savedFor } from "./saved.ts";
import { modelChoice } from "./setup/model-choice.ts";
import { type Strings, stringsFor } from "./strings.ts";
import css from "./style.css?inline";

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

const PROPERTIES = ["agent", "chat", "open", "strings", "suggestions", "localModel"] as const;

/** The class is made in here, as there is no `HTMLElement` to extend on a server. */
export function defineElement(loadLocal?: LocalLoader): void {
  if (!globalThis.customElements || customElements.get("tabloop-chat")) return;
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);

  class TabloopChat extends HTMLElement implements TabloopChatElement {
    static observedAttributes = ATTRIBUTES;

    readonly #root = h("div", "root");
    #givenAgent: Agent | undefined;
    #ownAgent: Agent | undefined;
    #chat: Chat | undefined;
    #strings: Partial<Strings> = {};
    #suggestions: readonly string[] | undefined;
    #localModel: LocalModel | undefined;
    #saved: Saved | undefined;
    #frame: Frame | undefined;
    #panel: Panel | undefined;
    /** Opens the chat, and so starts the worker. */
    #start: (() => Promise<void>) | undefined;
    #stale = false;

    constructor() {
      super();
      const shadow = this.attachShadow({ mode: "open" });
      shadow.adoptedStyleSheets = [sheet];
      shadow.append(this.#root);
      // From outside, typing here looks like keys pressed on a plain element, which a page takes for its shortcuts.
      for (const type of ["keydown", "keypress", "keyup", "paste"]) {
        shadow.addEventListener(type, (event) => event.stopPropagation());
      }
      // What was set before the element was defined hides the accessors.
      for (const name of PROPERTIES) {
        if (!Object.hasOwn(this, name)) continue;
        const value = this[name];
        Reflect.deleteProperty(this, name);
        Reflect.set(this, name, value);
      }
    }

    get agent(): Agent {
      if (this.#givenAgent) return this.#givenAgent;
      // Whoever reads it may send at once, so it needs its model now.
      this.#refresh();
      this.#ownAgent ??= agentFor(this);
      return this.#ownAgent;
    }
    set agent(agent: Agent) {
      if (agent === (this.#givenAgent ?? this.#ownAgent)) return;
      this.#dropOwnAgent();
      this.#givenAgent = agent;
      this.#chat = undefined;
      this.#invalidate();
    }

    get chat(): Chat {
      const { agent } = this;
      const { tab, device } = this.#memory;
      const chat = this.#chat ?? agent.chat(tab.get().chatId ?? device.get().chatId);
      this.chat = chat;
      return chat;
    }
    set chat(chat: Chat) {
      if (chat === this.#chat) return;
      this.#chat = chat;
      for (const record of Object.values(this.#memory)) record.set({ chatId: chat.id });
      if (!this.#stale) this.#panel?.showChat(chat);
      this.dispatchEvent(new Event("chatchange"));
    }

    get open(): boolean {
      return !this.hasAttribute("launcher") || !!this.#memory.tab.get().open;
    }
    set open(open: boolean) {
      this.#memory.tab.set({ open });
      this.#frame?.show?.(open);
      if (open) void this.#start?.();
    }

    get strings(): Partial<Strings> {
      return this.#strings;
    }
    set strings(strings: Partial<Strings>) {
      if (!same(strings, this.#strings)) this.#invalidate();
      this.#strings = strings;
    }

    get suggestions(): readonly string[] {
      const listed = read(this, "suggestions")?.split(/[|\n]/) ?? [];
      return this.#suggestions ?? listed.flatMap((text) => text.trim() || []);
    }
    set suggestions(suggestions: readonly string[]) {
      if (!same(suggestions, this.#suggestions)) this.#invalidate();
      this.#suggestions = suggestions;
    }

    get localModel(): LocalModel | undefined {
      return this.#localModel;
    }
    set localModel(model: LocalModel | undefined) {
      if (model !== this.#localModel) this.#invalidate();
      this.#localModel = model;
    }

    showSetup(): void {
      this.#refresh();
      this.open = true;
      void this.#start?.().then(() => {
        this.#panel?.setUp();
        this.#panel?.focus();
      });
    }

    connectedCallback(): void {
      this.#invalidate();
    }

    disconnectedCallback(): void {
      this.#invalidate();
    }

    attributeChangedCallback(name: string, before: string | null, after: string | null): void {
      if (before === after || name === "theme") return;
      if (name === "name") this.#saved = undefined;
      if (AGENT_ATTRIBUTES.includes(name)) this.#dropOwnAgent();
      if (name === "system") this.#ownAgent?.configure({ system: after ?? "" });
      else this.#invalidate();
    }

    get #memory(): Saved {
      this.#saved ??= savedFor(read(this, "name") ?? "default");
      return this.#saved;
    }

    #dropOwnAgent(): void {
      if (!this.#ownAgent) return;
      this.#ownAgent.close();
      this.#ownAgent = this.#chat = undefined;
    }

    /** Settings tend to come several at a time, so they take effect together. */
    #invalidate(): void {
      this.#stale = true;
      queueMicrotask(() => this.#refresh());
    }

    #refresh(): void {
      if (!this.#stale) return;
      this.#stale = false;
      const wasShown = this.#frame;
      this.#frame?.dispose?.();
      this.#panel?.dispose();
      this.#frame = this.#panel = this.#start = undefined;
      fill(this.#root);
      if (this.isConnected) this.#render();
      else if (wasShown) this.#dropOwnAgent();
    }

    #render(): void {
      const locale = localeOf(this);
      const strings = { ...stringsFor(locale) };
      for (const name of ["heading", "greeting"] as const) strings[name] = read(this, name) ?? strings[name];
      Object.assign(strings, this.#strings);
      const toggle = (open: boolean) => {
        this.open = open;
        if (open) void this.#start?.().then(() => this.#panel?.focus());
      };
      const frame = this.hasAttribute("launcher") ? floatingFrame(strings, toggle) : inlineFrame(strings);
      this.#frame = frame;
      fill(this.#root, ...frame.nodes);
      try {
        this.#mount(frame, strings, locale);
      } catch (error) {
        console.error(error);
        fill(frame.box, h("div", "screen padded", errorNotice(strings, error, frame.close)));
      }
      frame.show?.(this.open);
    }

    #mount(frame: Frame, strings: Strings, locale: string): void {
      refuseKeys(this);
      const { agent, localModel, suggestions } = this;
      const saved = this.#memory;
      const offer = offerOf(this, agent === this.#ownAgent, localModel ? async () => localModel : loadLocal);
      const models = modelChoice(agent, saved, offer);
      const imageOrigins = readList(this, "images").map((address) => new URL(address, document.baseURI).origin);
      const view = panel(
        { agent, models, saved, strings, locale, suggestions, imageOrigins },
        {
          close: frame.close,
          changed: ({ status }) => frame.mark?.(status),
          pick: (id) => {
            this.chat = agent.chat(id);
          },
        },
      );
      this.#panel = view;
      fill(frame.box, view.node);

      const applied = models.apply().catch(view.report);
      let started: Promise<void> | undefined;
      const start = () => {
        started ??= applied.then(() => {
          if (view !== this.#panel) return;
          view.showChat(this.chat);
          void view.greet();
        });
        return started;
      };
      this.#start = start;

      const { signingIn, chatId = saved.device.get().chatId } = saved.tab.get();
      if (signingIn) {
        saved.tab.set({ signingIn: false });
        const land = (problem?: unknown) => start().then(() => view.setUp({ problem, signedIn: true }));
        finishOpenRouterSignIn(agent).then((signedIn) => (signedIn ? land() : start()), land);
      } else if (this.open || this.#chat || (chatId && chatId === saved.device.get().running)) void start();
    }
  }
  customElements.define("tabloop-chat", TabloopChat);
}

/** Frameworks set an equal value anew at each render, which must not cost the visitor their focus. */
const same = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);
