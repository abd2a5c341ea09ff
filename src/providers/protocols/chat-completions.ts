// Chat Completions, the protocol of most hosts. No two speak it quite alike.

import type { ImagePart, TextPart } from "../../core/chat.ts";
import type { HostedSpec, ModelInfo, ModelTurn } from "../../core/model.ts";
import type { Host } from "../hosts.ts";
import { type AssistantTurn, callsOf, textOf } from "../layout.ts";
import {
  dataUrl,
  effortOf,
  labelledImages,
  type Protocol,
  resultText,
  SKIP_SIGNATURE,
  toWireJson,
  unlessEmpty,
} from "../protocol.ts";
import { type ChatState, type Chunk, decodeChat } from "./chat-decoder.ts";

/** OpenAI gives only the id. The other fields are those of OpenRouter, Groq, Mistral and vLLM. */
interface Listed {
  id: string;
  name?: string;
  context_length?: number;
  context_window?: number;
  max_context_length?: number;
  max_model_len?: number;
  max_completion_tokens?: number;
  top_provider?: { max_completion_tokens?: number };
  capabilities?: { completion_chat?: boolean };
  pricing?: { prompt?: string; completion?: string; input_cache_read?: string; input_cache_write?: string };
}

export const chatCompletions: Protocol<Chunk, { data: Listed[] | null }> = {
  headers: (apiKey) => ({ authorization: apiKey && `Bearer ${apiKey}` }),
  route: () => "/chat/completions",
  encode: ({ system, tools, turns }, model, host) => ({
    model: model.id,
    stream: true,
    stream_options: host.volunteersUsage ? undefined : { include_usage: true },
    [host.outputOption ?? "max_tokens"]: model.maxOutputTokens,
    ...encodeReasoning(model, host),
    cache_control: host.cachesOnRequest?.test(model.id) ? { type: "ephemeral" } : undefined,
    tools: unlessEmpty(
      tools.map(({ name, description, input }) => ({
        type: "function",
        function: { name, description, parameters: input },
      })),
    ),
    messages: [...(system ? [{ role: "system", content: system }] : []), ...encodeTurns(turns, host)],
  }),
  decode: decodeChat,
  // Ollama without models gives null.
  readModels: ({ data }) => ({
    models: data === null ? [] : data.filter((model) => model.capabilities?.completion_chat !== false).map(describe),
  }),
};

function encodeReasoning({ reasoning }: HostedSpec, { reasoningOption }: Host): object {
  if (reasoning === undefined) return {};
  const effort = effortOf(reasoning);
  const on = effort !== "none";
  const budget = on && typeof reasoning === "number" ? reasoning : undefined;
  switch (reasoningOption) {
    case "reasoning":
      return { reasoning: budget ? { max_tokens: budget } : { effort } };
    case "thinking":
      return { thinking: { type: on ? "enabled" : "disabled" } };
    case "enable_thinking":
      return { enable_thinking: on, thinking_budget: budget };
    case "chat_template_kwargs":
      return { chat_template_kwargs: { enable_thinking: on } };
    case undefined:
      return { reasoning_effort: effort };
  }
}

function encodeTurns(turns: ModelTurn[], host: Host): object[] {
  const messages: { role: string; content?: unknown; tool_call_id?: string }[] = [];
  const addUser = (parts: (TextPart | ImagePart)[]) => {
    if (host.needsReplyToResults && messages.at(-1)?.role === "tool") {
      messages.push({ role: "assistant", content: "I have the results." });
    }
    messages.push({ role: "user", content: encodeContent(parts) });
  };
  for (const turn of turns) {
    if (turn.role === "user") {
      addUser(turn.parts);
      continue;
    }
    const calls = callsOf(turn);
    messages.push(encodeAssistant(turn, host));
    for (const call of calls) messages.push({ role: "tool", tool_call_id: call.id, content: resultText(call) });
    // A tool message takes only text.
    const images = calls.flatMap(labelledImages);
    if (images.length) addUser(images);
  }
  return messages;
}

/** Plain text goes as a string, which every host takes. */
function encodeContent(parts: (TextPart | ImagePart)[]): string | object[] {
  if (parts.every((part) => part.type === "text")) return parts.map((part) => part.text).join("\n\n");
  return parts.map((part) =>
    part.type === "text" ? { type: "text", text: part.text } : { type: "image_url", image_url: { url: dataUrl(part) } },
  );
}

function encodeAssistant(turn: AssistantTurn, host: Host): { role: string; content: unknown; tool_calls?: object[] } {
  const { reasoningIn, fields, callExtras } = (turn.opaque ?? {}) as ChatState;
  const text = textOf(turn);
  const reasoning = textOf(turn, "reasoning");
  const field = host.needsReasoning ? "reasoning_content" : reasoningIn;
  const unsigned = host.needsSignature && { google: { thought_signature: SKIP_SIGNATURE } };
  const calls = callsOf(turn).map(({ id, name, input }, index) => ({
    id,
    type: "function",
    function: { name, arguments: toWireJson(input) },
    extra_content: callExtras?.[index] ?? ((index === 0 && unsigned) || undefined),
  }));
  const message = { role: "assistant", content: text, tool_calls: unlessEmpty(calls), ...fields };
  if (field !== "content") return { ...message, ...(field && { [field]: reasoning }) };
  const thinking = { type: "thinking", thinking: [{ type: "text", text: reasoning }] };
  return { ...message, content: text ? [thinking, { type: "text", text }] : [thinking] };
}

function describe({ id, name, pricing, ...model }: Listed): ModelInfo {
  // OpenRouter prices one token, and gives -1 when the price depends on the route.
  const [input, output, cacheRead, cacheWrite] = [
    pricing?.prompt,
    pricing?.completion,
    pricing?.input_cache_read,
    pricing?.input_cache_write,
  ].map((price) => (price && Number(price) >= 0 ? Math.round(Number(price) * 1e12) / 1e6 : undefined));
  return {
    id,
    name,
    contextWindow: model.context_length ?? model.context_window ?? model.max_context_length ?? model.max_model_len,
    maxOutputTokens: (model.top_provider ?? model).max_completion_tokens ?? undefined,
    price: input === undefined || output === undefined ? undefined : { input, output, cacheRead, cacheWrite },
  };
}
