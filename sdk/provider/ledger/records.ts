import type { CallIdentity } from "../call.js";
import type { Records } from "../handlers.js";
import { deleteEntry, findEntry, insertEntry, isBelowHorizon, isCovered, recordCoverage } from "./entries.js";
import type { Sql, Transact } from "./store.js";

const answerMsMax = 3000;
export const upkeepMsMax = 30_000;

/** Postgres gave up on a statement (57014) or a lock (55P03), or we did. */
const isTimeout = (error: unknown): boolean =>
  error instanceof Error &&
  (error.name === "TimeoutError" || ("code" in error && (error.code === "57014" || error.code === "55P03")));

export function createRecords(transact: Transact): Records {
  return {
    async cover(kinds) {
      for (const kind of kinds) await transact(upkeepMsMax, (sql) => recordCoverage(sql, kind, Date.now()));
    },
    fence: (call, startedAt) =>
      transact(answerMsMax, (sql) => fence(sql, call, startedAt)).catch((error: unknown) => {
        if (isTimeout(error)) return false;
        throw error;
      }),
    find: (call) => transact(answerMsMax, (sql) => findEntry(sql, call)),
  };
}

async function fence(sql: Sql, call: CallIdentity, startedAt: Date): Promise<boolean> {
  const inserted = (await isCovered(sql, call, startedAt)) && (await insertEntry(sql, call, "abandoned"));
  if (!inserted) {
    // An external effect that has begun may be about to happen, which no fence can stop.
    const state = (await findEntry(sql, call))?.state;
    return state === "committed" || state === "abandoned";
  }
  // It may have run and been pruned. The horizon keeps it from running now, so it is fenced with no entry.
  if (await isBelowHorizon(sql, call)) await deleteEntry(sql, call);
  return true;
}
