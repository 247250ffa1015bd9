import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";
import { gist } from "../support/caller.js";
import { Cluster } from "../support/cluster.js";
import { repeated, startLoad, tally } from "../support/load.js";
import type { NodeProcess } from "../support/node-process.js";
import { capabilityOf } from "../support/operator.js";
import { startPaymentsApi } from "../support/payments-api.js";
import { describeWithPostgresAndRedis } from "../support/suites.js";
import { until } from "../support/wait.js";
import type { Witness } from "../support/witness.js";

const lanes = 12;
const pauseMs = 40;

describeWithPostgresAndRedis("kill -9 under load", function () {
  this.timeout(900_000);
  let cluster: Cluster;

  before(async () => {
    cluster = await Cluster.start({ replicas: { admission: 2, reconciler: 2 }, flags: { leaseMs: "1s" } });
  });
  after(() => cluster?.close());

  /** Kills admission replicas and providers while clients call. Gives what each client was last told. */
  async function storm(witness: Witness, name: string, kills: number, inputs: object[]) {
    const holder = await cluster.holder(witness, name);
    const clients = [cluster.address, ...cluster.replicas.admission.map(({ address }) => address)].map((address) =>
      cluster.client({ key: holder.key, address }),
    );
    const told: any[] = [];
    let sent = 0;
    const load = startLoad(lanes, async (lane) => {
      const input = inputs[sent++ % inputs.length];
      told.push(await clients[lane % clients.length]!.call(name, input, { waitMs: 0 }));
      await setTimeout(pauseMs);
    });

    // One provider and one replica are down at a time, so that their restarts overlap and calls still get through.
    let killsLeft = kills;
    async function keepKilling(victims: NodeProcess[]) {
      for (let turn = 0; killsLeft-- > 0; turn++) {
        const before = witness.dispatches().length;
        await until("calls reach a provider", () => witness.dispatches().length > before + (turn % 4), 60_000);
        const victim = victims[turn % victims.length]!;
        await victim.kill();
        await victim.start();
      }
    }
    try {
      await Promise.all([keepKilling(cluster.replicas.admission), keepKilling(witness.processes)]);
    } finally {
      killsLeft = 0;
      await load.stop();
    }
    return { holder, told };
  }

  async function callsOf(witness: Witness, name: string) {
    const filter = { capabilityIds: [capabilityOf(witness, name).id], limit: 1000 };
    const all: any[] = [];
    for (;;) {
      const { calls } = await cluster.operator.inspection.listCalls({
        ...filter,
        beforeSequence: all.at(-1)?.sequence,
      });
      if (calls.length === 0) return all;
      all.push(...calls.map((call) => ({ ...call, ...call.record })));
    }
  }

  /** Whatever a client was told must still hold. */
  function assertToldTruly(told: any[], calls: any[]) {
    const states = new Map(calls.map(({ invocationId, state }) => [invocationId, state]));
    for (const { outcome, handle } of told) {
      if (["started", "unknown", "in-doubt"].includes(outcome)) continue;
      assert.equal(states.get(handle?.invocationId), outcome === "refused" ? undefined : outcome);
    }
  }

  it("leaves the operator nothing after 200 kills, with the ledger and a transactional effect", async () => {
    const witness = await cluster.witness({ name: "bookings", replicas: 2 });
    const inputs = [{ before: 60 }, { during: 60 }, { after: 60 }];
    const { holder, told } = await storm(witness, "book", 200, inputs);
    const isQuiet = async () => (await cluster.operator.inspection.getHealth({})).capabilities.length === 0;
    await until("no call is unresolved", isQuiet, 120_000);

    const calls = await callsOf(witness, "book");
    const rows = await witness.rows();
    const completed = calls.filter(({ state }) => state === "completed").map(({ invocationId }) => invocationId);
    assert.deepEqual(Object.keys(tally(calls.map(({ state }) => state))).sort(), ["aborted", "completed"]);
    assert.deepEqual(new Set(rows.keys()), new Set(completed));
    assert.deepEqual(repeated(witness.dispatches()), []);
    assertToldTruly(told, calls);

    const client = holder.sdk();
    const handles = told.flatMap(({ handle }) => (rows.has(handle?.invocationId) ? [handle] : []));
    assert.equal(handles.length, completed.length);
    while (handles.length > 0) {
      const answers: any[] = await Promise.all(handles.splice(0, 500).map((handle) => client.status(handle)));
      for (const { handle, output } of answers) assert.deepEqual([output?.row], rows.get(handle.invocationId));
    }
    assert.ok(
      told.some((result) => gist(result) === "unknown" && rows.has(result.handle.invocationId)),
      "no kill fell between a commit and its reply",
    );
  });

  it("resolves no external effect wrongly, and leaves only the unproven", async () => {
    const payments = await startPaymentsApi();
    const witness = await cluster.witness({ name: "charges", replicas: 2, paymentsUrl: payments.url });
    const faults = [{ fault: "drop-before-charge" }, { fault: "drop-after-charge" }, { before: "throw" }];
    const { told } = await storm(witness, "charge", 20, [{ before: 60 }, { during: 60 }, { after: 60 }, ...faults]);

    const charged = new Set(payments.charges.map(({ key }) => key));
    const isDue = ({ state, invocationId }) =>
      state === "started" || (state === "unknown" && charged.has(invocationId));
    await until("each charge is proven", async () => !(await callsOf(witness, "charge")).some(isDue), 120_000);
    await until("a call queues", async () => (await callsOf(witness, "charge")).some(({ queued }) => queued));

    const calls = await callsOf(witness, "charge");
    for (const { invocationId, state } of calls)
      assert.equal(state, charged.has(invocationId) ? "completed" : "unknown");
    assert.equal(calls.filter(({ state }) => state === "completed").length, payments.charges.length);
    assert.deepEqual(repeated(witness.dispatches()), []);
    assertToldTruly(told, calls);
    await payments.close();
  });
});
