/** The element inside the widget that has the focus. Unlike `:focus`, it is known in a background tab too. */
export function focusedIn(root: HTMLElement): HTMLElement | null {
  return (root.getRootNode() as ShadowRoot).activeElement as HTMLElement | null;
}

/** Whether nothing on the page has the focus, so that the widget takes it from no one. */
function isFocusFree(): boolean {
  return document.activeElement === document.body;
}

/** A router that moves the element drops its focus. Returns the function that gives it back. */
export function keepFocus(root: HTMLElement): () => void {
  let focused: HTMLElement | null = null;
  const note = () => {
    focused = focusedIn(root);
  };
  root.addEventListener("focusin", note);
  // A move is undone within its task, so only a loss that lasts is the visitor's doing.
  root.addEventListener("focusout", () => setTimeout(note));
  return () => {
    if (isFocusFree()) focused?.focus({ preventScroll: true });
  };
}
