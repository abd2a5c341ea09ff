import {
  addCall,
  type Body,
  begin,
  checkImage,
  checkPdf,
  type Dialect,
  isRecord,
  matches,
  must,
  mustBeSigned,
  onlyFields,
  parseObject,
  REFUSAL_TEXT,
  type SeenCall,
  type SeenMessage,
  settle,
  sign,
  userMessage,
} from "./dialect.ts";

const NAME = /^[a-zA-Z_][\w.:-]{0,127}$/;
const REFUSED_KEYWORDS = ["$schema", "const", "examples", "discriminator", "exclusiveMinimum", "exclusiveMaximum"];
const STATUSES = { 400: "INVALID_ARGUMENT", 403: "PERMISSION_DENIED", 404: "NOT_FOUND", 429: "RESOURCE_EXHAUSTED" };

const error = (code: number, message: string, details?: object[]) => ({
  error: { code, message, status: STATUSES[code] ?? "UNAVAILABLE", details },
});

/** A model whose id starts with gemini-2 neither signs nor gives ids. Any other stands for Gemini 3 and later. */
const isOld = (model: string) => model.startsWith("gemini-2");

export const gemini: Dialect = {
  route: /\/v1beta\/models\/[^/]+:streamGenerateContent$/,
  keyIn: (headers) => headers["x-goog-api-key"]?.toString(),
  error,
  badKey: (key) =>
    key
      ? [400, error(400, "API key not valid.", [{ reason: "API_KEY_INVALID" }])]
      : [403, error(403, "Callers must have an identity.")],
  overflow: (tokens, limit) =>
    error(400, `The input token count (${tokens}) exceeds the maximum number of tokens allowed (${limit}).`),
  models(url) {
    const model = (id, method) => ({
      name: `models/${id}`,
      inputTokenLimit: 1_048_576,
      outputTokenLimit: 65_536,
      supportedGenerationMethods: [method],
    });
    if (url.searchParams.has("pageToken")) return { models: [model("test-model-2", "generateContent")] };
    return { models: [model("test-model", "generateContent"), model("aqa", "generateAnswer")], nextPageToken: "2" };
  },

  read(body, headers, url) {
    must(url.searchParams.get("alt") === "sse", "this server only streams");
    must(!Object.keys(headers).some((name) => name.startsWith("anthropic-")), "another provider's header");
    onlyFields(
      body,
      "contents systemInstruction generationConfig tools toolConfig safetySettings cachedContent",
      "body",
    );
    const { thinkingLevel, thinkingBudget } = body.generationConfig?.thinkingConfig ?? {};
    must(!thinkingLevel || thinkingBudget === undefined, "thinkingLevel and thinkingBudget exclude each other");
    must(matches(thinkingLevel ?? "LOW", /^(MINIMAL|LOW|MEDIUM|HIGH)$/), "unknown thinkingLevel");

    const declarations = (body.tools ?? [])
      .flatMap((tool) => tool.functionDeclarations ?? [])
      .map((tool) => {
        onlyFields(tool, "name description parametersJsonSchema", "functionDeclaration");
        return { name: tool.name, description: tool.description, schema: tool.parametersJsonSchema };
      });
    const model = decodeURIComponent(/([^/]+):\w+$/.exec(url.pathname)[1]);
    const seen = begin(model, body.systemInstruction?.parts.map(readPart).join("\n\n"), declarations, {
      name: NAME,
      schema(node, where) {
        for (const keyword of REFUSED_KEYWORDS) must(!(keyword in node), `${where}: unknown keyword ${keyword}`);
        for (const key of Object.keys(node.properties ?? {})) {
          must(/^[a-zA-Z_]\w{0,63}$/.test(key), `${where}: the parameter name ${key} is illegal`);
        }
      },
    });

    if (body.tools?.some((tool) => tool.googleSearch)) seen.webSearch = true;
    const mayMix = body.toolConfig?.includeServerSideToolInvocations && !isOld(model);
    must(
      !seen.webSearch || !declarations.length || mayMix,
      "search beside functions needs includeServerSideToolInvocations",
    );

    must(body.contents?.at(-1)?.role === "user", "contents must end with the user's turn");
    const isSpoken = ({ role, parts }) => role === "user" && !parts?.some((part) => part.functionResponse);
    const currentTurn = body.contents.findLastIndex(isSpoken);
    let waiting: SeenCall[] = [];
    for (const [index, { role, parts }] of body.contents.entries()) {
      must(parts?.length, "parts must not be empty");
      const results = parts.flatMap((part) => part.functionResponse ?? []);
      must(results.length === waiting.length, "the number of function responses must equal the number of calls");
      if (role === "user") {
        must(!results.length || results.length === parts.length, "function responses need a turn of their own");
        for (const [position, call] of waiting.entries()) readResult(call, results[position], model);
        if (!results.length) seen.messages.push(userMessage(parts.map(readPart)));
        waiting = [];
        continue;
      }
      must(role === "model", `unknown role ${role}`);
      const message: SeenMessage = { role: "assistant", text: "" };
      for (const part of parts) {
        onlyFields(part, "text thought thoughtSignature functionCall", "part");
        const { text, functionCall, thoughtSignature } = part;
        if (thoughtSignature && thoughtSignature !== "skip_thought_signature_validator") {
          mustBeSigned(thoughtSignature, seen, functionCall?.name);
        }
        if (!functionCall) {
          must(text || thoughtSignature, "a part must not be empty");
          if (!part.thought) message.text += text;
          continue;
        }
        const { id, name, args = {} } = functionCall;
        must(matches(name, NAME) && isRecord(args), `the call ${name} has an illegal name, or args that are no object`);
        must(body.contents[index - 1]?.role === "user", "a call turn must follow a user or response turn");
        const needsSignature = !message.calls && index > currentTurn && !isOld(model);
        must(!needsSignature || thoughtSignature, `the call ${name} is missing a thought_signature`);
        addCall(message, { id, name, input: args });
      }
      seen.messages.push(message);
      waiting = message.calls ?? [];
    }
    return seen;
  },

  async *stream({ reasoning, chunks, sources, calls, finish, usage, pause }, seen) {
    const frame = (parts, ending?, usageMetadata?) =>
      `data: ${JSON.stringify({ candidates: [{ content: { role: "model", parts }, ...ending }], usageMetadata })}\r\n\r\n`;
    const signature = (content?) => (isOld(seen.model) ? undefined : sign(seen, content));

    if (reasoning) yield frame([{ text: reasoning, thought: true }]);
    for (const [index, text] of chunks.entries()) {
      await pause("text", index);
      const groundingChunks = sources.map(({ url, title }) => ({ web: { uri: url, title } }));
      yield frame([{ text }], sources.length ? { groundingMetadata: { groundingChunks } } : undefined);
    }
    let finishReason = "STOP";
    for (const [index, { id, name, arguments: text }] of calls.entries()) {
      await pause("call", index);
      const args = parseObject(text || "{}");
      if (!args) {
        finishReason = "MALFORMED_FUNCTION_CALL";
        break;
      }
      const functionCall = { id: isOld(seen.model) ? undefined : id, name, args };
      yield frame([{ functionCall, thoughtSignature: index ? undefined : signature(name) }]);
    }
    await pause("end", 0);
    if (finish === "drop") return;
    const endings = {
      length: { finishReason: "MAX_TOKENS" },
      refusal: { finishReason: "SAFETY", finishMessage: REFUSAL_TEXT },
    };
    yield frame(
      [{ text: "", thoughtSignature: calls.length ? undefined : signature() }],
      endings[finish] ?? { finishReason },
      {
        promptTokenCount: usage.inputTokens,
        candidatesTokenCount: usage.outputTokens - usage.reasoningTokens,
        thoughtsTokenCount: usage.reasoningTokens || undefined,
        cachedContentTokenCount: usage.cacheReadTokens || undefined,
      },
    );
  },
};

function readPart(part: Body) {
  const { mimeType, data } = part.inlineData ?? {};
  if (mimeType === "application/pdf") return checkPdf(mimeType, data);
  if (part.inlineData) return { image: checkImage(part.inlineData.mimeType, part.inlineData.data) };
  onlyFields(part, "text", "part");
  must(matches(part.text, /./s), "a part must not be empty");
  return part.text;
}

function readResult(call: SeenCall, result: Body, model: string) {
  onlyFields(result, "id name response parts", "functionResponse");
  must(result.id === call.id && result.name === call.name, `the response to ${call.name} is out of place`);
  must(isRecord(result.response), "response must be an object");
  must(!result.parts || !isOld(model), "this model takes no parts in a function response");
  const images = (result.parts ?? []).map(readPart);
  must(
    images.every(({ image }) => image && image !== "image/gif"),
    "a function response takes PNG, JPEG and WebP",
  );
  const { output, error } = result.response;
  settle(call, [error ?? output ?? JSON.stringify(result.response), ...images], error !== undefined);
}
