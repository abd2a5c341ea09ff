// The options of an agent, and the checks that they pass on their way in.

import { AgentError } from "../core/errors.ts";
import { isObject } from "../core/json.ts";
import { DEFAULT_LIMITS, type Limits } from "../core/limits.ts";
import type { Model } from "../core/model.ts";
import { nearest } from "../core/nearest.ts";
import type { Tool } from "../tools/define.ts";

/** What can be changed for later runs. */
export interface Configuration {
  /** A model, or a list of them in the order in which they are tried. */
  model?: Model | readonly Model[] | undefined;
  /** The system prompt, or a function that is asked for it once per run. */
  system?: string | (() => string | Promise<string>) | undefined;
}

export interface AgentOptions extends Configuration {
  tools?: readonly Tool[] | undefined;
  /** Separates the chats, memory and keys of agents that share an origin. */
  name?: string | undefined;
  limits?: Partial<Limits> | undefined;
  /** Shown in place of an answer when a limit ends a run. It is never sent to a model. */
  fallbackText?: string | undefined;
  /** How five tools are chosen from twenty or more: locally (the default), by a small model, or not at all. */
  router?: boolean | { model: Model } | undefined;
  /** Where this site serves `dist/tabloop.worker.js`, if its Content Security Policy forbids an inline worker. */
  workerUrl?: string | URL | undefined;
}

/** What an option must be, in words and as a test. */
export type Rule = [expected: string, test: (value: unknown) => boolean];

const typed = (type: string) => (value: unknown) => typeof value === type;
export const TEXT: Rule = ["text", typed("string")];
export const NAME: Rule = ["text that is not empty", (value) => typeof value === "string" && value.trim() !== ""];
export const OBJECT: Rule = ["an object", isObject];
export const COUNT: Rule = ["a whole number above 0", (value) => isWhole(value) && value > 0];

function isWhole(value: unknown): value is number {
  return Number.isInteger(value) || value === Number.POSITIVE_INFINITY;
}

/** Throws for an option that is unknown or breaks its rule. It names the option and never its value, which may be a key. */
export function checkOptions(where: string, options: unknown, rules: Record<string, Rule>): void {
  if (!isObject(options)) throw new AgentError("bad_option", `${where} must be an object.`);
  const names = Object.keys(rules);
  for (const [name, value] of Object.entries(options)) {
    if (value === undefined) continue;
    const rule = names.includes(name) ? rules[name] : undefined;
    if (!rule) {
      const guess = nearest(name, names);
      const hint = guess ? `Did you mean "${guess}"?` : `The options are ${names.join(", ")}.`;
      throw new AgentError("bad_option", `${where} has no option "${name}". ${hint}`);
    }
    if (!rule[1](value)) throw new AgentError("bad_option", `${where}: "${name}" must be ${rule[0]}.`);
  }
}

export function expectText(what: string, value: unknown, { blank = false } = {}): string {
  const [expected, test] = blank ? TEXT : NAME;
  if (!test(value)) throw new AgentError("bad_option", `${what} must be ${expected}.`);
  return value as string;
}

export const CONFIGURATION_RULES: Record<keyof Configuration, Rule> = {
  model: ["a model such as { provider, id }, or a list of them", (value) => [value].flat().every(isObject)],
  system: ["text or a function", (value) => typeof value === "string" || typeof value === "function"],
};

export function checkAgentOptions(options: AgentOptions): void {
  checkOptions("createAgent()", options, {
    ...CONFIGURATION_RULES,
    tools: ["a list of tools", Array.isArray],
    name: NAME,
    limits: OBJECT,
    fallbackText: TEXT,
    router: [
      "true, false or { model }",
      (value) => typeof value === "boolean" || (isObject(value) && isObject(value.model)),
    ],
    workerUrl: ["a URL", (value) => NAME[1](value) || value instanceof URL],
  } satisfies Record<keyof AgentOptions, Rule>);
}

export function toLimits(given: Partial<Limits> = {}): Limits {
  checkOptions("limits", given, {
    ...Object.fromEntries(Object.keys(DEFAULT_LIMITS).map((name) => [name, COUNT])),
    maxCost: ["a number above 0", (value) => typeof value === "number" && value > 0],
    maxRetries: ["a whole number, 0 or more", (value) => isWhole(value) && value >= 0],
    maxResultChars: ["a whole number, 200 or more", (value) => isWhole(value) && value >= 200],
  });
  return { ...DEFAULT_LIMITS, ...Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)) };
}
