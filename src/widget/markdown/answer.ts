import type { Links } from "marked";
import type { Context } from "../context.ts";
import { refillLater } from "./on-demand.ts";

/** What all the blocks of one text share. */
export interface Answer {
  context: Context;
  /** What relative addresses are resolved against. */
  base: string;
  references: References;
  /** How many formulas have been typeset. */
  formulas: number;
}

/** Link references. One may be defined after its use, and then the elements that used it are filled again. */
export class References {
  readonly #defined: Links = Object.create(null);
  readonly #waiting = new Map<string, Set<HTMLElement>>();

  /** The definitions so far, for the lexer. The labels that it looks for in vain are noted for `element`. */
  for(element: HTMLElement): Links {
    return new Proxy(this.#defined, {
      get: (defined, label: string) => {
        if (!defined[label]) this.#waiting.set(label, (this.#waiting.get(label) ?? new Set()).add(element));
        return defined[label];
      },
    });
  }

  define(links: Links): void {
    const waiting = Object.entries(links).flatMap(([label, link]) => {
      if (this.#defined[label]) return [];
      this.#defined[label] = link;
      return [...(this.#waiting.get(label) ?? [])];
    });
    refillLater(new Set(waiting));
  }
}
