import { openDatabase } from "onceward/database";
import { openLedger, serveProvider, type Call, type Handler, type Sql } from "onceward/provider";

interface Refund {
  readonly order: string;
  readonly amount: number;
  readonly simulate?: "crash-before-commit" | "crash-after-commit";
}

const amountCentsMax = 100_000;

const { ONCEWARD_EXAMPLE_DATABASE_URL: url, ONCEWARD_DATA: folder, REFUNDS_LEDGER } = process.env;
const database = await openDatabase(url ? { url } : { folder: `${folder || ".onceward"}/refunds` });
const ledger = await openLedger(database);

// Nothing that a caller sends is unique here, so a second dispatch would show as a second row.
await database.query(`
  SELECT pg_advisory_xact_lock(hashtext('refunds'));
  CREATE TABLE IF NOT EXISTS refunds (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    order_id text NOT NULL,
    amount integer NOT NULL,
    invocation_id text NOT NULL
  );
  CREATE INDEX IF NOT EXISTS refunds_order ON refunds (order_id)`);

async function writeRefund({ order, amount, simulate }: Refund, sql: Sql, call: Call): Promise<object> {
  // A "no" is an output like any other. Throwing would say "I don't know".
  if (amount > amountCentsMax) return { status: "declined", reason: `a refund is at most ${amountCentsMax} cents` };
  const [row] = await sql.query(
    "INSERT INTO refunds (order_id, amount, invocation_id) VALUES ($1, $2, $3) RETURNING 'refund-' || id AS refund",
    [order, amount, call.invocationId],
  );
  if (simulate === "crash-before-commit") process.kill(process.pid, "SIGKILL");
  return { status: "refunded", ...row, order, amount };
}

const commitRefund: Handler<Refund> =
  REFUNDS_LEDGER === "off"
    ? (input, call) => database.transaction((sql) => writeRefund(input, sql, call))
    : ledger.transactional(writeRefund);

async function refund(input: Refund, call: Call): Promise<unknown> {
  const output = await commitRefund(input, call);
  if (input.simulate === "crash-after-commit") process.kill(process.pid, "SIGKILL");
  return output;
}
// A wrapper must say that its calls still go through the ledger.
refund.recovery = commitRefund.recovery;

async function listRefunds({ order }: Pick<Refund, "order">): Promise<object> {
  const rows = await database.query<{ count: number; refund: string; amount: number; invocation: string }>(
    `SELECT count(*) OVER () AS count, 'refund-' || id AS refund, amount, invocation_id AS invocation
     FROM refunds WHERE order_id = $1 ORDER BY id DESC LIMIT 100`,
    [order],
  );
  const refunds = rows.map(({ refund, amount, invocation }) => ({ refund, amount, invocation }));
  return { count: rows[0]?.count ?? 0, refunds };
}

await serveProvider({ refund, "list-refunds": listRefunds }, { ledger });
