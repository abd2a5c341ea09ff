// A proxy that lets a site's visitors use its owner's key. It is plain JavaScript on web standards, so Cloudflare Workers,
// Deno and Node run it with no build. See docs/proxy.md.

/** What a visitor may set. Other fields could choose another model, more answers or a paid feature. */
const PASSED_ON = ["messages", "tools", "tool_choice", "response_format", "temperature", "stream", "stream_options"];

/**
 * Passes a Chat Completions request on to the provider, and streams the answer back.
 *
 * @param {Request} request
 * @param {Record<string, string | undefined>} env API_KEY, BASE_URL, MODEL, ORIGINS, and perhaps MAX_TOKENS and MAX_BODY_BYTES
 * @returns {Promise<Response>}
 * @example
 * Deno.serve((request) => proxy(request, Deno.env.toObject()));
 */
export async function proxy(request, env) {
  const origin = request.headers.get("origin");
  const origins = env.ORIGINS?.split(/[\s,]+/).filter((each) => URL.canParse(each)) ?? [];
  const isAllowed = origin !== "null" && origins.some((each) => new URL(each).origin === origin);
  const response = await answer(request, env, isAllowed);
  response.headers.set("vary", "origin");
  if (isAllowed) {
    response.headers.set("access-control-allow-origin", origin);
    response.headers.set("access-control-allow-headers", request.headers.get("access-control-request-headers") ?? "");
    response.headers.set("access-control-expose-headers", "retry-after");
    response.headers.set("access-control-max-age", "7200");
  }
  return response;
}

export default { fetch: proxy };

async function answer(request, env, isAllowed) {
  const maxTokens = Number(env.MAX_TOKENS || 2048);
  const maxBytes = Number(env.MAX_BODY_BYTES || 400_000);
  const unset = ["API_KEY", "BASE_URL", "MODEL", "ORIGINS"].find((name) => !env[name]?.trim());
  if (unset) return refuse(500, `The proxy has no ${unset}. Set it in its environment.`);
  if (!(maxTokens > 0 && maxBytes > 0))
    return refuse(500, "The proxy's MAX_TOKENS and MAX_BODY_BYTES must be numbers.");
  if (!isAllowed) return refuse(403, "This origin may not use the proxy. Its owner can add it to ORIGINS.");
  if (request.method === "OPTIONS") return new Response(null, { status: 204 });
  if (request.method !== "POST" || !new URL(request.url).pathname.endsWith("/chat/completions")) {
    return refuse(404, "The proxy takes only POST /chat/completions.");
  }

  const text = await readUpTo(maxBytes, request);
  if (text === undefined) return refuse(413, `The request is too large. The proxy takes at most ${maxBytes} bytes.`);
  const asked = parse(text);
  if (!Array.isArray(asked?.messages)) return refuse(400, "The body must be JSON with a list of messages.");
  // A tool of another type is run, and charged for, by the provider.
  if (![asked.tools ?? []].flat().every((tool) => tool?.type === "function")) {
    return refuse(400, "The proxy takes only tools of the type function.");
  }

  const url = `${env.BASE_URL.trim().replace(/\/+$/, "")}/chat/completions`;
  const wanted = asked.max_completion_tokens ?? asked.max_tokens;
  const limitField = url.startsWith("https://api.openai.com/") ? "max_completion_tokens" : "max_tokens";
  const body = {
    ...Object.fromEntries(PASSED_ON.map((name) => [name, asked[name]])),
    model: env.MODEL.trim(),
    [limitField]: wanted >= 1 ? Math.min(wanted, maxTokens) : maxTokens,
  };
  return forward(url, body, env.API_KEY.trim(), request.signal);
}

async function forward(url, body, key, signal) {
  const upstream = await fetch(url, {
    method: "POST",
    headers: { authorization: `Bearer ${key}`, "content-type": "application/json" },
    body: JSON.stringify(body),
    redirect: "manual",
    // When the visitor stops the answer, the owner stops paying for it.
    signal,
  }).catch(() => undefined);
  if (!upstream) return refuse(502, "The proxy could not reach the provider.");

  const { ok, status } = upstream;
  const headers = [...upstream.headers].filter(([name]) => name === "content-type" || name === "retry-after");
  if (ok) return new Response(upstream.body, { status, headers });
  const error = await upstream.text();
  // These may quote a part of the key, and a 401 would have the widget ask the visitor for one.
  if (status < 400 || status === 401 || status === 403) {
    return refuse(502, `The provider answered the proxy with ${status}. Its owner should check API_KEY and BASE_URL.`);
  }
  return new Response(error.replaceAll(key, "[key]"), { status, headers });
}

/** The body as text, or undefined if it is too large. `Content-Length` may be absent or false, so the bytes are counted. */
async function readUpTo(maxBytes, request) {
  const chunks = [];
  let size = 0;
  for await (const chunk of request.body?.values({ preventCancel: true }) ?? []) {
    size += chunk.length;
    if (size > maxBytes) return undefined;
    chunks.push(chunk);
  }
  return new Blob(chunks).text();
}

function parse(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function refuse(status, message) {
  return Response.json({ error: { message } }, { status });
}
