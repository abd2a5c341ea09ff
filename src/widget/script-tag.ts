// dist/tabloop.js. What this exports is the global `Tabloop`.

import { defineTool as defineTypedTool, jsonSchema, type Tool } from "tabloop";
import { ATTRIBUTES, KEY_ATTRIBUTE } from "./attributes.ts";
import { defineElement } from "./element.ts";

export * from "tabloop";

/**
 * As in the module, but `input` may also be a bare JSON Schema, since a page with no bundler has no schema library.
 *
 * @example
 * Tabloop.defineTool({
 *   name: "add_to_cart",
 *   description: "Put a product in the cart.",
 *   input: { type: "object", properties: { sku: { type: "string" } }, required: ["sku"] },
 *   run: ({ sku }) => cart.add(sku),
 * });
 */
export function defineTool(tool: Omit<Tool, "input"> & { input?: object }): Tool {
  const input = tool?.input;
  const isBare = input && !Object(input)["~standard"];
  return defineTypedTool((isBare ? { ...tool, input: jsonSchema(input) } : tool) as Tool);
}

const script = document.currentScript as HTMLScriptElement | null;

defineElement(async (source) => {
  const url = new URL("tabloop.local.js", script?.src || document.baseURI).href;
  const { localModel }: typeof import("tabloop/local") = await import(/* @vite-ignore */ url);
  return localModel({ source });
});

// Loaders and consent managers put data attributes of their own on scripts, so only ours count.
const settings = [...(script?.attributes ?? [])]
  .map(({ name, value }) => [/^data-(.*)/.exec(name)?.[1] ?? "", value] as const)
  .filter(([name]) => ATTRIBUTES.includes(name) || KEY_ATTRIBUTE.test(name));

if (settings.length > 0) {
  const element = document.createElement("tabloop-chat");
  for (const [name, value] of [...settings, ["launcher", ""]]) element.setAttribute(name, value);
  if (document.body) document.body.append(element);
  else document.addEventListener("DOMContentLoaded", () => document.body.append(element));
}
