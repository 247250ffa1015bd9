import { execFile, execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { chownSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import pg from "pg";
import type { Database } from "../../platform/database/database.js";
import { openEmbedded } from "../../platform/database/embedded.js";
import { openPostgres } from "../../platform/database/postgres.js";
import { createLogger } from "../../platform/log.js";
import { tempFolder } from "./cleanup.js";
import { findProgram, isRoot } from "./programs.js";
import { startServerProcess } from "./server-process.js";

export interface PostgresCluster {
  /** The `postgres` database, as its superuser. */
  readonly url: string;
  readonly port: number;
  readonly dataFolder: string;
  /** An immediate stop: every process quits with no checkpoint, and the next start recovers from the log. */
  crash(): Promise<void>;
  stop(): Promise<void>;
  /** Starts it again on the same port, stopping it first if it runs. */
  restart(): Promise<void>;
}

export const findPostgres = (): string | undefined => findProgram("postgres", "postgresql");

/** Spawn options for programs that refuse to run as root. */
export function unprivileged(): { uid?: number; gid?: number } {
  const id = (flag: string) => Number(execFileSync("id", [flag, "nobody"], { encoding: "utf8" }));
  return isRoot ? { uid: id("-u"), gid: id("-g") } : {};
}

/** A private cluster, with fsync on. `settings` are Postgres's own, such as `{ max_connections: 20 }`. */
export async function startPostgres(settings: Record<string, string | number> = {}): Promise<PostgresCluster> {
  const program = findPostgres();
  if (!program) throw new Error("Postgres is not on this machine, and could not be installed.");
  const options = { ...unprivileged(), cwd: tempFolder() };
  if (isRoot) chownSync(options.cwd, options.uid!, options.gid!);
  const dataFolder = join(options.cwd, "data");
  await promisify(execFile)(
    join(dirname(realpathSync(program)), "initdb"),
    ["-D", dataFolder, "--username=postgres", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync"],
    options,
  );
  const all = { listen_addresses: "127.0.0.1", unix_socket_directories: "", max_connections: 300, ...settings };
  const flags = Object.entries(all).flatMap(([name, value]) => ["-c", `${name}=${value}`]);
  const server = await startServerProcess({
    program,
    args: (port) => ["-D", dataFolder, "-p", String(port), ...flags],
    options,
    ready: /ready to accept connections/,
    killSignal: "SIGQUIT",
  });
  const stop = () => server.end("SIGINT");
  return {
    url: `postgres://postgres@127.0.0.1:${server.port}/postgres`,
    port: server.port,
    dataFolder,
    crash: () => server.end("SIGQUIT"),
    stop,
    restart: () => stop().then(() => server.start()),
  };
}

let shared: Promise<PostgresCluster> | undefined;

/** The URL of an empty database on a cluster that the whole run shares, or undefined if Postgres can't be had. */
export async function createDatabaseUrl(): Promise<string | undefined> {
  if (!findPostgres()) return undefined;
  const { url } = await (shared ??= startPostgres());
  const name = `test_${randomBytes(8).toString("hex")}`;
  const client = new pg.Client(url);
  await client.connect();
  await client.query(`CREATE DATABASE ${name}`).finally(() => client.end());
  return new URL(name, url).href;
}

/** An empty, open database: on Postgres if it can be had, and otherwise embedded. The caller closes it. */
export async function testDatabase(): Promise<Database> {
  const url = await createDatabaseUrl();
  return url ? openPostgres(url, { log: createLogger("silent") }) : openEmbedded(tempFolder());
}
