// Starts wllama, which runs llama.cpp in a worker of its own, from files that the site served.

import { type CacheManager, LogLevel, Wllama } from "@wllama/wllama";
import shippedWasmUrl from "@wllama/wllama/esm/wasm/wllama.wasm?url&no-inline";
import { AgentError, messageOf } from "../core/errors.ts";
import type { EngineOptions } from "./engine-options.ts";
import type { Files } from "./files.ts";

export interface Runtime {
  wasm: Blob;
  /** The script that goes with a compatibility build. */
  compat?: Blob;
}

export const RUNTIME_PREFIX = "runtime ";

/** The files of this release of wllama: from the cache, or else fetched into it in place of an older release's. */
export async function getRuntime(files: Files, options: EngineOptions, signal?: AbortSignal): Promise<Runtime> {
  const release = `${RUNTIME_PREFIX}${Wllama.getLibllamaVersion()} `;
  const get = async (name: string, url: string) => {
    const format = name.endsWith(".wasm") ? { magic: "\0asm", name: "WebAssembly" } : undefined;
    const label = `The local model's runtime (${url})`;
    return (await files.read(release + name)) ?? files.save(release + name, url, { label, format, signal });
  };

  let runtime: Runtime;
  if (hasMemory64()) runtime = { wasm: await get("main.wasm", options.wasmUrl ?? shippedWasmUrl) };
  else if (options.compatUrl) {
    const folder = options.compatUrl.replace(/\/?$/, "/");
    runtime = {
      wasm: await get("compat.wasm", `${folder}wllama.wasm`),
      compat: await get("compat.js", `${folder}wllama.js`),
    };
  } else {
    throw new AgentError(
      "worker_failed",
      "This browser has no 64-bit WebAssembly memory, which the local model needs. Use a recent Chrome, Edge or " +
        "Firefox. A site can support other browsers with the compatUrl option.",
    );
  }
  for (const key of await files.keys()) {
    if (key.startsWith(RUNTIME_PREFIX) && !key.startsWith(release)) await files.delete(key);
  }
  return runtime;
}

export async function startEngine(model: Blob, runtime: Runtime, contextWindow: number): Promise<Wllama> {
  const wasm = URL.createObjectURL(new Blob([runtime.wasm], { type: "application/wasm" }));
  const blocked = Promise.withResolvers<never>();
  let complaint = "";
  const ignore = () => {};
  // A worker that cannot start, or wasm that cannot be compiled, is only logged. wllama then waits for ever.
  const log = (line: unknown) => {
    if (`${line}`.startsWith("Aborted(")) blocked.reject(new Error(`${line}`.replace(/\. Build with .*/, "")));
  };
  const error = (cause: unknown) => {
    if (cause instanceof Event) blocked.reject(new Error("its worker did not start"));
    else complaint ||= messageOf(cause).trim();
  };
  const engine = new Wllama(
    { default: wasm },
    // Its own cache is not used, and cannot be made in a browser without OPFS.
    { logger: { debug: ignore, log, warn: ignore, error }, cacheManager: {} as CacheManager },
  );
  // Left alone, wllama fetches the compatibility build from a CDN.
  engine.setCompat(runtime.compat ? { wasm, worker: { code: await runtime.compat.text() } } : null, "firefox_safari");

  try {
    await Promise.race([
      blocked.promise,
      // Stop takes effect between batches, so they are small.
      engine.loadModel([model], { n_ctx: contextWindow, n_parallel: 1, n_batch: 64, log_level: LogLevel.ERROR }),
    ]);
  } catch (cause) {
    await engine.exit();
    throw new AgentError(
      "worker_failed",
      `The local model did not start: ${messageOf(cause).trim()}. The device may be short of memory. A Content Security ` +
        "Policy must allow blob: in worker-src and connect-src, and 'wasm-unsafe-eval' in script-src.",
    );
  } finally {
    URL.revokeObjectURL(wasm);
  }
  // When llama.cpp refuses a file, wllama resolves all the same, with an empty model.
  if (engine.getLoadedContextInfo().n_vocab) return engine;
  await engine.exit();
  throw new AgentError("bad_response", `The local model did not load (${complaint}). Try again, or use another file.`);
}

function hasMemory64(): boolean {
  // A module that holds nothing but a memory with 64-bit addresses.
  return WebAssembly.validate(Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0, 5, 3, 1, 4, 1));
}
