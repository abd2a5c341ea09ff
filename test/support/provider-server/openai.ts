// What Chat Completions and Responses have in common.

import type { IncomingHttpHeaders } from "node:http";
import { type Body, checkImage, checkPdf, type Dialect, matches, must, onlyFields, parseObject } from "./dialect.ts";

const NAME = /^[\w-]{1,64}$/;

const error = (status: number, message: string, code = status === 429 ? "rate_limit_exceeded" : null) => ({
  error: { message, type: status < 500 ? "invalid_request_error" : "server_error", param: null, code },
});

export const openai: Omit<Dialect, "route" | "read" | "stream"> = {
  keyIn: (headers) => headers.authorization?.replace("Bearer ", ""),
  error,
  badKey: (key) => [
    401,
    error(401, `Incorrect API key provided: ${key.slice(0, 8)}****${key.slice(-4)}.`, "invalid_api_key"),
  ],
  overflow: (tokens, limit) =>
    error(
      400,
      `This model's maximum context length is ${limit} tokens. However, you requested ${tokens} tokens.`,
      "context_length_exceeded",
    ),
  models: () => ({ data: ["test-model", "text-embedding-test", "test-model-2"].map((id) => ({ id })) }),
};

export const TOOL_RULES = {
  name: NAME,
  schema(node: Body, where: string) {
    must(![node.type].flat().includes("array") || node.items !== undefined, `${where}: an array needs items`);
    must(!Array.isArray(node.items), `${where}: a tuple needs prefixItems`);
  },
};

export function checkOptions(body: Body, headers: IncomingHttpHeaders) {
  must(!Object.keys(headers).some((name) => name.startsWith("anthropic-")), "another provider's header");
  must(body.stream === true, "this server only streams");
  must(body.tools?.length !== 0, "tools must not be an empty list");
  must((body.tools?.length ?? 0) <= 128, "at most 128 tools");
  must(!("n" in body || "stop" in body), "this model refuses n and stop");
}

export function readCall(id: Body, { name, arguments: text }: Body, idPattern = /^.{1,40}$/) {
  must(matches(id, idPattern), `the call id ${id} is illegal`);
  must(matches(name, NAME), `the call name ${name} is illegal`);
  must(parseObject(text), "arguments must be a string that holds a JSON object");
  return { id, name, input: parseObject(text) };
}

export function readPdf(url: unknown) {
  const [prefix = "", mediaType] = /^data:([^;]+);base64,/.exec(String(url)) ?? [];
  return checkPdf(mediaType, String(url).slice(prefix.length));
}

export function readFile(file: Body) {
  onlyFields(file, "filename file_data", "file");
  must(matches(file.filename, /.\.pdf$/), "file_data needs a filename that ends in .pdf");
  return readPdf(file.file_data);
}

export function readImage(url: unknown) {
  const [, mediaType, data] = /^data:([^;]+);base64,(.*)$/.exec(String(url)) ?? [];
  return { image: checkImage(mediaType, data) };
}
