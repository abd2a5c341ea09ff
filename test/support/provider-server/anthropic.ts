import {
  addCall,
  type Body,
  begin,
  checkImage,
  checkPdf,
  type Dialect,
  fragmentsOf,
  isRecord,
  matches,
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

const NAME = /^[\w-]{1,128}$/;

const ERROR_TYPES = {
  400: "invalid_request_error",
  401: "authentication_error",
  402: "billing_error",
  403: "permission_error",
  404: "not_found_error",
  413: "request_too_large",
  429: "rate_limit_error",
  529: "overloaded_error",
};

const error = (status: number, message: string) => ({
  type: "error",
  error: { type: ERROR_TYPES[status] ?? "api_error", message },
});

export const anthropic: Dialect = {
  route: /\/v1\/messages$/,
  keyIn: (headers) => headers["x-api-key"]?.toString() ?? headers.authorization?.replace("Bearer ", ""),
  error,
  badKey: () => [401, error(401, "invalid x-api-key")],
  overflow: (tokens, limit) => error(400, `prompt is too long: ${tokens} tokens > ${limit} maximum`),
  models(url) {
    const id = url.searchParams.has("after_id") ? "test-model-2" : "test-model";
    const data = [{ id, display_name: "Test model", max_input_tokens: 200_000, max_tokens: 64_000 }];
    return { data, has_more: id === "test-model", last_id: id };
  },

  read(body, headers) {
    must(headers["anthropic-version"], "anthropic-version is required");
    must(headers["anthropic-dangerous-direct-browser-access"] === "true", "the browser header is required");
    must(!headers["x-api-key"] || !headers.authorization, "send the key in one header");
    checkOptions(body);
    const declarations = (body.tools ?? [])
      .filter((tool) => !tool.type)
      .map(({ name, description, input_schema }) => ({ name, description, schema: input_schema }));
    const system = body.system === undefined ? undefined : blocksOf(body.system).map(readPart).join("\n\n");
    const seen = begin(body.model, system, declarations, {
      name: NAME,
      schema(node, where) {
        for (const key of Object.keys(node.properties ?? {})) {
          must(/^[\w.-]{1,64}$/.test(key), `${where}: the property key ${key} is illegal`);
        }
      },
    });

    const searches = (body.tools ?? []).filter(({ type }) => matches(type, /^web_search_(20250305|20260318)$/));
    for (const { name } of searches) {
      must(
        name === "web_search" && !seen.tools.includes(name),
        "the search tool must be the only one named web_search",
      );
      seen.webSearch = true;
    }

    const messages = merge(body.messages);
    must(messages[0]?.role === "user", "the first message must be the user's");
    must(messages.at(-1).role === "user", "this model does not support prefill");
    const ids = new Set();
    const found = new Set();
    let waiting: SeenCall[] = [];
    let opensWithThinking = false;
    for (const { role, blocks } of messages) {
      if (role === "user") {
        const results = blocks.splice(0, waiting.length);
        for (const call of waiting) {
          const result = results.find((block) => block.type === "tool_result" && block.tool_use_id === call.id);
          must(result, `tool_use ${call.id} has no tool_result at the start of the next message`);
          must(!result.is_error || result.content?.length, "an error's content cannot be empty");
          settle(call, result.content ? blocksOf(result.content).map(readPart) : [], !!result.is_error);
        }
        if (blocks.length) seen.messages.push(userMessage(blocks.map(readPart)));
        continue;
      }
      if (!waiting.length) opensWithThinking = /thinking$/.test(blocks[0].type);
      const message: SeenMessage = { role: "assistant", text: "" };
      for (const [index, block] of blocks.entries()) {
        if (block.type === "thinking") mustBeSigned(block.signature, seen, block.thinking);
        else if (block.type === "redacted_thinking") mustBeSigned(block.data, seen);
        else if (block.type === "server_tool_use") {
          must(seen.webSearch && block.input.query, "a search needs its tool, and its query");
          must(blocks[index + 1]?.tool_use_id === block.id, "a search was found without its result");
        } else if (block.type === "web_search_tool_result") {
          must(blocks[index - 1]?.id === block.tool_use_id, "a search result was found without its search");
          for (const { url } of block.content) found.add(url);
        } else if (block.type === "tool_use") {
          const { id, name, input } = block;
          must(matches(id, /^[\w-]+$/) && !ids.has(id), `the tool_use id ${id} is illegal or repeated`);
          must(matches(name, NAME), `the tool_use name ${name} is illegal`);
          must(isRecord(input), "tool_use.input must be an object");
          ids.add(id);
          addCall(message, { id, name, input });
        } else {
          must(block.type === "text", `an assistant's message cannot hold ${block.type}`);
          for (const { url } of block.citations ?? []) must(found.has(url), "a citation has no search result");
          message.text += readPart(block);
        }
      }
      seen.messages.push(message);
      waiting = message.calls ?? [];
    }
    const needsThinking = body.thinking?.type === "enabled" && waiting.length;
    must(!needsThinking || opensWithThinking, "with thinking enabled, a tool turn must start with a thinking block");
    return seen;
  },

  async *stream({ reasoning, chunks, sources, calls, finish, usage, pause }, seen) {
    const { inputTokens, cacheReadTokens, cacheWriteTokens = 0 } = usage;
    const counts = {
      input_tokens: inputTokens - cacheReadTokens - cacheWriteTokens,
      cache_read_input_tokens: cacheReadTokens,
      cache_creation_input_tokens: cacheWriteTokens,
    };
    let index = -1;
    const start = (content_block) => namedFrame("content_block_start", { index: ++index, content_block });
    const delta = (delta) => namedFrame("content_block_delta", { index, delta });
    const stop = () => namedFrame("content_block_stop", { index });

    yield namedFrame("message_start", { message: { type: "message", content: [], usage: counts } });
    yield namedFrame("ping");
    if (reasoning !== undefined) {
      yield start({ type: "thinking", thinking: "", signature: "" });
      yield delta({ type: "thinking_delta", thinking: reasoning });
      yield delta({ type: "signature_delta", signature: sign(seen, reasoning) });
      yield stop();
    }
    if (sources.length) {
      const id = `srvtoolu_${seen.messages.length}`;
      yield start({ type: "server_tool_use", id, name: "web_search", input: {} });
      yield delta({ type: "input_json_delta", partial_json: '{"query":"a query"}' });
      yield stop();
      const content = sources.map((source) => ({ type: "web_search_result", ...source }));
      yield start({ type: "web_search_tool_result", tool_use_id: id, content });
      yield stop();
    }
    for (const [position, text] of chunks.entries()) {
      await pause("text", position);
      if (!position) yield start({ type: "text", text: "" });
      yield delta({ type: "text_delta", text });
      for (const source of position ? [] : sources) {
        yield delta({ type: "citations_delta", citation: { type: "web_search_result_location", ...source } });
      }
    }
    if (chunks.length) yield stop();
    for (const [position, call] of calls.entries()) {
      await pause("call", position);
      yield start({ type: "tool_use", id: call.id, name: call.name, input: {} });
      for (const partial_json of ["", ...fragmentsOf(call.arguments)]) {
        yield delta({ type: "input_json_delta", partial_json });
      }
      yield stop();
    }
    await pause("end", 0);
    if (finish === "drop") return;
    yield namedFrame("message_delta", {
      delta: {
        stop_reason: finish === "length" ? "max_tokens" : (finish ?? (calls.length ? "tool_use" : "end_turn")),
        stop_details: finish === "refusal" ? { category: null, explanation: REFUSAL_TEXT } : null,
      },
      usage: { output_tokens: usage.outputTokens, output_tokens_details: { thinking_tokens: usage.reasoningTokens } },
    });
    yield namedFrame("message_stop");
  },
};

function checkOptions(body: Body) {
  const fields = "model max_tokens messages system stream tools tool_choice thinking output_config cache_control";
  onlyFields(body, `${fields} metadata stop_sequences temperature top_p top_k`, "body");
  must(body.stream === true, "this server only streams");
  must(Number.isInteger(body.max_tokens) && body.max_tokens > 0, "max_tokens is required");
  must(!["any", "tool"].includes(body.tool_choice?.type), "this model refuses a forced tool choice");
  const { type, budget_tokens } = body.thinking ?? {};
  must(type !== "disabled", "this model cannot disable thinking");
  must(
    type !== "enabled" || (budget_tokens >= 1024 && budget_tokens < body.max_tokens),
    "budget_tokens is out of range",
  );
  must(matches(body.output_config?.effort ?? "low", /^(low|medium|high|xhigh|max)$/), "unknown effort");
  must(JSON.stringify(body).split('"cache_control":{').length <= 5, "at most 4 cache markers");
}

function blocksOf(content: Body): Body[] {
  must(content?.length, "content must not be empty");
  return typeof content === "string" ? [{ type: "text", text: content }] : [...content];
}

function merge(messages: Body[]): Body[] {
  const merged = [];
  for (const { role, content } of messages) {
    must(role === "user" || role === "assistant", `unknown role ${role}`);
    if (merged.at(-1)?.role === role) merged.at(-1).blocks.push(...blocksOf(content));
    else merged.push({ role, blocks: blocksOf(content) });
  }
  return merged;
}

function readPart(block: Body) {
  if (block.type === "document") {
    onlyFields(block, "type source title", "document");
    must(block.source?.type === "base64", "a document's source must be base64");
    return checkPdf(block.source.media_type, block.source.data);
  }
  if (block.type === "image") return { image: checkImage(block.source?.media_type, block.source?.data) };
  must(block.type === "text", `unexpected ${block.type} block`);
  must(matches(block.text, /\S/), "text blocks must not be blank");
  return block.text;
}
