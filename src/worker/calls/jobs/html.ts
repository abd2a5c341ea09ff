// A worker has no DOMParser, so this reads tags as they come. It takes linear time on any input.

/** Elements whose content is not for reading. */
const HIDDEN = /^(script|style|template|svg|iframe|noscript)$/;
const BLOCK =
  /^(p|div|br|hr|h\d|[uod]l|d[dt]|tr|table|pre|title|blockquote|section|article|header|footer|nav|main|aside|form|option|summary|(fig)?caption)$/;

/** The marks around text whose meaning depends on how it is drawn: 7^(50) is not 750. */
const MARKS = new Map([
  ["sup", ["^(", ")"]],
  ["sub", ["_(", ")"]],
  ["del", ["~~", "~~"]],
  ["s", ["~~", "~~"]],
]);

/** The named characters that are common in prose. Others stay as they are written, which a model can read. */
const ENTITIES = new Map(
  "amp& lt< gt> quot\" apos' nbsp\u00a0 ndash– mdash— lsquo‘ rsquo’ ldquo“ rdquo” hellip… copy© euro€ pound£ deg° middot·"
    .split(" ")
    .map((entry) => [entry.slice(0, -1), entry.slice(-1)]),
);

/** The readable text of a page. Headings, lists and links are written as in Markdown. */
export function htmlToText(html: string, url: string): string {
  // Text, a comment, a declaration, or a tag. Each may end with the input, so that none fails and is tried again.
  const token =
    /([^<]+|<+(?![a-z/!?]))|<!--.*?(?:-->|$)|<(\/?)([a-z][^\s/>]*)((?:[^>=]+|=\s*(?:"[^"]*"|'[^']*')?)*)>?|<[^>]*>?/gis;
  const pieces: string[] = [];
  let base = url;
  let link: { href: string; start: number } | undefined;
  let inPre = false;
  let inCode = false;
  let cells = 0;
  /** The last token, if it was a closing tag. */
  let closed = "";
  /** The white space that is due before the next text. */
  let gap = "";
  /** What opens the next text: a bullet, a heading's mark. */
  let lead = "";

  function write(text: string): void {
    if (!text) return;
    pieces.push(gap + lead, text);
    gap = lead = "";
  }

  function endLink(): void {
    if (link && pieces.length > link.start) {
      pieces[link.start] += "[";
      pieces.push(`](${link.href})`);
    }
    link = undefined;
  }

  for (let match = token.exec(html); match; match = token.exec(html)) {
    const [, text, closes, tag = "", attributes = ""] = match;
    const name = tag.toLowerCase();
    // With no styles to read, spans that touch may be the cells of a row.
    if (!inPre && !inCode && !closes && name === closed && /^(span|a|button|label)$/.test(name)) gap ||= " ";
    closed = closes ? name : "";
    if (text && inPre) write(decode(text));
    else if (text) {
      const words = decode(text).replace(/\s+/g, " ");
      if (words.startsWith(" ")) gap ||= " ";
      write(words.trim());
      if (words.endsWith(" ")) gap ||= " ";
    } else if (HIDDEN.test(name)) {
      if (closes || (name === "svg" && attributes.endsWith("/"))) continue;
      const end = new RegExp(`</${name}|$`, "gi");
      end.lastIndex = token.lastIndex;
      token.lastIndex = end.exec(html)?.index ?? html.length;
    } else if (name === "a") {
      endLink();
      const href = resolve(attribute(attributes, "href"), base);
      if (href) link = { href, start: pieces.length };
    } else if (name === "base") base = resolve(attribute(attributes, "href"), url) ?? base;
    else if (MARKS.has(name)) write(MARKS.get(name)?.[closes ? 1 : 0] ?? "");
    else if (name === "code") inCode = !closes;
    else if (name === "img") write(attribute(attributes, "alt").trim());
    else if (/^t[dh]$/.test(name)) {
      if (closes || cells++ === 0) continue;
      gap ||= " ";
      lead += "| ";
    } else if (name === "li" || BLOCK.test(name)) {
      gap = "\n";
      if (name === "pre") inPre = !closes;
      if (name === "li" || /^h\d/.test(name)) lead = closes ? "" : `${"#".repeat(Number(name[1])) || "-"} `;
      if (name === "tr") [lead, cells] = ["", 0];
    }
  }
  endLink();
  return pieces.join("").trim();
}

function attribute(attributes: string, name: string): string {
  for (const [, key, ...values] of attributes.matchAll(/([^\s=]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S*)))?/g)) {
    if (key?.toLowerCase() === name) return decode(values.join(""));
  }
  return "";
}

/** The absolute address of a link that leads somewhere else. */
function resolve(href: string, base: string): string | undefined {
  const url = /^[^#]/.test(href) && URL.canParse(href, base) ? new URL(href, base).href : "";
  return /^(https?|mailto|tel):/.test(url) ? url : undefined;
}

function decode(text: string): string {
  return text.replace(/&(#?)(\w{1,8});/g, (entity, isNumber: string, name: string) => {
    if (!isNumber) return ENTITIES.get(name) ?? entity;
    const code = Number(`0${name}`);
    return code > 0 && code <= 0x10ffff ? String.fromCodePoint(code).toWellFormed() : entity;
  });
}
