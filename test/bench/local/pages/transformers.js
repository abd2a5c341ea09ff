import { AutoModelForCausalLM, AutoTokenizer, env } from "/files/@huggingface/transformers/dist/transformers.js";
import { time, toMessages } from "./timing.js";

const RUNTIME = "/files/onnxruntime-web/dist/ort-wasm-simd-threaded";

/** `model` is a folder that holds `onnx/model_quantized.onnx`, of 8 bits, with the tokenizer and the configuration. */
export async function measure({ model }) {
  Object.assign(env, { allowLocalModels: true, allowRemoteModels: false, localModelPath: "/", useBrowserCache: false });
  // It would fetch these from a CDN, and a module must be served as JavaScript.
  const script = new Blob([await (await fetch(`${RUNTIME}.mjs`)).text()], { type: "text/javascript" });
  env.backends.onnx.wasm.wasmPaths = { mjs: URL.createObjectURL(script), wasm: `${location.origin}${RUNTIME}.wasm` };
  const name = model.replaceAll("/", "");
  const tokenizer = await AutoTokenizer.from_pretrained(name);
  const network = await AutoModelForCausalLM.from_pretrained(name, { dtype: "q8", device: "wasm" });

  return time(async (prompt, onText) => {
    const inputs = tokenizer.apply_chat_template(toMessages(prompt), {
      add_generation_prompt: true,
      return_dict: true,
    });
    // A streamer is given the prompt first, and then each token.
    let written = -1;
    const streamer = { put: ([tokens]) => ++written && onText(tokenizer.decode(tokens)), end() {} };
    await network.generate({ ...inputs, max_new_tokens: prompt.maxTokens, do_sample: false, streamer });
    return { read: inputs.input_ids.dims[1], written };
  });
}
