import type { Call } from "../call.js";
import type { AnyInput, Handler, Lookup, Records } from "../handlers.js";
import { outputText } from "../reply.js";
import { reportToStderr, type Report } from "../report.js";
import { commitEntry, findEntry, insertEntry, isBelowHorizon } from "./entries.js";
import { keepPruned } from "./pruning.js";
import { createRecords, upkeepMsMax } from "./records.js";
import { transactor, type LedgerDatabase, type PgPool, type Sql, type Transact } from "./store.js";
import { ensureTables } from "./tables.js";

export interface LedgerOptions {
  /** How long after a call's deadline its entry is kept. Default: 30 days. */
  readonly retentionMs?: number | undefined;
  /** Hears of failures that fail no call, and must not throw. Default: a line on standard error. */
  readonly onError?: Report | undefined;
}

type Transactional<Input, Output> = (input: Input, sql: Sql, call: Call) => Output | Promise<Output>;

/** A durable record of each call, from which the host learns what became of one that got no reply. */
export interface Ledger {
  /** For an effect that is all in this database. It commits together with the call's entry and output, or not at all. */
  transactional<Input = AnyInput, Output = unknown>(effect: Transactional<Input, Output>): Handler<Input, Output>;
  /** For an effect in another system. The entry is written before it, and the output after. */
  external<Input = AnyInput, Output = unknown>(
    effect: Handler<Input, Output>,
    options?: { readonly lookup?: Lookup },
  ): Handler<Input, Output>;
  readonly records: Records;
  /** Stops pruning. The database stays open. */
  close(): Promise<void>;
}

const dayMs = 24 * 3_600_000;
const retentionMsMax = 36_500 * dayMs;
const outputWriteMsMax = 2000;

/** Opens the ledger in a Postgres database, and creates its tables if need be. */
export async function openLedger(database: PgPool | LedgerDatabase, options: LedgerOptions = {}): Promise<Ledger> {
  const { retentionMs = 30 * dayMs, onError: report = reportToStderr } = options;
  if (!(retentionMs > 0 && retentionMs <= retentionMsMax)) {
    throw new RangeError("The ledger's retentionMs must be above 0, and at most 100 years.");
  }
  const transact = transactor(database);
  await transact(upkeepMsMax, ensureTables);
  const records = createRecords(transact);
  const closing = new AbortController();
  const pruning = keepPruned(transact, retentionMs, report, closing.signal);
  return {
    transactional: (effect) => Object.assign(transactional(transact, effect), { recovery: { ledger: records } }),
    external: (effect, { lookup } = {}) =>
      Object.assign(external(transact, effect, report), { recovery: { ledger: records, lookup } }),
    records,
    close() {
      closing.abort();
      return pruning;
    },
  };
}

const transactional =
  <Input, Output>(transact: Transact, effect: Transactional<Input, Output>): Handler<Input, Output> =>
  async (input, call) => {
    const output = await transact(timeLeftMs(call), async (sql) => {
      const stored = await begin(sql, call);
      if (stored !== undefined) return stored;
      const text = storedText(call, await effect(input, sql, call));
      await commitEntry(sql, call, text);
      return text;
    });
    return JSON.parse(output) as Output;
  };

const external =
  <Input, Output>(transact: Transact, effect: Handler<Input, Output>, report: Report): Handler<Input, Output> =>
  async (input, call) => {
    const stored = await transact(timeLeftMs(call), (sql) => begin(sql, call));
    if (stored !== undefined) return JSON.parse(stored) as Output;
    checkDeadline(call);
    const output = await effect(input, call);
    const text = storedText(call, output);
    // The effect has happened, so the host gets its output whether or not the ledger does.
    await transact(outputWriteMsMax, (sql) => commitEntry(sql, call, text)).catch((error) => report(error, call));
    return output;
  };

/** Claims the call, or gives its stored output. Throws if the effect must not run and there is no output. */
async function begin(sql: Sql, call: Call): Promise<string | undefined> {
  if (await insertEntry(sql, call, "pending")) {
    if (await isBelowHorizon(sql, call)) throw new Error("not run: the call is older than what the ledger remembers");
    checkDeadline(call);
    return undefined;
  }
  const entry = await findEntry(sql, call);
  if (entry?.output !== undefined) return entry.output;
  throw new Error(entry?.state === "abandoned" ? "not run: the call was fenced" : "not run again: the call has begun");
}

const storedText = ({ prepared }: Call, output: unknown): string => outputText(prepared ?? output);

const timeLeftMs = ({ deadline }: Call): number => Math.max(1, deadline.getTime() - Date.now());

function checkDeadline({ deadline }: Call): void {
  if (Date.now() >= deadline.getTime()) throw new Error("not run: the deadline passed while the ledger was busy");
}
