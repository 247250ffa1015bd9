import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { randomInt } from "node:crypto";
import { chownSync, mkdirSync, readFileSync, realpathSync, renameSync, writeFileSync } from "node:fs";
import { get } from "node:https";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import pg from "pg";
import { packagePath } from "../../platform/package-path.js";
import { atExit, tempFolder } from "../support/cleanup.js";
import { Run } from "../support/home.js";
import { findPostgres, unprivileged } from "../support/postgres.js";
import { isRoot } from "../support/programs.js";
import { findRedis } from "../support/redis.js";
import { run } from "./manifests.js";

const hook = new URL("pod-network.js", import.meta.url).href;
const entrypoint: string[] = JSON.parse(
  /^ENTRYPOINT (.*)$/m.exec(readFileSync(packagePath("Dockerfile"), "utf8"))![1]!,
);

export interface Pod {
  run: Run;
  address: string;
  /** Stands in for the container's `/`. */
  root: string;
  env: Record<string, string>;
}

/**
 * Runs a workload's container as a process, with its own command, environment, ports and mounted files. Two things
 * differ from a cluster: paths move under a folder, and "every interface" is one loopback address.
 */
export class Pods {
  readonly objects: any[] = [];
  readonly running = new Map<string, Pod>();
  readonly #subnet = `127.${randomInt(1, 255)}.${randomInt(255)}`;
  readonly #hostsFile = join(tempFolder(), "hosts.json");
  readonly #hosts: Record<string, string[]> = {};

