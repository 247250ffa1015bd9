import assert from "node:assert/strict";
import { generateKeyPair } from "../../core/identity/signature.js";
import { gist, type Request } from "../support/caller.js";
import { Cluster } from "../support/cluster.js";
import { lastingPort } from "../support/node-process.js";
import { capabilityOf } from "../support/operator.js";
import { describeWithPostgresAndRedis } from "../support/suites.js";
import { until } from "../support/wait.js";

const pay = { effects: { payment: { class: "irreversible-external", reconcile: false } } };
const changedContract = { "input.json": { type: "object", maxProperties: 9 } };

describeWithPostgresAndRedis("a package's lifecycle, seen from two replicas", function () {
  this.timeout(180_000);
  let cluster: Cluster;
  let name: string;
  let packages = 0;
  let dispatched: string[];
  let release: () => void;
  let released: Promise<void>;

  before(async () => {
    cluster = await Cluster.start({ replicas: { admission: 2, journal: 2 }, flags: { leaseMs: "1m" } });
  });
  beforeEach(() => {
    name = `shop-${++packages}`;
    dispatched = [];
    released = new Promise((resolve) => (release = resolve));
  });
  afterEach(() => release());
  after(() => cluster?.close());

  /** Each revision has a provider of its own, under the package's one key. */
  async function install(version: string, { after, capabilities = { pay }, files, choices }: any = {}) {
    async function handler({ hold }, { invocationId }) {
      dispatched.push(invocationId);
      if (hold) await released;
      return { version };
    }
    const built = cluster.build(capabilities, { name, version, files });
    const at = { key: after?.provider.key ?? generateKeyPair(), address: `http://127.0.0.1:${await lastingPort()}` };
    const handlers = { pay: handler, other: handler };
    const provider = await cluster.provide(built, handlers, at);
    await cluster.operator.activate(built, { components: { [name]: provider.binding }, ...choices });
    return { ...built, provider, handlers };
  }

  /** A peer that both replicas have already served. */
  async function warmPartner(built) {
    const partner = await cluster.partner(built, "pay");
    const callers = cluster.replicas.admission.map(({ address }) => cluster.caller(partner.key, address));
    const told = (answer) => (answer.output ? `version ${JSON.parse(answer.output).version}` : gist(answer));

    /** Both replicas must give this answer, to a new request or to a replay. */
    async function gets(expected: string, replay?: Request) {
      const answers = await Promise.all(callers.map((caller) => caller.invoke(replay ?? partner.request())));
      assert.deepEqual(answers.map(told), [expected, expected]);
    }

    /** Starts a call that the provider holds until `finish`. */
    async function begin() {
      const request = partner.request({ hold: true });
      const answer = callers[0]!.invoke(request).then(told);
      await until("the provider has the call", () => dispatched.includes(request.invocationId));
      return { request, answer, finish: () => (release(), answer) };
    }

    async function standing() {
      const { passports } = await cluster.operator.lifecycle.listPassports({});
      return passports.find(({ id }) => id === partner.passport.passport_id)!.state;
    }
    await gets(`version ${built.summary.version}`);
    return Object.assign(partner, { gets, begin, standing });
  }

  const revoke = ({ summary }) => cluster.operator.act({ kind: "revoke-package", packageDigest: summary.digest });

  it("admits calls from the first activation on", async () => {
    await warmPartner(await install("1"));
    assert.equal(dispatched.length, 2);
  });

  it("keeps grants and started calls through an upgrade with the same contract", async () => {
    const first = await install("1");
    const partner = await warmPartner(first);
    const started = await partner.begin();
    await install("2", { after: first });
    await partner.gets("version 2");
    await partner.gets("started", started.request);
    assert.equal(await started.finish(), "version 1");
    await partner.gets("version 1", started.request);
  });

  it("stops resolving old grants when the contract changes, and admits new ones", async () => {
    const first = await install("1");
    const partner = await warmPartner(first);
    const started = await partner.begin();
    const second = await install("2", { after: first, files: changedContract });
    await partner.gets("unavailable");
    assert.equal(await partner.standing(), "stale");
    await warmPartner(second);
    assert.equal(await started.finish(), "version 1");
  });

  it("suspends the grants of a capability that is dropped, until it is declared again", async () => {
    const first = await install("1");
    const partner = await warmPartner(first);
    const started = await partner.begin();
    await install("2", { after: first, capabilities: { other: pay } });
    await partner.gets("unavailable");
    assert.equal(await partner.standing(), "suspended");
    assert.equal(await started.finish(), "version 1");
    await install("3", { after: first });
    await partner.gets("version 3");
  });

  it("resolves the restored contract's grants after a rollback, and finishes started calls", async () => {
    const first = await install("1");
    const early = await warmPartner(first);
    const second = await install("2", { after: first, files: changedContract });
    const late = await warmPartner(second);
    const started = await late.begin();
    await cluster.operator.rollBack(name);
    await late.gets("unavailable");
    assert.equal(await early.standing(), "live");

    // The component keeps its address, so its deployment is rolled back there.
    void second.provider.close();
    await until("the earlier provider listens", () => cluster.provide(first, first.handlers, second.provider));
    await early.gets("version 1");
    assert.equal(await started.finish(), "version 2");
  });

  it("refuses everything in safe mode, and leaves a started call unknown", async () => {
    const partner = await warmPartner(await install("1"));
    const started = await partner.begin();
    await cluster.operator.act({ kind: "enter-safe-mode" });
    try {
      await partner.gets("unavailable");
      assert.equal(await partner.standing(), "suspended");
      assert.equal(await started.answer, "unknown");
      assert.equal(dispatched.length, 3);
    } finally {
      await cluster.operator.act({ kind: "exit-safe-mode" });
    }
  });

  it("resumes grants after safe mode, but only for packages that are still activated", async () => {
    const kept = await warmPartner(await install("1"));
    name += "-other";
    const other = await install("1");
    const dropped = await warmPartner(other);
    await cluster.operator.act({ kind: "enter-safe-mode" });
    await kept.gets("unavailable");
    await revoke(other);
    await cluster.operator.act({ kind: "exit-safe-mode" });
    await kept.gets("version 1");
    await dropped.gets("unavailable");
  });

  it("suspends grants when a session activation expires", async () => {
    const first = await install("1");
    const partner = await warmPartner(first);
    const started = await partner.begin();
    const expiresAtMs = Date.now() + 8000;
    await install("2", { after: first, choices: { expiresAtMs } });
    await partner.gets("version 2");
    await until("the session is over", () => Date.now() > expiresAtMs);
    await partner.gets("unavailable");
    assert.equal(await partner.standing(), "suspended");
    assert.equal(await started.finish(), "version 1");
    await install("3", { after: first });
    await partner.gets("version 3");
  });

  it("voids grants at a revocation, and still answers a started call", async () => {
    const first = await install("1");
    const partner = await warmPartner(first);
    const started = await partner.begin();
    await revoke(first);
    await partner.gets("unavailable");
    assert.equal(await partner.standing(), "voided");
    assert.equal(await started.finish(), "version 1");
    await partner.gets("unavailable", started.request);
  });

  it("keeps earlier grants void after a reinstall, and admits new ones", async () => {
    const first = await install("1");
    const partner = await warmPartner(first);
    await revoke(first);
    const second = await install("2");
    assert.equal(capabilityOf(second, "pay").contract.digest, capabilityOf(first, "pay").contract.digest);
    await warmPartner(second);
    await partner.gets("unavailable");
    assert.equal(await partner.standing(), "voided");
  });

  it("applies a revocation whose service died between committing and publishing it", async () => {
    const first = await install("1");
    const partner = await warmPartner(first);
    const [lifecycle] = cluster.replicas.lifecycle;
    await lifecycle!.arm("after-transition-commit");
    await assert.rejects(revoke(first), { code: "unavailable" });
    await lifecycle!.ended();

    // No replica can have read of it, and the gate holds all the same.
    for (const { address } of cluster.replicas.admission) {
      await assert.rejects(cluster.caller(partner.key, address).invoke(partner.request()), { code: "unavailable" });
    }
    await lifecycle!.start();
    assert.equal(await until("lifecycle answers", partner.standing), "voided");
    await until("both replicas refuse", () => partner.gets("unavailable").then(() => true));
    assert.equal(dispatched.length, 2);
  });

  it("rebuilds grants and outcomes after every process is killed, and runs nothing again", async () => {
    const partner = await warmPartner(await install("1"));
    const revoked = await cluster.partner(await install("2"), "pay");
    await cluster.operator.act({ kind: "revoke-passport", id: revoked.passport.passport_id });
    const finished = partner.request({}, { timeoutMs: 120_000 });
    await partner.invoke(finished);
    // Its next lease is a short one.
    cluster.replicas.admission[0]!.configure({ leaseMs: "4s" });
    await cluster.replicas.admission[0]!.restart();
    await until("the replica is back", () => partner.gets("version 2", finished).then(() => true));
    const started = await partner.begin();
    const lost = assert.rejects(started.answer);

    await Promise.all([lost, cluster.redis!.restart(), ...cluster.members.map((member) => member.kill())]);
    await cluster.revive();
    await until("the started call is unknown", () => partner.gets("unknown", started.request).then(() => true));
    await partner.gets("version 2", finished);
    assert.equal(gist(await revoked.invoke(revoked.request())), "unavailable");
    assert.equal(dispatched.length, 4);
    await partner.gets("version 2");
  });
});
