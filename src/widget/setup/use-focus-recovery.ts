import { useLayoutEffect, useRef } from "preact/hooks";

/** A ref for a container. If a render removes its focused control, the first match of `selector` gets the focus. */
export function useFocusRecovery<Container extends HTMLElement>(selector: string) {
  const container = useRef<Container>(null);
  const hadFocus = container.current?.matches(":focus-within");
  useLayoutEffect(() => {
    if (!hadFocus || container.current?.matches(":focus-within")) return;
    container.current?.querySelector<HTMLElement>(selector)?.focus();
  });
  return container;
}
