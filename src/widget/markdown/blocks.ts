// Block tokens to views. `isOpen` is passed down to the last piece of text, which may be half written.

import type { Tokens } from "marked";
import type { Answer } from "./answer.ts";
import { codeBlock } from "./code-block.tsx";
import { formula } from "./formula.ts";
import { inlineViews } from "./inline.ts";
import type { AnswerToken } from "./lexer.ts";
import { cached, element, type View } from "./patch.ts";

type Leaf = Tokens.Paragraph | Tokens.Heading | Tokens.Text;

/** `owner` is the element that the views will be the children of. */
export function blockViews(answer: Answer, owner: HTMLElement, tokens: unknown[], isOpen: boolean): View[] {
  const blocks = (tokens as AnswerToken[]).filter(({ type }) => type !== "space");
  return blocks.flatMap((token, index) => {
    const isLast = isOpen && index === blocks.length - 1;
    const leaf = (tag: string, className: string | undefined, content: Leaf) =>
      cached(tag, { class: className }, isLast + content.text, (parent) => leafViews(answer, parent, content, isLast));

    switch (token.type) {
      case "paragraph":
        return leaf("p", undefined, token);
      case "heading":
        // Whatever their level in the answer, in the page's outline they are all below the widget's own heading.
        return leaf("h3", `level-${token.depth}`, token);
      case "text": {
        // marked gives some lines of one paragraph as tokens of their own.
        const lineBreak = blocks[index - 1]?.type === "text" ? "\n" : "";
        return [lineBreak, ...leafViews(answer, owner, token, isLast)];
      }
      case "checkbox":
        return checkbox(token);
      case "blockquote":
        return cached("blockquote", {}, isLast + token.raw, (parent) =>
          blockViews(answer, parent, token.tokens, isLast),
        );
      case "list":
        return list(answer, token, isLast);
      case "table":
        return table(answer, token, isLast);
      case "code":
        return codeBlock(answer.context, token.text.replace(/\n$/, ""), token.lang);
      case "formulaBlock":
        return formula(answer, token);
      case "hr":
        return element("hr");
      case "def":
        return [];
      default:
        return element("p", { class: "plain" }, [token.raw.trimEnd()]);
    }
  });
}

function leafViews(answer: Answer, owner: HTMLElement, { text, tokens }: Leaf, isOpen: boolean): View[] {
  // The only inline token that comes with a block is the checkbox of a task in a loose list.
  const box = tokens?.[0] as Tokens.Checkbox | undefined;
  return [...(box ? checkbox(box) : []), ...inlineViews(answer, owner, text.slice(box?.raw.length), isOpen)];
}

const checkbox = ({ checked }: Tokens.Checkbox) => [element("span", { class: "task" }, [checked ? "☑" : "☐"]), " "];

function list(answer: Answer, { ordered, start, loose, items }: Tokens.List, isOpen: boolean): View {
  const views = items.map(({ raw, tokens }, index) => {
    const isLast = isOpen && index === items.length - 1;
    return cached("li", {}, `${isLast}${loose}${raw}`, (parent) => blockViews(answer, parent, tokens, isLast));
  });
  return element(ordered ? "ol" : "ul", { start: ordered && start !== 1 ? start : undefined }, views);
}

function table(answer: Answer, { header, rows }: Tokens.Table, isOpen: boolean): View {
  const views = [header, ...rows].map((cells, index) => {
    const openCell = isOpen && index > 0 && index === rows.length ? cells.findLast(({ text }) => text) : undefined;
    const key = !!openCell + cells.map(({ text, align }) => `${align} ${text}`).join("\n");
    return cached("tr", {}, key, (row) =>
      cells.map((cell) =>
        // An empty header is a fault to a screen reader.
        element(
          index === 0 && cell.text ? "th" : "td",
          { class: cell.align ?? undefined },
          inlineViews(answer, row, cell.text, cell === openCell),
        ),
      ),
    );
  });
  return element("div", { class: "table", tabindex: 0 }, [element("table", {}, views)]);
}
