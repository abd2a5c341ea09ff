// What the page and the worker offer each other. Both go over the worker's one port, so messages keep their order.
// A method that fails throws `ErrorData`, since a thrown Error would lose its code on the way.

import type { ChatEvent, ChatInfo, RunEnding } from "./chat.ts";
import type { Command, Setup } from "./journal.ts";
import type { Json, JsonObject } from "./json.ts";
import type { Limits } from "./limits.ts";
import type { Endpoint, ModelEvent, ModelInfo, ModelRequest, ModelSpec, Secrets } from "./model.ts";
import type { Patch } from "./patch.ts";
import type { Invocation, Job, MemoryItem, Prepared, ToolOutcome } from "./tool.ts";
import type { Usage } from "./usage.ts";
import type { ChatStatus } from "./view.ts";

/** Raised whenever this file changes, since a site that hosts the worker itself may have an older copy of it. */
export const BRIDGE_VERSION = 1;

export interface WorkerSettings {
  name: string;
  /** Tells this page, and this worker of it, from every other. */
  pageId: string;
  limits: Limits;
  fallbackText: string;
  router: boolean | { model: ModelSpec };
}

/** A command as the page gives it, with the whole of its setup. */
export type PageCommand = Exclude<Command<Setup>, { type: "import" }>;

export interface Update {
  patch: Patch;
  chatStatus: ChatStatus;
  usage: Usage;
  /** The run that is under way. With a `failed` chatStatus, it is one that this tab cannot go on with. */
  runId: string | undefined;
  events: ChatEvent[];
}

/** When pages that drove a run were left, by their id. A driver that vanished and is not here has crashed. */
export type Departures = Record<string, number>;

/** How fit a page is to drive a run. */
export interface PageCapabilities {
  /** For each model, what it takes to call it, or `undefined` if this page cannot. */
  secrets: (Secrets | undefined)[];
  hasTools: boolean;
  hidden: boolean;
}

/** What the worker notifies the pages of, its own and those of other tabs. */
export type Change = { type: "chats" } | { type: "memory"; collection: string };

export interface PageSide {
  update(chatId: string, update: Update): void;
  changed(change: Change): void;
  capabilities(models: ModelSpec[], tools: string[]): Promise<PageCapabilities>;
  departures(): Departures;

  prepare(name: string, input: JsonObject): Promise<Prepared>;
  /** `defers` says that the tool left something for after its step. */
  run(invocation: Invocation): Promise<{ outcome: ToolOutcome | { job: Job }; defers: boolean }>;
  /** Resolves once what tools left for after their step has been done. */
  afterStep(): Promise<void>;
  /** What is wrong with a structured answer, if anything is, and if this page still has the schema. */
  checkOutput(chatId: string, runId: string, answer: Json): Promise<string | undefined>;

  /** Starts a custom model. `pull` then gives its events in batches, and `undefined` after the last. */
  stream(streamId: string, model: ModelSpec, request: ModelRequest): void;
  pull(streamId: string): Promise<ModelEvent[] | undefined>;
  /** Aborts the call or the stream of this id. */
  abort(id: string): void;
}

export interface WorkerSide {
  /** Resolves to the name of a Web Lock that the worker holds for as long as it lives, where there are locks. */
  start(settings: WorkerSettings, version: number): Promise<string | undefined>;
  /** The page's view of the network, which a worker cannot rely on seeing. It also makes every chat look for news. */
  wake(online: boolean): void;

  /** `awaited` are runs whose end the page has not seen, and must hear of even if it is past. */
  open(chatId: string, awaited: string[]): Promise<void>;
  close(chatId: string): void;
  /** Resolves once the command is saved; to an ending, if it asked for a run and there is nothing to do. */
  command(chatId: string, command: PageCommand): Promise<RunEnding | undefined>;

  listChats(search?: string): Promise<ChatInfo[]>;
  renameChat(chatId: string, title: string): Promise<void>;
  deleteChat(chatId: string): Promise<void>;
  exportAll(): Promise<string>;
  importAll(file: string | Blob): Promise<ImportResult>;

  listMemory(collection: string): Promise<MemoryItem[]>;
  getMemory(collection: string, id: string): Promise<MemoryItem | undefined>;
  putMemory(collection: string, id: string, value: Json): Promise<void>;
  deleteMemory(collection: string, id: string): Promise<boolean>;

  loadKey(origin: string): Promise<string | undefined>;
  /** The origins that have a key on this device. */
  listKeys(): Promise<string[]>;
  /** `undefined` forgets it. */
  saveKey(origin: string, key: string | undefined): Promise<void>;
  checkKey(endpoint: Required<Endpoint>, secrets: Secrets): Promise<void>;
  listModels(endpoint: Required<Endpoint>, secrets: Secrets): Promise<ModelInfo[]>;
}

/** How many chats and memory items an import added or brought up to date. */
export interface ImportResult {
  chats: number;
  memory: number;
}

/** One side as the other sees it: every answer comes later. */
export type Remote<Side> = {
  [Method in keyof Side]: Side[Method] extends (...args: infer Args) => infer Value
    ? (...args: Args) => Promise<Awaited<Value>>
    : never;
};
