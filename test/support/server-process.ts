import { spawn, type SpawnOptions } from "node:child_process";
import type { Socket } from "node:net";
import { atExit } from "./cleanup.js";
import { freePort, until } from "./wait.js";

export interface ServerProcess {
  readonly port: number;
  signal(signal: NodeJS.Signals): void;
  /** Sends the signal, and waits until the process is gone. */
  end(signal: NodeJS.Signals): Promise<void>;
  /** Starts it again on the same port, once it has ended. */
  start(): Promise<void>;
}

export interface ServerRecipe {
  readonly program: string;
  readonly args: (port: number) => string[];
  readonly options?: SpawnOptions;
  /** What the server prints once it serves. */
  readonly ready: RegExp;
  /** What ends it at once, with any children, when the tests are over. */
  readonly killSignal: NodeJS.Signals;
}

const outputCharsMax = 8_192;
const portAttemptsMax = 5;

/** Starts a server on a free loopback port. It doesn't keep this process alive, and doesn't outlive it. */
export async function startServerProcess(recipe: ServerRecipe): Promise<ServerProcess> {
  for (let attempt = 1; ; attempt++) {
    const port = await freePort();
    try {
      let current = await launch(recipe, port);
      return {
        port,
        signal: (signal) => current.signal(signal),
        end: (signal) => current.end(signal),
        start: async () => void (current = await launch(recipe, port)),
      };
    } catch (error) {
      // Another test run may take the port first.
      if (attempt === portAttemptsMax || !/already in use/i.test(String(error))) throw error;
    }
  }
}

async function launch({ program, args, options, ready, killSignal }: ServerRecipe, port: number) {
  const child = spawn(program, args(port), { ...options, env: { ...process.env, LC_ALL: "C" }, stdio: "pipe" });
  let output = "";
  let serving = false;
  let ended = false;
  child.on("error", (error) => (output += error.message)).on("close", () => (ended = true));
  child.unref();
  for (const stream of [child.stdout, child.stderr]) {
    (stream as Socket).unref().on("data", (chunk) => {
      serving ||= ready.test(output + String(chunk));
      output = (output + String(chunk)).slice(-outputCharsMax);
    });
  }
  const signal = (name: NodeJS.Signals) => void child.kill(name);
  atExit(() => signal(killSignal));
  await until(`${program} serves`, () => serving || ended, 60_000);
  if (!serving) throw new Error(`${program} did not start:\n${output}`);
  return {
    signal,
    async end(name: NodeJS.Signals) {
      signal(name);
      await until(`${program} has ended`, () => ended);
    },
  };
}
