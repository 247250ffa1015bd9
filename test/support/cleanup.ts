import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { constants, tmpdir } from "node:os";
import { join } from "node:path";

const cleanups: (() => void)[] = [];

process.on("exit", () => cleanups.toReversed().forEach((cleanup) => cleanup()));
// Left to itself, a signal ends the process without an exit event.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
  process.on(signal, () => process.exit(128 + constants.signals[signal]));
}

/** Runs when the process ends, also on Ctrl-C. The last one registered runs first. */
export function atExit(cleanup: () => void): void {
  cleanups.push(cleanup);
}

/** A new folder that is removed when the process ends. */
export function tempFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "onceward-"));
  atExit(() => {
    // Node 24 stops without a word at a file that is gone, as when a server that is quitting removes its own.
    for (let tries = 0; tries < 5 && existsSync(folder); tries++) {
      rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    }
  });
  return folder;
}
