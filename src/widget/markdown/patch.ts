// Brings elements in line with a description of them. Preact is not used for this, because it replaces the whole of
// a text node that grows, which ends any selection in it.

type Attributes = Record<string, string | number | undefined>;

interface ElementView {
  tag: string;
  attributes: Attributes;
  /** While this stays the same, `fill` is not called again. */
  key?: string;
  fill(element: HTMLElement): void;
}

export type View = string | ElementView;

const drawn = new WeakMap<Node, ElementView>();

export function element(tag: string, attributes: Attributes = {}, children: View[] = []): View {
  return { tag, attributes, fill: (parent) => patch(parent, children) };
}

/** An element whose children are worked out only when `key` changes, or on `refill`. */
export function cached(
  tag: string,
  attributes: Attributes,
  key: string,
  children: (parent: HTMLElement) => View[],
): View {
  return { tag, attributes, key, fill: (parent) => patch(parent, children(parent)) };
}

/** Makes `views` the children of `parent` that follow `after`, and returns the last child. */
export function patch(parent: Node, views: View[], after?: Node | null): Node | null {
  let next = after ? after.nextSibling : parent.firstChild;
  for (const view of joinTexts(views)) {
    const node =
      next && canShow(next, view)
        ? next
        : parent.insertBefore(typeof view === "string" ? new Text() : document.createElement(view.tag), next);
    if (typeof view === "string") updateText(node as Text, view);
    else updateElement(node as HTMLElement, view);
    next = node.nextSibling;
  }
  while (next?.nextSibling) next.nextSibling.remove();
  next?.remove();
  return parent.lastChild;
}

/** Fills an element again, as something that it lacked has arrived. */
export const refill = (node: HTMLElement) => drawn.get(node)?.fill(node);

function joinTexts(views: View[]): View[] {
  const joined: View[] = [];
  for (const view of views) {
    if (typeof view === "string" && typeof joined.at(-1) === "string") joined[joined.length - 1] += view;
    else if (view) joined.push(view);
  }
  return joined;
}

function canShow(node: Node, view: View): boolean {
  if (typeof view === "string") return node instanceof Text;
  const old = drawn.get(node);
  return old?.tag === view.tag && old.attributes.class === view.attributes.class;
}

/** Replaces only what follows the common start. */
function updateText(node: Text, text: string): void {
  const { data } = node;
  if (data === text) return;
  let same = 0;
  while (same < data.length && data[same] === text[same]) same++;
  node.replaceData(same, data.length - same, text.slice(same));
}

function updateElement(node: HTMLElement, view: ElementView): void {
  const old = drawn.get(node);
  drawn.set(node, view);
  for (const [name, value] of Object.entries(view.attributes)) {
    if (value === old?.attributes[name]) continue;
    if (value === undefined) node.removeAttribute(name);
    else node.setAttribute(name, String(value));
  }
  if (view.key === undefined || view.key !== old?.key) view.fill(node);
}
