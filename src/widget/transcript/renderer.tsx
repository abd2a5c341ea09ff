// The cards that a site draws itself, with `element.renderers`.

import { useId, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { ToolPart } from "tabloop";
import { type Context, useWidget } from "../context.ts";
import type { Result } from "./call-result.ts";

type Renderer = Context["renderers"][string];

export function useRenderer(name: string): Renderer | undefined {
  const { renderers } = useWidget();
  return Object.hasOwn(renderers, name) ? renderers[name] : undefined;
}

/** What the site draws for a question or a whole result. Any other state, an approval above all, gets the plain card. */
export function useSiteNode(renderer: Renderer | undefined, call: ToolPart, { output, isWhole }: Result) {
  return useMemo(() => {
    if (!renderer || !(call.state === "question" || (call.state === "done" && isWhole))) return undefined;
    try {
      const node: unknown = renderer(call, output);
      if (node instanceof Node || node === undefined || node === null) return node;
      throw new TypeError(`The renderer of ${call.name} must return a DOM node, or nothing for the plain card.`);
    } catch (error) {
      reportError(error);
      return undefined;
    }
  }, [renderer, call, isWhole]);
}

/** The node is a child of the element, shown through a slot, so that the page's styles apply to it and ours do not. */
export function SiteCard({ node, onFocusLoss }: { node: Node; onFocusLoss(): void }) {
  const slot = useRef<HTMLSlotElement>(null);
  const name = useId();

  useLayoutEffect(() => {
    const { host } = (slot.current as HTMLSlotElement).getRootNode() as ShadowRoot;
    const holder = Object.assign(document.createElement("div"), { slot: name });
    holder.append(node);
    host.append(holder);
    return () => {
      if (holder.matches(":focus-within")) onFocusLoss();
      holder.remove();
    };
  }, [node]);

  return <slot name={name} ref={slot} />;
}
