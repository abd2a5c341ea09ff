// Draws a text as it grows. Finished blocks are drawn once, and only the open end is read and patched again.

import type { Context } from "../context.ts";
import { References } from "./answer.ts";
import { blockViews } from "./blocks.ts";
import type { Block } from "./lexer.ts";
import { patch } from "./patch.ts";
import { CHARS_PER_FRAME, schedule } from "./schedule.ts";
import { split } from "./split.ts";

/**
 * An update costs as much as the open end is long. So while text streams into a long one, the pause between updates
 * grows with it, which keeps the cost of each second constant.
 */
const PAUSE_MS_PER_CHAR = 0.04;
const MAX_PAUSE_MS = 500;
const UNPAUSED_CHARS = 500;

/** These often become an element, which costs as much as several characters. */
const ELEMENT_MARKS = "\n`$";
const CHARS_PER_ELEMENT = 12;

/** Setting `dir` restyles all that has been drawn, so it is done only this early in a text. */
const DIRECTION_CHARS = 8000;
/** How many formulas and pieces of code make that worth doing. */
const MAX_PASSED_OVER = 200;

/** Each frame lays out and paints all the siblings of a block that changed, so a long text's blocks are grouped. */
const GROUP_BLOCKS = 200;

export class MarkdownRenderer {
  readonly #root: HTMLElement;
  readonly #answer;
  #text = "";
  #isWhole = false;
  /** How much of the text has been read. */
  #read = 0;
  #openSource = "";
  /** The element that blocks are added to: the root, until it has many. */
  #group: HTMLElement;
  #lastFinished: Node | null = null;
  /** The number of the next item, if the open end continues a long numbered list. */
  #nextItem: number | undefined;
  #pause: ReturnType<typeof setTimeout> | undefined;
  #isStopped = false;

  constructor(root: HTMLElement, context: Context, base: string) {
    this.#root = this.#group = root;
    this.#answer = { context, base, references: new References(), formulas: 0 };
    root.replaceChildren();
    root.dir = "auto";
  }

  /** Whether `update` can be given this. If not, the text needs a new renderer. */
  continuesWith(text: string): boolean {
    return this.#isWhole ? text === this.#text : text.slice(0, this.#text.length) === this.#text;
  }

  update(text: string, isWhole: boolean): void {
    if (this.#isWhole) return;
    this.#text = text;
    this.#isWhole = isWhole;
    this.#root.ariaBusy = "true";
    if (isWhole || !this.#pause) this.#resume();
  }

  stop(): void {
    this.#isStopped = true;
  }

  #resume = (): void => {
    clearTimeout(this.#pause);
    this.#pause = undefined;
    if (this.#root.ariaBusy) schedule(this.#step);
  };

  #step = (): number => {
    if (this.#isStopped) return 0;
    const cost = this.#readSlice() + this.#openSource.length / 4;
    const isBehind = this.#read < this.#text.length;
    this.#draw(this.#isWhole && !isBehind);
    this.#settleDirection();

    const { length } = this.#openSource;
    if (isBehind) queueMicrotask(this.#resume);
    else this.#root.ariaBusy = null;
    if (!isBehind && length > UNPAUSED_CHARS)
      this.#pause = setTimeout(this.#resume, Math.min(length * PAUSE_MS_PER_CHAR, MAX_PAUSE_MS));
    return cost;
  };

  /**
   * Under `dir="auto"`, Chromium looks for the first letter again whenever an element is added, and passes over formulas
   * and code. In a text of little else that takes quadratic time, so such a text keeps the direction that it has.
   */
  #settleDirection(): void {
    const root = this.#root;
    if (this.#read > DIRECTION_CHARS || root.dir !== "auto") return;
    if (root.querySelectorAll("[dir]").length > MAX_PASSED_OVER) root.dir = root.matches(":dir(rtl)") ? "rtl" : "ltr";
  }

  /** Adds the next slice of the text to the open end, and returns its cost. */
  #readSlice(): number {
    // The last slice may have ended between the two characters of a line ending.
    const start = this.#read + Number(this.#text.startsWith("\r\n", this.#read - 1) && this.#read > 0);
    let cost = 0;
    for (this.#read = start; this.#read < this.#text.length && cost < CHARS_PER_FRAME; this.#read++)
      cost += ELEMENT_MARKS.includes(this.#text.charAt(this.#read)) ? CHARS_PER_ELEMENT : 1;
    this.#openSource += this.#text.slice(start, this.#read).replace(/\r\n?/g, "\n");
    return cost;
  }

  #draw(isWhole: boolean): void {
    const { finished, links, open, rest, isCut } = split(this.#openSource, isWhole);
    this.#openSource = rest;
    this.#answer.references.define(links);

    const finishedViews = this.#views(finished, false);
    const [first] = finished;
    if (first) this.#nextItem = isCut && first.type === "list" ? Number(first.start) + first.items.length : undefined;
    if (finishedViews.length > 0 && this.#group.childElementCount > GROUP_BLOCKS) this.#startGroup();
    // One patch for both, so that an element which was open stays in place when it is finished.
    patch(this.#group, [...finishedViews, ...this.#views(open, !rest.endsWith("\n\n"))], this.#lastFinished);
    for (const _ of finishedViews)
      this.#lastFinished = this.#lastFinished ? this.#lastFinished.nextSibling : this.#group.firstChild;
  }

  /** Goes on in a new group, and takes the open blocks along. */
  #startGroup(): void {
    const group = Object.assign(document.createElement("div"), { className: "blocks" });
    while (this.#lastFinished?.nextSibling) group.append(this.#lastFinished.nextSibling);
    this.#group = this.#root.appendChild(group);
    this.#lastFinished = null;
  }

  #views(blocks: Block[], isOpen: boolean) {
    const [first] = blocks;
    // Its items may all have been written as `1.`.
    if (first?.type === "list" && this.#nextItem) first.start = this.#nextItem;
    return blockViews(this.#answer, this.#root, blocks, isOpen);
  }
}
