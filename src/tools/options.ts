import { AgentError } from "../core/errors.ts";
import { isObject } from "../core/json.ts";

/** Throws `bad_option` unless a built-in tool's `options` is an object with only the `known` keys. */
export function checkOptions(maker: string, options: unknown, known: string[]): void {
  const unknown = isObject(options) ? Object.keys(options).find((key) => !known.includes(key)) : String(options);
  if (unknown === undefined) return;
  throw new AgentError("bad_option", `${maker}() takes { ${known.join(", ")} }, but got "${unknown}".`);
}
