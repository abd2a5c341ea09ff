import type { ChatEvent, Snapshot } from "../core/chat.ts";
import type { Schema } from "../tools/schema.ts";
import type { Input } from "./input.ts";
import type { Run } from "./run.ts";

export interface SendOptions<Output = unknown> {
  /** Stops this run, and no other. */
  signal?: AbortSignal;
  /** The schema of a structured answer, which the run's result then has as `output`. */
  output?: Schema<Output>;
}

/**
 * A conversation, saved step by step and shared by every tab that opens it. Its methods are bound.
 *
 * @example
 * const chat = agent.chat("support");
 * chat.subscribe(({ messages, status }) => draw(messages, status));
 * const { text } = await chat.send("What is the weather in Oslo?");
 */
export interface Chat {
  readonly id: string;
  /** Resolves once the saved history is in the snapshot. */
  readonly ready: Promise<void>;

  /** Starts a run. During another it is queued; in a paused chat it takes the paused run's place. */
  send<Output = unknown>(input: Input, options?: SendOptions<Output>): Run<Output>;
  /** Ends the present run and those queued behind it, whichever tab drives. */
  stop(): Promise<void>;
  /** Goes on from a pause, a limit, a failure or a stop. During a run, it joins that run. */
  resume(): Run;
  /** Asks for the last answer again. No call runs twice. */
  retry(): Run;
  /** The first decision on a call wins, from any tab. */
  approve(callId: string): Promise<void>;
  deny(callId: string, reason?: string): Promise<void>;

  /** The events of every run from now on, whichever tab started it. */
  events(): AsyncIterableIterator<ChatEvent>;
  /** Calls back at once, and on each change. Returns the function that ends this. */
  subscribe(listener: (snapshot: Snapshot) => void): () => void;
  getSnapshot(): Snapshot;
}
