// All the view library that the widget has. Nothing here parses markup, so text stays text and Trusted Types are met.

export type Child = Node | string | false | undefined;

/** Attributes, and `on…` listeners. One that is `false` or `undefined` is left out. */
type Attributes = Record<string, string | number | boolean | undefined | ((event: never) => unknown)>;

/** Builds an element. A string in place of the attributes is its class. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes | string = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  assign(element, typeof attributes === "string" ? { class: attributes } : attributes);
  fill(element, ...children);
  return element;
}

export function assign(element: Element, attributes: Attributes): void {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value as EventListener);
    else if (value === false || value === undefined) element.removeAttribute(name);
    else element.setAttribute(name, value === true ? "" : String(value));
  }
}

/** Makes these the children. Those that are already in place are not touched, and so keep their focus and selection. */
export function fill(parent: ParentNode, ...children: Child[]): void {
  const wanted = children.flatMap((child) => (child ? (typeof child === "string" ? new Text(child) : child) : []));
  const kept = new Set(wanted);
  for (const old of [...parent.childNodes]) if (!kept.has(old)) old.remove();
  let next = parent.firstChild;
  for (const node of wanted) {
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
}

export function button(
  label: string,
  onclick: (event: MouseEvent) => unknown,
  className = "button",
): HTMLButtonElement {
  return h("button", { type: "button", class: className, onclick }, label);
}

/** Held here, or Safari may collect it while the user is still choosing. */
let picker: HTMLInputElement;

/** Opens the browser's file picker. */
export function pickFiles(attributes: { accept: string; multiple?: boolean }, use: (files: File[]) => unknown): void {
  picker = h("input", { type: "file", ...attributes, onchange: () => use([...(picker.files ?? [])]) });
  picker.click();
}

/** Whether this key belongs to an input method. Safari ends the composition first, and leaves only the old key code. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === 229;
}
