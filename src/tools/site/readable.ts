/** What a visitor types or picks, what the owner keeps out, and the widget. */
export const PRIVATE =
  "input,textarea,select,output,[contenteditable]:not([contenteditable=false]),[data-tabloop-ignore],tabloop-chat";
const UNSEEN = "script,style,noscript,iframe,svg,[hidden],[aria-hidden=true]";
const BLOCK = /^(P|DIV|BR|H\d|LI|D[DT]|TR|PRE|SUMMARY|SECTION|HEADER|FOOTER|NAV|BUTTON|LABEL|\w*CAPTION|BLOCKQUOTE)$/;

/** The text of an element, a line for each block. On the open page it has links and headings, as in Markdown. */
export function readable(root: Element, within?: Range): string {
  // A page that was only fetched has no styles to ask about.
  const isOpen = root.ownerDocument === document;

  function read(node: Node): string {
    if (within?.intersectsNode(node) === false) return "";
    if (node instanceof Text) {
      const start = node === within?.startContainer ? within.startOffset : 0;
      const text = node.data.slice(start, node === within?.endContainer ? within.endOffset : undefined);
      return node.parentElement?.closest("pre") ? text : text.replace(/\s+/g, " ");
    }
    if (!(node instanceof HTMLElement) || node.matches(`${PRIVATE},${UNSEEN}`)) return "";
    if (isOpen ? isHidden(node) : node.matches("nav")) return "";

    const { tagName, alt = "", href } = node as Partial<HTMLImageElement & HTMLAnchorElement> & Element;
    const text = alt + childrenOf(node).map(read).join("");
    if (isOpen && href && text.trim()) return `[${text.trim()}](${href})`;
    if (/^T[DH]$/.test(tagName)) return `${text} | `;
    const mark = isOpen && text.trim() && /^H\d/.test(tagName) ? `${"#".repeat(Number(tagName[1]))} ` : "";
    return BLOCK.test(tagName) ? `\n${mark}${text.trim()}\n` : text;
  }

  function childrenOf(element: Element): Node[] {
    if (isOpen && element.matches("details:not([open])")) return Array.from(element.querySelectorAll("summary"));
    const slotted = element instanceof HTMLSlotElement && element.assignedNodes({ flatten: true });
    // A range does not reach into a shadow tree.
    return slotted || Array.from(((!within && element.shadowRoot) || element).childNodes);
  }

  return read(root)
    .split("\n")
    .filter((line) => line.trim())
    .join("\n")
    .trim();
}

function isHidden(element: HTMLElement): boolean {
  const isSeen = element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
  // `display: contents` has no box of its own, though its children show.
  return element.isContentEditable || !(isSeen || getComputedStyle(element).display === "contents");
}
