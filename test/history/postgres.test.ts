import assert from "node:assert/strict";
import { gist } from "../support/caller.js";
import { Cluster } from "../support/cluster.js";
import { TestHost, type Flags } from "../support/host.js";
import { queryOnce, runPostgresTool, servePostgres } from "../support/postgres.js";
import { copyFiles, startStandby } from "../support/standby.js";
import { describeWithPostgres } from "../support/suites.js";
import { until } from "../support/wait.js";
import { historyOf, movableDatabase, recover, reissue, setScene } from "./scene.js";

describeWithPostgres("lost history on Postgres", function () {
  this.timeout(180_000);
  let database: Awaited<ReturnType<typeof movableDatabase>>;
  const hosts: { close(): Promise<void> }[] = [];
  const flags = () => ({ databaseUrl: database.url, clockSkewMs: "1s" });

  beforeEach(async () => (database = await movableDatabase()));
  afterEach(async () => {
    for (const host of hosts.splice(0)) await host.close();
    await database.close();
  });

  async function startHost(more: Flags = {}) {
    const host = await TestHost.start({ ...flags(), ...more });
    hosts.push(host);
    return host;
  }

  /** Starts a copy of the files as they were, on the same timeline, in the primary's place. */
  async function putBack(files: string) {
    const copy = database.own(await servePostgres(files));
    database.moveTo(copy);
    return copy;
  }

  it("closes on a dump that was loaded while no replica ran, also where failover is declared synchronous", async () => {
    const { url } = database.primary;
    database.own(await startStandby(database.primary, { synchronous: true }));
    const host = await startHost({ synchronousStandby: "true" });
    const scene = await setScene(host);
    const dump = await runPostgresTool("pg_dump", ["--clean", url]);
    await scene.makeCalls();
    await scene.revoke();
    await host.stop();
    await runPostgresTool("psql", ["--no-psqlrc", "--set=ON_ERROR_STOP=1", url], dump);
    await host.restart();
    await scene.assertClosed(/restored from a backup/);
    await host.restart();
    await scene.assertClosed(/restored from a backup/);
    await scene.assertRecovers();
  });

  it("closes on the promotion of a standby that was behind, though no replica saw what it lacks", async () => {
    const host = await startHost();
    const scene = await setScene(host);
    const standby = database.own(await startStandby(database.primary));
    await standby.catchUp();
    await standby.detach();
    await scene.makeCalls();
    await scene.revoke();
    await host.stop();
    await database.primary.crash();
    await standby.promote();
    database.moveTo(standby);
    await host.restart();
    await scene.assertClosed(/failed over/);
    await scene.assertRecovers();
  });

  it("shuts the gate on a new timeline while lifecycle, which would record it, is down", async () => {
    const cluster = await Cluster.start({ flags: { ...flags(), redisUrl: undefined }, replicas: { reconciler: 0 } });
    hosts.push(cluster);
    const scene = await setScene(cluster);
    const standby = database.own(await startStandby(database.primary));
    await standby.catchUp();
    await standby.detach();
    await scene.makeCalls();
    await Promise.all([cluster.replicas.lifecycle[0]!.kill(), cluster.replicas.journal[0]!.kill()]);
    await standby.promote();
    database.moveTo(standby);
    await cluster.replicas.journal[0]!.start();
    // The journal turns the start back, and admission then cannot reach the log to learn why.
    await assert.rejects(scene.loyal.invoke(scene.lost[0]!));
    assert.deepEqual(await queryOnce(standby.url, "SELECT closed FROM authority.head"), [{ closed: null }]);
    await cluster.revive();
    await scene.assertClosed(/failed over/);
  });

  it("stays open through a crash, a vacuum and a failover that is declared synchronous", async () => {
    const standby = database.own(await startStandby(database.primary, { synchronous: true }));
    const host = await startHost({ synchronousStandby: "true" });
    const scene = await setScene(host);
    await database.primary.crash();
    await database.primary.restart();
    await queryOnce(database.primary.url, "VACUUM (FULL, FREEZE) authority.birthmark, authority.head, journal.tallies");
    await scene.makeCalls();
    await scene.revoke();
    await database.primary.crash();
    await standby.promote();
    database.own(await startStandby(standby, { synchronous: true }));
    database.moveTo(standby);

    for (const sent of [...scene.lost, scene.request("after")]) assert.equal(gist(await scene.send(sent)), "completed");
    await scene.assertRevoked("grant-revoked-or-expired");
    assert.equal((await historyOf(host)).closed, "");
    assert.deepEqual(scene.effects, ["early", "lost", "lost, dated ahead", "after"]);
  });

  it("closes on files put back under running replicas, which all follow the recovery without a restart", async () => {
    const replicas = { admission: 2, journal: 2, lifecycle: 2 };
    const cluster = await Cluster.start({ flags: { ...flags(), redisUrl: undefined }, replicas });
    hosts.push(cluster);
    const scene = await setScene(cluster);
    const files = await copyFiles(database.primary);
    await scene.makeCalls();
    await scene.revoke();
    await putBack(files);
    await until("a replica has noticed", async () => (await historyOf(cluster)).closed);
    await scene.assertClosed(/that a replica has/);
    await scene.assertRecovers();
    for (const { address } of cluster.replicas.admission) {
      const direct = cluster.caller(scene.loyal.key, address);
      assert.equal(gist(await scene.send(scene.lost[0]!, direct)), "stale-request");
      assert.equal(gist(await scene.send(scene.request(address), direct)), "completed");
    }
  });

  it("closes when only starts were lost, and again if a second restore loses the closing or the recovery", async () => {
    const host = await startHost();
    const scene = await setScene(host);
    const copies = [
      await copyFiles(database.primary),
      await copyFiles(database.primary),
      await copyFiles(database.primary),
    ];
    await scene.makeCalls();
    await putBack(copies[0]!);
    await scene.assertClosed(/journal lacks a start/);
    const { era, clockSkewMs } = await historyOf(host);

    await putBack(copies[1]!);
    await scene.assertClosed(/that a replica has/);
    const outdated = await host.operator.submit({ kind: "recover-history", era, clockSkewMs });
    assert.match(outdated.rejection, /since you reviewed it/);
    await recover(host);
    await reissue(host);

    await putBack(copies[2]!);
    await scene.assertClosed(/that a replica has/);
    await scene.assertRecovers();
  });
});
