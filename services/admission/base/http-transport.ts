import { once } from "node:events";
import http, { type IncomingMessage } from "node:http";
import https from "node:https";
import { promisify } from "node:util";
import { brotliDecompress, unzip } from "node:zlib";
import { httpBodyBytesMax, type HttpRequest } from "../../../core/base/http-request.js";
import type { HttpResponse } from "../../../core/base/http-response.js";
import { fail, ok, type Result } from "../../../core/result.js";

/** Short, because a request sent just as the server drops an idle connection is in doubt and cannot be resent. */
const idleMsMax = 1000;

const tooLarge = `the response's body exceeds ${httpBodyBytesMax} bytes`;
const decompressors = new Map([
  ["gzip", promisify(unzip)],
  ["deflate", promisify(unzip)],
  ["br", promisify(brotliDecompress)],
]);

/** Sends each request once. Node's own client never resends or redirects, and our agents know no proxy. */
export class HttpTransport {
  readonly #plain = new http.Agent({ keepAlive: true, timeout: idleMsMax });
  readonly #secure = new https.Agent({ keepAlive: true, timeout: idleMsMax, rejectUnauthorized: true });

  async send(
    { method, origin, target, headers, body }: HttpRequest,
    signal: AbortSignal,
  ): Promise<Result<HttpResponse>> {
    const [client, agent] = origin.startsWith("https:") ? [https, this.#secure] : [http, this.#plain];
    try {
      const outgoing = client.request(origin, {
        method,
        path: target,
        headers: {
          "user-agent": "onceward",
          "accept-encoding": "gzip, br",
          ...headers,
          ...(body !== undefined && { "content-length": Buffer.byteLength(body) }),
        },
        agent,
        signal,
      });
      // Once the response has begun, reading it reports the same error.
      outgoing.on("error", () => {}).end(body);
      const [incoming] = (await once(outgoing, "response", { signal })) as [IncomingMessage];
      const response = await readResponse(incoming);
      // A body that runs until the connection closes looks whole when we close it ourselves.
      signal.throwIfAborted();
      return response;
    } catch (error) {
      // A message can quote what was sent or received; a code cannot.
      const { code = "no error code" } = error as NodeJS.ErrnoException;
      return fail(code === "ERR_BUFFER_TOO_LARGE" ? tooLarge : `no usable answer from ${origin} (${code})`);
    }
  }

  close(): void {
    this.#plain.destroy();
    this.#secure.destroy();
  }
}

async function readResponse(incoming: IncomingMessage): Promise<Result<HttpResponse>> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of incoming as AsyncIterable<Buffer>) {
    bytes += chunk.length;
    if (bytes > httpBodyBytesMax) return fail(tooLarge);
    chunks.push(chunk);
  }
  const headers = Object.fromEntries(Object.entries(incoming.headers).map(([name, value]) => [name, String(value)]));
  const response = { status: incoming.statusCode ?? 0, headers, body: Buffer.concat(chunks) };
  const encoding = headers["content-encoding"]?.toLowerCase() ?? "identity";
  if (encoding === "identity" || bytes === 0) return ok(response);
  const decompress = decompressors.get(encoding);
  if (!decompress) return fail("the response is compressed in a way that was not asked for");
  return ok({ ...response, body: await decompress(response.body, { maxOutputLength: httpBodyBytesMax }) });
}
