// theme="page". Many dark sites declare no `color-scheme`, so the page's colours are what is asked.

/** Keeps the root's colour scheme the page's, if the element's theme says so, until `signal` aborts. */
export function followPageScheme(element: HTMLElement, root: HTMLElement, signal: AbortSignal): void {
  root.style.colorScheme = "";
  if (element.getAttribute("theme") !== "page") return;
  const update = () => {
    root.style.colorScheme = isOnDark(element, root) ? "dark" : "light";
  };
  update();

  // A site's switch sets an attribute of an ancestor, and its colours may then take a moment to change.
  const observer = new MutationObserver(update);
  for (const ancestor of ancestorsOf(element)) observer.observe(ancestor, { attributes: true });
  signal.addEventListener("abort", () => observer.disconnect());
  addEventListener("transitionend", ({ target }) => (target as Node).contains(element) && update(), { signal });
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", update, { signal });
  addEventListener("load", update, { signal });
}

function ancestorsOf({ parentNode }: Node): Element[] {
  const parent = parentNode instanceof ShadowRoot ? parentNode.host : parentNode;
  return parent instanceof Element ? [parent, ...ancestorsOf(parent)] : [];
}

/** The nearest background decides. Where there is none, light text means a dark page. */
function isOnDark(element: HTMLElement, probe: HTMLElement): boolean {
  for (const ancestor of ancestorsOf(element)) {
    const { lightness, alpha } = measure(getComputedStyle(ancestor).backgroundColor, probe);
    if (alpha > 0.5) return lightness < 0.6;
  }
  return measure(getComputedStyle(element).color, probe).lightness > 0.6;
}

/** Mixing a colour with itself has the browser convert it to Oklab, whatever its notation. */
function measure(color: string, probe: HTMLElement) {
  probe.style.outlineColor = `color-mix(in oklab, ${color}, ${color})`;
  const numbers = getComputedStyle(probe).outlineColor.match(/\d[\d.e-]*/g) ?? [];
  const [lightness = 0, , , alpha = 1] = numbers.map(Number);
  return { lightness, alpha };
}
