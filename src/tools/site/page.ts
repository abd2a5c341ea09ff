import type { Tool } from "../define.ts";
import { PRIVATE, readable } from "./readable.ts";

/**
 * A tool that reads the open page, and what the user has selected on it. It never reads form values, what is
 * editable or hidden, or what has the attribute `data-tabloop-ignore`.
 *
 * @example
 * const agent = createAgent({ model, tools: [pageTool()] });
 */
export function pageTool(): Tool {
  let selected: Range | undefined;

  // Moving to the chat's text box to ask about a selection is what clears it.
  function remember(): void {
    const selection = getSelection();
    if (selection?.rangeCount && !selection.isCollapsed && readable(document.body, selection.getRangeAt(0))) {
      selected = selection.getRangeAt(0).cloneRange();
    } else if (!document.activeElement?.matches(PRIVATE)) selected = undefined;
  }
  if (globalThis.document) {
    document.addEventListener("selectionchange", remember);
    remember();
  }

  return {
    name: "read_page",
    description: "Read the page that the user is on, and the text that they selected.",
    readOnly: true,
    run: () => ({
      url: location.href,
      title: document.title,
      selection: selected && readable(document.body, selected),
      text: readable(document.body),
    }),
  };
}
