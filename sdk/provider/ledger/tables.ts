import type { Sql } from "./store.js";

const tables = `
  CREATE TABLE IF NOT EXISTS onceward_ledger (
    key text COLLATE "C" PRIMARY KEY,
    caller text NOT NULL,
    invocation_id text NOT NULL,
    request_digest text NOT NULL,
    capability_id text NOT NULL,
    contract_digest text NOT NULL,
    generation integer NOT NULL,
    effect_refs text[] NOT NULL,
    deadline timestamptz NOT NULL,
    state text NOT NULL CHECK (state IN ('pending', 'committed', 'abandoned')),
    output text CHECK ((output IS NOT NULL) = (state = 'committed'))
  );
  CREATE INDEX IF NOT EXISTS onceward_ledger_deadline ON onceward_ledger (deadline);

  -- The latest deadline of any pruned entry. Up to it, a missing entry means nothing.
  CREATE TABLE IF NOT EXISTS onceward_ledger_horizon (
    singleton boolean PRIMARY KEY DEFAULT true CHECK (singleton),
    deadline timestamptz NOT NULL
  );
  INSERT INTO onceward_ledger_horizon (deadline) VALUES ('-infinity') ON CONFLICT DO NOTHING;

  -- Every call that started from "since" on went through the ledger. It is infinity while they do not.
  CREATE TABLE IF NOT EXISTS onceward_ledger_coverage (
    capability_id text,
    operation text,
    since timestamptz NOT NULL,
    PRIMARY KEY (capability_id, operation)
  )`;

/** Replicas that start together take turns. Tables that exist need no right to create them. */
export async function ensureTables(sql: Sql): Promise<void> {
  const found = await sql.query("SELECT 1 WHERE to_regclass('onceward_ledger_coverage') IS NOT NULL");
  if (found.length > 0) return;
  await sql.query("SELECT pg_advisory_xact_lock(hashtext('onceward.ledger'))");
  await sql.query(tables);
}
