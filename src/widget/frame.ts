// What the panel sits in: a box in the page, or a window that a floating button opens.

import { assign, type Child, h, isComposing } from "./dom.ts";
import { iconButton, relabel } from "./icons.ts";
import type { Strings } from "./strings.ts";

/** Where a floating panel fills the screen. The style sheet has the same query. */
const SMALL_SCREEN = "(max-width: 480px), (max-height: 480px)";

export interface Frame {
  nodes: HTMLElement[];
  /** Takes the panel. */
  box: HTMLElement;
  close?: Child;
  show?(open: boolean): void;
  /** Marks the launcher while a run goes on, or waits, behind it. */
  mark?(status: string): void;
  dispose?(): void;
}

export function inlineFrame({ heading }: Strings): Frame {
  const box = h("section", { part: "panel", "aria-label": heading });
  return { nodes: [box], box };
}

export function floatingFrame(strings: Strings, toggle: (open: boolean) => void): Frame {
  const small = matchMedia(SMALL_SCREEN);
  const launcher = iconButton("chat", strings.open, () => toggle(!box.open), "launcher");
  const box = h("dialog", {
    part: "panel",
    "aria-label": strings.heading,
    oncancel: () => toggle(false),
    onclick({ target }: Event) {
      // The page that a link leads to would be hidden.
      if (small.matches && (target as Element).closest("a[href]:not([target])")) toggle(false);
    },
    onkeydown: (event: KeyboardEvent) => event.key === "Escape" && !isComposing(event) && toggle(false),
  });

  function show(open: boolean) {
    const hadFocus = box.matches(":focus-within");
    relabel(launcher, open ? "close" : "chat", open ? strings.close : strings.open);
    assign(launcher, { "aria-expanded": String(open) });
    // When it hides the page, the keyboard must not reach the page either.
    const modal = open && small.matches;
    if (open === box.open && modal === box.matches(":modal")) return;
    box.close();
    if (modal) box.showModal();
    else box.open = open;
    if (hadFocus && !open) launcher.focus();
  }
  small.onchange = () => show(box.open);

  return {
    nodes: [launcher, box],
    box,
    close: iconButton("close", strings.close, () => toggle(false)),
    show,
    mark: (status) => launcher.dataset.status === status || assign(launcher, { "data-status": status }),
    dispose() {
      small.onchange = null;
    },
  };
}
