// What the element's attributes say.

import {
  type Agent,
  AgentError,
  clipboardTool,
  createAgent,
  fetchTool,
  geolocationTool,
  memoryTool,
  navigateTool,
  type Provider,
  pageTool,
  siteSearchTool,
  type Tool,
  timeTool,
} from "tabloop";
import type { LocalModel } from "tabloop/local";
import type { ModelOffer } from "./setup/model-choice.ts";

/** Those that an agent is made with, and cannot change afterwards. */
export const AGENT_ATTRIBUTES = ["name", "worker-url", "tools", "allow"];

export const ATTRIBUTES = [
  ...AGENT_ATTRIBUTES,
  ...["provider", "model", "base-url", "system", "setup", "local-model", "images"],
  ...["launcher", "lang", "theme", "heading", "greeting", "suggestions"],
];

export const KEY_ATTRIBUTE = /^(data-)?(api-?)?(key|token|secret)$/;

/** An attribute's value. One that is blank counts as absent. */
export function read(element: Element, name: string): string | undefined {
  return element.getAttribute(name)?.trim() || undefined;
}

/** The items of a list, with spaces or commas between them. */
export function readList(element: Element, name: string): string[] {
  return [...new Set(read(element, name)?.match(/[^\s,]+/g))];
}

export function refuseKeys(element: Element): void {
  const name = element.getAttributeNames().find((each) => KEY_ATTRIBUTE.test(each));
  if (!name) return;
  throw new AgentError(
    "bad_option",
    `Anyone can read a key in the "${name}" attribute. Remove it and revoke the key. Let visitors enter their own, or set base-url to a proxy that holds yours.`,
  );
}

export function agentFor(element: Element): Agent {
  const allow = readList(element, "allow");
  const makers = new Map<string, () => Tool>([
    ["fetch", () => fetchTool(allow.length > 0 ? { allow } : {})],
    ["geolocation", geolocationTool],
    ["memory", memoryTool],
    ["page", pageTool],
    ["search", siteSearchTool],
    ["navigate", navigateTool],
    ["clipboard", clipboardTool],
    ["time", timeTool],
  ]);
  const tools = readList(element, "tools").map((name) => {
    const make = makers.get(name.toLowerCase());
    if (make) return make();
    throw new AgentError("bad_option", `There is no tool "${name}". Use: ${[...makers.keys()].join(" ")}.`);
  });
  return createAgent({
    name: read(element, "name"),
    system: read(element, "system"),
    workerUrl: read(element, "worker-url"),
    tools,
  });
}

/** `source` is the URL of a GGUF file. */
export type LocalLoader = (source: string | undefined) => Promise<LocalModel>;

export function offerOf(element: Element, ownsAgent: boolean, loadLocal: LocalLoader | undefined): ModelOffer {
  const baseUrl = read(element, "base-url");
  const provider = (read(element, "provider")?.toLowerCase() ?? (baseUrl && "openai-compatible")) as
    | Provider
    | undefined;
  const free = element.hasAttribute("setup") || (ownsAgent && !provider);
  const source = read(element, "local-model");
  return {
    preset: provider && { provider, baseUrl, id: read(element, "model") },
    free,
    managed: ownsAgent || free,
    loadLocal: source === "off" ? undefined : loadLocal && (() => loadLocal(source)),
  };
}

/** The nearest `lang`, in a form that `Intl` takes. */
export function localeOf(element: Element): string {
  try {
    return new Intl.Locale(element.closest("[lang]")?.getAttribute("lang")?.replace("_", "-") || navigator.language)
      .baseName;
  } catch {
    return "en";
  }
}
