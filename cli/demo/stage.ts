import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { connect, createServer, type AddressInfo, type Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { packagePath } from "../../platform/package-path.js";
import { Failure } from "../failure.js";

const mainPath = fileURLToPath(new URL("../main.js", import.meta.url));
const logCharsKeptMax = 2000;

/** A real host and provider, in a home that is thrown away. */
export interface Stage {
  readonly folder: string;
  readonly ready: Promise<void>;
  /** Runs a command as the operator. Rejects unless it succeeds. */
  readonly onceward: (...args: string[]) => Promise<unknown>;
  readonly close: () => Promise<void>;
}

export function openStage(): Stage {
  const folder = mkdtempSync(join(tmpdir(), "onceward-demo-"));
  // The user's own settings could point at a real database.
  const inherited = Object.entries(process.env).filter(([name]) => !/^(?:ONCEWARD|REFUNDS)_/.test(name));
  const options = { cwd: folder, env: { ...Object.fromEntries(inherited), ONCEWARD_HOME: folder } };
  const args = [mainPath, "dev", packagePath("examples", "refunds"), "--port", "0", "--drain", "1s", "--json"];
  const dev = spawn(process.execPath, args, { ...options, stdio: ["ignore", "pipe", "pipe"] });
  let log = "";
  dev.stderr.on("data", (chunk: Buffer) => (log = (log + chunk.toString()).slice(-logCharsKeptMax)));
  const exited = once(dev, "close");
  const failed = exited.then(() => Promise.reject(new Failure("failed", `the host did not start: ${log.trim()}`)));
  return {
    folder,
    ready: Promise.race([once(createInterface(dev.stdout), "line"), failed]).then(() => undefined),
    onceward: (...words) => promisify(execFile)(process.execPath, [mainPath, ...words], options),
    async close() {
      dev.kill("SIGTERM");
      await exited;
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

export interface Relay {
  readonly address: string;
  /** From now on requests arrive, and their answers do not. */
  readonly loseAnswers: () => void;
  readonly close: () => void;
}

/** A piece of network in front of the stage's host. */
export async function openRelay(address: string): Promise<Relay> {
  const { hostname, port } = new URL(address);
  const upstreams: Socket[] = [];
  const server = createServer((caller) => {
    const upstream = connect(Number(port), hostname);
    upstreams.push(upstream.on("close", () => caller.destroy()));
    for (const socket of [caller, upstream]) socket.on("error", () => upstream.destroy());
    caller.pipe(upstream).pipe(caller);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    address: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    loseAnswers: () => upstreams.forEach((upstream) => upstream.unpipe().resume()),
    close() {
      server.close();
      for (const upstream of upstreams) upstream.destroy();
    },
  };
}
