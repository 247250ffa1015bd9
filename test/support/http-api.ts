import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

export interface Received {
  method: string;
  url: string;
  headers: IncomingHttpHeaders;
  body: string;
}

export const sendJson = (response: ServerResponse, status: number, body: unknown = {}) =>
  void response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));

/** An HTTP API on loopback that keeps every request. */
export async function startApi(answer: (request: Received, response: ServerResponse) => void) {
  const received: Received[] = [];
  const server = createServer((request, response) => {
    void text(request).then(
      (body) => {
        received.push({ method: request.method!, url: request.url!, headers: request.headers, body });
        answer(received.at(-1)!, response);
      },
      () => response.destroy(),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { origin, received, close: () => server.close().closeAllConnections() };
}
