/** The node inside the element's shadow root that holds all else. The launcher may have made it already. */
export function rootOf(element: HTMLElement, sheet: CSSStyleSheet): HTMLElement {
  const shadow = element.shadowRoot ?? element.attachShadow({ mode: "open" });
  shadow.adoptedStyleSheets = [sheet];
  const root = shadow.querySelector("div") ?? shadow.appendChild(document.createElement("div"));
  root.className = "root";
  return root;
}
