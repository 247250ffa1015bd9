import assert from "node:assert/strict";
import { openEmbedded } from "../../platform/database/embedded.js";
import { copyDatabase, FilesLock } from "../../platform/database/folder.js";
import { tempFolder } from "../support/cleanup.js";
import { until } from "../support/wait.js";

describe("a copy of the embedded database", function () {
  this.timeout(120_000);
  const folder = tempFolder();

  it("has every commit that came before it, though writes and checkpoints never stop", async () => {
    const target = tempFolder();
    const database = await openEmbedded(folder);
    await database.query("CREATE TABLE notes (id integer PRIMARY KEY)");
    let written = 0;
    const stop = new AbortController();
    const writing = (async () => {
      for (; !stop.signal.aborted; written++) {
        await database.query("INSERT INTO notes VALUES ($1)", [written]);
        await database.query("CHECKPOINT");
      }
    })();
    const acknowledged = await until("some are written", () => written >= 5 && written);
    await copyDatabase(folder, target).finally(() => stop.abort());
    await writing.finally(() => database.close());

    const copy = await openEmbedded(target);
    const rows = await copy.query<{ id: number }>("SELECT id FROM notes ORDER BY id").finally(() => copy.close());
    assert.ok(rows.length >= acknowledged);
    assert.ok(rows.every(({ id }, at) => id === at));
  });

  it("holds statements back while it is made, and one that waits too long never runs", async () => {
    const database = await openEmbedded(folder, { waitMsMax: 200 });
    const files = new FilesLock(folder, 30_000);
    await files.hold(() => assert.rejects(database.query("CREATE TABLE late ()"), /held the embedded|was busy/));
    files.close();
    const late = await until("it serves again", () => database.query("SELECT FROM pg_tables WHERE tablename = 'late'"));
    await database.close();
    assert.deepEqual(late, []);
  });
});
