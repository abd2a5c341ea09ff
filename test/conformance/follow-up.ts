// Compares our next request with the recorded one. Each client has its habits, so both are first cut down to the
// calls, the results and the opaque state, in their places.

import assert from "node:assert/strict";
import { requestFor, user } from "../providers/exchange.ts";
import { modelOf, type Recording, readJson, replay } from "./recording.ts";

export async function checkFollowUp(folder: string, recording: Recording) {
  const response = await replay(folder, recording);
  // A client may invent an id where the provider gave none.
  const withIds = response.calls.every((call) => call.providerId);
  const outline = (body) => JSON.parse(JSON.stringify(OUTLINES[recording.protocol](body, withIds)));

  const theirs = outline(readJson(folder, recording.nextRequest));
  const results = theirs.flat().flatMap((item) => item.result ?? []);
  assert.equal(results.length, response.calls.length);
  const turns = [user("First"), response.turn(results), ...(results.length ? [] : [user("Second")])];
  assert.deepEqual(outline((await requestFor(modelOf(recording), { turns })).body), theirs);
}

const asResult = (content) => ({ text: typeof content === "string" ? content : JSON.stringify(content) });

/** Each gives one list for each message. What the user typed is left out. */
const OUTLINES = {
  anthropic: ({ messages }) =>
    messages.map(({ role, content }) =>
      content.flatMap((block) => {
        if (block.type === "text") return role === "assistant" && block.text.trim() ? block : [];
        return block.type === "tool_result" ? { id: block.tool_use_id, result: asResult(block.content) } : block;
      }),
    ),

  "openai-chat": ({ messages }) =>
    messages
      .filter(({ role, tool_calls }) => role === "tool" || tool_calls)
      .map(({ role, content, tool_call_id, tool_calls, ...state }) => {
        if (role === "tool") return [{ id: tool_call_id, result: asResult(content) }];
        const calls = tool_calls.map(({ id, function: call }) => [id, call.name, JSON.parse(call.arguments)]);
        return [{ text: content ?? "", calls, state }];
      }),

  "openai-responses": ({ input }) =>
    input.map(({ type, role, call_id, ...item }) => {
      if (role === "user") return [];
      if (type === "reasoning") return [{ type, encrypted: item.encrypted_content, summary: item.summary }];
      if (type === "function_call") return [{ call_id, name: item.name, input: JSON.parse(item.arguments) }];
      if (type === "function_call_output") return [{ call_id, result: asResult(item.output) }];
      // The recorder flattened the typographic quotes of its request.
      return [{ phase: item.phase, text: item.content[0].text.replace(/[‘’]/g, "'").replace(/[“”]/g, '"') }];
    }),

  gemini: ({ contents }, withIds) =>
    contents.map(({ role, parts }) =>
      parts.flatMap(({ text, functionCall, functionResponse, thoughtSignature }) => {
        const { id, name, args, response, parts: images = [] } = functionCall ?? functionResponse ?? {};
        // Some clients encode a signature anew, as URL-safe base64.
        const signature = thoughtSignature?.replaceAll("-", "+").replaceAll("_", "/");
        if (functionCall) return { id: withIds && id, name, args, signature };
        if (!functionResponse) return role === "model" ? { text, signature } : [];
        const result = {
          ...asResult(Object.values(response)[0]),
          images: images.map(({ inlineData }) => ({
            type: "image",
            mediaType: inlineData.mimeType,
            data: inlineData.data,
          })),
        };
        return { id: withIds && id, name, result };
      }),
    ),
};
