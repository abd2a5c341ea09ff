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
    if (document.activeElement?.matches(PRIVATE)) return;
    const selection = getSelection();
    selected = selection?.isCollapsed === false ? selection.getRangeAt(0).cloneRange() : undefined;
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
      selection: (selected && readable(document.body, selected)) || undefined,
      text: readable(document.body),
    }),
  };
}
