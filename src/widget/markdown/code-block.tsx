import { render } from "preact";
import { type Context, WidgetContext } from "../context.ts";
import { CopyButton } from "../copy-button.tsx";
import { loadHighlighter } from "../extras.ts";
import { decodeEntities } from "./inline.ts";
import { onDemand } from "./on-demand.ts";
import { cached, element, type View } from "./patch.ts";

/** Long code is drawn in chunks of whole lines, so that only the last is highlighted and laid out again as it grows. */
const CHUNK_CHARS = 1500;
/** A comment or a string may have begun in an earlier chunk, so this many are read together. */
const CHUNKS_READ_TOGETHER = 8;
/** A longer chunk is minified code or data, and is not highlighted. */
const MAX_HIGHLIGHTED = 3000;

const highlighter = onDemand(loadHighlighter);

export function codeBlock(context: Context, code: string, info = ""): View {
  const [language = ""] = info.split(/\s/);
  const chunks = chunksOf(code);

  function highlighted(index: number, owner: HTMLElement): View[] {
    const chunk = chunks[index] ?? "";
    const library = language && chunk.length <= MAX_HIGHLIGHTED && highlighter(owner);
    if (!library) return [chunk];
    const earlier = chunks.slice(index - (index % CHUNKS_READ_TOGETHER), index).join("");
    const before = earlier.slice(-CHUNKS_READ_TOGETHER * MAX_HIGHLIGHTED);
    let offset = -before.length;
    return library.highlight(before + chunk, language).map(({ text, kind }) => {
      const shown = text.slice(Math.max(0, -offset));
      offset += text.length;
      return kind && shown ? element("span", { class: kind }, [shown]) : shown;
    });
  }

  const header: View = {
    tag: "div",
    attributes: { class: "row" },
    key: language,
    fill: (row) =>
      render(
        <WidgetContext.Provider value={context}>
          {decodeEntities(language, row)}
          <CopyButton text={() => row.nextSibling?.textContent ?? ""} />
        </WidgetContext.Provider>,
        row,
      ),
  };
  const body = cached("code", {}, `${language}\n${code}`, (parent) => [
    ...highlighted(0, parent),
    ...chunks
      .slice(1)
      .map((chunk, index) => cached("span", { class: "chunk" }, chunk, (span) => highlighted(index + 1, span))),
  ]);
  return element("div", { class: "code", part: "code", dir: "ltr" }, [header, element("pre", { tabindex: 0 }, [body])]);
}

function chunksOf(code: string): string[] {
  const chunks = [];
  for (let start = 0; start < code.length; ) {
    const end = code.indexOf("\n", start + CHUNK_CHARS) + 1 || code.length;
    chunks.push(code.slice(start, end));
    start = end;
  }
  return chunks;
}
