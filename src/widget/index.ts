// Importing this defines <tabloop-chat>. On a server it does nothing.

import { defineElement, type TabloopChatElement } from "./element.ts";

export type { Strings } from "./strings/index.ts";
export type { TabloopChatElement };

declare global {
  interface HTMLElementTagNameMap {
    "tabloop-chat": TabloopChatElement;
  }
}

defineElement();
