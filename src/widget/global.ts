// What this exports is the global `Tabloop`.

import { defineTool as defineTypedTool, jsonSchema, type Tool } from "tabloop";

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
