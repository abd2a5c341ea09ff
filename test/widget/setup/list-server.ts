import { createServer, request as forward } from "node:http";
import { startProviderServer } from "../../support/provider-server.ts";

/** The strict provider server, behind a front that answers every `GET …/models` with `list`. */
export async function startListServer(list: unknown, options: Parameters<typeof startProviderServer>[0] = {}) {
  const server = await startProviderServer(options);
  const body = JSON.stringify(list);
  const front = createServer((request, response) => {
    const { method, headers, url = "" } = request;
    if (method === "GET" && /\/models(\?|$)/.test(url)) {
      return response.writeHead(200, { "access-control-allow-origin": "*" }).end(body);
    }
    const onward = forward(server.origin + url, { method, headers }, (answer) => {
      answer.pipe(response.writeHead(answer.statusCode, answer.headers));
    });
    request.pipe(onward.on("error", () => response.destroy()));
  });
  await new Promise<void>((resolve) => front.listen(0, "127.0.0.1", resolve));
  const origin = `http://127.0.0.1:${front.address().port}`;
  return {
    server,
    baseUrl: (provider) => server.model(provider).baseUrl.replace(server.origin, origin),
    close() {
      front.closeAllConnections();
      return Promise.all([new Promise((resolve) => front.close(resolve)), server.close()]);
    },
  };
}

/** The output limit that a request asks for, in any protocol. */
export function limitIn({ body }): number | undefined {
  return (
    body.max_tokens ?? body.max_completion_tokens ?? body.max_output_tokens ?? body.generationConfig?.maxOutputTokens
  );
}
