import type { Config } from "../../platform/config.js";
import type { Database } from "../../platform/database/database.js";
import { callFunction } from "./call-function.js";

export type CleanupLimits = Pick<Config, "resultBudgetBytes" | "evidenceRetentionMs" | "evidenceBudgetBytes">;

const batchRowsMax = 2000;

/** One bounded pass over each store. Gives whether any of them may have more. */
export async function cleanUp(database: Database, limits: CleanupLimits, nowMs: number): Promise<boolean> {
  const { resultBudgetBytes, evidenceRetentionMs, evidenceBudgetBytes } = limits;
  const unfinished = [
    await callFunction<boolean>(database, "clean_up", nowMs, resultBudgetBytes, batchRowsMax),
    await callFunction<boolean>(database, "clean_up_requests", nowMs, batchRowsMax),
    await callFunction<boolean>(database, "clean_up_evidence", nowMs, evidenceRetentionMs, evidenceBudgetBytes),
  ];
  return unfinished.includes(true);
}