  /** Lets any Node process resolve the cluster's names. */
  get network() {
    return { NODE_OPTIONS: `--import ${hook}`, POD_HOSTS: this.#hostsFile };
  }

  find(kind: string, name: string) {
    return this.objects.findLast((object) => object.kind === kind && object.metadata.name === name);
  }

  filesOf(kind: "Secret" | "ConfigMap", name: string, optional = false): Record<string, string> {
    const object = this.find(kind, name);
    assert.ok(object || optional, `there is no ${kind} ${name}`);
    const decode = (value: any) => (kind === "Secret" ? Buffer.from(value, "base64").toString() : value);
    return Object.fromEntries(Object.entries(object?.data ?? {}).map(([key, value]) => [key, decode(value)]));
  }

  async start(name: string): Promise<Pod> {
    const { spec } = this.#workload(name).spec.template;
    const [container] = spec.containers;
    const address = this.#addressOf(name);
    const root = tempFolder();
    const moved = (value: string) =>
      value
        .replace(/^\/app\//, `${packagePath()}/`)
        .replace(/^\/var\/lib\/|\/etc\/onceward|%2Fetc%2Fonceward/, (path) => root + path);
    const env = Object.fromEntries(
      Object.entries(this.#environmentOf(container)).map(([key, value]) => [key, moved(value)]),
    );
    const owner = container.name === "postgres" ? unprivileged() : {};
    if (isRoot && owner.uid) chownSync(root, owner.uid, owner.gid!);
    this.mount(name, root, owner);
    const isOurs = /(?:^|\/)onceward:/.test(container.image);
    const [program, ...args] = [...(container.command ?? (isOurs ? entrypoint : [])), ...(container.args ?? [])].map(
      moved,
    );
    const options = { cwd: root, env: { ...env, ...this.network, POD_ADDRESS: address, LC_ALL: "C" }, ...owner };
    const pod = { address, root, env } as Pod;
    if (program === "postgres") pod.run = await startPostgres(args, options, pod);
    else if (program === "redis-server") pod.run = new Run(spawn(findRedis()!, [...args, "--bind", address], options));
    else pod.run = new Run(spawn(process.execPath, args, options));
    this.running.set(name, pod);
    return pod;
  }

  /** Writes the pod's volumes, as the kubelet does at its start and when a Secret changes. */
  mount(name: string, root: string, { uid, gid }: { uid?: number; gid?: number } = {}) {
    const { volumes, containers } = this.#workload(name).spec.template.spec;
    for (const { name: volume, mountPath } of containers[0].volumeMounts) {
      const { secret, configMap } = volumes.find((each) => each.name === volume) ?? {};
      if (!secret && !configMap) continue;
      const files = secret ? this.filesOf("Secret", secret.secretName) : this.filesOf("ConfigMap", configMap.name);
      for (const { key, path } of secret?.items ?? Object.keys(files).map((file) => ({ key: file, path: file }))) {
        const target = join(root, mountPath, path);
        mkdirSync(dirname(target), { recursive: true });
        writeFileSync(target, files[key] ?? assert.fail(`the volume ${volume} lacks ${key}`), { mode: 0o600 });
        if (uid) chownSync(target, uid, gid!);
      }
    }
  }

  /** The status and body of one of the pod's probes, or of another path on the same port. */
  async probe(name: string, kind: "livenessProbe" | "readinessProbe", otherPath?: string) {
    const [container] = this.#workload(name).spec.template.spec.containers;
    const { path, port } = container[kind].httpGet;
    const options = {
      host: this.#addressOf(name),
      port: container.ports.find((each) => each.name === port).containerPort,
      path: otherPath ?? path,
      ca: this.filesOf("Secret", `${name}-tls`)["ca.crt"],
      servername: "onceward-monitor",
      agent: false,
    };
    const response: any = await new Promise((resolve, reject) => get(options, resolve).on("error", reject));
    return { status: response.statusCode as number, body: await text(response) };
  }

  async close() {
    await Promise.all(
      [...this.running].map(([name, pod]) => pod.run.stop(name.endsWith("postgres") ? "SIGQUIT" : "SIGKILL")),
    );
  }

  #workload(name: string) {
    return this.find("Deployment", name) ?? this.find("StatefulSet", name) ?? this.find("Job", name);
  }

  /** A pod gets a name in DNS only through a Service that selects it. */
  #addressOf(name: string): string {
    const known = (this.#hosts[`pod/${name}`] ??= [`${this.#subnet}.${Object.keys(this.#hosts).length + 1}`]);
    const { labels } = this.#workload(name).spec.template.metadata;
    for (const { metadata, spec } of this.objects.filter(({ kind }) => kind === "Service")) {
      if (Object.entries(spec.selector).every(([key, value]) => labels[key] === value))
        this.#hosts[metadata.name] = known;
    }
    writeFileSync(`${this.#hostsFile}.next`, JSON.stringify(this.#hosts));
    renameSync(`${this.#hostsFile}.next`, this.#hostsFile);
    return known[0]!;
  }

  #environmentOf({ envFrom = [], env = [] }: any): Record<string, string> {
    const whole = envFrom.map(({ configMapRef, secretRef }) =>
      configMapRef
        ? this.filesOf("ConfigMap", configMapRef.name)
        : this.filesOf("Secret", secretRef.name, secretRef.optional),
    );
    const single = env.map(({ name, value, valueFrom }) => {
      const { name: secret, key } = valueFrom?.secretKeyRef ?? {};
      return { [name]: value ?? this.filesOf("Secret", secret)[key] ?? assert.fail(`${secret} lacks ${key}`) };
    });
    return Object.assign({}, ...whole, ...single);
  }
}

/** What the Postgres image's entry point does: it makes the cluster, its owner and a database of that name. */
async function startPostgres(args: string[], options: any, { address, root, env }: Pod): Promise<Run> {
  const program = findPostgres()!;
  const { POSTGRES_USER: user, POSTGRES_PASSWORD: password } = env;
  writeFileSync(join(root, "password"), password!);
  const initdb = [`--username=${user}`, "--pwfile=password", "--auth=scram-sha-256", "--encoding=UTF8", "--no-sync"];
  await run(join(dirname(realpathSync(program)), "initdb"), initdb, options);
  const server = new Run(
    spawn(program, [...args, `--listen_addresses=${address}`, `--unix_socket_directories=${root}`], options),
  );
  atExit(() => server.child.kill("SIGQUIT"));
  await server.says(/ready to accept connections/);
  const client = new pg.Client({ host: root, user, database: "postgres" });
  await client.connect();
  await client.query(`CREATE DATABASE ${user}`);
  await client.end();
  return server;
}
