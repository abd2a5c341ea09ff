// TeX to MathML, loaded with the first formula.
/// <reference path="./raw.d.ts" />

import temml from "temml";
import css from "temml/dist/Temml-Local.css?raw";

/** Temml's rules, without those that would request a font or an image. */
export const styles = css.replace(/@font-face\s*{[^}]*}|^.*url\(.*$/gm, "");

/** The parts of Temml's tree that are used here. It declares no type for it. */
interface MathNode {
  attributes?: Record<string, string>;
  children?: MathNode[];
  toNode(): Element;
}

const MAX_LENGTH = 3000;
/** A short formula that defines macros can expand to millions of symbols. */
const DEFINES_MACRO = /\\([egx]?def|let|futurelet|(re)?newcommand|providecommand)(?![a-z])/;
/** Temml builds the argument of these more than once, so nesting them takes exponential time. */
const REPEATS_ARGUMENT = /\\(cancelto|equilibrium|(math)?llap)/g;
const HUGE_COLUMN_COUNT = /aligne?d?at\*?}\s*{(?!\s*\d{1,2}\s*})/;

const isTooCostly = (tex: string) =>
  tex.length > MAX_LENGTH ||
  DEFINES_MACRO.test(tex) ||
  HUGE_COLUMN_COUNT.test(tex) ||
  (tex.match(REPEATS_ARGUMENT)?.length ?? 0) > 4;

/** A `<math>` element, or nothing if the TeX is not valid. Commands that make links or load images count as invalid. */
export function typeset(tex: string, displayMode: boolean): Element | undefined {
  if (isTooCostly(tex)) return undefined;
  try {
    const options = { displayMode, throwOnError: true, trust: false, maxSize: [20, 200] as [number, number] };
    const tree: MathNode = temml.__renderToMathMLTree(tex, options);
    removeAttributes(tree);
    return tree.toNode();
  } catch {
    return undefined;
  }
}

/** A Content Security Policy refuses a `style` attribute, and the `id` of a `\label` could clash with the widget's. */
function removeAttributes({ attributes, children }: MathNode): void {
  delete attributes?.style;
  delete attributes?.id;
  children?.forEach(removeAttributes);
}
