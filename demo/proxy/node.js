// Serves the proxy with Node: node --env-file=.env demo/proxy/node.js

import { createServer } from "node:http";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { proxy } from "./proxy.js";

const { HOST = "127.0.0.1", PORT = 8787 } = process.env;

const server = createServer(async (incoming, outgoing) => {
  const closed = new AbortController();
  outgoing.on("close", () => closed.abort());
  try {
    const { method, headers, url } = incoming;
    const body = method === "POST" ? Readable.toWeb(incoming) : null;
    const request = new Request(`http://proxy${url}`, { method, headers, body, duplex: "half", signal: closed.signal });
    const response = await proxy(request, process.env);
    outgoing.writeHead(response.status, Object.fromEntries(response.headers));
    await pipeline(response.body ?? [], outgoing);
  } catch {
    // The visitor or the provider closed the connection.
    outgoing.destroy();
  }
});

server.listen(PORT, HOST, () => console.log(`The proxy is at http://${HOST}:${server.address().port}`));
