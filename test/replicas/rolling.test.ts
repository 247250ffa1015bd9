import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { startBalancer } from "../support/balancer.js";
import { gist } from "../support/caller.js";
import { Cluster } from "../support/cluster.js";
import { repeated, startLoad, tally } from "../support/load.js";
import { capabilityOf } from "../support/operator.js";
import { describeWithPostgresAndRedis } from "../support/suites.js";
import { GatewayDesk, verdictOf } from "../support/tenant.js";
import { until } from "../support/wait.js";
import type { Witness } from "../support/witness.js";

describeWithPostgresAndRedis("stopping cleanly", function () {
  this.timeout(300_000);
  let cluster: Cluster;
  let witness: Witness;

  before(async () => {
    const replicas = { admission: 2, journal: 2, lifecycle: 2, reconciler: 2, gateway: 2 };
    cluster = await Cluster.start({ replicas, flags: { leaseMs: "20s" } });
    // With no ledger, a call that became unknown stays so, and shows.
    witness = await cluster.witness({ ledger: false, replicas: 2 });
  });
  beforeEach(() => Promise.all([cluster.revive(), witness.revive()]));
  after(() => cluster?.close());

  const unknownCalls = async () => (await cluster.operator.inspection.listCalls({ state: "unknown" })).calls;

  it("finishes a replica's started calls, and takes no new ones", async () => {
    const [admission] = cluster.replicas.admission;
    const partner = await cluster.partner(witness, "charge");
    const caller = cluster.caller(partner.key, admission!.address);
    const request = partner.request({ after: "wait" });
    const answer = caller.invoke(request);
    await until("the provider has the call", () => witness.dispatchesOf(request.invocationId));
    const stopped = admission!.stop();
    await until("the replica is busy", async () => gist(await caller.invoke(partner.request())) === "busy");
    witness.release(request.invocationId);
    assert.equal(gist(await answer), "completed");
    await stopped;
    assert.deepEqual(await unknownCalls(), []);
  });

  it("moves a client to another replica while its own waits for a slow call", async () => {
    const [leaving, staying] = cluster.replicas.admission;
    const partner = await cluster.partner(witness, "charge");
    const client = partner.sdk();
    await staying!.stop();
    const before = witness.dispatches().length;
    const slow = client.call("charge", { after: "wait" });
    const held = await until("the provider has the call", () => witness.dispatches()[before]);
    await staying!.start();

    const probe = cluster.caller(partner.key, leaving!.address);
    const stopped = leaving!.stop();
    await until("the replica is busy", async () => gist(await probe.invoke(partner.request())) === "busy");
    const next = await client.call("charge", {}, { timeoutMs: 15_000 });
    witness.release(held);
    assert.deepEqual([gist(next), gist(await slow)], ["completed", "completed"]);
    await stopped;
  });

  it("costs callers nothing when every service and the provider restart in turn under load", async () => {
    const callers = [await cluster.partner(witness, "charge"), await cluster.holder(witness, "charge")];
    const clients = callers.flatMap((caller) => [caller.sdk(), caller.sdk()]);
    const desk = new GatewayDesk(cluster, cluster.lifecycleAddress);
    await desk.build([capabilityOf(witness, "charge")]);
    const gateways = await startBalancer(cluster.replicas.gateway);
    const tenant = await desk.tenant({ address: gateways.address });
    const receipts: string[] = [];
    const tenantLoad = startLoad(4, async () => {
      receipts.push(verdictOf(await tenant.client.call("witness.charge", { after: 50 }, { id: randomUUID() })));
    });
    const results: any[] = [];
    const load = startLoad(16, async (lane) => {
      results.push(await clients[lane % clients.length]!.call("charge", { after: 20 + 10 * lane }));
    });
    try {
      for (const member of [...cluster.members, ...witness.processes]) {
        await member.restart();
        // It moves the fence, so that admission needs lifecycle too.
        const { passport } = await cluster.partner(witness, "look");
        await cluster.operator.act({ kind: "revoke-passport", id: passport.passport_id });
        const before = results.length;
        await until("calls go on", () => results.length > before + 32, 60_000);
      }
    } finally {
      await Promise.all([load.stop(), tenantLoad.stop()]);
      desk.close();
      await gateways.close();
    }

    assert.deepEqual(tally(receipts), { executed: receipts.length });
    assert.deepEqual(tally(results.map(gist)), { completed: results.length });
    assert.deepEqual([await unknownCalls(), repeated(witness.dispatches())], [[], []]);
    const rows = await witness.rows();
    for (const { handle, output } of results) assert.deepEqual(rows.get(handle.invocationId), [output.row]);
  });
});
