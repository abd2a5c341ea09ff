// The header, and whichever screen is below it.

import type { Chat, Snapshot } from "tabloop";
import { chatList } from "./chat-list.ts";
import type { Context, Settings } from "./context.ts";
import { conversation } from "./conversation.ts";
import { type Child, fill, h } from "./dom.ts";
import { iconButton } from "./icons.ts";
import { errorNotice } from "./notice.ts";
import { type SetupOptions, setup } from "./setup/setup.ts";

export interface PanelHost {
  /** The user has picked a saved chat, or with no id a new one. */
  pick(id?: string): void;
  changed(snapshot: Snapshot): void;
  /** The button that closes a floating panel. */
  close: Child;
}

interface Screen {
  node: HTMLElement;
  focus(): void;
  dispose?(): void;
}

export type Panel = ReturnType<typeof panel>;

export function panel(settings: Settings, host: PanelHost) {
  const { agent, models, strings } = settings;
  const header = h("div", { class: "row", part: "header" });
  const heading = h("h2");
  const modelName = h("small");
  const titles = h("div", "grow", heading, modelName);
  const failure = h("div");
  const voice = h("div", { class: "unseen", "aria-live": "polite" });
  const node = h("div", "screen");

  const context: Context = {
    ...settings,
    announce: (text) => fill(voice, text),
    report(error) {
      const dismiss = () => {
        fill(failure);
        focus();
      };
      fill(failure, errorNotice(strings, error, iconButton("close", strings.close, dismiss)));
    },
  };

  let main: ReturnType<typeof conversation> | undefined;
  /** The screen that covers the conversation. */
  let cover: Screen | undefined;

  const pick = (id?: string) => {
    host.pick(id);
    show();
    focus();
  };
  const back = iconButton("back", strings.back, () => show());
  const chats = iconButton("list", strings.chats, () => show(chatList(context, main?.chat.id, pick), strings.chats));
  const adjust = iconButton("settings", strings.settings, () => setUp());
  const add = iconButton("add", strings.newChat, () => pick());

  const focus = () => (cover ?? main)?.focus();

  function drawHeader() {
    const name = cover ? "" : (agent.model[0]?.id ?? "");
    if (modelName.textContent !== name) modelName.textContent = name;
  }

  /** Shows a screen, or else the conversation. Focus goes along only if it was here: the page's own is never taken. */
  function show(screen?: Screen, title = strings.heading) {
    const hadFocus = node.matches(":focus-within");
    cover?.dispose?.();
    cover = screen;
    heading.textContent = title;
    drawHeader();
    fill(header, cover ? back : chats, titles, !cover && models.adjustable() && adjust, !cover && add, host.close);
    fill(failure);
    if (main) main.node.hidden = !!cover;
    fill(node, header, failure, main?.node, cover?.node, voice);
    if (hadFocus) focus();
  }

  function setUp(options?: Omit<SetupOptions, "done">) {
    const done = () => {
      show();
      main?.keyGiven();
    };
    show(setup(context, { ...options, done }), strings.settings);
  }

  function dispose() {
    main?.dispose();
    cover?.dispose?.();
  }

  show();
  return {
    node,
    focus,
    setUp,
    dispose,
    report: context.report,
    /** Asks for a model, if there is none that could answer. */
    async greet() {
      if (!(await models.ready().catch(() => true)) && !cover) setUp();
      drawHeader();
    },
    showChat(chat: Chat) {
      if (chat === main?.chat) return;
      main?.dispose();
      main = conversation(context, chat, {
        setUp: (problem) => setUp({ problem }),
        changed(snapshot) {
          drawHeader();
          host.changed(snapshot);
        },
      });
      show();
    },
  };
}
