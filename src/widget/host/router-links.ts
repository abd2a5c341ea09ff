import { navigateTool, type ToolContext } from "tabloop";
import { hasRouter } from "../attributes.ts";

/** With the attribute `router`, a link in an answer goes as `go_to_page` does. Most routers cannot see into the widget. */
export function routeLinks(element: HTMLElement, root: HTMLElement): void {
  root.addEventListener("click", (event) => {
    const link = (event.target as Element).closest<HTMLAnchorElement>("a[href]:not([target])");
    const wantsNewTab = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
    if (link?.origin !== location.origin || wantsNewTab || !hasRouter(element)) return;
    event.preventDefault();
    // The tool refuses what is no page, such as a PDF, and the browser then opens that.
    goTo(link.href).catch(() => location.assign(link.href));
  });
}

async function goTo(url: string): Promise<void> {
  const context: Pick<ToolContext, "afterStep"> = { afterStep: (go) => void go() };
  await navigateTool({ router: true }).run({ url }, context as ToolContext);
}
