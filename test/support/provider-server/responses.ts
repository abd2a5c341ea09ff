import {
  addCall,
  type Body,
  begin,
  type Dialect,
  fragmentsOf,
  must,
  mustBeSigned,
  namedFrame,
  onlyFields,
  REFUSAL_TEXT,
  type SeenCall,
  type SeenMessage,
  settle,
  sign,
  userMessage,
} from "./dialect.ts";
import { checkOptions, openai, readCall, readFile, readImage, TOOL_RULES } from "./openai.ts";

/** Ends the id of an item that was issued after a reasoning item, and cannot come back without it. */
const TIED = "_tied";

export const responses: Dialect = {
  ...openai,
  route: /\/v1\/responses$/,

  read(body, headers) {
    checkOptions(body, headers);
    const fields = "model instructions input stream store include max_output_tokens reasoning tools tool_choice";
    onlyFields(body, `${fields} parallel_tool_calls prompt_cache_key text metadata temperature top_p`, "body");
    // The real service takes a request without these two, and then keeps the chat and rewrites the schemas.
    must(body.store === false, "store must be false");
    const functions = (body.tools ?? []).filter((tool) => tool.type === "function");
    const declarations = functions.map(({ name, description, parameters, strict }) => {
      must(typeof strict === "boolean", `${name}: strict must be sent`);
      return { name, description, schema: parameters };
    });
    const seen = begin(body.model, body.instructions, declarations, TOOL_RULES);
    for (const { type } of body.tools ?? []) if (type === "web_search") seen.webSearch = true;
    must(body.input?.length, "input must not be empty");

    const ids = new Set();
    const waiting = new Map<string, SeenCall>();
    let turn: SeenMessage | undefined;
    let reasoned = false;
    for (const [index, item] of body.input.entries()) {
      if (!isOutput(item)) {
        if (turn) seen.messages.push(turn);
        turn = undefined;
        reasoned = false;
        if (item.type === "function_call_output") {
          const call = waiting.get(item.call_id);
          must(call, `the output ${item.call_id} answers no call`);
          settle(call, readInput(item.output));
          waiting.delete(item.call_id);
        } else {
          must(item.role === "user" && item.content?.length, `unexpected or empty item ${item.type ?? item.role}`);
          must(!waiting.size, `the calls ${[...waiting.keys()]} have no output`);
          seen.messages.push(userMessage(readInput(item.content)));
        }
        continue;
      }
      turn ??= { role: "assistant", text: "" };
      must(reasoned || !item.id?.endsWith(TIED), `${item.id} was provided without its reasoning item`);
      if (item.type === "reasoning") {
        onlyFields(item, "type id summary content encrypted_content", "reasoning");
        must(Array.isArray(item.summary), "a reasoning item needs its summary");
        mustBeSigned(item.encrypted_content, seen);
        must(isOutput(body.input[index + 1] ?? {}), "a reasoning item was provided without its following item");
        reasoned = true;
      } else if (item.type === "web_search_call") {
        must(item.id && item.status && item.action, "a web_search_call needs its id, status and action");
      } else if (item.type === "function_call") {
        must(!ids.has(item.call_id), `the call id ${item.call_id} is repeated`);
        ids.add(item.call_id);
        waiting.set(item.call_id, addCall(turn, readCall(item.call_id, item)));
      } else {
        for (const part of typeof item.content === "string"
          ? [{ type: "output_text", text: item.content }]
          : item.content) {
          must(part.type === "output_text", `an assistant's message cannot hold ${part.type}`);
          turn.text += part.text;
        }
      }
    }
    must(!waiting.size, `the calls ${[...waiting.keys()]} have no output`);
    if (turn) seen.messages.push(turn);
    return seen;
  },

  async *stream({ reasoning, chunks, sources, calls, finish, usage, pause }, seen) {
    const output = [];
    const event = (type, data) => namedFrame(`response.${type}`, { output_index: output.length, ...data });
    const idOf = (prefix) => `${prefix}_${seen.messages.length}_${output.length}${reasoning === undefined ? "" : TIED}`;
    const added = (item) => event("output_item.added", { item });
    const done = (item) => {
      const frame = event("output_item.done", { item });
      output.push(item.type === "reasoning" ? { ...item, encrypted_content: "another string" } : item);
      return frame;
    };

    yield namedFrame("response.created", { response: { status: "in_progress", error: null, output: [] } });
    if (reasoning !== undefined) {
      const item = { type: "reasoning", id: `rs_${seen.messages.length}`, summary: [] };
      yield added({ ...item, encrypted_content: "incomplete" });
      yield event("reasoning_summary_text.delta", { delta: reasoning });
      yield done({
        ...item,
        status: "completed",
        summary: [{ type: "summary_text", text: reasoning }],
        encrypted_content: sign(seen),
      });
    }
    if (sources.length) {
      const item = { type: "web_search_call", id: idOf("ws"), status: "in_progress" };
      yield added(item);
      yield done({ ...item, status: "completed", action: { type: "search", query: "a query" } });
    }
    const annotations = sources.map((source) => ({ type: "url_citation", ...source }));
    const message = { type: "message", id: idOf("msg"), role: "assistant", content: [] };
    for (const [index, delta] of chunks.entries()) {
      await pause("text", index);
      if (!index) yield added(message);
      yield event("output_text.delta", { delta });
      if (!index) for (const annotation of annotations) yield event("output_text.annotation.added", { annotation });
    }
    if (chunks.length)
      yield done({ ...message, content: [{ type: "output_text", text: chunks.join(""), annotations }] });
    for (const [index, { id, name, arguments: text }] of calls.entries()) {
      await pause("call", index);
      const item = { type: "function_call", id: idOf("fc"), call_id: id, name, arguments: "" };
      yield added(item);
      for (const delta of fragmentsOf(text)) yield event("function_call_arguments.delta", { delta });
      yield done({ ...item, arguments: text });
    }
    await pause("end", 0);
    if (finish === "drop") return;
    if (finish === "refusal") {
      yield added(message);
      yield event("refusal.delta", { delta: REFUSAL_TEXT });
      yield done({ ...message, content: [{ type: "refusal", refusal: REFUSAL_TEXT }] });
    }
    const status = finish === "length" ? "incomplete" : "completed";
    yield namedFrame(`response.${status}`, {
      response: {
        status,
        error: null,
        incomplete_details: finish === "length" ? { reason: "max_output_tokens" } : null,
        output,
        usage: {
          input_tokens: usage.inputTokens,
          output_tokens: usage.outputTokens,
          input_tokens_details: { cached_tokens: usage.cacheReadTokens, cache_write_tokens: usage.cacheWriteTokens },
          output_tokens_details: { reasoning_tokens: usage.reasoningTokens },
        },
      },
    });
  },
};

function isOutput(item: Body): boolean {
  return item.role === "assistant" || ["reasoning", "function_call", "web_search_call"].includes(item.type);
}

function readInput(content: Body) {
  if (typeof content === "string") return [content];
  return content.map((part) => {
    if (part.type === "input_image") return readImage(part.image_url);
    const { type, ...file } = part;
    if (type === "input_file") return readFile(file);
    must(part.type === "input_text", `input cannot hold ${part.type}`);
    return part.text;
  });
}
