import assert from "node:assert/strict";
import { gist } from "../support/caller.js";
import { Cluster } from "../support/cluster.js";
import { queryOnce } from "../support/postgres.js";
import { describeWithPostgresAndRedis } from "../support/suites.js";
import { until } from "../support/wait.js";
import type { Witness } from "../support/witness.js";

describeWithPostgresAndRedis("a reconciler among crashes", function () {
  this.timeout(180_000);
  let cluster: Cluster;
  let witness: Witness;

  before(async () => {
    cluster = await Cluster.start({ replicas: { reconciler: 2 }, flags: { leaseMs: "1m" } });
    witness = await cluster.witness();
  });
  after(() => cluster?.close());

  for (const successor of ["its next life", "another replica"]) {
    it(`spends the attempt that it had claimed when it is killed, and ${successor} makes the next`, async () => {
      const [doomed, other] = cluster.replicas.reconciler;
      const partner = await cluster.partner(witness, "book");
      const request = partner.request({ after: "throw" }, { id: successor });
      other!.freeze();
      await doomed!.arm("after-attempt-claim");
      assert.equal(gist(await partner.invoke(request)), "unknown");
      await doomed!.ended();
      const claimed = (await cluster.operator.inspect(successor))!;
      assert.deepEqual([claimed.state, claimed.attempts], ["unknown", 1]);
      assert.ok(claimed.nextAttemptAtMs >= claimed.startedAtMs + 10_000);

      await (successor === "another replica" ? other!.thaw() : doomed!.start());
      const answer = await partner.status(request, 30_000);
      const [row] = (await witness.rows()).get(request.invocationId)!;
      assert.deepEqual([answer.output, witness.dispatchesOf(request.invocationId)], [JSON.stringify({ row }), 1]);
      assert.ok((await cluster.operator.inspect(successor))!.attempts >= 2);
    });
  }

  it("spends no attempt while lifecycle is down, and so cannot say whether the host is in safe mode", async () => {
    const { reconciler: reconcilers, lifecycle } = cluster.replicas;
    const partner = await cluster.partner(witness, "book");
    const request = partner.request({ after: "throw" });
    await cluster.revive();
    assert.equal(gist(await partner.invoke(partner.request())), "completed");
    for (const reconciler of reconcilers) reconciler.output = "";
    const allSay = (words: string) => reconcilers.every(({ output }) => output.includes(words));
    await lifecycle[0]!.kill();
    await until("the reconcilers have noticed", () => allSay("the authority log cannot be read"));

    assert.equal(gist(await partner.invoke(request)), "unknown");
    await until("they have tried", () => allSay("reconciling failed"));
    const unknown = await queryOnce(cluster.databaseUrl, "SELECT attempts FROM journal.calls WHERE state = 'unknown'");
    assert.deepEqual(unknown, [{ attempts: 0 }]);

    await cluster.revive();
    await until("it has resolved itself", async () => gist(await partner.status(request)) === "completed");
  });
});
