import assert from "node:assert/strict";
import { create } from "@bufbuild/protobuf";
import { migrate } from "../../platform/database/migrate.js";
import { packagePath } from "../../platform/package-path.js";
import { recordRefusals } from "../../services/journal/inspection.js";
import { migrateAuthority } from "../../services/lifecycle/index.js";
import { RefusalRecordSchema } from "../../wire/gen/onceward/v1/journal_pb.js";
import { testDatabase } from "../support/postgres.js";

describe("the journal's refusals", () => {
  it("are the last 10,000", async () => {
    const database = await testDatabase();
    try {
      await migrateAuthority(database);
      await migrate(database, "journal", packagePath("services/journal/migrations"));
      for (const caller of ["first", "second", "third"]) {
        await recordRefusals(database, Array(4000).fill(create(RefusalRecordSchema, { caller })));
      }
      const kept = await database.query("SELECT caller, count(*) FROM journal.refusals GROUP BY 1 ORDER BY 1");
      assert.deepEqual(kept, [
        { caller: "first", count: 2000 },
        { caller: "second", count: 4000 },
        { caller: "third", count: 4000 },
      ]);
    } finally {
      await database.close();
    }
  });
});
