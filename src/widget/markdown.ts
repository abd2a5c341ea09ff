// Streams Markdown into elements. The parser only names tokens: every element and attribute is made here.

import * as smd from "streaming-markdown";
import type { Context } from "./context.ts";
import { copyButton } from "./copy.ts";
import { assign, button, h } from "./dom.ts";
import { format } from "./strings.ts";

/** How much is parsed and laid out in one task, so that a long answer never holds up the page. */
const SLICE_CHARS = 2000;
const SLICE_MS = 16;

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
const disguise = (text: string) => text.replace(LITERAL, (sign) => GUISES.charAt(SIGNS.indexOf(sign)));
const reveal = (text: string) => text.replace(/[\ufdd0-\ufdd2]/g, (guise) => SIGNS.charAt(GUISES.indexOf(guise)));

/** Returns the function that shows the text so far. Unless that `isWhole`, more may be added to it. */
export function markdown(context: Context, root: HTMLElement): (text: string, isWhole: boolean) => void {
  let parser = smd.parser(renderer(context, root));
  let text = "";
  let whole = false;
  let written = 0;
  let ended = false;
  let waiting = false;

  function pump() {
    // A last sign waits for the character that says what it is.
    const available = text.length - Number(!whole && /[_*]/.test(text.slice(-1)));
    const end = Math.max(written, Math.min(available, written + SLICE_CHARS));
    const from = Math.max(0, written - 1);
    const slice = disguise(text.slice(from, end + 1)).slice(written - from, end - from);
    smd.parser_write(parser, slice.replaceAll("\r", ""));
    written = end;
    waiting = written < available;
    if (waiting) setTimeout(pump, SLICE_MS);
    else if (whole && !ended) {
      smd.parser_end(parser);
      ended = true;
    }
  }

  return (next, isWhole) => {
    if (next !== text && (ended || !next.startsWith(text))) {
      root.replaceChildren();
      parser = smd.parser(renderer(context, root));
      written = 0;
      ended = false;
    }
    text = next;
    whole = isWhole;
    if (!waiting) pump();
  };
}

interface Open {
  token: number;
  node: HTMLElement;
  /** Of a link or an image, as it was written. */
  address?: string;
}

function renderer(context: Context, root: HTMLElement): smd.Renderer<undefined> {
  const base: Open = { token: smd.DOCUMENT, node: root };
  const stack: Open[] = [];
  const top = () => stack.at(-1) ?? base;

  return {
    data: undefined,
    add_token(_, token) {
      const parent = top().node;
      const [node, outer = node] = create(context, token, parent);
      parent.append(outer);
      stack.push({ token, node });
    },
    add_text(_, text) {
      const { node } = top();
      if (node.lastChild instanceof Text) node.lastChild.appendData(reveal(text));
      else node.append(reveal(text));
    },
    set_attr(_, attribute, value) {
      const open = top();
      if (attribute === smd.START) assign(open.node, { start: value });
      else if (attribute === smd.CHECKED) open.node.textContent = "☑";
      else if (attribute === smd.LANG) open.node.closest(".code")?.firstChild?.firstChild?.before(reveal(value));
      else open.address = reveal(value);
    },
    end_token() {
      finish(context, stack.pop() ?? base);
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

function finish(context: Context, { token, node, address }: Open): void {
  if (token === smd.RAW_URL) {
    // The parser reads an address up to the next space, and so takes in the punctuation after it.
    const text = node.textContent;
    const url = trimAddress(text);
    node.textContent = url;
    node.after(text.slice(url.length));
    link(node, url);
  } else if (token === smd.LINK || token === smd.IMAGE) {
    if (address === undefined) node.replaceWith(token === smd.LINK ? "[" : "![", ...node.childNodes, "]");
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
