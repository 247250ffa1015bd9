// Commits one row after another to the embedded database in a folder, and prints each id once it is acknowledged.
import { writeSync } from "node:fs";
import { openEmbedded } from "../../platform/database/embedded.js";

const database = await openEmbedded(process.argv[2]!);
await database.query("CREATE TABLE IF NOT EXISTS written (id bigserial PRIMARY KEY)");
for (;;) {
  const [row] = await database.query<{ id: number }>("INSERT INTO written DEFAULT VALUES RETURNING id");
  writeSync(1, `${row!.id}\n`);
}
