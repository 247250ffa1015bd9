import { readFile } from "node:fs/promises";
import type { Genesis } from "../../core/authority/act.js";
import type { SecretSource } from "../../core/base/http-secrets.js";
import type { DidKey } from "../../core/identity/did-key.js";
import type { ServiceName } from "../../core/identity/service.js";
import { watchAuthority, type AuthorityWatch } from "../../platform/authority-watch.js";
import type { Config } from "../../platform/config.js";
import type { Database } from "../../platform/database/database.js";
import { openEmbedded } from "../../platform/database/embedded.js";
import { openPostgres } from "../../platform/database/postgres.js";
import type { Logger } from "../../platform/log.js";
import { openRedis } from "../../platform/redis/redis.js";
import { TransitionFlag } from "../../platform/redis/transition-flag.js";
import type { RunningService, ServiceContext } from "../../platform/service.js";
import { LifecycleService } from "../../wire/gen/onceward/v1/lifecycle_pb.js";
import type { Identity } from "../../wire/token.js";
import { listen, type Exposed } from "./listen.js";
import { Wiring } from "./wiring.js";

export interface HostOptions {
  readonly services: readonly ServiceName[];
  readonly config: Config;
  readonly host: DidKey;
  readonly identities: Partial<Record<ServiceName, Identity>>;
  /** Lifecycle needs it. */
  readonly genesis?: Genesis | undefined;
  readonly embeddedFolder: string;
  readonly log: Logger;
  readonly now?: () => number;
  readonly secrets?: SecretSource;
}

export interface RunningHost {
  readonly httpUrl: string;
  readonly grpcUrl: string;
  /** Drains first, so that it leaves no call unknown. */
  close(): Promise<void>;
}

/** A secret named `stripe-key` in a plan is the variable `ONCEWARD_SECRET_STRIPE_KEY`. */
const secretFromEnvironment: SecretSource = (name) =>
  process.env[`ONCEWARD_SECRET_${name.toUpperCase().replace(/[^A-Z0-9]/g, "_")}`];

type Start = (context: ServiceContext, options: HostOptions) => Promise<RunningService>;

/** In the order in which they start. Each is loaded only by a process that runs it. */
const starters: Readonly<Record<ServiceName, Start>> = {
  journal: async (context) => (await import("../../services/journal/index.js")).startJournal(context),
  async lifecycle(context, { genesis }) {
    if (!genesis) throw new Error("lifecycle needs the host's genesis");
    return (await import("../../services/lifecycle/index.js")).startLifecycle(context, genesis);
  },
  reconciler: async (context) => (await import("../../services/reconciler/index.js")).startReconciler(context),
  admission: async (context, { secrets = secretFromEnvironment }) =>
    (await import("../../services/admission/index.js")).startAdmission(context, secrets),
  gateway: async () => ({ endpoints: [] }),
};

const internalServices: readonly ServiceName[] = ["journal", "reconciler"];

/** Runs any of the services in this process. */
export async function startHost(options: HostOptions): Promise<RunningHost> {
  const { services, config, host, identities, log, now = Date.now } = options;
  const ca = config.tlsCa && (await readFile(config.tlsCa, "utf8"));
  const wiring = new Wiring(services, config, host, ca);
  const redis = config.redisUrl ? openRedis(config.redisUrl, log) : undefined;
  const transitions = new TransitionFlag(redis, host);
  let database: Promise<Database> | undefined;
  let authority: AuthorityWatch | undefined;

  const contextOf = (name: ServiceName, identity: Identity): ServiceContext => ({
    config,
    now,
    host,
    identity,
    ca,
    redis,
    transitions,
    log: log.child({ service: name }),
    database: () => (database ??= openDatabase(options)),
    async authority() {
      const watch = (authority ??= watchAuthority(wiring.stub(name, identity, "lifecycle", LifecycleService), log));
      await watch.ready;
      return watch;
    },
    reaches: (service) => wiring.reaches(service),
    stub: (service, contract) => wiring.stub(name, identity, service, contract),
  });

  async function stopServices(): Promise<void> {
    for (const service of [...wiring.running.values()].reverse()) await service.close?.();
    authority?.close();
    wiring.close();
    await redis?.close();
    await (await database?.catch(() => undefined))?.close();
  }

  try {
    const exposed: Exposed[] = [];
    for (const name of (Object.keys(starters) as ServiceName[]).filter((each) => services.includes(each))) {
      const identity = identities[name];
      if (!identity) throw new Error(`${name} has no key`);
      const service = await starters[name](contextOf(name, identity), options);
      wiring.running.set(name, service);
      // Those who would call it are in this process, so it needs no door.
      if (services.length === 1 || !internalServices.includes(name)) exposed.push({ name, identity, service });
    }
    const doors = await listen(exposed, config, host, log);
    let closing: Promise<void> | undefined;
    const close = async (): Promise<void> => {
      for (const service of [...wiring.running.values()].reverse()) await service.drain?.();
      await doors.close();
      await stopServices();
    };
    return { ...doors, close: () => (closing ??= close()) };
  } catch (error) {
    await stopServices();
    throw error;
  }
}

async function openDatabase({ config, services, embeddedFolder, log }: HostOptions): Promise<Database> {
  if (config.databaseUrl)
    return openPostgres(config.databaseUrl, { log, preparedStatements: config.preparedStatements });
  if (services.length === 1) throw new Error("a service on its own needs Postgres: set --database-url");
  return openEmbedded(embeddedFolder, { log });
}
