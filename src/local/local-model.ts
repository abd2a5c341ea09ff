import { AgentError, messageOf } from "../core/errors.ts";
import type { JsonObject } from "../core/json.ts";
import type { CustomModel } from "../core/model.ts";
import { BOOLEAN, checkOptions, NAME, OBJECT, type Rule, wholeFrom } from "../core/options.ts";
import { abortable } from "../core/time.ts";
import type { Downloadable } from "./downloadable.ts";
import { complete } from "./full/complete.ts";
import { startFull } from "./full/start.ts";
import { getFullRuntime } from "./runtime-files.ts";
import type { RuntimeOptions } from "./runtime-options.ts";
import { SOURCE, toSource } from "./source.ts";
import { storedModel } from "./stored-model.ts";

export interface LocalModelOptions extends RuntimeOptions {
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

export interface LocalModel extends CustomModel, Downloadable {}

const RULES: Record<keyof LocalModelOptions, Rule> = {
  source: SOURCE,
  id: NAME,
  contextWindow: wholeFrom(1),
  maxOutputTokens: wholeFrom(1),
  textCalls: BOOLEAN,
  body: OBJECT,
  wasmUrl: NAME,
  compatUrl: NAME,
};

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

  const { downloadable, loaded, failed } = storedModel(source, id, {
    async prepare(files, signal) {
      const runtime = await getFullRuntime(files, options, signal);
      return (model) => startFull(model, runtime, contextWindow);
    },
  });

  return {
    ...downloadable,
    id,
    contextWindow,
    maxOutputTokens,
    textCalls,

    async *stream(request, { signal }) {
      const used = loaded();
      try {
        const body = { max_tokens: maxOutputTokens, ...options.body };
        yield* complete(await abortable(used, signal), request, body, signal);
      } catch (error) {
        signal.throwIfAborted();
        const words = messageOf(error);
        if (/exceeds the available context/.test(words)) {
          throw new AgentError("context_overflow", `The chat is too long for ${id}: ${words}`);
        }
        throw await failed(used, error);
      }
    },
  };
}
