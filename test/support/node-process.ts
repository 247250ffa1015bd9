import { spawn, type ChildProcess } from "node:child_process";
import { randomInt } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:net";
import type { CrashPoint } from "../../platform/crash-point.js";
import { atExit } from "./cleanup.js";
import { until } from "./wait.js";

const crashHook = new URL("crash-hook.js", import.meta.url).href;
const outputCharsMax = 16_384;
const startMsMax = 120_000;

const children = new Set<ChildProcess>();
atExit(() => children.forEach((child) => child.kill("SIGKILL")));

const reserved = new Set<number>();

/** A free port below the range of outgoing connections, one of which could take it while its owner restarts. */
export async function lastingPort(): Promise<number> {
  for (;;) {
    const port = randomInt(10_000, 32_000);
    if (reserved.has(port)) continue;
    reserved.add(port);
    const server = createServer().listen(port, "127.0.0.1");
    if (!(await once(server, "listening").catch(() => false))) continue;
    await once(server.close(), "close");
    return port;
  }
}

/** A Node program that prints `ready` once it serves gRPC on `port`. It never outlives this process. */
export class NodeProcess {
  /** The end of what it has printed, over all of its lives. */
  output = "";
  /** From `ready` until it ends or is told to. A frozen process still counts. */
  serving = false;
  #child: ChildProcess | undefined;
  #signalledToEnd = false;

  constructor(
    readonly name: string,
    readonly port: number,
    readonly args: string[],
    public env: Record<string, string | undefined>,
  ) {}

  get address() {
    return `http://127.0.0.1:${this.port}`;
  }

  get pid() {
    return this.#child?.pid;
  }

  /** Does nothing more than wait if it is running. */
  async start() {
    if (this.#signalledToEnd) await this.ended();
    const child = (this.#child ??= this.#spawn());
    await until(`${this.name} serves`, () => this.serving || this.#child !== child, startMsMax);
    if (!this.serving) throw new Error(`${this.name} did not start:\n${this.output}`);
  }

  /** SIGKILL. */
  async kill() {
    await this.#end("SIGKILL");
  }

  /** SIGTERM. Rejects unless it then exits with status 0. */
  async stop() {
    const ended = await this.#end("SIGTERM");
    if (ended && ended.exitCode !== 0) throw new Error(`${this.name} did not stop cleanly:\n${this.output}`);
  }

  /** Stops it cleanly if it runs, and starts it on the same ports. */
  async restart() {
    await this.stop();
    await this.start();
  }

  freeze() {
    this.#child?.kill("SIGSTOP");
  }

  thaw() {
    this.#child?.kill("SIGCONT");
  }

  /** Tells a preloaded hook something, if it is running. */
  send(message: object) {
    this.#child?.send(message, () => undefined);
  }

  /** The next time that it reaches the point it dies there, or with SIGSTOP freezes. */
  async arm(point: CrashPoint, signal: "SIGKILL" | "SIGSTOP" = "SIGKILL") {
    const child = this.#child;
    if (!child) throw new Error(`${this.name} is not running`);
    child.send({ point, signal });
    await once(child, "message");
  }

  async ended() {
    await until(`${this.name} has ended`, () => !this.#child, startMsMax);
  }

  async #end(signal: NodeJS.Signals) {
    const child = this.#child;
    this.serving = false;
    this.#signalledToEnd = true;
    child?.kill(signal);
    this.thaw();
    await until(`${this.name} has ended`, () => !child || this.#child !== child, startMsMax);
    return child;
  }

  #spawn() {
    const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("ONCEWARD_"));
    const child = spawn(process.execPath, ["--import", crashHook, ...this.args], {
      env: { ...Object.fromEntries(inherited), ...this.env },
      stdio: ["ignore", "pipe", "pipe", "ipc"],
    });
    children.add(child);
    this.#signalledToEnd = false;
    const keep = (text: string) => (this.output = (this.output + text).slice(-outputCharsMax));
    child.stdout!.setEncoding("utf8").on("data", (text) => {
      this.serving ||= !this.#signalledToEnd && /\bready\b/.test(text);
      keep(text);
    });
    child.stderr!.setEncoding("utf8").on("data", (text) => {
      if (process.env.TEST_LOG) process.stderr.write(`${this.name}: ${text}`);
      keep(text);
    });
    return child.on("close", () => {
      children.delete(child);
      this.serving = false;
      this.#child = undefined;
    });
  }
}
