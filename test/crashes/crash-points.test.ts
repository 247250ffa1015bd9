import assert from "node:assert/strict";
import pg from "pg";
import { gist, type RawCaller, type Request } from "../support/caller.js";
import { Cluster } from "../support/cluster.js";
import { describeWithPostgresAndRedis } from "../support/suites.js";
import { until } from "../support/wait.js";
import { capabilityByClass, type Witness } from "../support/witness.js";

/** The outcome of each class, in the order of `capabilityByClass`, and how many rows its effect leaves. */
const neverRan = ["aborted 0", "aborted 0", "aborted 0", "aborted 0", "unknown 0"];
const ranUnrecorded = ["aborted 0", "aborted 0", "completed 1", "completed 1", "completed 1"];

const crashes = [
  { point: "after-start", dispatches: 0, ends: neverRan },
  { point: "after-dispatch", dispatches: 1, ends: ranUnrecorded },
  {
    point: "after-outcome",
    dispatches: 1,
    ends: ["completed 0", "completed 1", "completed 1", "completed 1", "completed 1"],
  },
  { step: "before", dispatches: 1, ends: neverRan },
  { step: "after", dispatches: 1, ends: ranUnrecorded },
] as const;

const classes = Object.entries(capabilityByClass);

describeWithPostgresAndRedis("a process that is killed", function () {
  this.timeout(300_000);
  let cluster: Cluster;
  let witness: Witness;
  const calls = new Map<string, { id: string; request: Request; survivor: RawCaller }>();
  const titleOf = (crash, recovery: string) =>
    `${crash.point ? `admission at ${crash.point}` : `the provider ${crash.step} its effect`}, ${recovery}`;

  /** Each crash comes first, so that the tests wait together for leases and deadlines to run out. */
  before(async () => {
    const replicas = { admission: 2, journal: 2, reconciler: 2 };
    cluster = await Cluster.start({ replicas, flags: { clockSkewMs: "1s", logLevel: "info" } });
    witness = await cluster.witness();
    for (const crash of crashes) {
      for (const [recovery, name] of classes) await interrupt(titleOf(crash, recovery), crash, name);
    }
  });
  after(() => cluster?.close());

  async function interrupt(id: string, { point, step }: any, name: string) {
    const [doomed, survivor] = cluster.replicas.admission;
    const partner = await cluster.partner(witness, name);
    const caller = cluster.caller(partner.key, doomed!.address);
    const request = partner.request(step ? { [step]: "die" } : {}, { id, timeoutMs: 12_000 });
    calls.set(id, { id, request, survivor: cluster.caller(partner.key, survivor!.address) });
    if (point) {
      await doomed!.arm(point);
      await assert.rejects(caller.invoke(request));
    } else {
      assert.equal(gist(await caller.invoke(request)), name === "look" ? "aborted" : "unknown");
    }
    const victim = point ? doomed! : witness.processes[0]!;
    await victim.ended();
    await victim.start();
  }

  for (const crash of crashes) {
    for (const [at, [recovery]] of classes.entries()) {
      const [outcome, rowCount] = crash.ends[at]!.split(" ");
      it(`ends ${outcome}: ${titleOf(crash, recovery)}`, async () => {
        const { id, request, survivor } = calls.get(titleOf(crash, recovery))!;
        const isOver = (call) => call.settledAtMs > 0 || (outcome === "unknown" && call.queued);
        await until("recovery is over", async () => isOver(await cluster.operator.inspect(id)), 90_000);

        const replay = await survivor.invoke(request);
        const rows = (await witness.rows()).get(request.invocationId) ?? [];
        assert.deepEqual([gist(replay), rows.length], [outcome, Number(rowCount)]);
        assert.equal(replay.output, outcome === "completed" ? JSON.stringify({ row: rows[0] }) : undefined);
        assert.deepEqual(await survivor.status(request), replay);
        assert.equal(witness.dispatchesOf(request.invocationId), crash.dispatches);
      });
    }
  }

  it("loses an uncommitted write with its provider, and says aborted", async () => {
    const partner = await cluster.partner(witness, "book");
    const request = partner.request({ during: "die" });
    assert.equal(gist(await partner.invoke(request)), "unknown");
    await witness.processes[0]!.ended();
    await witness.revive();
    assert.equal(gist(await partner.status(request, 30_000)), "aborted");
    assert.equal((await witness.rows()).get(request.invocationId), undefined);
  });

  it("is called the moment that it is back, if it is a provider that was long away", async () => {
    const partner = await cluster.partner(witness, "look");
    const caller = cluster.caller(partner.key, cluster.replicas.admission[0]!.address);
    const other = cluster.caller(partner.key, cluster.replicas.admission[1]!.address);
    for (const each of [caller, other]) assert.equal(gist(await each.invoke(partner.request())), "completed");
    await witness.processes[0]!.kill();
    await until(
      "admission has stopped waiting",
      async () => gist(await other.invoke(partner.request())) === "unavailable",
    );
    await witness.revive();
    assert.equal(gist(await caller.invoke(partner.request())), "completed");
  });

  it("leaves another replica's work alone, and so does its successor", async () => {
    const [doomed, other] = cluster.replicas.admission;
    const partner = await cluster.partner(witness, "look");
    const [lost, kept] = ["lost", "kept"].map((id) => partner.request({ before: "wait" }, { id }));
    const cutOff = assert.rejects(cluster.caller(partner.key, doomed!.address).invoke(lost!));
    const answer = cluster.caller(partner.key, other!.address).invoke(kept!);
    await until("both run", () => [lost, kept].every((each) => witness.dispatchesOf(each!.invocationId)));
    await Promise.all([doomed!.kill(), cutOff]);
    await doomed!.start();
    await until("its own call is moved", async () => (await cluster.operator.inspect("lost"))?.state === "aborted");
    assert.equal((await cluster.operator.inspect("kept"))?.state, "started");
    witness.release(kept!.invocationId);
    assert.equal(gist(await answer), "completed");
  });

  it("costs a live replica no call if it is the journal, and stays away past the lease", async () => {
    const partner = await cluster.partner(witness, "look");
    const request = partner.request({ before: "wait" }, { id: "outage", timeoutMs: 120_000 });
    const [admission] = cluster.replicas.admission;
    const answer = cluster.caller(partner.key, admission!.address).invoke(request);
    await until("the provider has the call", () => witness.dispatchesOf(request.invocationId));
    await Promise.all(cluster.replicas.journal.map((journal) => journal.kill()));
    const database = new pg.Client(cluster.databaseUrl);
    await database.connect();
    const liveLeases = async () =>
      (await database.query("SELECT FROM journal.leases WHERE expires_at > now()")).rowCount;
    await until("every lease has lapsed", async () => (await liveLeases()) === 0).finally(() => database.end());

    for (const reconciler of cluster.replicas.reconciler) reconciler.output = "";
    await cluster.replicas.journal[0]!.start();
    await until("a reconciler is back", () =>
      cluster.replicas.reconciler.some(({ output }) => output.includes("moving abandoned calls works again")),
    );
    witness.release(request.invocationId);
    assert.equal(gist(await answer), "completed");
    await cluster.revive();
  });
});
