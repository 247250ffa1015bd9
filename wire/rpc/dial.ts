import { isIP } from "node:net";
import { checkServerIdentity } from "node:tls";
import type { DescMethod, DescService } from "@bufbuild/protobuf";
import { parseAddress } from "../../core/address.js";
import {
  Client,
  connectivityState,
  credentials,
  Metadata,
  type ClientUnaryCall,
  type ChannelCredentials,
  type ChannelOptions,
  type ServiceError,
} from "@grpc/grpc-js";
import { credentialSource, type RequestToken, type Peer } from "../credential.js";
import type { Identity } from "../token.js";
import type { ResponseStream, Stub } from "./endpoint.js";
import { messageOf, NoAnswerError, rpcCodes, type RpcCode } from "./error.js";
import { grpcMethod, messageBytesMax, proofHeader, writeAll } from "./grpc-method.js";
import { resolverScheme } from "./resolver.js";

/** How to secure an outgoing link. */
export interface DialSecurity {
  /** PEM certificates to trust instead of the system's. */
  readonly ca?: string | undefined;
  /** A mesh encrypts the link, so plain text may leave loopback. */
  readonly meshTls?: boolean | undefined;
}

export interface DialOptions extends DialSecurity {
  readonly address: string;
  readonly identity: Identity;
  readonly peer: Peer;
}

export interface Connection {
  stub<S extends DescService>(service: S): Stub<S>;
  isConnected(): boolean;
  /** Keeps the connection up, and reports each time that it is made or fails. */
  watch(listener: (connected: boolean) => void): void;
  /** Cancels the unary calls under way. */
  cancelCalls(): void;
  /** Calls under way may finish. */
  close(): void;
}

const defaultTimeoutMs = 10_000;

const channelOptions: ChannelOptions = {
  // A transport that resends can repeat an effect. DNS must not be able to switch retries back on.
  "grpc.enable_retries": 0,
  // Even so, the library would hold a megabyte of messages back and call them written. Those must count as unsent.
  "grpc.retry_buffer_size": 0,
  "grpc.service_config_disable_resolution": 1,
  "grpc.service_config": JSON.stringify({ loadBalancingConfig: [{ round_robin: {} }] }),
  "grpc.dns_min_time_between_resolutions_ms": 1000,
  "grpc.initial_reconnect_backoff_ms": 50,
  "grpc.max_reconnect_backoff_ms": 500,
  "grpc.keepalive_time_ms": 10_000,
  "grpc.keepalive_timeout_ms": 20_000,
  "grpc.enable_http_proxy": 0,
  "grpc.enable_channelz": 0,
  "grpc.use_local_subchannel_pool": 1,
  "grpc-node.flow_control_window": messageBytesMax,
};

/** Opens a gRPC connection lazily. Throws if the address is unusable. */
export function dial({ address, identity, peer, ca, meshTls = false }: DialOptions): Connection {
  const parsed = parseAddress(address, meshTls);
  if (!parsed.ok) throw new Error(parsed.error);
  const { secure, hostname, port } = parsed.value;
  const [security, naming] = secure ? tlsTo(hostname, ca) : [credentials.createInsecure(), {}];
  const client = new Client(`${resolverScheme}:${hostname}:${port}`, security, {
    ...channelOptions,
    ...naming,
    // The host's own services bound their answers by count; one batch of retained results can be large.
    "grpc.max_receive_message_length": peer.kind === "service" ? -1 : messageBytesMax,
  });
  const credential = credentialSource(identity, peer);

  const channel = client.getChannel();
  const underWay = new Set<ClientUnaryCall>();

  const bind = (method: DescMethod) => {
    const definition = grpcMethod(method);
    return async (request: never, { timeoutMs = defaultTimeoutMs } = {}) => {
      try {
        return definition.requestStream
          ? await openStream(client, definition, await credential(), request)
          : await callUnary(client, definition, await credential(), request, timeoutMs, underWay);
      } catch (error) {
        throw toNoAnswer(error);
      }
    };
  };
  return {
    stub: <S extends DescService>(service: S) =>
      Object.fromEntries(service.methods.map((method) => [method.localName, bind(method)])) as Stub<S>,
    isConnected: () => channel.getConnectivityState(false) === connectivityState.READY,
    watch: function watch(listener) {
      const state = channel.getConnectivityState(true);
      if (state === connectivityState.SHUTDOWN) return;
      if (state === connectivityState.READY) listener(true);
      if (state === connectivityState.TRANSIENT_FAILURE) listener(false);
      channel.watchConnectivityState(state, Number.POSITIVE_INFINITY, () => watch(listener));
    },
    cancelCalls: () => underWay.forEach((call) => call.cancel()),
    close: () => client.close(),
  };
}

