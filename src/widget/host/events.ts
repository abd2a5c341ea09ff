/**
 * From outside, typing in the widget looks like keys pressed on a plain element, which a page takes for its shortcuts.
 * And a smooth-scroll library cancels each wheel event that reaches it, to move the page instead.
 */
const PRIVATE_EVENTS = ["keydown", "keypress", "keyup", "paste", "wheel", "touchmove"];

export function guardEvents(root: HTMLElement): void {
  for (const type of PRIVATE_EVENTS) root.addEventListener(type, (event) => event.stopPropagation(), { passive: true });
  root.addEventListener("click", ignoreDoubleClick, { capture: true });
}

/** The first click of two may put another button under the pointer, such as the next call's Allow. */
function ignoreDoubleClick(event: MouseEvent): void {
  if (event.detail < 2 || !(event.target as Element).closest("button")) return;
  event.preventDefault();
  event.stopPropagation();
}
