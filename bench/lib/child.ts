import { fork, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { atExit, tempFolder } from "../../test/support/cleanup.js";

/** Runs a file of `processes/`, or a `.js` path, which reads `settings` with `ownSettings`. It never outlives this process. */
export function forkProcess(name: string, settings: unknown): ChildProcess {
  const file = join(tempFolder(), "settings.json");
  writeFileSync(file, JSON.stringify(settings));
  return forkModule(new URL(name.endsWith(".js") ? `../${name}` : `../processes/${name}.ts`, import.meta.url), file);
}

/** Kills it with SIGKILL, and gives its successor. */
export async function crashAndFork(child: ChildProcess): Promise<ChildProcess> {
  await kill(child);
  const [module = "", file = ""] = child.spawnargs.slice(-2);
  return forkModule(module, file);
}

function forkModule(module: string | URL, settingsFile: string): ChildProcess {
  const child = fork(module, [settingsFile], {
    // Standard output is the report's.
    stdio: ["ignore", 2, 2, "ipc"],
    env: { ...process.env, NODE_ENV: "production" },
  });
  atExit(() => child.kill("SIGKILL"));
  return child;
}

export const ownSettings = <T>(): T => JSON.parse(readFileSync(process.argv[2] ?? "", "utf8")) as T;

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
