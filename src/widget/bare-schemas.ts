// For the script tag. A page with no bundler has no schema library, so wherever a schema goes it may give JSON Schema.

import * as sdk from "tabloop";

type Bare<Options, Key extends string> = Omit<Options, Key> & { [Name in Key]?: object };

/** The options, with a bare JSON Schema under any of these keys made into a `Schema`. The SDK checks all else. */
function wrapped<Options>(options: Options, ...keys: string[]): Options {
  const fields = Object(options);
  const bare = keys.filter((key) => fields[key] && !fields[key]["~standard"]);
  if (bare.length === 0) return options;
  return { ...options, ...Object.fromEntries(bare.map((key) => [key, sdk.jsonSchema(fields[key])])) };
}

/**
 * As in the module, but `input` and `answer` may also be bare JSON Schemas.
 *
 * @example
 * Tabloop.defineTool({
 *   name: "add_to_cart",
 *   description: "Put a product in the cart.",
 *   input: { type: "object", properties: { sku: { type: "string" } }, required: ["sku"] },
 *   run: ({ sku }) => cart.add(sku),
 * });
 */
export function defineTool(tool: Bare<sdk.Tool | sdk.QuestionTool, "input" | "answer">): sdk.Tool {
  return sdk.defineTool(wrapped(tool, "input", "answer") as sdk.Tool);
}

/**
 * As in the module, but `input` may also be a bare JSON Schema.
 *
 * @example
 * Tabloop.memoryTool({ name: "todos", input: { type: "object", properties: { title: { type: "string" } } } });
 */
export function memoryTool(options?: Bare<sdk.MemoryToolOptions, "input">): sdk.Tool {
  return sdk.memoryTool(wrapped(options, "input") as sdk.MemoryToolOptions);
}

/**
 * As in the module, but the `output` of `run` and of its chats' `send` may also be a bare JSON Schema.
 *
 * @example
 * const { output } = await Tabloop.createAgent({ model }).run("Is this spam? …", { output: { type: "boolean" } });
 */
export function createAgent(options: sdk.AnyAgentOptions = {}): sdk.Agent {
  const agent = sdk.createAgent(options);
  const { chat, run } = agent;
  agent.chat = (id) => adapt(chat(id));
  agent.run = (input, runOptions) => run(input, wrapped(runOptions, "output"));
  return agent;
}

/** An id always gives the same object, so a chat is changed in place, and once. */
const adapted = new WeakSet<sdk.Chat>();

function adapt(chat: sdk.Chat): sdk.Chat {
  if (adapted.has(chat)) return chat;
  adapted.add(chat);
  const { send, fork } = chat;
  chat.send = (input, options) => send(input, wrapped(options, "output"));
  chat.fork = (messageId) => fork(messageId).then(adapt);
  return chat;
}
