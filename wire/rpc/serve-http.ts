import { once } from "node:events";
import http, { type IncomingMessage, type OutgoingHttpHeaders, type ServerResponse } from "node:http";
import https from "node:https";
import type { AddressInfo } from "node:net";
import type { DescMethodUnary } from "@bufbuild/protobuf";
import { ConnectError, type ConnectRouter } from "@connectrpc/connect";
import { connectNodeAdapter } from "@connectrpc/connect-node";
import { codeToHttpStatus } from "@connectrpc/connect/protocol-connect";
import type { Authenticate } from "../authenticator.js";
import type { Principal } from "../token.js";
import { adoptTraceparent } from "../tracing.js";
import { followRenewals } from "./certificate.js";
import { handlerFor } from "./endpoint.js";
import { rpcCodes, RpcError, toRpcError } from "./error.js";
import { messageBytesMax } from "./grpc-method.js";
import { checkListen, type Listen, type Listener, type Mount } from "./serve.js";

export interface DocumentReply {
  /** JSON text. */
  readonly body: string;
  readonly headers?: OutgoingHttpHeaders | undefined;
}

/** Takes a JSON document by POST, and gives one. */
export interface DocumentRoute {
  readonly authenticate: Authenticate;
  readonly answer: (body: string, caller: Principal, request: IncomingMessage) => Promise<DocumentReply>;
}

export interface HttpRoutes {
  /** Their unary methods are served as Connect and gRPC-Web. */
  readonly mounts: readonly Mount[];
  readonly documents: ReadonlyMap<string, DocumentRoute>;
  /** Routes that speak HTTP themselves, by path. */
  readonly plain: ReadonlyMap<string, http.RequestListener>;
}

const serverOptions = {
  headersTimeout: 10_000,
  requestTimeout: 30_000,
  connectionsCheckingInterval: 2000,
  // Longer than load balancers keep an idle connection, so that it is they who close it.
  keepAliveTimeout: 75_000,
};

const utf8 = new TextDecoder("utf-8", { fatal: true });

export async function serveHttp(
  listen: Listen,
  routes: HttpRoutes,
  report: (error: unknown) => void,
): Promise<Listener> {
  checkListen(listen);
  const connect = connectNodeAdapter({
    routes: (router) => routes.mounts.forEach((mount) => mountOn(router, mount, report)),
    grpc: false,
    readMaxBytes: messageBytesMax,
    jsonOptions: { ignoreUnknownFields: false },
  });
  let shedding = false;
  const route: http.RequestListener = (request, response) => {
    const [path = ""] = (request.url ?? "").split("?", 1);
    const document = routes.documents.get(path);
    if (shedding || !server.listening) response.setHeader("connection", "close");
    if (document) void answerDocument(document, request, response, report);
    else (routes.plain.get(path) ?? connect)(request, response);
  };
  const { tls } = listen;
  const secure = tls && https.createServer({ ...serverOptions, ...tls.current() }, route);
  const server = secure ?? http.createServer(serverOptions, route);
  await once(server.listen({ host: listen.hostname, port: listen.port, backlog: 4096 }), "listening");
  const stopRenewing = tls && followRenewals(tls, (certificate) => secure?.setSecureContext(certificate), report);
  return {
    port: (server.address() as AddressInfo).port,
    shed: () => void (shedding = true),
    async close(graceMs) {
      stopRenewing?.();
      const idle = setInterval(() => server.closeIdleConnections(), 50);
      const timer = setTimeout(() => server.closeAllConnections(), graceMs);
      await once(server.close(), "close");
      clearInterval(idle);
      clearTimeout(timer);
    },
  };
}

function mountOn(router: ConnectRouter, { endpoint, authenticate }: Mount, report: (error: unknown) => void): void {
  for (const method of endpoint.service.methods.filter(({ methodKind }) => methodKind === "unary")) {
    router.rpc(method as DescMethodUnary, async (request, { requestHeader }) => {
      try {
        const { caller } = await authenticate(requestHeader.get("authorization") ?? undefined);
        adoptTraceparent(request, () => requestHeader.get("traceparent"));
        return (await handlerFor(endpoint, method.localName, caller)(request)) as Record<string, unknown>;
      } catch (error) {
        const { code, message } = toRpcError(error, report);
        throw new ConnectError(message, rpcCodes[code]);
      }
    });
  }
}

async function answerDocument(
  route: DocumentRoute,
  request: IncomingMessage,
  response: ServerResponse,
  report: (error: unknown) => void,
): Promise<void> {
  const send = (status: number, { body, headers }: DocumentReply): void => {
    const standard = { "content-type": "application/json", "content-length": Buffer.byteLength(body) };
    response.writeHead(status, headers ? { ...standard, ...headers } : standard).end(body);
  };
  try {
    if (request.method !== "POST") throw new RpcError("invalid-argument", "send the document with POST");
    const { caller } = await route.authenticate(request.headers.authorization);
    send(200, await route.answer(await readBody(request), caller, request));
  } catch (error) {
    const { code, message } = toRpcError(error, report);
    // The same shape and status as an error from Connect, which shares this port.
    send(codeToHttpStatus(rpcCodes[code]), {
      body: JSON.stringify({ code: code.replace("-", "_"), message }),
      headers: code === "unauthenticated" ? { "www-authenticate": "Bearer" } : undefined,
    });
  }
}

/** Rejects as soon as the body is known to be too large. The server discards the rest. */
export function readBody(request: IncomingMessage, bytesMax = messageBytesMax): Promise<string> {
  return new Promise((resolve, reject) => {
    const refuse = (message: string): void => reject(new RpcError("invalid-argument", message));
    if (Number(request.headers["content-length"]) > bytesMax) return refuse(`the body is over ${bytesMax} bytes`);
    const chunks: Buffer[] = [];
    let bytes = 0;
    request.on("data", (chunk: Buffer) => {
      if ((bytes += chunk.length) <= bytesMax) chunks.push(chunk);
      else refuse(`the body is over ${bytesMax} bytes`);
    });
    request.on("error", () => refuse("the body was cut off"));
    request.on("end", () => {
      try {
        resolve(utf8.decode(Buffer.concat(chunks)));
      } catch {
        refuse("the body is not UTF-8");
      }
    });
  });
}
