import {
  addCall,
  type Body,
  begin,
  type Dialect,
  dataFrame,
  fragmentsOf,
  must,
  onlyFields,
  REFUSAL_TEXT,
  type SeenCall,
  type SeenMessage,
  settle,
  userMessage,
} from "./dialect.ts";
import { checkOptions, openai, readCall, readFile, readImage, readPdf, TOOL_RULES } from "./openai.ts";

export const chatCompletions: Dialect = {
  ...openai,
  route: /\/v1\/chat\/completions$/,

  read(body, headers, url) {
    const host = url.pathname.split("/")[1];
    checkOptions(body, headers);
    if (host === "mistral") {
      onlyFields(body, "model messages stream tools tool_choice max_tokens reasoning_effort temperature", "body");
    }
    const isSearch = (tool) => host === "openrouter" && tool.type === "openrouter:web_search";
    const declarations = (body.tools ?? [])
      .filter((tool) => !isSearch(tool))
      .map((tool) => {
        must(tool.type === "function" && tool.function, "a tool must be a function");
        return { name: tool.function.name, description: tool.function.description, schema: tool.function.parameters };
      });
    const messages = [...body.messages];
    const system = messages[0]?.role === "system" ? messages.shift().content : undefined;
    const seen = begin(body.model, system, declarations, TOOL_RULES);
    if (body.web_search_options || body.tools?.some(isSearch)) seen.webSearch = true;
    must(messages[0]?.role === "user", "the first message must be the user's");
    must(messages.at(-1).role !== "assistant", "the last message must not be the assistant's");

    const ids = new Set();
    const waiting = new Map<string, SeenCall>();
    for (const [index, message] of messages.entries()) {
      const { role, content } = message;
      if (role === "tool") {
        const call = waiting.get(message.tool_call_id);
        must(call, `the tool message ${message.tool_call_id} answers no call`);
        must(typeof content === "string", "a tool message takes only text");
        settle(call, [content]);
        waiting.delete(message.tool_call_id);
        continue;
      }
      must(!waiting.size, `the calls ${[...waiting.keys()]} have no tool message`);
      if (role === "user") {
        must(content?.length, "a user message must have content");
        must(host !== "mistral" || messages[index - 1]?.role !== "tool", "a user message cannot follow a tool message");
        const parts = typeof content === "string" ? [content] : content.map((part) => readPart(part, host));
        must(host !== "deepseek" || parts.every((part) => typeof part === "string"), "this host takes only text");
        seen.messages.push(userMessage(parts));
        continue;
      }
      must(role === "assistant", `unexpected role ${role}`);
      onlyFields(message, "role content tool_calls reasoning reasoning_content reasoning_details extra_content", role);
      must(message.tool_calls?.length !== 0, "tool_calls must not be an empty list");
      must(content?.length || message.tool_calls, "an assistant message needs content or calls");
      const needsReasoning = message.tool_calls && (host === "deepseek" || host === "moonshot");
      must(!needsReasoning || typeof message.reasoning_content === "string", "reasoning_content must be passed back");
      const text = Array.isArray(content) ? content.map((part) => part.text ?? "").join("") : (content ?? "");
      const turn: SeenMessage = { role, text };
      for (const { id, type, function: call } of message.tool_calls ?? []) {
        must(type === "function" && !ids.has(id), `the call ${id} is repeated, or no function`);
        ids.add(id);
        waiting.set(id, addCall(turn, readCall(id, call, host === "mistral" ? /^[a-zA-Z0-9]{9}$/ : undefined)));
      }
      seen.messages.push(turn);
    }
    must(!waiting.size, `the calls ${[...waiting.keys()]} have no tool message`);
    return seen;
  },

  async *stream({ reasoning, chunks, sources, calls, finish, usage, pause }) {
    const frame = (delta, finish_reason = null) => dataFrame({ choices: [{ index: 0, delta, finish_reason }] });
    yield frame({ role: "assistant", content: "" });
    if (reasoning) yield frame({ reasoning_content: reasoning });
    for (const [index, content] of chunks.entries()) {
      await pause("text", index);
      yield frame({ content });
      const annotations = sources.map((url_citation) => ({ type: "url_citation", url_citation }));
      if (!index && sources.length) yield frame({ annotations });
    }
    for (const [index, { id, name, arguments: text }] of calls.entries()) {
      await pause("call", index);
      yield frame({ tool_calls: [{ index, id, type: "function", function: { name, arguments: "" } }] });
      for (const fragment of fragmentsOf(text))
        yield frame({ tool_calls: [{ index, function: { arguments: fragment } }] });
    }
    await pause("end", 0);
    if (finish === "drop") return;
    if (finish === "refusal") yield frame({ refusal: REFUSAL_TEXT });
    yield frame({}, finish === "length" ? "length" : calls.length ? "tool_calls" : "stop");
    yield dataFrame({
      choices: [],
      usage: {
        prompt_tokens: usage.inputTokens,
        completion_tokens: usage.outputTokens,
        total_tokens: usage.inputTokens + usage.outputTokens,
        prompt_tokens_details: { cached_tokens: usage.cacheReadTokens, cache_write_tokens: usage.cacheWriteTokens },
        completion_tokens_details: { reasoning_tokens: usage.reasoningTokens },
        cost: usage.cost,
      },
    });
    yield "data: [DONE]\n\n";
  },
};

function readPart(part: Body, host: string) {
  if (part.type === "file" && (host === "v1" || host === "openrouter")) return readFile(part.file);
  if (part.type === "document_url" && host === "mistral") return readPdf(part.document_url);
  if (part.type === "image_url") return readImage(part.image_url?.url);
  must(part.type === "text" && typeof part.text === "string", `unexpected ${part.type} part`);
  return part.text;
}
