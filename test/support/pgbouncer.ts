import { chmodSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { tempFolder } from "./cleanup.js";
import { findPostgres, unprivileged } from "./postgres.js";
import { findProgram } from "./programs.js";
import { startServerProcess } from "./server-process.js";

export const findPgBouncer = () => findPostgres() && findProgram("pgbouncer", "pgbouncer");

/** Pools one database in transaction mode, over two server connections. */
export async function startPgBouncer(databaseUrl: string) {
  const target = new URL(databaseUrl);
  const folder = tempFolder();
  chmodSync(folder, 0o755);
  const bouncer = await startServerProcess({
    program: findPgBouncer()!,
    args(port) {
      const settings = [
        "[databases]",
        `pooled = host=127.0.0.1 port=${target.port} dbname=${target.pathname.slice(1)} user=postgres`,
        "[pgbouncer]",
        "listen_addr = 127.0.0.1",
        `listen_port = ${port}`,
        "unix_socket_dir =",
        "auth_type = any",
        "pool_mode = transaction",
        "default_pool_size = 2",
      ];
      writeFileSync(join(folder, "pgbouncer.ini"), settings.join("\n"));
      return [join(folder, "pgbouncer.ini")];
    },
    options: unprivileged(),
    ready: /process up/,
    killSignal: "SIGKILL",
  });
  return { url: `postgres://postgres@127.0.0.1:${bouncer.port}/pooled`, stop: () => bouncer.end("SIGKILL") };
}
