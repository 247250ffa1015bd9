import { once } from "node:events";
import http, { type IncomingMessage, type OutgoingHttpHeaders, type ServerResponse } from "node:http";
import https from "node:https";
import type { AddressInfo, Socket } from "node:net";
import { codeToHttpStatus } from "@connectrpc/connect/protocol-connect";
import type { Authenticate } from "../authenticator.js";
import type { Principal } from "../token.js";
import { followRenewals } from "./certificate.js";
import type { WhenSent } from "./endpoint.js";
import { rpcCodes, RpcError, toRpcError } from "./error.js";
import { messageBytesMax } from "./grpc-method.js";
import { HttpConnections } from "./http-connections.js";
import { intakeLimits } from "./intake.js";
import { readBytes, textOf } from "./read-body.js";
import { connectRoutes } from "./serve-connect.js";
import { checkListen, type Listen, type Listener, type Mount } from "./serve.js";
import { whenSentOf } from "./when-sent.js";

export interface DocumentReply {
  /** JSON text. */
  readonly body: string;
  readonly headers?: OutgoingHttpHeaders | undefined;
}

/** Takes a JSON document by POST, and gives one. */
export interface DocumentRoute {
  readonly authenticate: Authenticate;
  /**
   * Parses the body, and returns a function that makes the answer. The body counts against the limit on unread requests
   * only while it is being parsed.
   */
  readonly answer: (
    body: string,
    caller: Principal,
    request: IncomingMessage,
  ) => Promise<(whenSent: WhenSent) => Promise<DocumentReply>>;
}

export interface HttpRoutes {
  /** Their unary methods are served as Connect and gRPC-Web. */
  readonly mounts: readonly Mount[];
  readonly documents: ReadonlyMap<string, DocumentRoute>;
  /** Routes that speak HTTP themselves, by path. One that ends in a slash takes every path below it. */
  readonly plain: ReadonlyMap<string, http.RequestListener>;
}

const serverOptions = {
  handshakeTimeout: intakeLimits.stallMs,
  headersTimeout: intakeLimits.stallMs,
  requestTimeout: intakeLimits.transferMs,
  connectionsCheckingInterval: 2000,
  // Longer than load balancers keep an idle connection, so that it is they who close it.
  keepAliveTimeout: 75_000,
};

const notFound: http.RequestListener = (_, response) => response.writeHead(404).end();

export async function serveHttp(
  listen: Listen,
  routes: HttpRoutes,
  report: (error: unknown) => void,
): Promise<Listener> {
  checkListen(listen);
  const plain = new Map([...connectRoutes(routes.mounts, report), ...routes.plain]);
  const folders = [...plain].filter(([path]) => path.endsWith("/"));
  let shedding = false;
  const connections = new HttpConnections((request, response) => {
    const [path = ""] = (request.url ?? "").split("?", 1);
    const document = routes.documents.get(path);
    if (shedding || !server.listening) response.setHeader("connection", "close");
    if (document) void answerDocument(document, request, response, report);
    else (plain.get(path) ?? folders.find(([folder]) => path.startsWith(folder))?.[1] ?? notFound)(request, response);
  });
  const route: http.RequestListener = (request, response) => connections.receive(request, response);
  const { tls } = listen;
  const secure = tls && https.createServer({ ...serverOptions, ...tls.current() }, route);
  const server = secure ?? http.createServer(serverOptions, route);
  server.maxConnections = intakeLimits.connectionsPerPortMax;
  server.on(secure ? "secureConnection" : "connection", (socket: Socket) => connections.add(socket));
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
    const work = await readBytes(request, messageBytesMax, (body) => route.answer(textOf(body), caller, request));
    send(200, await work(whenSentOf(response)));
  } catch (error) {
    const { code, message } = toRpcError(error, report);
    // The same shape and status as an error from Connect, which shares this port.
    send(codeToHttpStatus(rpcCodes[code]), {
      body: JSON.stringify({ code: code.replace("-", "_"), message }),
      headers: code === "unauthenticated" ? { "www-authenticate": "Bearer" } : undefined,
    });
  }
}
