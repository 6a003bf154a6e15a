// Servers on loopback that stand between a client and Loam.

import { once } from "node:events";
import { createServer, type IncomingMessage, type RequestListener, request, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import type { TestContext } from "node:test";

/** Serves until the test ends, and returns the address. */
export async function listen(t: TestContext, handler: RequestListener): Promise<string> {
  const server = createServer(handler).listen(0, "127.0.0.1");
  t.after(() => {
    server.close();
    server.closeAllConnections();
  });
  await once(server, "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** Passes a request on to a server, and returns its answer. */
export async function forward(incoming: IncomingMessage, server: string): Promise<IncomingMessage> {
  const outgoing = request(server + incoming.url, { method: incoming.method, headers: incoming.headers });
  const [answer] = await once(incoming.pipe(outgoing), "response");
  return answer;
}

/** Passes a request on to a server, and its answer back. */
export async function relay(incoming: IncomingMessage, response: ServerResponse, server: string): Promise<void> {
  const answer = await forward(incoming, server);
  answer.pipe(response.writeHead(answer.statusCode!, answer.headers));
}
