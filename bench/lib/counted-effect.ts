import type { ChildProcess } from "node:child_process";
import { appendFileSync, readFileSync } from "node:fs";
import { nextMessage } from "./child.js";
import { effect, type Payment, type Receipt } from "./workload.js";

/** Names a file in which each run leaves a line, so that the count outlives the process. */
export const effectLogVariable = "BENCH_EFFECT_LOG";

/** With a log, the first run for such an id never returns. */
export const stallPrefix = "stall-";

export const loggedRuns = (log: string, id: string): number =>
  readFileSync(log, "utf8")
    .split("\n")
    .filter((line) => line === id).length;

/** The effect, for the process that runs it. That process then answers each message with how often it has. */
export function countedEffect(): (input: Payment) => Receipt | Promise<Receipt> {
  const log = process.env[effectLogVariable];
  let runs = 0;
  process.on("message", () => process.send?.(runs));
  return (input) => {
    runs++;
    if (log === undefined) return effect(input);
    appendFileSync(log, `${input.id}\n`);
    return input.id.startsWith(stallPrefix) && loggedRuns(log, input.id) === 1 ? new Promise(() => {}) : effect(input);
  };
}

export function askEffects(child: ChildProcess): Promise<number> {
  child.send("count");
  return nextMessage<number>(child);
}
