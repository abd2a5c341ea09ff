import type { Wllama } from "@wllama/wllama";
import { AgentError, messageOf } from "../core/errors.ts";
import type { JsonObject } from "../core/json.ts";
import type { CustomModel } from "../core/model.ts";
import { BOOLEAN, checkOptions, either, NAME, OBJECT, type Rule, refuse, wholeFrom } from "../core/options.ts";
import { abortable } from "../core/time.ts";
import { complete } from "./complete.ts";
import { getRuntime, RUNTIME_PREFIX, startEngine } from "./engine.ts";
import type { EngineOptions } from "./engine-options.ts";
import { type DownloadProgress, lengthOf, openFiles } from "./files.ts";
import { isPicked, toSource } from "./source.ts";

export type { DownloadProgress };

export interface LocalModelOptions extends EngineOptions {
  /** The URL of a GGUF file, a file that the user picked, or an earlier model's `source`. Default: Qwen3-0.6B. */
  source?: string | File;
  /** What its answers are labelled with. Default: the file's name. */
  id?: string;
  /** In tokens. Memory grows with it. Default 4,096. */
  contextWindow?: number;
  /** Default 512, or a quarter of a smaller window. */
  maxOutputTokens?: number;
  /** Run a call that the model wrote as text. Default true. */
  textCalls?: boolean;
  /** Extra fields for llama.cpp's chat completion request, such as `temperature`. */
  body?: JsonObject;
}

export interface LocalModel extends CustomModel {
  /** Give this to `localModel` to open the same stored model on a later visit, also if it came from a file. */
  readonly source: string;
  /** The model's size in bytes, to show before `download`; `undefined` if its server does not say. */
  size(): Promise<number | undefined>;
  /** Whether it is on this device, ready to answer with no network. */
  cached(): Promise<boolean>;
  /** Stores the model, and checks that it loads. Call it once the user has agreed. A second call joins the first. */
  download(options?: { onProgress?(progress: DownloadProgress): void }): Promise<void>;
  /** Ends a download, which keeps nothing and rejects with an `AbortError`. */
  cancel(): void;
  /** Frees the model's memory. It is loaded again when it is next asked. */
  unload(): Promise<void>;
  /** Removes it from this device. */
  delete(): Promise<void>;
}

const RULES: Record<keyof LocalModelOptions, Rule> = {
  source: either(NAME, ["a File", (value) => value instanceof File]),
  id: NAME,
  contextWindow: wholeFrom(1),
  maxOutputTokens: wholeFrom(1),
  textCalls: BOOLEAN,
  body: OBJECT,
  wasmUrl: NAME,
  compatUrl: NAME,
};

const GGUF = { magic: "GGUF", name: "GGUF" };

/**
 * A GGUF model that runs in the browser, off the page's thread. It fetches nothing until `download` is called, and
 * until then it fails with `not_downloaded`, and a list of models passes over it.
 *
 * @example
 * const local = localModel();
 * const agent = createAgent({ model: [{ provider: "anthropic", id: "claude-sonnet-5-6" }, local] });
 * if (!(await local.cached()) && confirm(`Download ${await local.size()} bytes?`)) {
 *   await local.download({ onProgress: ({ loaded, total }) => console.log(loaded, total) });
 * }
 */
export function localModel(options: LocalModelOptions = {}): LocalModel {
  checkOptions("localModel()", options, RULES);
  const source = toSource(options.source);
  const { id = source.name, contextWindow = 4096, textCalls = true } = options;
  const { maxOutputTokens = Math.min(512, Math.ceil(contextWindow / 4)) } = options;

  const modelKey = `model ${source.address}`;
  /** Written last, once the model has been seen to load. A tab may die at any point before. */
  const checkedKey = `checked ${source.address}`;
  const listeners = new Set<(progress: DownloadProgress) => void>();
  let downloading: { done: Promise<void>; controller: AbortController } | undefined;
  let engine: Promise<Wllama> | undefined;

  async function stored(): Promise<Blob | undefined> {
    const files = await openFiles();
    return (await files.read(checkedKey)) && files.read(modelKey);
  }

  async function store(signal: AbortSignal) {
    const files = await openFiles();
    // First, so that a browser which cannot run the model does not fetch it.
    const runtime = await getRuntime(files, options, signal);
    // A file that was just picked may differ from the stored one of its name.
    if (!source.file && (await stored())) return;
    if (!source.file && isPicked(source)) {
      refuse(`The file of ${id} is no longer on this device. Pick it again.`);
    }
    await unload();
    const model = await files.save(modelKey, source.file ?? source.address, {
      label: id,
      format: GGUF,
      size: source.size,
      signal,
      onProgress(progress) {
        for (const listener of listeners) listener(progress);
      },
    });
    try {
      await files.delete(checkedKey);
      const trial = startEngine(model, runtime, contextWindow).then((started) => started.exit());
      await abortable(trial, signal);
      await files.mark(checkedKey);
    } catch (error) {
      await files.delete(modelKey);
      throw error;
    }
  }

  async function load(): Promise<Wllama> {
    const model = await stored().catch(() => undefined);
    if (!model)
      throw new AgentError("not_downloaded", `The local model ${id} is not on this device. Download it first.`);
    return startEngine(model, await getRuntime(await openFiles(), options), contextWindow);
  }

  async function unload() {
    const loading = engine;
    engine = undefined;
    await (await loading?.catch(() => undefined))?.exit();
  }

  function cancel() {
    downloading?.controller.abort();
  }

  return {
    id,
    source: source.address,
    contextWindow,
    maxOutputTokens,
    textCalls,
    cancel,
    unload,

    async size() {
      const known = source.size ?? (await stored().catch(() => undefined))?.size;
      if (known !== undefined || isPicked(source)) return known;
      const asked = fetch(source.address, { method: "HEAD", signal: AbortSignal.timeout(15_000) });
      return asked.then(lengthOf, () => undefined);
    },

    async cached() {
      try {
        // After an upgrade of the site, this fetches the new runtime while there is still a network.
        return Boolean((await stored()) && (await getRuntime(await openFiles(), options)));
      } catch {
        return false;
      }
    },

    async download({ onProgress } = {}) {
      // One that was cancelled has yet to tidy up, and must not be joined.
      if (downloading?.controller.signal.aborted) await downloading.done.catch(() => {});
      if (onProgress) listeners.add(onProgress);
      if (!downloading) {
        const controller = new AbortController();
        const done = store(controller.signal).finally(() => {
          downloading = undefined;
          listeners.clear();
        });
        downloading = { done, controller };
      }
      return downloading.done;
    },

    async delete() {
      cancel();
      await downloading?.done.catch(() => {});
      await unload();
      const files = await openFiles();
      await files.delete(checkedKey);
      await files.delete(modelKey);
      // The runtime goes with the last model.
      const keys = await files.keys();
      if (keys.every((key) => key.startsWith(RUNTIME_PREFIX))) for (const key of keys) await files.delete(key);
    },

    async *stream(request, { signal }) {
      engine ??= load();
      const used = engine;
      try {
        const body = { max_tokens: maxOutputTokens, ...options.body };
        yield* complete(await abortable(used, signal), request, body, signal);
      } catch (error) {
        signal.throwIfAborted();
        const words = messageOf(error);
        if (/exceeds the available context/.test(words)) {
          throw new AgentError("context_overflow", `The chat is too long for ${id}: ${words}`);
        }
        // After any other failure, the state of the wasm is unknown.
        if (engine === used) await unload();
        throw error instanceof AgentError ? error : new AgentError("bad_response", `${id} failed: ${words}`);
      }
    },
  };
}
