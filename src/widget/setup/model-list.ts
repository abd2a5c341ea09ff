import type { ModelInfo } from "tabloop";

/** Families of mid-priced models that take tools, in order of preference. A list's own order says nothing of that. */
const GOOD_DEFAULTS = [
  /claude-sonnet-[\d.-]+$/,
  /gpt-[\d.]+-mini$/,
  /(gemini-|deepseek-v)[\d.]+-flash$/,
  /(mistral-medium-latest|gpt-oss-120b|qwen-plus|grok-[\d.]+|kimi-k[\d.]+)$/,
];

/** The newest model of the first family that the list has, or else its first that takes tools. */
export function defaultModel(models: ModelInfo[]): ModelInfo | undefined {
  const family = GOOD_DEFAULTS.find((pattern) => models.some(({ id }) => pattern.test(id)));
  if (!family) return models.find(({ takesTools }) => takesTools !== false) ?? models[0];
  return models.filter(({ id }) => family.test(id)).sort((a, b) => versionOf(b) - versionOf(a))[0];
}

/** 4.5 for both `claude-sonnet-4-5-20250929` and `anthropic/claude-sonnet-4.5`. */
function versionOf({ id }: ModelInfo): number {
  return Number(/\d+([.-]\d\b)?/.exec(id)?.[0].replace("-", ".") ?? 0);
}

/** The models whose id or name has every word of the query, whatever its case, width and punctuation. */
export function searchModels(models: ModelInfo[], query: string): ModelInfo[] {
  const words = query.split(/\s+/).map(lettersOf);
  return models.filter(({ id, name = "" }) => words.every((word) => lettersOf(id + name).includes(word)));
}

function lettersOf(text: string): string {
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");
}

/** "$3 / $15", or `undefined` for a model that is free. */
export function formatPrice({ input, output }: NonNullable<ModelInfo["price"]>): string | undefined {
  return input || output ? `${dollars(input)} / ${dollars(output)}` : undefined;
}

function dollars(amount: number): string {
  return `$${Number(amount.toPrecision(3))}`.replace(/\.\d$/, "$&0");
}
