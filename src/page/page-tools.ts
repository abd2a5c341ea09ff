import type { PageSide } from "../core/bridge.ts";
import type { ChatEvent } from "../core/chat.ts";
import type { JsonObject } from "../core/json.ts";
import { abortable, sleep } from "../core/time.ts";
import type { Invocation, Prepared, ToolSpec } from "../core/tool.ts";
import { prepareCall, runCall } from "../tools/call.ts";
import { checkTools, type Tool, toSpec } from "../tools/define.ts";

/** How long after it has loaded a page may still add a tool that a resumed run needs. */
const LATE_TOOLS_MS = 3000;
/** How long a run waits for a page that does not finish loading, and for what a tool left for after its step. */
const PATIENCE_MS = 10_000;

/** The tools that this page has, and their calls. */
export class PageTools {
  #tools = new Map<string, { tool: Tool; spec: ToolSpec }>();
  #added = new AbortController();
  #lastCall: Promise<void> | undefined;
  readonly #afterStep = new Map<string, (() => unknown)[]>();
  #settling: Promise<unknown> = Promise.resolve();

  /** Returns the function that removes them. */
  add(tools: readonly Tool[]): () => void {
    checkTools([...[...this.#tools.values()].map(({ tool }) => tool), ...tools]);
    const entries = tools.map((tool) => ({ tool, spec: toSpec(tool) }));
    for (const entry of entries) this.#tools.set(entry.tool.name, entry);
    this.#added.abort();
    this.#added = new AbortController();
    return () => {
      for (const entry of entries) if (this.#tools.get(entry.tool.name) === entry) this.#tools.delete(entry.tool.name);
    };
  }

  specs(): ToolSpec[] {
    return [...this.#tools.values()].map(({ spec }) => spec);
  }

  has(name: string): boolean {
    return this.#tools.has(name);
  }

  async prepare(name: string, input: JsonObject): Promise<Prepared> {
    const tool = await this.#awaitTool(name);
    return tool ? prepareCall(tool, input) : unavailable(name);
  }

  async run(invocation: Invocation, signal: AbortSignal): ReturnType<PageSide["run"]> {
    const { name, callId } = invocation;
    const tool = this.#tools.get(name)?.tool;
    const afterStep = (work: () => unknown) => {
      if (!signal.aborted) this.#afterStep.set(callId, [...(this.#afterStep.get(callId) ?? []), work]);
    };
    const outcome = tool ? await runCall(tool, invocation, { signal, afterStep }) : unavailable(name);
    return { outcome, defers: this.#afterStep.has(callId) };
  }

  /** Does what calls left for after their step, now that its results are saved; unless they failed or were stopped. */
  hear(events: readonly ChatEvent[]): void {
    const stopped = events.some((event) => event.type === "run_end" && event.status === "stopped");
    for (const part of events.flatMap((event) => (event.type === "step_end" ? event.message.parts : []))) {
      if (part.type !== "tool") continue;
      const work = part.state === "done" && !stopped ? this.#afterStep.get(part.callId) : undefined;
      this.#afterStep.delete(part.callId);
      for (const each of work ?? []) {
        this.#settling = this.#settling.then(() => Promise.race([each(), sleep(PATIENCE_MS)])).catch(reportError);
      }
    }
  }

  async settled(): Promise<void> {
    await this.#settling;
  }

  async #awaitTool(name: string): Promise<Tool | undefined> {
    for (let late = false; !late && !this.has(name); ) {
      this.#lastCall ??= loaded().then(() => sleep(LATE_TOOLS_MS));
      late = await abortable(this.#lastCall, this.#added.signal).then(
        () => true,
        () => false,
      );
    }
    return this.#tools.get(name)?.tool;
  }
}

async function loaded(): Promise<void> {
  if (document.readyState === "complete") return;
  await Promise.race([new Promise((resolve) => addEventListener("load", resolve, { once: true })), sleep(PATIENCE_MS)]);
}

function unavailable(name: string): { error: string } {
  return { error: `${name} is not available on this page. Go on without it, or tell the user.` };
}
