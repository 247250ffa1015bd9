import assert from "node:assert/strict";
import pg from "pg";
import { accepted, openLedger, UpstreamFailed, type Ledger } from "../../sdk/provider/index.js";
import { TestHost } from "../support/host.js";
import { createDatabaseUrl } from "../support/postgres.js";
import { describeWithPostgres } from "../support/suites.js";
import { until } from "../support/wait.js";

describeWithPostgres("a person who finds that an external effect did not happen", () => {
  let host: TestHost;
  let pool: pg.Pool;
  let ledger: Ledger;
  let client;
  let failures = 0;
  const sent: string[] = [];
  before(async () => {
    host = await TestHost.start({ clockSkewMs: "0s" });
    ledger = await openLedger((pool = new pg.Pool({ connectionString: await createDatabaseUrl() })));
    const pay = ledger.external((_, { key }) => {
      sent.push(key);
      if (failures-- > 0) throw new UpstreamFailed("500");
      return {};
    });
    const shop = await host.install(
      { pay: { effects: { money: "irreversible-external" }, budget: { timeoutMs: 1500 } } },
      { pay },
    );
    client = (await host.partner(shop, "pay")).sdk();
  });
  after(async () => {
    await host.close();
    await ledger.close();
    await pool.end();
  });

  const pay = async (id: string) => (await client.call("pay", {}, { id, waitMs: 0, retryAborted: true })).outcome;
  const abort = async (id: string, more: object, tryNumber = 1) => {
    const calls = [{ ...(await host.operator.inspect(id))!.key, try: tryNumber }];
    return until("it can no longer begin", async () => {
      const answer = await host.operator.submit({
        kind: "resolve",
        calls,
        state: "aborted",
        reason: "no trace",
        ...more,
      });
      return !/could still begin/.test(answer.rejection) && answer;
    });
  };

  it("stops it for good, unless they allow another try", async () => {
    failures = 1;
    assert.equal(await pay("stopped"), "unknown");
    assert.equal((await abort("stopped", {})).calls[0]!.state, "aborted");
    assert.deepEqual([await pay("stopped"), sent.splice(0).length], ["aborted", 1]);
  });

  it("is shown the key of each try, and decides only the try that they looked at", async () => {
    failures = 2;
    for (const tryNumber of [1, 2]) {
      assert.equal(await pay("again"), "unknown");
      await until(
        "the key is shown",
        async () => (await host.operator.inspect("again"))!.upstreamKeys.join() === sent.at(-1),
      );
      if (tryNumber === 2) assert.match((await abort("again", {}, 1)).rejection, /is aborted, not unknown/);
      await abort("again", { allowRetry: true }, tryNumber);
      await until("it is aborted", async () => (await host.operator.inspect("again"))!.state === "aborted");
    }
    assert.deepEqual([await pay("again"), new Set(sent).size], ["completed", 3]);
  });

  it("is overruled by the effect of a later try that a restore made the host forget", async () => {
    // It shows only once the decision is being carried out, or an ordinary attempt could find it first.
    let isShown = false;
    const fence = ledger.records.fence.bind(ledger.records);
    ledger.records.fence = (call, didNothing) => ((isShown ||= didNothing), fence(call, didNothing));
    const wire = ledger.external(() => Promise.reject(new Error("the connection broke")), {
      lookup: () => (isShown ? {} : undefined),
    });
    const terms = { effects: { money: "irreversible-external" }, budget: { timeoutMs: 1500 } };
    const payer = (await host.partner(await host.install({ wire: terms }, { wire }), "wire")).sdk();
    assert.equal((await payer.call("wire", {}, { id: "forgotten", waitMs: 0 })).outcome, "unknown");
    await pool.query("UPDATE onceward_ledger SET try = 3, deadline = deadline + '1 min' WHERE invocation_id = $1", [
      (await host.operator.inspect("forgotten"))!.key.invocationId,
    ]);

    await abort("forgotten", { allowRetry: true });
    const stateOf = async () => (await host.operator.inspect("forgotten"))!.state;
    await until("it has ended", async () => (await stateOf()) !== "unknown");
    assert.equal(await stateOf(), "completed");
  });

  it("does not let late news that the earlier try did nothing end the next one, which has the same key", async () => {
    const keys: string[] = [];
    const payout = ledger.external((_, { key }) => {
      if (keys.push(key) === 1) throw new Error("the connection broke");
      return accepted;
    });
    const terms = { effects: { money: "irreversible-external" }, budget: { timeoutMs: 1500 } };
    const bank = await host.install({ payout: { ...terms, finishesWithinMs: 86_400_000 } }, { payout });
    const payer = (await host.partner(bank, "payout")).sdk();
    const send = async (waitMs = 0) =>
      (await payer.call("payout", {}, { id: "late", waitMs, retryAborted: true })).outcome;

    assert.equal(await send(), "unknown");
    await abort("late", { allowRetry: true });
    await until("it is aborted", async () => (await host.operator.inspect("late"))!.state === "aborted");
    await send();
    await until("it is accepted", async () => (await host.operator.inspect("late"))!.acceptedUntilMs);
    await bank.provider.abandon(keys[0]!, "sent back");
    assert.deepEqual([await send(), keys], ["started", [keys[0], keys[0]]]);
    await bank.provider.finish(keys[0]!, {});
    assert.equal(await send(20_000), "completed");
  });
});
