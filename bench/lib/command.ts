import { spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { openSync } from "node:fs";
import { packagePath } from "../../platform/package-path.js";
import { atExit } from "../../test/support/cleanup.js";

function spawnCommand(home: string, words: readonly string[], output: number | "pipe" | "ignore"): ChildProcess {
  const env = { ...process.env, ONCEWARD_HOME: home, ONCEWARD_LOG_LEVEL: "warn" };
  const child = spawn(process.execPath, [packagePath("dist/cli/main.js"), ...words], {
    env,
    stdio: ["ignore", output, "pipe"],
  });
  let said = "";
  child.stderr?.on("data", (text: Buffer) => (said += String(text)));
  return child.on("close", (status) => status && process.stderr.write(said));
}

/** Runs `onceward` to its end, and throws unless it succeeds. */
export async function command(home: string, words: readonly string[], outputFile?: string): Promise<void> {
  const [status] = await once(spawnCommand(home, words, outputFile ? openSync(outputFile, "w") : "ignore"), "exit");
  if (status !== 0) throw new Error(`onceward ${words.join(" ")} ended with ${status}`);
}

/** Starts a command that serves. Once it is ready, gives the function that stops it. */
export async function serving(home: string, words: readonly string[]): Promise<() => Promise<unknown>> {
  const child = spawnCommand(home, words, "pipe");
  atExit(() => child.kill("SIGKILL"));
  const ended = once(child, "exit");
  await new Promise((resolve, reject) => {
    child.stdout?.on("data", (text: Buffer) => /\bready\b/.test(String(text)) && resolve(undefined));
    void ended.then(() => reject(new Error(`onceward ${words.join(" ")} did not start`)));
  });
  return () => {
    child.kill("SIGTERM");
    return ended;
  };
}
