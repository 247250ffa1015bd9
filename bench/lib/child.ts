import { fork, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { atExit } from "../../test/support/cleanup.js";

/** Runs a file of `processes/`, with `settings` as its one argument. It never outlives this process. */
export function forkProcess(name: string, settings: unknown): ChildProcess {
  const child = fork(new URL(`../processes/${name}.ts`, import.meta.url), [JSON.stringify(settings)], {
    // Standard output is the report's.
    stdio: ["ignore", 2, 2, "ipc"],
    env: { ...process.env, NODE_ENV: "production" },
  });
  atExit(() => child.kill("SIGKILL"));
  return child;
}

export const ownSettings = <T>(): T => JSON.parse(process.argv[2] ?? "") as T;

/** Rejects if the child ends first. */
export function nextMessage<T>(child: ChildProcess): Promise<T> {
  return new Promise((resolve, reject) => {
    const fail = (code: number | null): void => reject(new Error(`${child.spawnargs.at(-2)} ended with ${code}`));
    child.once("close", fail).once("message", (message) => {
      child.off("close", fail);
      resolve(message as T);
    });
  });
}

export async function kill(child: ChildProcess): Promise<void> {
  if (child.exitCode !== null || child.signalCode !== null) return;
  child.kill("SIGKILL");
  await once(child, "exit");
}
