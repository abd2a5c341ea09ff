import { AgentError } from "../core/errors.ts";
import { isObject } from "../core/json.ts";
import type { CustomModel, Endpoint, HostedModel, Model, ModelSpec, Secrets } from "../core/model.ts";
import { resolveEndpoint } from "../providers/hosts.ts";
import { cleanKey } from "./clean-key.ts";
import { COUNT, checkOptions, expectText, NAME, OBJECT, type Rule, TEXT } from "./options.ts";

/** A model taken apart: what may be recorded, and what stays on this page. */
export type KnownModel = { spec: ModelSpec; secrets: Secrets; engine?: CustomModel };

const EFFORTS = ["none", "minimal", "low", "medium", "high", "xhigh", "max"];

const isPrice = (value: unknown) =>
  isObject(value) && [value.input, value.output, ...Object.values(value)].every((n) => typeof n === "number" && n >= 0);

const TRAITS = {
  id: NAME,
  contextWindow: COUNT,
  maxOutputTokens: COUNT,
  price: ["{ input, output }, for a million tokens each", isPrice],
  textCalls: ["true or false", (value) => typeof value === "boolean"],
} satisfies Record<string, Rule>;

const HOSTED: Record<keyof HostedModel, Rule> = {
  ...TRAITS,
  provider: NAME,
  baseUrl: TEXT,
  apiKey: ["text", (value) => typeof value === "string" || value === null],
  headers: ["an object of legal header names and values", areHeaders],
  body: OBJECT,
  reasoning: [
    `${EFFORTS.join(", ")}, or a number of tokens`,
    (value) => EFFORTS.includes(value as string) || Number.isInteger(value),
  ],
};

function areHeaders(value: unknown): boolean {
  try {
    return isObject(value) && Boolean(new Headers(value as Record<string, string>));
  } catch {
    // The browser's own error would quote the value.
    return false;
  }
}

export function readModel(model: Model): KnownModel {
  const id = expectText("model.id", model.id).trim();
  if ("stream" in model) {
    const { contextWindow, maxOutputTokens, price, textCalls } = model;
    const traits = { id, contextWindow, maxOutputTokens, price, textCalls };
    checkOptions("model", traits, TRAITS);
    return { spec: asRecorded({ provider: "custom", ...traits }), secrets: {}, engine: model };
  }
  checkOptions("model", model, HOSTED);
  const { apiKey, headers, ...open } = model;
  return { spec: asRecorded({ ...open, id, ...endpointOf(model) }), secrets: secretsOf(model) };
}

/** A copy that is plain JSON, whatever proxies a UI framework has wrapped the original in. */
function asRecorded(spec: object): ModelSpec {
  return JSON.parse(JSON.stringify(spec));
}

export function endpointOf(model: Endpoint): Required<Endpoint> {
  if (!isObject(model)) throw new AgentError("bad_option", 'Name a provider, as in { provider: "anthropic" }.');
  return resolveEndpoint(model, globalThis.document?.baseURI ?? "http://localhost/");
}

export function secretsOf({ apiKey, headers }: Secrets): Secrets {
  return { ...(apiKey?.trim() && { apiKey: cleanKey(apiKey) }), ...(headers && { headers: { ...headers } }) };
}
