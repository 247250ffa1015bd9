import assert from "node:assert/strict";
import { generateKeyPair } from "../../core/identity/signature.js";
import { gist, makeRequest } from "../support/caller.js";
import { TestHost } from "../support/host.js";
import { capabilityOf, Operator } from "../support/operator.js";
import { createDatabaseUrl, runPostgresTool } from "../support/postgres.js";
import { describeWithPostgres } from "../support/suites.js";
import { GatewayDesk, verdictOf } from "../support/tenant.js";
import { until } from "../support/wait.js";
import { historyOf, recover, reissue, setScene } from "./scene.js";

const hourMs = 3_600_000;

describeWithPostgres("a host on a restored database", () => {
  let host: TestHost;
  beforeEach(async () => (host = await TestHost.start({ clockSkewMs: "0s", leaseMs: "1s" })));
  afterEach(() => host.close());

  /** Gives the function that moves the host to this moment's copy. */
  async function backUp() {
    const dump = await runPostgresTool("pg_dump", [host.databaseUrl!]);
    return async () => {
      const databaseUrl = (await createDatabaseUrl())!;
      await runPostgresTool("psql", ["--no-psqlrc", "--set=ON_ERROR_STOP=1", databaseUrl], dump);
      await host.restart({ databaseUrl });
    };
  }

  it("tells a peer what it tells any stranger, and the operator the cause and the command", async () => {
    const { loyal, early, built, send } = await setScene(host);
    const pay = capabilityOf(built, "pay");
    const stranger = await host.caller().invoke(makeRequest(pay, {}));
    await (
      await backUp()
    )();

    assert.deepEqual([await send(early), await loyal.status(early)], [stranger, stranger]);
    const listed = await loyal.admission.listCapabilities({ passports: [early.target.passport] });
    assert.deepEqual(listed.capabilities, []);
    const { detail, remedy } = await host.caller(host.operator.key).invoke(makeRequest(pay, {}));
    assert.deepEqual(
      [detail, remedy],
      ["the host is closed, because its database was restored from a backup", "onceward recover"],
    );
  });

  it("applies only acts that take authority away, and none from staff, who may have been removed", async () => {
    const { service } = await setScene(host);
    const staff = new Operator(generateKeyPair(), host.id, host.address);
    await host.operator.act({ kind: "enrol-staff", key: staff.key.did, name: "sam", rights: ["view", "revoke"] });
    await (
      await backUp()
    )();

    const renewal = await host.operator.submit({
      kind: "renew-use",
      ref: service.ref,
      expiresAtMs: host.now() + hourMs,
    });
    assert.match(renewal.rejection, /closed.*onceward recover/);
    assert.match(
      (await staff.submit({ kind: "stop-use", ref: service.ref }).finally(() => staff.close())).rejection,
      /no right/,
    );
    await host.operator.act({ kind: "cancel-use", ref: service.ref });
    await recover(host);
    await reissue(host);
    assert.equal(gist(await service.invoke(service.request())), "grant-revoked-or-expired");
  });

  it("takes no recovery that allows for less skew than the host does", async () => {
    await (
      await backUp()
    )();
    await host.restart({ clockSkewMs: "30s" });
    const { era } = await historyOf(host);
    assert.match((await host.operator.submit({ kind: "recover-history", era, clockSkewMs: 0 })).rejection, /30000 ms/);
  });

  it("leaves a call that the backup shows as started to reconciliation, and never dispatches it again", async () => {
    let dispatches = 0;
    let finish!: (output: object) => void;
    const slow = () => new Promise((resolve) => ((finish = resolve), dispatches++));
    const pay = { effects: { payment: { class: "irreversible-external", reconcile: false } } };
    const partner = await host.partner(await host.install({ pay }, { pay: slow }), "pay");
    const request = partner.request({}, { id: "slow" });
    const calling = partner.invoke(request);
    await until("it is dispatched", () => dispatches);
    const restore = await backUp();
    finish({});
    assert.equal(gist(await calling), "completed");
    await restore();

    await recover(host);
    await reissue(host);
    await until("it waits for the operator", async () => (await host.operator.inspect("slow"))?.queued);
    assert.deepEqual([gist(await partner.invoke(request)), dispatches], ["unknown", 1]);
  });

  it("spends no ticket, approval or quota of a tenant twice, and serves none before it is reviewed", async () => {
    const effects: string[] = [];
    const effectful = { effects: { row: { class: "irreversible-external", reconcile: false } } };
    const run = ({ note }: any) => (effects.push(note), {});
    const built = await host.install(
      { plain: effectful, asked: effectful, scarce: effectful },
      { plain: run, asked: run, scarce: run },
    );
    const desk = new GatewayDesk(host);
    try {
      await desk.build([...built.summary.capabilities]);
      const { client, limit } = await desk.tenant();
      const call = async (action: string, id: string) =>
        verdictOf(await client.call(`shop.${action}`, { note: id }, { id }));
      const quota = { quota: { calls: 1, periodMs: hourMs } };
      await limit("shop.scarce", quota);
      await limit("shop.asked", { approval: { lifeMs: hourMs, unless: [] } });
      assert.equal(await call("plain", "early"), "executed");
      const { approvalId }: any = await client.call("shop.asked", { note: "approved" }, { id: "approved" });
      await desk.tenancy.settleApproval({ id: approvalId, approve: true });
      const ticketed = await client.request("shop.plain", { note: "ticketed" }, { id: "ticketed" });
      const ticket = await client.decide(ticketed);
      const restore = await backUp();
      const spent = [
        verdictOf(await client.execute(ticket)),
        await call("asked", "approved"),
        await call("scarce", "only"),
      ];
      assert.deepEqual(spent, ["executed", "executed", "executed"]);
      await restore();

      assert.equal(await call("plain", "closed"), "IDENTITY_MISSING_DENIED");
      await assert.rejects(client.decide(ticketed));
      await recover(host);
      assert.equal(await call("plain", "unreviewed"), "IDENTITY_MISSING_DENIED");
      await reissue(host);
      assert.equal(verdictOf(await client.execute(ticket)), "BROKER_DECISION_INVALID_DENIED");
      assert.equal(await call("asked", "approved"), "awaiting-approval");
      assert.equal(await call("scarce", "only"), "QUOTA_EXHAUSTED_DENIED");
      assert.deepEqual([await call("plain", "early"), await call("plain", "after")], ["executed", "executed"]);
      await limit("shop.scarce", quota);
      assert.equal(await call("scarce", "anew"), "executed");
      assert.deepEqual(effects, ["early", "ticketed", "approved", "only", "after", "anew"]);
    } finally {
      desk.close();
    }
  });
});
