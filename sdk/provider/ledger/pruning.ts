import { setTimeout } from "node:timers/promises";
import type { Report } from "../report.js";
import { pruneEntries } from "./entries.js";
import { upkeepMsMax } from "./records.js";
import type { Transact } from "./store.js";

const batchEntriesMax = 2000;
const backlogPauseMs = 20;
const idlePauseMs = 60_000;

/** Prunes in short transactions until `stopping` aborts. It never rejects, and does not keep the process alive. */
export async function keepPruned(
  transact: Transact,
  retentionMs: number,
  report: Report,
  stopping: AbortSignal,
): Promise<void> {
  while (!stopping.aborted) {
    const before = new Date(Date.now() - retentionMs);
    const pruned = await transact(upkeepMsMax, (sql) => pruneEntries(sql, before, batchEntriesMax)).catch(report);
    const pauseMs = pruned === batchEntriesMax ? backlogPauseMs : idlePauseMs;
    await setTimeout(pauseMs, undefined, { signal: stopping, ref: false }).catch(() => undefined);
  }
}
