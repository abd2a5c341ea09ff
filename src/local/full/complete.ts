import type { ChatCompletionChunk, ChatCompletionChunkDelta, Wllama } from "@wllama/wllama";
import type { JsonObject } from "../../core/json.ts";
import type { ModelEvent, ModelRequest } from "../../core/model.ts";
import { toPrompt } from "../prompt.ts";

/** One response of a loaded model. `body` holds llama.cpp's own request fields. */
export async function* complete(
  engine: Wllama,
  request: ModelRequest,
  body: JsonObject,
  signal: AbortSignal,
): AsyncGenerator<ModelEvent> {
  const left = new AbortController();
  // Not wllama's own iterator, which goes on generating for a reader that has left, and rejects with no one listening.
  const chunks = new ReadableStream<ChatCompletionChunk>({
    async pull(controller) {
      await engine.createChatCompletion({
        temperature: 0.2,
        // At a few tokens a second, thinking first would take minutes.
        chat_template_kwargs: { enable_thinking: false },
        ...body,
        ...toPrompt(request, engine.getChatTemplate() ?? ""),
        stream: true,
        // Reading a long prompt is slow too. Its progress keeps the stream from being taken for a dead one.
        return_progress: true,
        abortSignal: AbortSignal.any([signal, left.signal]),
        onData: (chunk) => controller.enqueue(chunk),
      });
      controller.close();
    },
  }).getReader();
  try {
    for (let next = await chunks.read(); !next.done; next = await chunks.read()) yield* toEvents(next.value);
  } finally {
    left.abort();
  }
}

function* toEvents({ choices: [choice], timings, prompt_progress }: ChatCompletionChunk): Generator<ModelEvent> {
  const delta: ChatCompletionChunkDelta & { reasoning_content?: string } = choice?.delta ?? {};
  if (delta.reasoning_content) yield { type: "reasoning", delta: delta.reasoning_content };
  if (delta.content) yield { type: "text", delta: delta.content };
  for (const { index, function: call } of delta.tool_calls ?? []) {
    if (call?.name) yield { type: "call_start", index, name: call.name };
    if (call?.arguments) yield { type: "call_delta", index, delta: call.arguments };
  }
  if (timings) {
    const { cache_n, prompt_n, predicted_n } = timings;
    yield {
      type: "usage",
      usage: { inputTokens: cache_n + prompt_n, cacheReadTokens: cache_n, outputTokens: predicted_n },
    };
  } else if (prompt_progress) yield { type: "usage", usage: { inputTokens: prompt_progress.processed } };
  if (choice?.finish_reason) yield { type: "finish", reason: choice.finish_reason === "length" ? "length" : "done" };
}
