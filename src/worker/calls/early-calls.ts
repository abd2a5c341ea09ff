import type { ToolPart } from "../../core/chat.ts";
import type { ResponseCall } from "../../core/journal.ts";
import { sameJson } from "../../core/json.ts";
import { parseArguments, type Reply, type StreamedCall } from "../../core/reply.ts";
import { READ_TOOL } from "../../core/request.ts";
import type { Call } from "../../core/state.ts";
import { sleep } from "../../core/time.ts";
import type { Prepared } from "../../core/tool.ts";
import { toToolPart } from "../../core/view.ts";
import type { Ended, RunContext } from "../run-context.ts";
import { execute, prepare } from "./execute.ts";

const LINGER_MS = 4;

interface Known {
  call: Call;
  prepared: Promise<Prepared>;
  start?: { at: number; ended?: Ended; ending: Promise<Ended>; cancel: AbortController };
}

/**
 * The calls of a response that is still streaming. Each is prepared as soon as its arguments are whole, and starts
 * then if it is safe to throw away: it is `readOnly`, as are all before it, and nothing holds it back.
 */
export class EarlyCalls {
  readonly #context: RunContext;
  readonly #changed: () => void;
  readonly #known = new Map<string, Known>();
  readonly #starting: Promise<void>[] = [];
  #open = true;

  constructor(context: RunContext, changed: () => void) {
    this.#context = context;
    this.#changed = changed;
  }

  /** To be called whenever the arguments of one of these calls have closed. */
  consider(parts: Reply["parts"]): void {
    const earlier: Known[] = [];
    for (const part of parts) {
      if (part.type !== "call") continue;
      const known = this.#known.get(part.id) ?? this.#learn(part, [...earlier]);
      if (!known) return;
      earlier.push(known);
    }
  }

  #learn({ id, name, arguments: text }: StreamedCall, earlier: Known[]): Known | undefined {
    const input = parseArguments(text);
    if (!input) return undefined;
    const call: Call = { type: "call", id, name, input };
    const known = { call, prepared: prepare(this.#context, call) };
    // No arguments may also be arguments that have not come yet: enough to judge those behind it, but not to start.
    if (!text) return known;
    this.#known.set(id, known);
    this.#starting.push(this.#startIfSafe(known, earlier));
    return known;
  }

  async #startIfSafe(known: Known, earlier: Known[]): Promise<void> {
    const { run, limits, signal } = this.#context;
    const prepared = await Promise.all([known, ...earlier].map((each) => each.prepared));
    const [plan, ...before] = prepared.map((each) => ("plan" in each ? each.plan : undefined));
    const running = [...this.#known.values()].filter(({ start }) => start && !start.ended).length;

    // The size of a page depends on how many calls its step has.
    if (known.call.name === READ_TOOL) return;
    if (!this.#open || !plan?.readOnly || plan.needsApproval || plan.after?.length) return;
    if (before.some((other) => other && !other.readOnly)) return;
    if (plan.sequential && earlier.some(({ call }) => call.name === known.call.name)) return;
    if (running >= limits.maxParallelCalls || run.steps + 1 >= limits.maxSteps) return;

    const cancel = new AbortController();
    known.call = { ...known.call, plan: { ...plan, waitsFor: [] }, startedAt: Date.now() };
    const ending = execute(this.#context, known.call, AbortSignal.any([signal, cancel.signal]));
    const start: NonNullable<Known["start"]> = { at: Date.now(), ending, cancel };
    known.start = start;
    this.#changed();
    ending.then(
      (ended) => {
        start.ended = ended;
      },
      // Whoever adopts the call hears of this. If no one does, it was dropped.
      () => {},
    );
  }

  /** Gives quick calls a moment to end, so that their step takes one commit. Slow ones lose nothing: they are running. */
  async linger(): Promise<void> {
    await Promise.all(this.#starting);
    const endings = [...this.#known.values()].map(({ start }) => start?.ending);
    await Promise.race([Promise.allSettled(endings), sleep(LINGER_MS)]);
  }

  view({ id, name }: StreamedCall): ToolPart {
    const known = this.#known.get(id);
    if (!known) return { type: "tool", callId: id, name, input: undefined, state: "streaming" };
    return toToolPart(known.call);
  }

  /** What is known of a call, if it still has the arguments that it had then. */
  recall({ id, input }: ResponseCall): Pick<Known, "prepared" | "start"> | undefined {
    const known = this.#known.get(id);
    return known && sameJson(known.call.input, input) ? known : undefined;
  }

  /** Aborts whatever the scheduler has not adopted. */
  drop(): void {
    this.#open = false;
    for (const [id, { start }] of this.#known) {
      if (start && !start.ended && this.#context.headStarts.get(id) !== start.ending) start.cancel.abort();
    }
  }
}
