import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Database } from "../../platform/database/database.js";
import { migrate } from "../../platform/database/migrate.js";
import { openPostgres } from "../../platform/database/postgres.js";
import { createLogger } from "../../platform/log.js";
import { tempFolder } from "../support/cleanup.js";
import { createDatabaseUrl, testDatabase } from "../support/postgres.js";
import { describeWithPostgres } from "../support/suites.js";

const first = { "001-runs.sql": "CREATE TABLE shop.runs (step integer); INSERT INTO shop.runs VALUES (1);" };
const second = { ...first, "002-more.sql": "INSERT INTO shop.runs VALUES (2);" };
const steps = async (database: Database) =>
  (await database.query<{ step: number }>("SELECT step FROM shop.runs ORDER BY step")).map(({ step }) => step);

function folderOf(files: Record<string, string>): string {
  const folder = tempFolder();
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return folder;
}

describe("migrations", () => {
  let database: Database;
  before(async () => (database = await testDatabase()));
  beforeEach(() => database.query("DROP SCHEMA IF EXISTS shop CASCADE"));
  after(() => database.close());

  it("applies each file once, as releases add them", async () => {
    for (const files of [first, first, second, second]) await migrate(database, "shop", folderOf(files));
    assert.deepEqual(await steps(database), [1, 2]);
  });

  it("changes nothing when a file fails", async () => {
    await migrate(database, "shop", folderOf(first));
    await assert.rejects(migrate(database, "shop", folderOf({ ...second, "003-bad.sql": "SELECT 1 / 0" })), /division/);
    assert.deepEqual(await steps(database), [1]);
  });

  it("refuses a database that is newer than the code", async () => {
    await migrate(database, "shop", folderOf(second));
    await assert.rejects(migrate(database, "shop", folderOf(first)), /version 2, newer than this Onceward/);
  });

  it("refuses files whose numbers have a gap or a repeat", async () => {
    for (const name of ["003-gap.sql", "001-twin.sql"]) {
      await assert.rejects(migrate(database, "shop", folderOf({ ...first, [name]: "" })), new RegExp(name));
    }
  });
});

describeWithPostgres("migrations on replicas that start together", () => {
  it("applies each file once", async () => {
    const url = (await createDatabaseUrl())!;
    const replicas = await Promise.all(
      Array.from({ length: 8 }, () => openPostgres(url, { log: createLogger("silent") })),
    );
    const folder = folderOf(second);
    await Promise.all(replicas.map((replica) => migrate(replica, "shop", folder)));
    assert.deepEqual(await steps(replicas[0]!), [1, 2]);
    await Promise.all(replicas.map((replica) => replica.close()));
  });
});
