import type { Context } from "./context.ts";
import { h } from "./dom.ts";
import { iconButton, relabel } from "./icons.ts";

export function copyButton({ strings, announce, report }: Context, text: () => string): HTMLButtonElement {
  const element = iconButton("copy", strings.copy, () => copy().catch(report));

  async function copy() {
    if (navigator.clipboard) await navigator.clipboard.writeText(text());
    else {
      // Plain http has only the old way.
      const field = h("textarea", "unseen", text());
      element.after(field);
      field.select();
      document.execCommand("copy");
      field.remove();
      element.focus();
    }
    announce(strings.copied);
    relabel(element, "done", strings.copied);
    setTimeout(() => relabel(element, "copy", strings.copy), 1500);
  }
  return element;
}
