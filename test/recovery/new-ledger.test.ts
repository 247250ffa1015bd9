import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { openLedger } from "../../sdk/provider/index.js";
import { gist } from "../support/caller.js";
import { TestHost } from "../support/host.js";
import { createDatabaseUrl } from "../support/postgres.js";
import { describeWithPostgres } from "../support/suites.js";
import { until } from "../support/wait.js";

/** Longer than a request takes to reach the provider, by which its reading of the host's clock may be off. */
const redeployMs = 2000;

describeWithPostgres("a provider that takes up the ledger, under a host whose clock is ahead", () => {
  it("does not let a call that ran before be aborted, and still proves that a later one did not run", async () => {
    const host = await TestHost.start();
    const pool = new pg.Pool({ connectionString: await createDatabaseUrl() });
    const ledger = await openLedger(pool);
    try {
      host.clockOffsetMs = 50_000;
      const losingReply = () => Promise.reject(new Error("the reply was lost"));
      const shop = await host.install({ pay: { effects: { row: "transactional-withheld" } } }, { pay: losingReply });
      const partner = await host.partner(shop, "pay");
      const earlier = partner.request({}, { id: "earlier" });
      assert.equal(gist(await partner.invoke(earlier)), "unknown");
      await shop.provider.close();
      await sleep(redeployMs);

      const { events } = (await host.operator.inspect("earlier"))!;
      await host.provide(shop, { pay: ledger.transactional(losingReply) }, shop.provider);
      const asked = await until("the ledger has answered", async () => {
        const call = (await host.operator.inspect("earlier"))!;
        return call.events.slice(events.length).some(({ kind }) => kind.startsWith("evidence")) && call;
      });
      assert.equal(asked.state, "unknown");

      const later = partner.request();
      assert.equal(gist(await partner.invoke(later)), "unknown");
      assert.equal(gist(await partner.status(later, 30_000)), "aborted");
    } finally {
      await host.close();
      await ledger.close();
      await pool.end();
    }
  });
});
