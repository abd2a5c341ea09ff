// Apart from the engine, so that the public types do not pull in wllama's, which need those of Node.

export interface EngineOptions {
  /** Where the site serves `wllama.wasm`. By default it is beside this module, or wherever the bundler put it. */
  wasmUrl?: string;
  /**
   * A folder of the site that holds `wllama.js` and `wllama.wasm` from `@wllama/wllama-compat`. Browsers without
   * 64-bit WebAssembly memory, such as Safari, need it.
   */
  compatUrl?: string;
}
