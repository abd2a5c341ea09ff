import { useLayoutEffect, useRef } from "preact/hooks";
import type { FrameProps } from "./frame.tsx";
import { focusedIn } from "./host/focus.ts";
import type { Saved } from "./saved.ts";
import { hasUnfinishedRun } from "./unfinished-run.ts";

/**
 * Moves the focus to the first field of the screen on show: when the visitor opens the panel, when the screen changes
 * under the focus, and on the page that a run has gone on to. Returns the function that does so on demand.
 */
export function useScreenFocus({ root, open }: FrameProps, saved: Saved, screen: string, isLoaded: boolean) {
  const isDue = useRef(false);
  const lastScreen = useRef(screen);
  // Read before the draw, which may remove the element that has the focus.
  if (screen !== lastScreen.current && focusedIn(root)) isDue.current = true;
  lastScreen.current = screen;

  useLayoutEffect(() => {
    if (!open || !isLoaded) return;
    const isRequested = saved.tab.get().focused;
    if (isRequested) saved.tab.set({ focused: false });
    if (isDue.current || isRequested) focusFirstField(root);
    isDue.current = false;
  });

  useLayoutEffect(() => {
    const carryOver = () => saved.tab.set({ focused: open && !!focusedIn(root) && hasUnfinishedRun(saved) });
    addEventListener("pagehide", carryOver);
    return () => removeEventListener("pagehide", carryOver);
  }, [root, open, saved]);

  return () => focusFirstField(root);
}

function focusFirstField(root: HTMLElement): void {
  const screen = root.querySelector(".screen > .screen:not([hidden])");
  const find = (selector: string) => screen?.querySelector<HTMLElement>(selector);
  (find("[data-autofocus]") ?? find("input, select, button"))?.focus();
}
