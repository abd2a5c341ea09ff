// Importing this defines <tabloop-chat>. On a server it does nothing.

import { defineElement } from "./element.tsx";
import type { Feedback, Renderers, TabloopChatElement } from "./element-type.ts";

export type { Strings } from "./strings/index.ts";
export type { Feedback, Renderers, TabloopChatElement };

declare global {
  interface HTMLElementTagNameMap {
    "tabloop-chat": TabloopChatElement;
  }
}

defineElement();
