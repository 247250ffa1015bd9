import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { Home, type Run } from "../support/home.js";
import { createDatabaseUrl } from "../support/postgres.js";
import { describeWithPostgres } from "../support/suites.js";

describeWithPostgres("onceward serve", () => {
  const runs: Run[] = [];
  after(() => Promise.all(runs.map((run) => run.stop("SIGKILL"))));

  it("runs each service from its own file alone, and drains on SIGTERM", async () => {
    const operator = new Home();
    await operator.ok("init");
    async function serve(service: string, flags: string, ...more: string[]): Promise<string> {
      const own = new Home();
      for (const file of [`services/${service}.json`, ...more]) {
        cpSync(operator.path(`home/${file}`), own.path(`home/${file}`));
      }
      const run = own.start(`serve ${service} --port 0 --json ${flags}`);
      runs.push(run);
      return (await run.says(/"ready".*\n/)).json.grpcUrl;
    }
    const database = `--database-url ${await createDatabaseUrl()}`;
    const journal = await serve("journal", database);
    const lifecycle = await serve("lifecycle", `${database} --journal-address ${journal}`, "genesis.json");
    const admission = await serve("admission", `--journal-address ${journal} --lifecycle-address ${lifecycle}`);

    await operator.ok(`connect ${admission} --lifecycle-address ${lifecycle}`);
    for (const words of ["package init hi --flow", "package activate hi --yes", "use approve hi"])
      await operator.ok(words);
    assert.match((await operator.ok("invoke hi --input hi/input.json")).stdout, /Hello, Ada!/);
    for (const run of runs.toReversed()) assert.equal((await run.stop()).status, 0, run.output);
  }).timeout(120_000);
});
