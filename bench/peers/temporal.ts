import { spawn, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { atExit, tempFolder } from "../../test/support/cleanup.js";
import { lastingPort } from "../../test/support/node-process.js";
import { forkProcess } from "../lib/child.js";
import { readyPeer, type Peer } from "./peer.js";

export const temporalRemedy = "put the `temporal` command on the PATH, and run `npm ci` in bench/temporal";

export const hasTemporal = (): boolean =>
  existsSync(new URL("../temporal/node_modules", import.meta.url)) && spawnSync("temporal", ["--version"]).status === 0;

/** Temporal's development server, on SQLite. */
export async function startTemporal({ retries = true } = {}): Promise<Peer> {
  const [serverPort, port] = [await lastingPort(), await lastingPort()];
  const flags = { "--ip": "127.0.0.1", "--port": `${serverPort}`, "--db-filename": join(tempFolder(), "temporal.db") };
  const temporal = spawn("temporal", ["server", "start-dev", "--headless", ...Object.entries(flags).flat()], {
    env: { PATH: process.env.PATH, HOME: tempFolder(), TEMPORAL_VERSION_CHECK_DISABLED: "1" },
    stdio: "ignore",
  });
  atExit(() => temporal.kill("SIGKILL"));
  const handler = forkProcess("temporal/handler.js", { port, address: `127.0.0.1:${serverPort}`, retries });
  return readyPeer({ url: `http://127.0.0.1:${port}/`, processes: { temporal, handler }, effectful: handler });
}
