// The closed-loop load generator. It tells its parent when the measured window opens and closes.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Completed } from "../drivers/door.js";
import { driverFor } from "../drivers/index.js";
import { ownSettings } from "../lib/child.js";
import { Latencies } from "../lib/latencies.js";
import type { LoadSettings, Tally } from "../lib/load.js";
import { makeInput } from "../lib/workload.js";

const replayedKeys = 256;

const { door, mode, inFlight, warmUpMs, measureMs, lines, overloads } = ownSettings<LoadSettings>();
const extra = lines
  ? { lines: Array.from({ length: lines }, (_, at) => ({ sku: `SKU-${at % 1000}`, quantity: at % 9 })) }
  : undefined;
const driver = driverFor(door);
let effects = 0;

async function callAnew(): Promise<Completed> {
  const id = randomUUID();
  const completed = await driver(makeInput(id, extra));
  effects++;
  if (completed.output.id !== id) throw new Error("the answer is another call's");
  return completed;
}

async function prepareRepeats(): Promise<() => Promise<void>> {
  const calls = await Promise.all(Array.from({ length: replayedKeys }, callAnew));
  let next = 0;
  return async () => {
    const call = calls[next++ % calls.length] as Completed;
    const again = await (mode === "status" ? call.status?.() : call.replay());
    if (again?.receipt !== call.output.receipt) throw new Error("a repeat did not get the first answer");
  };
}

const step = mode === "new" ? callAnew : await prepareRepeats();
const latencies = new Latencies();
const bySecond: number[] = [];
const run = { phase: "warm-up", openedMs: 0, errors: 0, firstError: undefined as string | undefined };

async function loop(): Promise<void> {
  while (run.phase !== "done") {
    const startMs = performance.now();
    try {
      await step();
      if (run.phase !== "measure") continue;
      const endMs = performance.now();
      latencies.add(endMs - startMs);
      const second = Math.floor((endMs - run.openedMs) / 1000);
      bySecond[second] = (bySecond[second] ?? 0) + 1;
    } catch (error) {
      if (overloads && /"code":"(?:busy|deadline-exceeded)"/.test(String(error))) continue;
      run.errors++;
      run.firstError ??= String(error);
    }
  }
}

const loops = Promise.all(Array.from({ length: inFlight }, loop));
await sleep(warmUpMs);
process.send?.("open");
run.phase = "measure";
run.openedMs = performance.now();
await sleep(measureMs);
run.phase = "done";
const seconds = (performance.now() - run.openedMs) / 1000;
process.send?.("close");
await Promise.all([loops, once(process, "message")]);

process.send?.({
  calls: latencies.count,
  callsPerSecond: latencies.count / seconds,
  p50Ms: latencies.percentile(50),
  p99Ms: latencies.percentile(99),
  bySecond,
  effects,
  errors: run.errors,
  firstError: run.firstError,
} satisfies Tally);
