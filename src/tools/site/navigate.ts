import * as v from "valibot";
import type { Tool } from "../define.ts";

/**
 * A tool that takes the user to another page of this origin. The run goes on there, if that page opens the same chat.
 *
 * @example
 * const agent = createAgent({ model, tools: [siteSearchTool(), navigateTool()] });
 */
export function navigateTool(): Tool {
  const tool: Tool<{ url: string }> = {
    name: "go_to_page",
    description: "Take the user to a page of this site. The chat goes on there.",
    input: v.object({ url: v.string() }),
    async run({ url }, { signal, afterStep }) {
      // The run would be stranded on an error page or a download. This mode refuses other origins, by redirect too.
      const target = new URL(url, document.baseURI);
      const response =
        target.href.startsWith(`${location.origin}/`) &&
        (await fetch(target, { method: "HEAD", mode: "same-origin", signal }).catch(() => {}));
      // 405: the host takes no HEAD, so it cannot be told.
      const isPage =
        response &&
        (response.status === 405 || (response.ok && response.headers.get("content-type")?.includes("html")));
      if (!isPage) {
        throw new Error(`Found no page of this site at ${target}. Use a URL from a link or a search.`);
      }
      afterStep(() => {
        const [page, fragment] = target.href.split("#");
        const stays = fragment !== undefined && page === location.href.split("#")[0];
        location.assign(target);
        // While this is pending the run makes no request, which the unloading would only cut.
        return stays || new Promise(() => {});
      });
      return `The user is now at ${target}`;
    },
  };
  return tool;
}
