import assert from "node:assert/strict";
import { inspect } from "node:util";
import fc from "fast-check";
import type { Database, Queryable } from "../../platform/database/database.js";
import { openEmbedded } from "../../platform/database/embedded.js";
import { sqlState } from "../../platform/database/errors.js";
import { tempFolder } from "../support/cleanup.js";
import { testDatabase } from "../support/postgres.js";
import { describeWithPostgres } from "../support/suites.js";

describeWithPostgres("a database on Postgres", () => behavesAsADatabase(testDatabase));
describe("an embedded database", () => behavesAsADatabase(() => openEmbedded(tempFolder())));

function behavesAsADatabase(open: () => Promise<Database>) {
  let database: Database;
  before(async () => {
    database = await open();
    await database.query("CREATE TABLE notes (id integer PRIMARY KEY, body text)");
  });
  beforeEach(() => database.query("DELETE FROM notes"));
  after(() => database.close());

  const insert = (into: Queryable, id: number) => into.query("INSERT INTO notes VALUES ($1, 'private words')", [id]);
  const ids = async () =>
    (await database.query<{ id: number }>("SELECT id FROM notes ORDER BY id")).map(({ id }) => id);

  const text = fc.oneof(
    fc.string({ unit: "binary" }).filter((value) => !value.includes("\0")),
    fc.string({ unit: fc.constantFrom('"', "\\", ",", "{", "}", " ", "'", "NULL", "\uFEFF", "\n") }),
  );
  const samples: Record<string, fc.Arbitrary<unknown>> = {
    text,
    bigint: fc.maxSafeInteger(),
    integer: fc.integer(),
    boolean: fc.boolean(),
    bytea: fc.uint8Array().map((bytes) => Buffer.from(bytes)),
  };
  for (const [type, sample] of Object.entries(samples)) {
    it(`carries ${type} values there and back, alone and in arrays with nulls`, () =>
      fc.assert(
        fc.asyncProperty(fc.array(fc.option(sample)), async (values) => {
          assert.deepEqual(await database.query(`SELECT $1::${type}[] AS values`, [values]), [{ values }]);
          const rows = await database.query(`SELECT unnest($1::${type}[]) AS value`, [values]);
          assert.deepEqual(
            rows,
            values.map((value) => ({ value })),
          );
        }),
        { seed: 1, numRuns: 60 },
      ));
  }

  it("refuses to round a bigint", async () => {
    await assert.rejects(database.query("SELECT 9007199254740993::bigint"), /too large for a number/);
    assert.deepEqual(await database.query("SELECT count(*) FROM notes"), [{ count: 0 }]);
  });

  it("takes JSON as text and gives it parsed", async () => {
    assert.deepEqual(await database.query("SELECT $1::json AS value", ['[1,{"a":null}]']), [
      { value: [1, { a: null }] },
    ]);
  });

  it("runs several statements, and gives the rows of the last", async () => {
    assert.deepEqual(await database.query("INSERT INTO notes VALUES (7); SELECT id FROM notes"), [{ id: 7 }]);
  });

  it("commits a transaction that resolves, and rolls back one that rejects", async () => {
    await database.transaction((transaction) => insert(transaction, 1));
    const failing = database.transaction(async (transaction) => {
      await insert(transaction, 2);
      throw new Error("changed my mind");
    });
    await assert.rejects(failing, /changed my mind/);
    assert.deepEqual(await ids(), [1]);
  });

  it("rejects a transaction that swallowed an error, whose COMMIT is a ROLLBACK", async () => {
    const swallowing = database.transaction(async (transaction) => {
      await insert(transaction, 1);
      await insert(transaction, 1).catch(() => {});
    });
    await assert.rejects(swallowing, /rolled back|aborted/);
    assert.deepEqual(await ids(), []);
  });

  it("refuses a transaction's handle once it is over", async () => {
    const leaked = await database.transaction(async (transaction) => transaction);
    await assert.rejects(insert(leaked, 1), /is over|is closed/);
  });

  it("gives the SQLSTATE of a rejection, and none of the values", async () => {
    const error = await database
      .query("INSERT INTO notes VALUES (NULL, $1)", ["private words"])
      .catch((error) => error);
    assert.equal(sqlState(error), "23502");
    assert.doesNotMatch(inspect(error), /private words/);
  });
}
