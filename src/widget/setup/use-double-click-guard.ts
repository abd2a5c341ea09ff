import { useRef } from "preact/hooks";

/**
 * Handlers that drop the second half of a double click on a button, where another control may have taken its place:
 * after a change of screen, and on the set-up screen, whose fields move with each step.
 */
export function useDoubleClickGuard(screen: string) {
  /** The screen of the button that the first click was on. */
  const pressedOn = useRef<string | undefined>(undefined);
  function guard(event: MouseEvent) {
    if (event.detail < 2) pressedOn.current = (event.target as Element).closest("button") ? screen : undefined;
    else if (pressedOn.current && (pressedOn.current !== screen || screen === "settings")) {
      event.preventDefault();
      event.stopPropagation();
    }
  }
  // The press alone would move the focus.
  return { onMouseDownCapture: guard, onClickCapture: guard };
}
