import http from "node:http";

export interface HttpReply {
  readonly status: number;
  readonly text: string;
}

export type Post = (body: string, headers: http.OutgoingHttpHeaders) => Promise<HttpReply>;

const agent = new http.Agent({ keepAlive: true, maxFreeSockets: 4096 });

function readText(stream: http.IncomingMessage): Promise<string> {
  return new Promise((resolve, reject) => {
    let text = "";
    stream.setEncoding("utf8");
    stream.on("data", (chunk: string) => (text += chunk));
    stream.on("end", () => resolve(text)).on("error", reject);
  });
}

/** HTTP/1.1 with keep-alive: the one client that loads every peer and Onceward's HTTP doors. */
export function poster(url: string): Post {
  const { hostname: host, port, pathname: path } = new URL(url);
  return (body, extra) =>
    new Promise((resolve, reject) => {
      const headers = { "content-type": "application/json", "content-length": Buffer.byteLength(body), ...extra };
      http
        .request({ agent, host, port, path, method: "POST", headers }, (response) => {
          readText(response).then((text) => resolve({ status: response.statusCode ?? 0, text }), reject);
        })
        .on("error", reject)
        .end(body);
    });
}

export function listen(port: number, handle: (key: string, body: string) => Promise<HttpReply> | HttpReply): void {
  const answer = async (request: http.IncomingMessage): Promise<HttpReply> =>
    handle(String(request.headers["idempotency-key"]), await readText(request));
  http
    .createServer({ keepAliveTimeout: 120_000 }, (request, response) => {
      void answer(request)
        .catch((error: unknown) => ({ status: 500, text: JSON.stringify({ error: String(error) }) }))
        .then(({ status, text }) => {
          response.writeHead(status, { "content-type": "application/json", "content-length": Buffer.byteLength(text) });
          response.end(text);
        });
    })
    .listen({ host: "127.0.0.1", port, backlog: 1024 });
}
