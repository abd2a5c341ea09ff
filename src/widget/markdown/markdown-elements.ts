// From Markdown to elements. The parser only names tokens: every element and attribute is made here.

import * as smd from "streaming-markdown";
import type { Context } from "../context.ts";
import { copyButton } from "../copy.ts";
import { assign, button, h } from "../dom.ts";
import { format } from "../strings.ts";

const MAX_DEPTH = 21;

const TAGS: Record<number, keyof HTMLElementTagNameMap> = {
  [smd.PARAGRAPH]: "p",
  [smd.CODE_INLINE]: "code",
  [smd.EQUATION_INLINE]: "code",
  [smd.ITALIC_AST]: "em",
  [smd.ITALIC_UND]: "em",
  [smd.STRONG_AST]: "strong",
  [smd.STRONG_UND]: "strong",
  [smd.STRIKE]: "s",
  [smd.LINK]: "a",
  [smd.RAW_URL]: "a",
  [smd.BLOCKQUOTE]: "blockquote",
  [smd.LINE_BREAK]: "br",
  [smd.RULE]: "hr",
  [smd.LIST_UNORDERED]: "ul",
  [smd.LIST_ORDERED]: "ol",
  [smd.LIST_ITEM]: "li",
  [smd.TABLE_ROW]: "tr",
};

/**
 * The parser takes `snake_case` and `2*3` for emphasis, and `$HOME` for the start of a formula. Such signs pass
 * through it in the guise of Unicode's noncharacters.
 */
const SIGNS = "$_*";
const GUISES = "\ufdd0\ufdd1\ufdd2";
const LITERAL = /\$|(?<=[\p{L}\d])_(?=[\p{L}\d])|(?<=\d)\*(?=\d)/gu;
export const disguise = (text: string) => text.replace(LITERAL, (sign) => GUISES.charAt(SIGNS.indexOf(sign)));
const reveal = (text: string) => text.replace(/[\ufdd0-\ufdd2]/g, (guise) => SIGNS.charAt(GUISES.indexOf(guise)));

interface Open {
  token: number;
  node: HTMLElement;
  /** Of a link or an image, as it was written. */
  address?: string;
}

export function openParser(context: Context, root: HTMLElement) {
  const base: Open = { token: smd.DOCUMENT, node: root };
  const stack: Open[] = [];
  const top = () => stack.at(-1) ?? base;
  /** The parser ends an address at its first ")", even one that belongs to it. Then the real end comes as text. */
  let owesBracket = false;

  const parser = smd.parser({
    data: undefined,
    add_token(_, token) {
      const parent = top().node;
      // Past this depth the parser loses its place, and a browser in the end its stack.
      if (stack.length > MAX_DEPTH) throw new RangeError();
      const [node, outer = node] = create(context, token, parent);
      parent.append(outer);
      stack.push({ token, node });
    },
    add_text(_, disguised) {
      const text = reveal(owesBracket ? disguised.replace(/^\)/, "") : disguised);
      const { node } = top();
      owesBracket = false;
      if (node.lastChild instanceof Text) node.lastChild.appendData(text);
      else node.append(text);
    },
    set_attr(_, attribute, value) {
      const open = top();
      if (attribute === smd.START) assign(open.node, { start: value });
      else if (attribute === smd.CHECKED) open.node.textContent = "☑";
      else if (attribute === smd.LANG) open.node.closest(".code")?.querySelector("button")?.before(reveal(value));
      else if (open.token !== smd.RAW_URL) {
        owesBracket = value.includes("(");
        open.address = reveal(value) + (owesBracket ? ")" : "");
      }
    },
    end_token: () => finish(context, stack.pop() ?? base, parser.pending),
  });

  return {
    /** Throws if the text is nested too deeply. */
    write: (text: string) => smd.parser_write(parser, text),
    end() {
      smd.parser_end(parser);
      for (const open of stack.reverse()) finish(context, open, parser.pending);
    },
  };
}

/** The element that takes a token's content, and the one around it, if any. */
function create(context: Context, token: number, parent: HTMLElement): [node: HTMLElement, outer?: HTMLElement] {
  switch (token) {
    case smd.CODE_BLOCK:
    case smd.CODE_FENCE:
    case smd.EQUATION_BLOCK: {
      const code = h("code");
      const copy = copyButton(context, () => code.textContent);
      return [code, h("div", { class: "code", part: "code" }, h("div", "row", copy), h("pre", { tabindex: 0 }, code))];
    }
    case smd.TABLE: {
      const table = h("table");
      return [table, h("div", { class: "table", tabindex: 0 }, table)];
    }
    case smd.TABLE_CELL:
      return [h(parent.previousSibling ? "td" : "th")];
    case smd.CHECKBOX:
      return [h("span", {}, "☐")];
    default:
      // Whatever their level in the answer, in the page's outline they are all below the widget's own heading.
      if (token >= smd.HEADING_1 && token <= smd.HEADING_6) return [h("h3", token > smd.HEADING_2 ? "minor" : {})];
      return [h(TAGS[token] ?? "span")];
  }
}

/** `unread` is what the parser has seen, and not yet passed on. */
function finish(context: Context, { token, node, address }: Open, unread: string): void {
  if (token === smd.RAW_URL) {
    // The parser reads an address up to the next space, and so takes in the punctuation after it.
    const text = node.textContent;
    const url = trimAddress(text);
    node.textContent = url;
    node.after(text.slice(url.length));
    link(node, url);
  } else if (token === smd.LINK || token === smd.IMAGE) {
    if (address === undefined)
      node.replaceWith(token === smd.LINK ? "[" : "![", ...node.childNodes, unread.startsWith("]") ? unread : "");
    else if (token === smd.LINK) link(node, address);
    else image(context, node, address);
  } else if (node.localName === "th" && !node.textContent.trim()) node.replaceWith(h("td"));
}

function trimAddress(text: string): string {
  let end = text.search(/[<>"\u3000-\u303f\uff00-\uff65]|$/);
  const trailing = text.includes("(") ? ".,;:!?'*" : ".,;:!?'*)";
  while (end > 0 && trailing.includes(text.charAt(end - 1))) end--;
  return text.slice(0, end);
}

/** The address, without any title after it, if its scheme is one of these. */
function resolve(address: string, schemes: RegExp): URL | undefined {
  const [, bare = ""] = /^\s*<?([^\s>]*)/.exec(address) ?? [];
  const url = bare && URL.canParse(bare, document.baseURI) ? new URL(bare, document.baseURI) : undefined;
  return url && schemes.test(url.protocol) ? url : undefined;
}

function link(node: HTMLElement, address: string): void {
  const url = resolve(address, /^(https?|mailto|tel):$/);
  if (!url) node.replaceWith(...node.childNodes);
  // The chat follows the visitor to any page of this site, but not to another site.
  else assign(node, { href: url.href, title: url.href, rel: "noreferrer", target: isOwn(url) ? undefined : "_blank" });
}

const isOwn = (url: URL) => url.origin === location.origin;

/** Loading an image sends its address, and all that a model wrote into it, to its host. So someone must allow that. */
function image({ strings, imageOrigins }: Context, node: HTMLElement, address: string): void {
  const url = resolve(address, /^https?:$/);
  if (!url) return;
  const alt = node.textContent || strings.image;
  const load = () => node.replaceChildren(h("img", { alt, referrerpolicy: "no-referrer", src: url.href }));
  if (imageOrigins.includes(url.origin)) load();
  else {
    const ask = button(format(strings.loadImage, url.host), load);
    ask.title = url.href;
    node.append(" ", ask);
  }
}
