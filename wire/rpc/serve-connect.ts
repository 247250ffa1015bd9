import type { IncomingMessage, RequestListener } from "node:http";
import type { DescMethod, DescMethodUnary } from "@bufbuild/protobuf";
import { ConnectError, createConnectRouter } from "@connectrpc/connect";
import { universalRequestFromNodeRequest, universalResponseToNodeResponse } from "@connectrpc/connect-node";
import { adoptTraceparent } from "../tracing.js";
import { handlerFor } from "./endpoint.js";
import { rpcCodes, RpcError, toRpcError } from "./error.js";
import { vetFields, vetJsonFields } from "./field-count.js";
import { framePrefixBytes, messageBytesMax } from "./grpc-method.js";
import { BodyTooLarge, readBytes } from "./read-body.js";
import type { Mount } from "./serve.js";

/** Serves each unary method as Connect and gRPC-Web, by path. */
export const connectRoutes = (
  mounts: readonly Mount[],
  report: (error: unknown) => void,
): Map<string, RequestListener> =>
  new Map(
    mounts.flatMap((mount) =>
      mount.endpoint.service.methods
        .filter(({ methodKind }) => methodKind === "unary")
        .map((method) => [`/${method.parent.typeName}/${method.name}`, routeOf(mount, method, report)] as const),
    ),
  );

function routeOf(
  { endpoint, authenticate }: Mount,
  method: DescMethod,
  report: (error: unknown) => void,
): RequestListener {
  const refuse = (error: unknown): never => {
    const { code, message } = toRpcError(error, report);
    throw new ConnectError(message, rpcCodes[code]);
  };
  const allowed = async (authorization: string | null | undefined) =>
    handlerFor(endpoint, method.localName, (await authenticate(authorization ?? undefined)).caller);

  // With compression, a few bytes sent would be megabytes held.
  const options = { grpc: false, acceptCompression: [], jsonOptions: { ignoreUnknownFields: false } };
  const [handle] = createConnectRouter(options).rpc(method as DescMethodUnary, async (request, { requestHeader }) => {
    try {
      const handler = await allowed(requestHeader.get("authorization"));
      adoptTraceparent(request, () => requestHeader.get("traceparent"));
      return (await handler(request)) as Record<string, unknown>;
    } catch (error) {
      return refuse(error);
    }
  }).handlers;

  /** The library words what this throws in the caller's own protocol. */
  async function* vettedBody(request: IncomingMessage): AsyncIterable<Uint8Array> {
    try {
      await allowed(request.headers.authorization);
      yield await readBytes(request, messageBytesMax, (body) => vetted(method, request, body));
    } catch (error) {
      refuse(error instanceof BodyTooLarge ? new RpcError("resource-exhausted", error.message) : error);
    }
  }

  return (request, response) => {
    const answer = async (): Promise<void> => {
      const universal = universalRequestFromNodeRequest(request, response, undefined, undefined);
      const reply = await handle?.({ ...universal, body: vettedBody(request) });
      if (reply) await universalResponseToNodeResponse(reply, response);
    };
    // The library throws on a `host` header that is missing or is no name, and when the caller has hung up.
    answer().catch(() => (response.headersSent ? response.destroy() : response.writeHead(400).end()));
  };
}

function vetted({ input }: DescMethod, { headers }: IncomingMessage, body: Buffer): Buffer {
  const type = headers["content-type"] ?? "";
  const isFramed = /^application\/grpc-web/i.test(type);
  const message = isFramed ? body.subarray(framePrefixBytes) : body;
  if (isFramed && (body.length < framePrefixBytes || body.readUInt32BE(1) !== message.length)) {
    throw new RpcError("invalid-argument", "the body must be one gRPC-Web message");
  }
  if (/^application\/(?:grpc-web\+)?json/i.test(type)) vetJsonFields(message);
  else vetFields(input, message);
  return body;
}
