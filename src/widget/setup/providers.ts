import type { Provider } from "tabloop";

/** Those that need a key, by the names that a visitor knows. */
export const SERVICES: Partial<Record<Provider, string>> = {
  openrouter: "OpenRouter",
  anthropic: "Anthropic",
  openai: "OpenAI",
  gemini: "Gemini",
  deepseek: "DeepSeek",
  groq: "Groq",
  mistral: "Mistral",
  xai: "xAI",
  qwen: "Qwen",
  moonshot: "Moonshot",
};

/** Those that run on the visitor's machine. */
export const LOCAL_SERVERS: Partial<Record<Provider, string>> = {
  ollama: "Ollama",
  lmstudio: "LM Studio",
  llamacpp: "llama.cpp",
  vllm: "vLLM",
};

export const PROVIDER_NAMES = { ...SERVICES, ...LOCAL_SERVERS };
