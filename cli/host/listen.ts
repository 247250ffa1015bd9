import { readFile } from "node:fs/promises";
import type { DidKey } from "../../core/identity/did-key.js";
import type { ServiceName } from "../../core/identity/service.js";
import type { Config } from "../../platform/config.js";
import type { Logger } from "../../platform/log.js";
import type { RunningService } from "../../platform/service.js";
import { createAuthenticator } from "../../wire/authenticator.js";
import { messageOf } from "../../wire/rpc/error.js";
import { serveGrpc } from "../../wire/rpc/serve-grpc.js";
import { serveHttp, type DocumentRoute } from "../../wire/rpc/serve-http.js";
import type { Listener, Mount } from "../../wire/rpc/serve.js";
import type { Identity } from "../../wire/token.js";

export interface Exposed {
  readonly name: ServiceName;
  readonly identity: Identity;
  readonly service: RunningService;
}

export interface Doors {
  readonly httpUrl: string;
  readonly grpcUrl: string;
  close(): Promise<void>;
}

/** By now the services have drained, so what is left is only answers on their way. */
const closeGraceMs = 2000;

async function readTls({ tlsCert, tlsKey }: Config): Promise<{ cert: string; key: string } | undefined> {
  if (tlsCert === undefined && tlsKey === undefined) return undefined;
  if (tlsCert === undefined || tlsKey === undefined) throw new Error("--tls-cert and --tls-key go together");
  return { cert: await readFile(tlsCert, "utf8"), key: await readFile(tlsKey, "utf8") };
}

export async function listen(exposed: readonly Exposed[], config: Config, host: DidKey, log: Logger): Promise<Doors> {
  const mounts: Mount[] = [];
  const documents = new Map<string, DocumentRoute>();
  for (const { name, identity, service } of exposed) {
    const authenticate = createAuthenticator({ identity, host, service: name });
    mounts.push(...service.endpoints.map((endpoint) => ({ endpoint, authenticate })));
    for (const [path, answer] of service.documents ?? []) documents.set(path, { authenticate, answer });
  }
  const plain = new Map(exposed.flatMap(({ service }) => [...(service.routes ?? [])]));
  const report = (error: unknown): void => log.warn({ err: error }, "a request got no answer");
  const common = { hostname: config.listen, tls: await readTls(config), meshTls: config.meshTls };
  const grpcPort = config.grpcPort ?? (config.port === 0 ? 0 : config.port + 1);

  const listeners: Listener[] = [];
  const close = async (): Promise<void> => {
    await Promise.all(listeners.map((each) => each.close(closeGraceMs)));
  };
  try {
    listeners.push(await serveHttp({ ...common, port: config.port }, { mounts, documents, plain }, report));
    listeners.push(await serveGrpc({ ...common, port: grpcPort }, mounts, report));
  } catch (cause) {
    await close();
    const ports = `ports ${config.port} and ${grpcPort}`;
    throw new Error(`cannot serve on ${ports} (choose others with --port): ${messageOf(cause)}`, { cause });
  }
  const hostname = { "0.0.0.0": "localhost", "::": "localhost", "::1": "[::1]" }[config.listen] ?? config.listen;
  const [httpUrl = "", grpcUrl = ""] = listeners.map(
    ({ port }) => `${common.tls ? "https" : "http"}://${hostname}:${port}`,
  );
  return { httpUrl, grpcUrl, close };
}
