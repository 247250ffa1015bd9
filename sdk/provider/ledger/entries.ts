import type { CallIdentity } from "../call.js";
import type { Binding, Coverage, Finding } from "../handlers.js";
import type { Sql } from "./store.js";

type EntryState = Exclude<Finding["state"], "not-found">;

/** Gives false if the call has an entry. It waits for a transaction that is making one. */
export async function insertEntry(sql: Sql, call: CallIdentity, state: "pending" | "abandoned"): Promise<boolean> {
  const { key, caller, invocationId, requestDigest, capabilityId, contractDigest, generation, effectRefs } = call;
  const deadline = call.deadline.toISOString();
  const inserted = await sql.query(
    `INSERT INTO onceward_ledger (key, caller, invocation_id, request_digest, capability_id, contract_digest,
       generation, effect_refs, deadline, state)
     VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10) ON CONFLICT (key) DO NOTHING RETURNING 1`,
    [key, caller, invocationId, requestDigest, capabilityId, contractDigest, generation, effectRefs, deadline, state],
  );
  return inserted.length > 0;
}

export async function commitEntry(sql: Sql, { key }: CallIdentity, output: string): Promise<void> {
  const updated = await sql.query(
    "UPDATE onceward_ledger SET state = 'committed', output = $2 WHERE key = $1 AND state = 'pending' RETURNING 1",
    [key, output],
  );
  if (updated.length === 0) throw new Error("the call's ledger entry is gone; a handler must not end its transaction");
}

export async function deleteEntry(sql: Sql, { key }: CallIdentity): Promise<void> {
  await sql.query("DELETE FROM onceward_ledger WHERE key = $1", [key]);
}

export async function findEntry(sql: Sql, { key }: CallIdentity): Promise<Finding | undefined> {
  const [row] = await sql.query<Binding & { state: EntryState; output: string | null }>(
    `SELECT caller, invocation_id AS "invocationId", request_digest AS "requestDigest",
       capability_id AS "capabilityId", contract_digest AS "contractDigest", generation, effect_refs AS "effectRefs",
       state, output
     FROM onceward_ledger WHERE key = $1`,
    [key],
  );
  if (!row) return undefined;
  const { state, output, ...binding } = row;
  return { binding, state, output: output ?? undefined };
}

/** Ask after the insert and in a statement of its own: only then is a pruning seen that made room for the insert. */
export async function isBelowHorizon(sql: Sql, { deadline }: CallIdentity): Promise<boolean> {
  const above = await sql.query("SELECT 1 FROM onceward_ledger_horizon WHERE deadline < $1", [deadline.toISOString()]);
  return above.length === 0;
}

/**
 * Deletes the oldest entries, and gives their number. The horizon follows what was deleted and not the clock, so a
 * clock that jumps ahead and back does not leave the provider refusing work.
 */
export async function pruneEntries(sql: Sql, before: Date, entriesMax: number): Promise<number> {
  const [row] = await sql.query<{ pruned: number }>(
    `WITH pruned AS (
       DELETE FROM onceward_ledger WHERE key = ANY (ARRAY(
         SELECT key FROM onceward_ledger WHERE deadline < $1 ORDER BY deadline LIMIT $2 FOR UPDATE SKIP LOCKED))
       RETURNING deadline
     ), moved AS (
       UPDATE onceward_ledger_horizon SET deadline = (SELECT max(deadline) FROM pruned)
       WHERE deadline < (SELECT max(deadline) FROM pruned)
     )
     SELECT count(*)::integer AS pruned FROM pruned`,
    [before.toISOString(), entriesMax],
  );
  return row?.pruned ?? 0;
}

/** Whether this call would have left an entry, had it run. */
export async function isCovered(
  sql: Sql,
  { capabilityId, operation }: CallIdentity,
  startedAt: Date,
): Promise<boolean> {
  const covering = await sql.query(
    "SELECT 1 FROM onceward_ledger_coverage WHERE capability_id = $1 AND operation = $2 AND since <= $3",
    [capabilityId, operation ?? "", startedAt.toISOString()],
  );
  return covering.length > 0;
}

/** A restart leaves the time as it is. Only taking the ledger up or away changes it. */
export async function recordCoverage(sql: Sql, kind: Coverage, nowMs: number): Promise<void> {
  await sql.query(
    `INSERT INTO onceward_ledger_coverage AS coverage (capability_id, operation, since) VALUES ($1, $2, $3)
     ON CONFLICT (capability_id, operation) DO UPDATE SET since = excluded.since
     WHERE isfinite(coverage.since) <> isfinite(excluded.since)`,
    [kind.capabilityId, kind.operation ?? "", kind.recorded ? new Date(nowMs).toISOString() : "infinity"],
  );
}
