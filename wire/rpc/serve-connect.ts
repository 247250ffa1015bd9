import type { IncomingMessage, RequestListener } from "node:http";
import { fromJsonString, type DescMessage, type DescMethod, type DescMethodUnary } from "@bufbuild/protobuf";
import { ConnectError, createConnectRouter } from "@connectrpc/connect";
import { universalRequestFromNodeRequest, universalResponseToNodeResponse } from "@connectrpc/connect-node";
import { adoptTraceparent } from "../tracing.js";
import { handlerFor } from "./endpoint.js";
import { messageOf, rpcCodes, RpcError, toRpcError } from "./error.js";
import { vetFields, vetJsonFields } from "./field-count.js";
import { framePrefixBytes, messageBytesMax } from "./grpc-method.js";
import { BodyTooLarge, readBytes, textOf } from "./read-body.js";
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
  async function* vettedBody(request: IncomingMessage, seen: Buffer[]): AsyncIterable<Uint8Array> {
    try {
      await allowed(request.headers.authorization);
      seen.push(await readBytes(request, messageBytesMax, (body) => vetted(method, request, body)));
      yield* seen;
    } catch (error) {
      refuse(error instanceof BodyTooLarge ? new RpcError("resource-exhausted", error.message) : error);
    }
  }

  return (request, response) => {
    const answer = async (): Promise<void> => {
      const universal = universalRequestFromNodeRequest(request, response, undefined, undefined);
      const seen: Buffer[] = [];
      const reply = await handle?.({ ...universal, body: vettedBody(request, seen) });
      const fault = reply?.status === 400 && isJson(request) && seen[0] && jsonFault(method.input, seen[0]);
      if (fault) {
        const body = JSON.stringify({ code: "invalid_argument", message: fault });
        response.writeHead(400, { "content-type": "application/json" }).end(body);
      } else if (reply) await universalResponseToNodeResponse(reply, response);
    };
    // The library throws on a `host` header that is missing or is no name, and when the caller has hung up.
    answer().catch(() => (response.headersSent ? response.destroy() : response.writeHead(400).end()));
  };
}

function vetted({ input }: DescMethod, request: IncomingMessage, body: Buffer): Buffer {
  const isFramed = /^application\/grpc-web/i.test(request.headers["content-type"] ?? "");
  const message = isFramed ? body.subarray(framePrefixBytes) : body;
  if (isFramed && (body.length < framePrefixBytes || body.readUInt32BE(1) !== message.length)) {
    throw new RpcError("invalid-argument", "the body must be one gRPC-Web message");
  }
  if (isJson(request)) vetJsonFields(message);
  else vetFields(input, message);
  // Its errors come inside an answer of status 200, where they cannot be reworded afterwards.
  const fault = isFramed && isJson(request) && jsonFault(input, message);
  if (fault) throw new RpcError("invalid-argument", fault);
  return body;
}

const isJson = ({ headers }: IncomingMessage): boolean =>
  /^application\/(?:grpc-web\+)?json/i.test(headers["content-type"] ?? "");

/** The library's own words quote the values that were sent. These keep only a field's name. */
function jsonFault(input: DescMessage, message: Buffer): string | undefined {
  try {
    fromJsonString(input, textOf(message));
    return undefined;
  } catch (error) {
    const [, field, key] =
      /^cannot decode (?:field ([\w.]+) |message \S+ from JSON: (key "\w{1,64}" is unknown)$)/.exec(messageOf(error)) ??
      [];
    return `the body is not ${input.name} in JSON${field ? `: ${field} has the wrong type` : key ? `: ${key}` : ""}`;
  }
}
