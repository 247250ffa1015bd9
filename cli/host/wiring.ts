import type { DescService } from "@bufbuild/protobuf";
import type { DidKey } from "../../core/identity/did-key.js";
import type { ServiceName } from "../../core/identity/service.js";
import { flagOf, type Config } from "../../platform/config.js";
import type { RunningService } from "../../platform/service.js";
import { dial, type Connection } from "../../wire/rpc/dial.js";
import { directStub } from "../../wire/rpc/direct.js";
import type { Endpoint, Stub } from "../../wire/rpc/endpoint.js";
import { RpcError } from "../../wire/rpc/error.js";
import type { Identity } from "../../wire/token.js";

const addressSettings = {
  admission: "admissionAddress",
  journal: "journalAddress",
  lifecycle: "lifecycleAddress",
  reconciler: "reconcilerAddress",
  gateway: undefined,
} as const satisfies Record<ServiceName, keyof Config | undefined>;

/** Connects services: by direct calls within the process, and otherwise over gRPC. */
export class Wiring {
  readonly running = new Map<ServiceName, RunningService>();
  readonly #local: readonly ServiceName[];
  readonly #config: Config;
  readonly #host: DidKey;
  readonly #ca: string | undefined;
  readonly #connections = new Map<string, Connection>();

  constructor(local: readonly ServiceName[], config: Config, host: DidKey, ca: string | undefined) {
    this.#local = local;
    this.#config = config;
    this.#host = host;
    this.#ca = ca;
  }

  reaches(service: ServiceName): boolean {
    const setting = addressSettings[service];
    return this.#local.includes(service) || (setting !== undefined && this.#config[setting] !== undefined);
  }

  stub<S extends DescService>(from: ServiceName, identity: Identity, to: ServiceName, contract: S): Stub<S> {
    if (this.#local.includes(to)) {
      const caller = { key: identity.key.did, service: from, expiresAtMs: Number.POSITIVE_INFINITY };
      return directStub(contract, () => this.#endpoint(to, contract), caller);
    }
    const setting = addressSettings[to];
    const address = setting && this.#config[setting];
    if (!address) throw new Error(`${from} needs the address of ${to}${setting ? `: set --${flagOf(setting)}` : ""}`);
    const name = `${from} ${to}`;
    const peer = { kind: "service", host: this.#host, service: to } as const;
    const connection =
      this.#connections.get(name) ?? dial({ address, identity, peer, ca: this.#ca, meshTls: this.#config.meshTls });
    this.#connections.set(name, connection);
    return connection.stub(contract);
  }

  close(): void {
    for (const connection of this.#connections.values()) connection.close();
  }

  #endpoint<S extends DescService>(service: ServiceName, contract: S): Endpoint<S> {
    const endpoint = this.running.get(service)?.endpoints.find((candidate) => candidate.service === contract);
    if (!endpoint) throw new RpcError("unavailable", `${service} has not started yet`);
    return endpoint as Endpoint<S>;
  }
}