/** The library would send an IP address as the server's name, which Node 24 warns of and later versions refuse. */
function tlsTo(hostname: string, ca: string | undefined): [ChannelCredentials, ChannelOptions] {
  const roots = ca ? Buffer.from(ca) : null;
  const ip = hostname.replace(/^\[|\]$/g, "");
  if (!isIP(ip)) return [credentials.createSsl(roots), {}];
  return [
    credentials.createSsl(roots, null, null, { checkServerIdentity: (_, served) => checkServerIdentity(ip, served) }),
    { "grpc.ssl_target_name_override": "unnamed.invalid" },
  ];
}

type Definition = ReturnType<typeof grpcMethod>;

function headersOf({ token }: RequestToken): Metadata {
  const headers = new Metadata();
  headers.set("authorization", `Bearer ${token}`);
  return headers;
}

async function callUnary(
  client: Client,
  { path, requestSerialize, responseDeserialize }: Definition,
  credential: RequestToken,
  request: object,
  timeoutMs: number,
  underWay: Set<ClientUnaryCall>,
): Promise<object | undefined> {
  let proof: string | undefined;
  const response = await new Promise<object | undefined>((resolve, reject) => {
    const options = { deadline: Date.now() + timeoutMs };
    const settle = (error: ServiceError | null, value?: object): void => {
      underWay.delete(call);
      if (error) reject(error);
      else resolve(value);
    };
    const call = client.makeUnaryRequest(
      path,
      requestSerialize,
      responseDeserialize,
      request,
      headersOf(credential),
      options,
      settle,
    );
    underWay.add(call.on("metadata", (headers) => (proof = headers.get(proofHeader)[0]?.toString())));
  });
  await credential.checkProof(proof);
  return response;
}

async function openStream(
  client: Client,
  { path, requestSerialize, responseDeserialize }: Definition,
  credential: RequestToken,
  requests: AsyncIterable<object>,
): Promise<ResponseStream<object>> {
  const call = client.makeBidiStreamRequest(path, requestSerialize, responseDeserialize, headersOf(credential));
  const cancel = (): void => call.cancel();
  const timer = setTimeout(cancel, defaultTimeoutMs);
  // The stream can fail before anyone iterates it.
  let failure: unknown;
  try {
    const headers = await new Promise<Metadata>((resolve, reject) => {
      call.on("metadata", resolve).on("error", (error) => reject((failure = error)));
      call.on("status", () => reject(new Error("the server ended the stream before it began")));
    });
    await credential.checkProof(headers.get(proofHeader)[0]?.toString());
  } catch (error) {
    cancel();
    throw error;
  } finally {
    clearTimeout(timer);
  }
  writeAll(call, requests).then(() => call.end(), cancel);
  return {
    cancel,
    async *[Symbol.asyncIterator]() {
      try {
        yield* call as AsyncIterable<object>;
        if (failure) throw failure;
      } catch (error) {
        throw toNoAnswer(error);
      } finally {
        cancel();
      }
    },
  };
}

function toNoAnswer(error: unknown): NoAnswerError {
  if (error instanceof NoAnswerError) return error;
  const { code, details } = error as Partial<ServiceError>;
  const named = (Object.keys(rpcCodes) as RpcCode[]).find((name) => rpcCodes[name] === code);
  // The balancer wraps the cause in several layers of its own words.
  const cause = details?.replace(/^.*Last error: (?:Error: )?|\.? Resolution note:.*$/gs, "");
  return new NoAnswerError(named ?? "unavailable", cause ?? messageOf(error));
}
