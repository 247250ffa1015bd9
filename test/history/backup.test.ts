import assert from "node:assert/strict";
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { Home, type Run } from "../support/home.js";
import { lastingPort } from "../support/node-process.js";

describe("backup, restore and recover at the command line", function () {
  this.timeout(180_000);
  const home = new Home();
  let host: Run | undefined;
  const greet = (status: number, flags: string) =>
    home.exits(status, `invoke greet --input - --json ${flags}`, '{"name":"Ada"}');
  let ports: string;
  const start = async () => (host = await home.start(`up ${ports} --clock-skew 1s`).says(/ready/));
  const [asAcme, asBilling] = ["--credentials acme.credentials.json", "--credentials billing.credentials.json"];

  before(async () => {
    ports = `--port ${await lastingPort()} --grpc-port ${await lastingPort()}`;
    await Promise.all([start(), home.ok("package init greet --flow")]);
    await home.ok("package activate greet --yes");
    await home.ok("passport issue greet --to acme");
    await home.ok("use approve greet --to billing");
    await home.ok("tenant enrol globex shop");
    await greet(0, `${asAcme} --id early`);
    await home.ok("backup monday.tar.gz");
  });
  after(() => host?.stop());

  it("saves a running host in one private file, which replaces no other", async () => {
    assert.equal(statSync(home.path("monday.tar.gz")).mode & 0o777, 0o600);
    assert.match((await home.exits(2, "backup monday.tar.gz")).stderr, /exists/);
    assert.match((await home.exits(2, "backup home/inside.tar.gz")).stderr, /inside the home/);
    assert.deepEqual(
      readdirSync(home.folder).filter((name) => name.startsWith(".")),
      [],
    );
  });

  it("restores over no home unasked, nor under a running host", async () => {
    assert.match((await home.exits(2, "restore monday.tar.gz")).stderr, /is not empty.*--replace/);
    assert.match((await home.exits(1, "restore monday.tar.gz --replace")).stderr, /in use by another process/);
    assert.equal((await home.ok("recover --yes --json")).json.recovered, false);
  });

  it("leaves nothing of a file that is cut short, damaged or no backup", async () => {
    const whole = readFileSync(home.path("monday.tar.gz"));
    const damaged = Buffer.from(whole);
    damaged[whole.length >> 1] ^= 1;
    const other = new Home();
    for (const bytes of [whole.subarray(0, whole.length >> 1), whole.subarray(0, -4), damaged, gzipSync("hello")]) {
      other.write("bad.tar.gz", bytes);
      assert.match((await other.exits(2, "restore bad.tar.gz")).stderr, /bad.tar.gz cannot be restored/);
      assert.deepEqual(readdirSync(other.path("home")), []);
    }
  });

  it("comes back closed, and honours no grant until it has been reviewed", async () => {
    await home.ok("use cancel billing --yes");
    await host!.stop();
    mkdirSync(home.path("home/data"));
    home.write("home/data/ledger", "kept");
    const { replaced } = (await home.ok("restore monday.tar.gz --replace --json")).json;
    assert.ok(existsSync(`${replaced}/database/data`));
    assert.equal(home.read("home/data/ledger"), "kept");
    assert.equal(statSync(home.path("home/keys/operator.pem")).mode & 0o777, 0o600);
    await start();

    assert.match((await home.ok("health")).stdout, /closed.*onceward recover/);
    assert.match((await home.exits(2, "recover")).stderr, /greet[^]*--yes/);
    await home.mend(await home.exits(3, `invoke greet --input - ${asBilling}`, '{"name":"Ada"}'), "--yes");
    await greet(3, asBilling);
    await home.ok("use cancel billing --yes");
    const review = await home.ok("operator reissue --yes --json");
    assert.match(review.stderr, /Package: greet[^]*Tenant: tenant:globex[^]*stopped retrying/);
    assert.deepEqual(review.json, { uses: 0, passports: 1, staff: 0, files: [] });
    await greet(3, asBilling);
    await home.ok(`status early ${asAcme}`);
    await greet(0, asAcme);
  });
});
