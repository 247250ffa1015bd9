import assert from "node:assert/strict";
import { recover, reissue, setScene } from "../history/scene.js";
import { gist } from "../support/caller.js";
import { newFounders } from "../support/founders.js";
import { TestHost } from "../support/host.js";
import { findPgBouncer, startPgBouncer } from "../support/pgbouncer.js";
import { createDatabaseUrl, queryOnce } from "../support/postgres.js";
import { describeIf, describeWithPostgres } from "../support/suites.js";
import { GatewayDesk, verdictOf } from "../support/tenant.js";

describeWithPostgres("whole hosts on one database", () => {
  it("start together on an empty one, and write one genesis", async () => {
    const [databaseUrl, founders] = [(await createDatabaseUrl())!, newFounders()];
    const hosts = await Promise.all([1, 2, 3, 4].map(() => TestHost.start({ databaseUrl }, undefined, { founders })));
    try {
      for (const { operator } of hosts) {
        const { position, history } = await operator.lifecycle.getHost({});
        assert.deepEqual([position, history!.closed], [1, ""]);
      }
    } finally {
      await Promise.all(hosts.map((host) => host.close()));
    }
  });

  for (const schema of ["authority", "journal"]) {
    it(`refuse one whose ${schema} schema is newer than they are`, async () => {
      const host = await TestHost.start();
      await queryOnce(host.databaseUrl!, `INSERT INTO ${schema}.migrations VALUES (999, '999-later.sql')`);
      const refusal = new RegExp(`"${schema}" is at version 999, newer than this Onceward.*Upgrade`);
      await assert.rejects(host.restart(), refusal).finally(() => host.close());
    });
  }
});

describeIf(findPgBouncer(), "a whole host behind PgBouncer in transaction mode", () => {
  it("migrates, calls once, revokes, serves a tenant and recovers, on two server connections", async () => {
    const bouncer = await startPgBouncer((await createDatabaseUrl())!);
    const host = await TestHost.start({ databaseUrl: bouncer.url, preparedStatements: "false", clockSkewMs: "0s" });
    const desk = new GatewayDesk(host);
    try {
      const scene = await setScene(host);
      const request = scene.request("copied");
      await Promise.all(Array.from({ length: 20 }, () => scene.loyal.invoke(request)));
      await scene.revoke();
      await scene.assertRevoked("grant-revoked-or-expired");
      await desk.build([...scene.built.summary.capabilities]);
      const { client } = await desk.tenant();
      assert.equal(verdictOf(await client.call("shop.pay", { note: "tenant" }, { id: "once" })), "executed");
      await recover(host);
      await reissue(host);
      assert.equal(gist(await scene.loyal.invoke(request)), "completed");
      assert.deepEqual(scene.effects, ["early", "copied", "tenant"]);
    } finally {
      desk.close();
      await host.close();
      await bouncer.stop();
    }
  });
});
