import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { readConfig } from "../../platform/config.js";
import { packagePath } from "../../platform/package-path.js";
import { referencePages } from "../../scripts/reference.js";
import { Home } from "../support/home.js";

describe("configuration", () => {
  for (const [path, text] of Object.entries(referencePages)) {
    it(`keeps ${path} current`, () =>
      assert.equal(readFileSync(packagePath(path), "utf8"), text, "Run: npm run reference"));
  }

  it("stays on loopback, and serves no metrics or traces, by default", () => {
    const { listen, monitorListen, monitorPort, otlpEndpoint, meshTls } = (readConfig({}, {}) as any).value;
    assert.deepEqual(
      [listen, monitorListen, monitorPort, otlpEndpoint, meshTls],
      ["127.0.0.1", "127.0.0.1", undefined, undefined, false],
    );
  });

  it("prefers a flag to a variable, and takes an empty variable as unset", () => {
    const { value } = readConfig(
      { port: "1" },
      { ONCEWARD_PORT: "2", ONCEWARD_LEASE: " 3s\r", ONCEWARD_REDIS_URL: "" },
    ) as any;
    assert.deepEqual([value.port, value.leaseMs, value.redisUrl], [1, 3000, undefined]);
  });

  it("names the variable that is wrong, and never repeats its value", () => {
    const wrong = {
      ONCEWARD_DATABASE_URL: "mysql://me:hunter2@db/x",
      ONCEWARD_PORT: "tcp://10.0.0.1:7420",
      ONCEWARD_LISTEN: "0.0.0.0",
      ONCEWARD_MONITOR_LISTEN: "127.0.0.1:9090",
      ONCEWARD_JOURNAL_ADDRESS: "http://journal:7421",
      ONCEWARD_LIFECYCLE_ADDRESS: "https://lifecycle:7421/v1",
      ONCEWARD_OTLP_ENDPOINT: "http://collector:4318",
      ONCEWARD_APPROVAL_WEBHOOK: "http://chat.example/hooks/hunter2",
      ONCEWARD_TLS_KEY: "alone.pem",
      ONCEWARD_DRAIN: "45",
      ONCEWARD_TRACE_SAMPLE_PERCENT: "0.5",
    };
    for (const [name, value] of Object.entries(wrong)) {
      const { error } = readConfig({}, { [name]: value }) as any;
      assert.ok(error?.includes(name) && !error.includes(value), `${name}: ${error}`);
    }
  });

  it("stops a service at once for a missing address or an unusable certificate", async () => {
    const home = new Home();
    await home.ok("init");
    home.write("junk.pem", "junk");
    const [address, pair, authority] = await Promise.all([
      home.exits(1, "serve admission --port 0 --lifecycle-address http://127.0.0.1:1"),
      home.exits(2, "serve journal --port 0 --tls-cert junk.pem --tls-key junk.pem"),
      home.exits(2, "serve journal --port 0 --tls-ca junk.pem"),
    ]);
    assert.match(address.stderr, /ONCEWARD_JOURNAL_ADDRESS/);
    assert.match(pair.stderr, /--tls-cert.*not a pair/);
    assert.match(authority.stderr, /--tls-ca.*no certificate/);
  });
});
