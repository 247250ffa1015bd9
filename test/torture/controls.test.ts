import assert from "node:assert/strict";
import type { ClusterOptions } from "../support/cluster.js";
import { createDatabaseUrl } from "../support/postgres.js";
import { describeWithPostgres } from "../support/suites.js";
import { until } from "../support/wait.js";
import { Cast } from "./cast.js";
import { check, type Rule } from "./checker.js";
import { attempt, newCall, type Call, type Door } from "./doors.js";
import { remove } from "./guards.js";
import { Stage } from "./stage.js";
import type { CapabilityName } from "./witness.js";

// No lease lapses and no deadline passes, however slow the machine, so each schedule has one possible course.
const timeoutMs = 120_000;
const flags = {
  redisUrl: undefined,
  leaseMs: "10m",
  replayWindowMs: "2m",
  clockSkewMs: "1s",
  recordRetentionMs: "2m",
  resultRetentionMs: "2m",
};

describeWithPostgres("the checker, on a real host with one guard taken out", function () {
  this.timeout(240_000);
  let stage: Stage;
  let cast: Cast;
  afterEach(() => stage?.close());

  async function start(replicas: ClusterOptions["replicas"] = "up") {
    const url = (await createDatabaseUrl())!;
    stage = new Stage({ replicas, flags, witnesses: 1, timeoutMs, databaseUrl: () => url });
    await stage.start();
    cast = await Cast.on(stage);
  }

  async function holder(grant = "holder") {
    const { key, chargeRef } = await cast.holder();
    return { chargeRef, door: cast.rpc("unary", grant, key)[0]! };
  }

  /** Waits out a restart, and gives a call that has completed. */
  const completedCall = (door: Door, capability: CapabilityName = "charge") =>
    until("a call completes", async () => {
      const call = newCall(stage.history, capability);
      return (await attempt(stage.history, door, call)) === "completed" && call;
    });

  function dispatchesOf({ number }: Call) {
    stage.witness.readDeeds();
    return stage.history.deeds.of(number).filter(({ kind }) => kind === "dispatch").length;
  }

  async function brokenRules() {
    await stage.readJournal();
    await stage.witness.readAllDeeds();
    return Object.keys(check(stage.history, { idKeptMs: 0, reached: [] }).broken).sort();
  }

  /** The same schedule must pass with the guard, and without it break exactly these rules. */
  async function control(
    schedule: () => Promise<unknown>,
    removeGuard: (stage: Stage) => Promise<void>,
    expected: Rule[],
  ) {
    await schedule();
    assert.deepEqual(await brokenRules(), []);
    await removeGuard(stage);
    await schedule();
    assert.deepEqual(await brokenRules(), expected.toSorted());
  }

  it("sees a retry run again without the unique key", async () => {
    await start();
    const { door } = await holder();
    const retry = async () => attempt(stage.history, door, await completedCall(door), "retry");
    await control(retry, remove.uniqueKey, ["second dispatch", "second effect", "two records for one id"]);
  });

  it("sees a replica that missed a revocation admit a call without the gate", async () => {
    await start({});
    const link = stage.links.get("admission-0 to lifecycle")!;
    let holders = 0;
    async function revokeUnheard() {
      const grant = `holder ${++holders}`;
      const { door, chargeRef } = await holder(grant);
      await completedCall(door);
      link.refuse();
      link.cut();
      await stage.cluster.operator.act({ kind: "stop-use", ref: chargeRef });
      const ban = stage.history.ban(`${grant}/charge`);
      await until("the ban is a millisecond old", () => stage.history.now() > ban.from);
      await attempt(stage.history, door, newCall(stage.history, "charge"));
      link.heal();
    }
    await control(revokeUnheard, remove.gate, ["started after a revocation", "answered after a revocation"]);
  });

  it("sees a request run again after a clock jump and cleanup without the floor", async () => {
    await start({});
    const { door } = await holder();
    const [journal] = stage.cluster.replicas.journal;
    async function resendAfterCleanup() {
      const call = await completedCall(door);
      journal.send({ clockOffsetMs: 150_000 });
      await until("its record is retired", async () => {
        await stage.readJournal();
        return stage.history.entries.of(call.number).some(({ state }) => state === "retired");
      });
      journal.send({ clockOffsetMs: 0 });
      await attempt(stage.history, door, call, "retry");
    }
    await control(resendAfterCleanup, remove.floor, ["second dispatch", "second effect"]);
  });

  it("sees a resent start take over another attempt's record without the attempt token", async () => {
    await start({});
    const { door } = await holder();
    const [admission] = stage.cluster.replicas.admission;
    const link = stage.links.get("admission-0 to journal")!;
    async function retryOverBrokenLink() {
      await completedCall(door);
      const call = newCall(stage.history, "charge", "wait");
      const first = attempt(stage.history, door, call);
      await until("the call is running", () => dispatchesOf(call));
      admission.output = "";
      link.refuse();
      link.cut();
      let isAnswered = false;
      const retry = attempt(stage.history, door, call, "retry").then(() => (isAnswered = true));
      await until("a start goes unanswered", () => admission.output.includes("the journal did not answer"));
      link.heal();
      await until("the retry is answered or running", () => isAnswered || dispatchesOf(call) > 1);
      stage.witness.release(call.number);
      await Promise.all([first, retry]);
    }
    await control(retryOverBrokenLink, remove.attemptToken, ["second dispatch", "second effect"]);
  });

  it("sees another call's evidence complete a call without evidence binding", async () => {
    await start();
    const { door } = await holder();
    async function mislead() {
      await completedCall(door);
      const call = newCall(stage.history, "book", "mislead");
      await attempt(stage.history, door, call);
      await until("the evidence has been weighed", async () => {
        const { state, events } = (await stage.cluster.operator.inspect(call.id))!;
        return state === "completed" || events.some(({ kind }) => kind === "unbound-evidence");
      });
    }
    await control(mislead, remove.evidenceBinding, ["completed with no effect"]);
  });

  it("sees the gateway commit with no record without the mark", async () => {
    await start();
    await cast.admitCatalogue();
    const { key, connect } = await cast.tenant();
    const client = connect(key);
    // A ticket is presented once, where `call` would keep trying until its deadline.
    const door: Door = {
      name: "gateway",
      grant: "tenant",
      async send({ id, number, script }, input) {
        const request = await client.request("witness.order", { call: number, input, script }, { id });
        const { outcome } = await client.execute(await client.decide(request));
        return { outcome: outcome === "executed" ? "completed" : "no-answer", receipt: 0 };
      },
    };
    const order = () =>
      until("an order reaches the witness", async () => {
        const call = newCall(stage.history, "order");
        await attempt(stage.history, door, call);
        return dispatchesOf(call);
      });
    await control(order, remove.commitMark, ["effect without a record"]);
  });
});
