import type { RequestListener } from "node:http";
import type { DescService } from "@bufbuild/protobuf";
import type { DidKey } from "../core/identity/did-key.js";
import type { ServiceName } from "../core/identity/service.js";
import type { AnyEndpoint, Stub } from "../wire/rpc/endpoint.js";
import type { DocumentRoute } from "../wire/rpc/serve-http.js";
import type { Identity } from "../wire/token.js";
import type { Tracer } from "../wire/tracing.js";
import type { AuthorityWatch } from "./authority-watch.js";
import type { Config } from "./config.js";
import type { Database } from "./database/database.js";
import type { Logger } from "./log.js";
import type { Redis } from "./redis/redis.js";
import type { TransitionFlag } from "./redis/transition-flag.js";
import type { Meter } from "./telemetry/metric-table.js";

/** What a service is given. It cannot tell whether the others run in its own process. */
export interface ServiceContext {
  readonly config: Config;
  readonly log: Logger;
  readonly now: () => number;
  /** The host's node key. */
  readonly host: DidKey;
  readonly identity: Identity;
  /** The authorities to trust when dialling, as PEM text. */
  readonly ca: string | undefined;
  readonly redis: Redis | undefined;
  readonly transitions: TransitionFlag;
  /** Undefined where nothing scrapes metrics. */
  readonly meter: Meter | undefined;
  /** Undefined where traces go nowhere. */
  readonly tracer: Tracer | undefined;
  /** Only for the services that own a schema. */
  database(): Promise<Database>;
  /** Resolves once the whole log has been read. */
  authority(): Promise<AuthorityWatch>;
  /** Whether that service runs here or has an address. */
  reaches(service: ServiceName): boolean;
  /** Throws unless `reaches(service)`. */
  stub<S extends DescService>(service: ServiceName, contract: S): Stub<S>;
}

export interface RunningService {
  readonly endpoints: readonly AnyEndpoint[];
  readonly documents?: ReadonlyMap<string, DocumentRoute["answer"]>;
  /** Routes that speak HTTP themselves, by path. */
  readonly routes?: ReadonlyMap<string, RequestListener>;
  /** Why it cannot work at the moment. */
  whyUnready?(): string | undefined;
  /** Takes no new work, and resolves when what it has is finished. */
  drain?(): Promise<void>;
  close?(): Promise<void>;
}
