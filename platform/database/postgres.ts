import pg from "pg";
import { messageOf } from "../../wire/rpc/error.js";
import type { Logger } from "../log.js";
import { parseBigint } from "./bigint.js";
import type { Database, Queryable, Statement } from "./database.js";
import { sqlState, throwWithoutValues } from "./errors.js";
import { checkServer } from "./server-check.js";

export interface PostgresOptions {
  readonly log: Logger;
  readonly connectionsMax?: number;
  /** Bounds the wait for a connection, and then for each statement. */
  readonly waitMsMax?: number;
  /** Turn this off behind a pooler that can't carry prepared statements from one transaction to the next. */
  readonly preparedStatements?: boolean;
  /** Refuses a server whose commits do not wait for a standby. */
  readonly synchronousStandby?: boolean;
}

/**
 * A server that has restarted shows commits that its standby never got, and that a failover would take back. This
 * commit waits until the standby has all that came before it, so each connection makes it before it reads.
 */
const awaitStandby = "SELECT pg_logical_emit_message(true, 'onceward', '')";

/** Connects, and rejects if the server can't be reached or is set up in a way that would break a promise. */
export async function openPostgres(url: string, options: PostgresOptions): Promise<Database> {
  const { log, connectionsMax = 10, waitMsMax = 10_000, preparedStatements = true } = options;
  const pool = new pg.Pool({
    connectionString: url,
    fallback_application_name: "onceward",
    max: connectionsMax,
    connectionTimeoutMillis: waitMsMax,
    // Kept by the client. `statement_timeout` would go out as a start-up parameter, which PgBouncer rejects.
    query_timeout: waitMsMax,
    idleTimeoutMillis: 60_000,
    allowExitOnIdle: true,
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
    types: columnTypes(),
    // Each connection is checked, because after a failover the same address leads to another server.
    // oxlint-disable-next-line typescript/no-misused-promises -- the pool awaits this hook
    onConnect: (client) => {
      // The pool listens only while a client is idle. A busy one reports the same error through its statement.
      client.on("error", () => {});
      return checkServer(queryable(client, false), options.synchronousStandby);
    },
  });
  pool.on("error", (error) => log.warn({ reason: error.message }, "lost an idle database connection"));
  (await pool.connect()).release();

  const caughtUp = new WeakSet<pg.PoolClient>();
  async function connect(statement: Statement | string): Promise<pg.PoolClient> {
    const client = await pool.connect();
    const isExempt = !options.synchronousStandby || (typeof statement === "object" && statement.readsNoRows);
    if (isExempt || caughtUp.has(client)) return client;
    await client.query(awaitStandby).catch((error: unknown) => {
      client.release(true);
      throw new Error(`The synchronous standby has not confirmed a commit: ${messageOf(error)}`);
    });
    caughtUp.add(client);
    return client;
  }

  let closed: Promise<void> | undefined;
  return {
    kind: "postgres",
    async query(statement, values) {
      const client = await connect(statement);
      return queryAlone(client, () => queryable(client, preparedStatements).query(statement, values));
    },
    async transaction(work) {
      const client = await connect("BEGIN");
      return transact(client, waitMsMax, queryable(client, preparedStatements), work);
    },
    close: () => (closed ??= pool.end()),
  };
}

function columnTypes(): pg.CustomTypesConfig {
  const bigintArrayOid: number = 1016;
  const parseArray: (text: string) => unknown[] = pg.types.getTypeParser(bigintArrayOid);
  const parseItem = (item: unknown): unknown =>
    Array.isArray(item) ? item.map(parseItem) : typeof item === "string" ? parseBigint(item) : item;
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, parseBigint);
  types.setTypeParser(bigintArrayOid, (text: string) => parseArray(text).map(parseItem));
  return types;
}

function queryable(client: pg.ClientBase, preparedStatements: boolean): Queryable {
  return {
    async query<Row>(statement: Statement | string, values: readonly unknown[] = []) {
      const { name, text, waitMsMax }: Statement = typeof statement === "string" ? { text: statement } : statement;
      const config = {
        name: preparedStatements ? name : undefined,
        text,
        values: [...values],
        query_timeout: waitMsMax,
      };
      const results = await client.query(config).catch(throwWithoutValues);
      return ([results].flat().at(-1)?.rows ?? []) as Row[];
    },
  };
}

async function queryAlone<Row>(client: pg.PoolClient, run: () => Promise<Row[]>): Promise<Row[]> {
  try {
    const rows = await run();
    client.release();
    return rows;
  } catch (error) {
    // Without a verdict from the server the statement may still be running, so the connection is destroyed.
    client.release(sqlState(error) === undefined);
    throw error;
  }
}

async function transact<T>(
  client: pg.PoolClient,
  idleMsMax: number,
  statements: Queryable,
  work: (transaction: Queryable) => Promise<T>,
): Promise<T> {
  let state = "open" as "open" | "in-doubt" | "ended";
  const query: Queryable["query"] = async (statement, values) => {
    if (state !== "open") throw new Error("The transaction is over.");
    try {
      return await statements.query(statement, values);
    } catch (error) {
      if (sqlState(error) === undefined) state = "in-doubt";
      throw error;
    }
  };
  let reusable = false;
  try {
    // The server ends the transaction of a replica that froze, which would otherwise hold its locks for ever.
    await query(`BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL idle_in_transaction_session_timeout = ${idleMsMax}`);
    const result = await work({ query });
    if (state !== "open") throw new Error("The transaction was rolled back, because a statement in it got no answer.");
    state = "ended";
    const { command } = await client.query("COMMIT").catch(throwWithoutValues);
    reusable = true;
    if (command !== "COMMIT") throw new Error("The transaction was rolled back, because a statement in it failed.");
    return result;
  } catch (error) {
    if (state === "open") {
      state = "ended";
      reusable = await client.query("ROLLBACK").then(
        () => true,
        () => false,
      );
    }
    throw error;
  } finally {
    client.release(!reusable);
  }
}
