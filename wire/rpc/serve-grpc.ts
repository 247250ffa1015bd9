import { once } from "node:events";
import { promisify } from "node:util";
import { fromBinary, type DescMessage } from "@bufbuild/protobuf";
import {
  Metadata,
  Server,
  ServerCredentials,
  type handleBidiStreamingCall,
  type handleUnaryCall,
  type ServerDuplexStream,
} from "@grpc/grpc-js";
import type { Authenticate } from "../authenticator.js";
import { pace } from "../pace.js";
import type { Principal } from "../token.js";
import { adoptTraceparent } from "../tracing.js";
import { followRenewals } from "./certificate.js";
import { handlerFor, type AnyEndpoint } from "./endpoint.js";
import { rpcCodes, RpcError, toRpcError } from "./error.js";
import { malformed, vetFields } from "./field-count.js";
import { intakeOf, limitConnections, RenewableCredentials, watchCalls } from "./grpc-insides.js";
import { framePrefixBytes, grpcMethod, messageBytesMax, proofHeader, writeAll } from "./grpc-method.js";
import type { Intake } from "./intake.js";
import { checkListen, type Listen, type Listener, type Mount } from "./serve.js";

/** `extend` may add services that take no token. */
export async function serveGrpc(
  listen: Listen,
  mounts: readonly Mount[],
  report: (error: unknown) => void,
  extend?: (server: Server) => void,
): Promise<Listener> {
  checkListen(listen);
  const ownPaths = new Set<string>();
  const server = new Server({
    interceptors: [watchCalls(ownPaths)],
    "grpc.max_receive_message_length": messageBytesMax,
    "grpc.max_concurrent_streams": 1024,
    "grpc.keepalive_time_ms": 30_000,
    "grpc.keepalive_timeout_ms": 20_000,
    "grpc.max_connection_idle_ms": 300_000,
    // Without it the library keeps no list of its sessions, and `forceShutdown` cuts off none of them.
    "grpc.enable_channelz": 1,
  });
  for (const { endpoint, authenticate } of mounts) {
    for (const method of endpoint.service.methods) {
      const { path, requestStream, responseSerialize } = grpcMethod(method);
      const route = { endpoint, authenticate, method: method.localName, input: method.input, report };
      const [handler, kind] = requestStream ? [bidi(route), "bidi"] : [unary(route), "unary"];
      ownPaths.add(path);
      // A message is decoded only once its sender is known.
      server.register(path, handler, responseSerialize, (bytes) => bytes, kind);
    }
  }
  const { tls, hostname } = listen;
  extend?.(server);
  const secure = new RenewableCredentials();
  if (tls) secure.renew(tls.current());
  const security = tls ? secure : ServerCredentials.createInsecure();
  const bound = hostname.includes(":") ? `[${hostname}]` : hostname;
  const port = await promisify(server.bindAsync.bind(server))(`${bound}:${listen.port}`, security);
  limitConnections(server);
  const stopRenewing = tls && followRenewals(tls, (certificate) => secure.renew(certificate), report);
  return {
    port,
    shed: (graceMs) => server.drain(`${bound}:${port}`, graceMs),
    async close(graceMs) {
      stopRenewing?.();
      const timer = setTimeout(() => server.forceShutdown(), graceMs);
      await new Promise((resolve) => server.tryShutdown(resolve));
      clearTimeout(timer);
    },
  };
}

interface Route {
  readonly endpoint: AnyEndpoint;
  readonly authenticate: Authenticate;
  readonly method: string;
  readonly input: DescMessage;
  readonly report: (error: unknown) => void;
}

function statusOf(error: unknown, { report }: Route): { code: number; details: string } {
  const { code, message } = toRpcError(error, report);
  return { code: rpcCodes[code], details: message.toWellFormed() };
}

function decode({ input }: Route, bytes: Buffer, caller: Principal): object {
  if (!caller.service) vetFields(input, bytes);
  try {
    return fromBinary(input, bytes, { readUnknownFields: false });
  } catch {
    throw malformed();
  }
}

function proofHeaders(proof: string | undefined): Metadata {
  const headers = new Metadata();
  if (proof) headers.set(proofHeader, proof);
  return headers;
}

const unary =
  (route: Route): handleUnaryCall<Buffer, object> =>
  (call, respond) => {
    const answer = async (): Promise<unknown> => {
      const { caller, proof } = await route.authenticate(call.metadata.get("authorization")[0]?.toString());
      // The library calls every call cancelled in the end, also once its answer is out.
      const whenSent = async (): Promise<unknown> => call.cancelled || once(call, "cancelled");
      const handler = handlerFor(route.endpoint, route.method, caller, whenSent);
      if (proof) call.sendMetadata(proofHeaders(proof));
      const turn = caller.service ? undefined : pace(call.request.length, caller.key);
      if (turn) await turn;
      // It may have been dropped to make room.
      if (turn && call.cancelled) throw new RpcError("unavailable", "the call was cancelled");
      const request = decode(route, call.request, caller);
      intakeOf(call.metadata).taken();
      adoptTraceparent(request, (name) => call.metadata.get(name).join(","));
      return handler(request);
    };
    answer().then(
      (response) => respond(null, response as object),
      (error: unknown) => respond(statusOf(error, route)),
    );
  };

const bidi =
  (route: Route): handleBidiStreamingCall<Buffer, object> =>
  (call) => {
    const answer = async (): Promise<void> => {
      const { caller, proof } = await route.authenticate(call.metadata.get("authorization")[0]?.toString());
      const handler = handlerFor(route.endpoint, route.method, caller);
      call.sendMetadata(proofHeaders(proof));
      const intake = intakeOf(call.metadata);
      // A host's own streams carry the outcomes of work that has started, and are never dropped.
      if (caller.service) intake.close();
      const requests = decoded(whileAuthenticated(call, caller), route, caller, intake);
      await writeAll(call, handler(requests) as AsyncIterable<object>, () => intake.answering());
    };
    answer().then(
      () => call.end(),
      (error: unknown) => call.emit("error", statusOf(error, route)),
    );
  };

async function* decoded(
  messages: AsyncIterable<Buffer>,
  route: Route,
  caller: Principal,
  intake: Intake,
): AsyncIterable<object> {
  for await (const bytes of messages) {
    const turn = caller.service ? undefined : pace(bytes.length, caller.key);
    if (turn) await turn;
    intake.taken(framePrefixBytes + bytes.length);
    intake.awaited &&= intake.bytes > 0;
    yield decode(route, bytes, caller);
  }
}

/** The requests end when the caller hangs up or its token expires. What was already asked is still answered. */
async function* whileAuthenticated(call: ServerDuplexStream<Buffer, object>, caller: Principal): AsyncIterable<Buffer> {
  const requests = call.iterator({ destroyOnReturn: false });
  let stop: (() => void) | undefined;
  const timer = setTimeout(() => stop?.(), Math.max(caller.expiresAtMs - Date.now(), 0)).unref();
  try {
    while (Date.now() < caller.expiresAtMs) {
      const next = await new Promise<IteratorResult<Buffer> | void>((resolve) => {
        stop = resolve;
        requests.next().then(resolve, () => resolve());
      });
      if (!next || next.done || Date.now() >= caller.expiresAtMs) return;
      yield next.value;
    }
  } finally {
    clearTimeout(timer);
  }
}
