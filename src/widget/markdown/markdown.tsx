import { useLayoutEffect, useRef } from "preact/hooks";
import { useWidget } from "../context.ts";
import { MarkdownRenderer } from "./renderer.ts";

interface MarkdownProps {
  text: string;
  /** False while more may be added to the text. */
  whole: boolean;
  /** The address of the page on which the text was written, for its relative links. */
  base?: string | undefined;
}

/** A long text is drawn over several frames, and the element is `aria-busy` meanwhile. */
export function Markdown({ text, whole, base }: MarkdownProps) {
  const context = useWidget();
  const root = useRef<HTMLDivElement>(null);
  const renderer = useRef<MarkdownRenderer | undefined>(undefined);

  function discard() {
    renderer.current?.stop();
    renderer.current = undefined;
  }

  useLayoutEffect(() => discard, [context, base]);
  useLayoutEffect(() => {
    if (!renderer.current?.continuesWith(text)) discard();
    renderer.current ??= new MarkdownRenderer(root.current as HTMLElement, context, base ?? document.baseURI);
    renderer.current.update(text, whole);
  }, [context, base, text, whole]);

  return <div class="text" ref={root} />;
}
