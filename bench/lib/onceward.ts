import { generateKeyPair, toPem } from "../../core/identity/signature.js";
import { Cluster } from "../../test/support/cluster.js";
import type { Flags } from "../../test/support/host.js";
import { lastingPort } from "../../test/support/node-process.js";
import { capabilityOf } from "../../test/support/operator.js";
import type { OncewardDoor } from "../drivers/door.js";
import { forkProcess, kill, nextMessage } from "./child.js";
import { askEffects } from "./counted-effect.js";
import type { System } from "./load.js";
import { benchPostgres } from "./postgres.js";
import { schemas } from "./workload.js";

export interface Shape {
  /** `up` on Postgres, five services on Postgres and Redis, or `up` on the embedded database. */
  readonly layout: "up" | "services" | "embedded";
  readonly flags?: Flags;
}

export interface Onceward extends System {
  readonly cluster: Cluster;
  door(kind: OncewardDoor["kind"]): OncewardDoor;
}

const pay = { effects: { payment: "irreversible-external" }, budget: { concurrencyMax: 4096 } };

/** A host with default settings, one package whose provider is a process of its own, and a partner with a passport. */
export async function startOnceward({ layout, flags }: Shape): Promise<Onceward> {
  const postgres = layout === "embedded" ? undefined : await benchPostgres();
  const cluster = await Cluster.start({
    replicas: layout === "services" ? { gateway: 1 } : "up",
    flags: { databaseUrl: postgres?.url, ...(layout !== "services" && { redisUrl: undefined }), ...flags },
  });
  const built = cluster.build({ pay }, { files: schemas });
  const [component, partner] = [generateKeyPair(), generateKeyPair()];
  const address = `http://127.0.0.1:${await lastingPort()}`;
  const credentials = { host: cluster.id, key: toPem(component), address };
  const provider = forkProcess("provider", { credentials, package: built.summary });
  await nextMessage(provider);
  await cluster.operator.activate(built, { components: { shop: { key: component.did, address } } });
  const passport = await cluster.operator.issuePassport(partner.did, capabilityOf(built, "pay"));

  const [admission] = cluster.replicas.admission;
  const urls = { grpcUrl: admission?.address ?? "", httpUrl: admission?.httpUrl ?? "" };
  return {
    cluster,
    door: (kind) => ({ kind, ...urls, host: cluster.id, key: toPem(partner), passport }),
    pids: {
      ...Object.fromEntries(cluster.members.map(({ name, pid }) => [name, pid ?? 0])),
      ...(postgres && { postgres: postgres.pid }),
      provider: provider.pid ?? 0,
    },
    effects: () => askEffects(provider),
    async close() {
      await Promise.all([kill(provider), cluster.close()]);
      await postgres?.crash();
    },
  };
}
