import { setTimeout } from "node:timers/promises";
import type { Logger } from "../log.js";
import type { Queryable } from "./database.js";

const lookEveryMs = 1_000;
const writtenBytesMax = 16 * 1024 * 1024;

/** The embedded database has no autovacuum and no checkpointer. This does their work in step with what is written. */
export async function keepTidy(database: Queryable, stop: AbortSignal, log?: Logger): Promise<void> {
  while (!stop.aborted) {
    try {
      await setTimeout(lookEveryMs, undefined, { signal: stop, ref: false });
      const due = await database.query(
        "SELECT FROM pg_control_checkpoint() WHERE pg_current_wal_insert_lsn() - redo_lsn > $1",
        [writtenBytesMax],
      );
      if (due.length > 0) await tidy(database);
    } catch (error) {
      if (!stop.aborted) log?.warn({ err: error }, "could not tidy the embedded database");
    }
  }
}

async function tidy(database: Queryable): Promise<void> {
  // This comes first, so that whatever is written during the vacuum counts towards the next one.
  await database.query("CHECKPOINT");
  const tables = await database.query<{ name: string }>(
    "SELECT oid::regclass::text AS name FROM pg_class WHERE relkind = 'r' AND relpersistence <> 't'",
  );
  // One table at a time, so that calls are served in between.
  for (const { name } of tables) await database.query(`VACUUM (ANALYZE) ${name}`);
}
