import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { serviceNames, type ServiceName } from "../../core/identity/service.js";
import { toPem } from "../../core/identity/signature.js";
import { variableOf, type SettingName } from "../../platform/config.js";
import { packagePath } from "../../platform/package-path.js";
import { startBalancer } from "./balancer.js";
import { tempFolder } from "./cleanup.js";
import { certifiedServices, HostUnderTest, type Flags } from "./host.js";
import { lastingPort, NodeProcess } from "./node-process.js";
import { Operator } from "./operator.js";
import { createDatabaseUrl } from "./postgres.js";
import { startRedis, type RedisServer } from "./redis.js";
import { startWitness, type WitnessOptions } from "./witness.js";

export interface ClusterOptions {
  /** One of each by default, but no gateway. `"up"` runs them all as one `onceward up`. */
  replicas?: Partial<Record<ServiceName, number>> | "up";
  /** For every process. Without `databaseUrl` it gets a new database, and without `redisUrl` a Redis of its own. */
  flags?: Flags;
  /** With false, replicas dial each other directly: no traffic passes through this process, and nothing fails over. */
  balanced?: boolean;
  /** Runs when the members are configured, and none has started. */
  beforeStart?: (cluster: Cluster) => Promise<void>;
}

const environmentOf = (flags: Flags) =>
  Object.fromEntries(Object.entries(flags).map(([name, value]) => [variableOf(name as SettingName), value]));

/** One `onceward serve SERVICE` or `onceward up`, from the compiled code. */
export class Member extends NodeProcess {
  readonly httpUrl: string;

  constructor(name: string, command: string[], home: string, httpPort: number, grpcPort: number) {
    super(name, grpcPort, [packagePath("dist/cli/main.js"), ...command, "--json"], { ONCEWARD_HOME: home });
    this.httpUrl = `http://127.0.0.1:${httpPort}`;
    this.configure({ port: String(httpPort), grpcPort: String(grpcPort) });
  }

  /** Takes effect at its next start. */
  configure(flags: Flags) {
    this.env = { ...this.env, ...environmentOf(flags) };
  }
}

/** A host whose services are processes of their own, on real Postgres and Redis. */
export class Cluster extends HostUnderTest {
  operator!: Operator;
  /** Leads to any admission replica that is serving. Each member has an `address` of its own too. */
  address!: string;
  lifecycleAddress!: string;
  databaseUrl!: string;
  /** Absent if the flags named `redisUrl`. */
  redis: RedisServer | undefined;
  /** Holds the services' files, the genesis and the operator's key. */
  readonly home = tempFolder();
  /** Under `up`, each list holds the same one process. */
  readonly replicas = Object.fromEntries(serviceNames.map((name) => [name, [] as Member[]])) as Record<
    ServiceName,
    Member[]
  >;

  static async start(options: ClusterOptions = {}) {
    const cluster = new Cluster();
    try {
      await cluster.#start(options);
    } catch (error) {
      await cluster.close();
      throw error;
    }
    return cluster;
  }

  get members() {
    return [...new Set(Object.values(this.replicas).flat())];
  }

  /** Starts whichever of its processes are not running. */
  async revive() {
    await Promise.all(this.members.map((member) => member.start()));
  }

  /** Starts a provider process, and activates its package. */
  async witness(options?: WitnessOptions) {
    const witness = await startWitness(this, options);
    this.closers.push(() => witness.close());
    return witness;
  }

  async #start({ replicas = {}, flags = {}, balanced = true, beforeStart }: ClusterOptions) {
    const databaseUrl = "databaseUrl" in flags ? flags.databaseUrl : await createDatabaseUrl();
    if (!databaseUrl && replicas !== "up") throw new Error("Separate services need Postgres.");
    this.databaseUrl = databaseUrl ?? "";
    if (!("redisUrl" in flags)) this.redis = await startRedis();
    this.closers.push(
      () => this.redis?.stop(),
      () => Promise.all(this.members.map((member) => member.kill())),
    );
    await this.#writeHome();
    await this.#addMembers(replicas);
    if (replicas !== "up") await this.#connectMembers(balanced);
    const common = { databaseUrl, redisUrl: this.redis?.url, logLevel: process.env.TEST_LOG ?? "warn", ...flags };
    for (const member of this.members) member.configure(common);

    this.address = await this.#addressOf("admission", true);
    this.lifecycleAddress = await this.#addressOf("lifecycle", true);
    this.operator = new Operator(this.founders.operator, this.id, this.lifecycleAddress);
    this.closers.push(() => this.operator.close());
    await beforeStart?.(this);
    await this.revive();
  }

  async #writeHome() {
    for (const folder of ["services", "keys"]) mkdirSync(join(this.home, folder));
    const write = (path: string, text: string) => writeFileSync(join(this.home, path), text, { mode: 0o600 });
    for (const [name, { key, certificate }] of Object.entries(await certifiedServices(this.founders))) {
      write(`services/${name}.json`, JSON.stringify({ host: this.id, key: toPem(key), certificate }));
    }
    write("genesis.json", JSON.stringify(this.founders.genesis));
    write("keys/operator.pem", toPem(this.founders.operator));
  }

  async #addMembers(replicas: NonNullable<ClusterOptions["replicas"]>) {
    const member = async (name: string, ...command: string[]) =>
      new Member(name, command, this.home, await lastingPort(), await lastingPort());
    if (replicas === "up") {
      const whole = await member("up", "up");
      for (const service of serviceNames) this.replicas[service].push(whole);
      return;
    }
    for (const service of serviceNames) {
      for (let at = 0; at < (replicas[service] ?? (service === "gateway" ? 0 : 1)); at++) {
        this.replicas[service].push(await member(`${service}-${at}`, "serve", service));
      }
    }
  }

  /** Replica n of one service prefers replica n of another, so that two admissions really use two journals. */
  async #connectMembers(balanced: boolean) {
    for (const service of ["admission", "journal", "lifecycle", "reconciler"] as const) {
      if (this.replicas[service].length === 0) continue;
      const addresses = await Promise.all(this.replicas[service].map((to) => this.#addressOf(service, balanced, to)));
      for (const members of Object.values(this.replicas)) {
        members.forEach((member, at) => member.configure({ [`${service}Address`]: addresses[at % addresses.length] }));
      }
    }
  }

  async #addressOf(service: ServiceName, balanced: boolean, preferred?: Member) {
    const members = this.replicas[service];
    if (members.length === 1 || !balanced) return (preferred ?? members[0]!).address;
    const balancer = await startBalancer(members, preferred);
    this.closers.push(() => balancer.close());
    return balancer.address;
  }
}
