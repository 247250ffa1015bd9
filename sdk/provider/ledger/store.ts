import { within } from "../within.js";

/** Runs one statement in the transaction, and gives its rows. */
export interface Sql {
  query<Row = Record<string, unknown>>(text: string, values?: readonly unknown[]): Promise<Row[]>;
}

/** What the ledger needs of a database from `onceward/database`. */
export interface LedgerDatabase {
  transaction<T>(work: (sql: Sql) => Promise<T>): Promise<T>;
}

/** What the ledger needs of a `pg.Pool`. */
export interface PgPool {
  connect(): Promise<PgClient>;
  on(event: "error", listener: () => void): unknown;
}

interface PgClient {
  query(text: string, values?: unknown[]): Promise<{ rows: unknown[]; command: string }>;
  on(event: "error", listener: () => void): unknown;
  off(event: "error", listener: () => void): unknown;
  release(destroy: boolean): void;
}

/**
 * Runs `work` in one READ COMMITTED transaction, which is rolled back if it has not finished in time. A rejection
 * leaves it open whether the transaction committed.
 */
export type Transact = <T>(waitMsMax: number, work: (sql: Sql) => Promise<T>) => Promise<T>;

const commitMsMax = 2000;

export function transactor(source: PgPool | LedgerDatabase): Transact {
  // An idle connection that breaks is an uncaught exception unless someone listens. The pool replaces it.
  if (!("transaction" in source)) source.on("error", ignore);
  return async (waitMsMax, work) => {
    const [working, waiting] = [new AbortController(), new AbortController()];
    const late = (): Error => new DOMException("the ledger's transaction ran out of time", "TimeoutError");
    const timers = [
      setTimeout(() => working.abort(late()), waitMsMax),
      setTimeout(() => waiting.abort(late()), waitMsMax + commitMsMax),
    ];
    const bounded = (opening: string) => (sql: Sql) =>
      within(working.signal, async () => {
        await sql.query(opening + sessionBounds(waitMsMax));
        return work(revocable(sql, working.signal));
      }).finally(() => working.abort(over));
    try {
      return await within(waiting.signal, () =>
        "transaction" in source
          ? source.transaction(bounded(""))
          : transactOnPool(source, waiting.signal, bounded("BEGIN ISOLATION LEVEL READ COMMITTED;")),
      );
    } finally {
      timers.forEach(clearTimeout);
    }
  };
}

const ignore = (): void => undefined;
const over = new Error("the ledger's transaction is over; await each statement before the handler returns");

/** A handler that is still running must not reach a connection that has moved on to another transaction. */
const revocable = (sql: Sql, signal: AbortSignal): Sql => ({
  query: (text, values) => (signal.aborted ? Promise.reject(signal.reason) : sql.query(text, values)),
});

/** The server ends the transaction of a replica that froze, and never acknowledges a commit that it could lose. */
function sessionBounds(waitMsMax: number): string {
  const boundMs = Math.ceil(waitMsMax);
  return `SET LOCAL statement_timeout = ${boundMs};
    SET LOCAL idle_in_transaction_session_timeout = ${boundMs + commitMsMax};
    SELECT set_config('synchronous_commit', 'on', true) WHERE current_setting('synchronous_commit') = 'off'`;
}

/** `work` begins the transaction, in one round trip with its first statement. */
async function transactOnPool<T>(pool: PgPool, signal: AbortSignal, work: (sql: Sql) => Promise<T>): Promise<T> {
  const client = await pool.connect();
  // The pool listens only while a client is idle. A busy one reports the same error through its next statement.
  client.on("error", ignore);
  const query = async <Row>(text: string, values: readonly unknown[] = []): Promise<Row[]> =>
    ([await client.query(text, [...values])].flat().at(-1)?.rows ?? []) as Row[];
  let reusable = false;
  try {
    const result = await within(signal, async () => {
      const value = await work({ query });
      const { command } = await client.query("COMMIT");
      if (command !== "COMMIT") throw new Error("the transaction was rolled back, because a statement in it failed");
      return value;
    });
    reusable = true;
    return result;
  } catch (error) {
    await within(AbortSignal.timeout(commitMsMax), () => client.query("ROLLBACK")).then(
      () => (reusable = true),
      ignore,
    );
    throw error;
  } finally {
    // A connection in any doubt is closed, or its transaction would swallow the next user's writes.
    if (reusable) client.off("error", ignore);
    client.release(!reusable);
  }
}
