import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { readConfig } from "../../platform/config.js";
import { packagePath } from "../../platform/package-path.js";
import { Home } from "../support/home.js";
import { lastingPort } from "../support/node-process.js";
import { createDatabaseUrl, findPostgres } from "../support/postgres.js";
import { findProgram } from "../support/programs.js";
import { describeIf } from "../support/suites.js";
import { until } from "../support/wait.js";
import { run } from "./manifests.js";

const compose = findProgram("docker-compose", "docker-compose");

describe("the image's build context", () => {
  const read = (path: string) => readFileSync(packagePath(path), "utf8");
  const rules = read(".dockerignore").split("\n");

  it("has every folder that is compiled", () => {
    for (const folder of JSON.parse(read("tsconfig.json")).include) assert.ok(rules.includes(`!${folder}`), folder);
  });

  it("leaves out the files in which commands put private keys, wherever they lie", () => {
    const afterLastAllowed = rules.slice(rules.findLastIndex((rule) => rule.startsWith("!")));
    for (const name of [".onceward", "*.credentials.json", "*.pem", ".env"]) {
      assert.ok(afterLastAllowed.includes(`**/${name}`), name);
    }
  });
});

describeIf(compose && findPostgres(), "the Compose file", () => {
  let services: Record<string, any>;
  before(async () => {
    const words = ["--file", packagePath("compose.yaml"), "config", "--format", "json"];
    ({ services } = JSON.parse((await run(compose!, words, { env: { POSTGRES_PASSWORD: "secret" } })).stdout));
  });

  it("has usable settings, and publishes only on loopback", () => {
    assert.ok(readConfig({}, services.onceward.environment).ok);
    const published = Object.values(services).flatMap(({ ports = [] }) => ports.map(({ host_ip }) => host_ip));
    assert.deepEqual(published, ["127.0.0.1", "127.0.0.1"]);
  });

  it("has a command that passes its health check, and logs only JSON from its first start on", async () => {
    const { command, environment, healthcheck } = services.onceward;
    const [home, port] = [new Home(), String(await lastingPort())];
    Object.assign(home.env, environment, {
      ONCEWARD_DATABASE_URL: await createDatabaseUrl(),
      ONCEWARD_REDIS_URL: "",
      ONCEWARD_LISTEN: "127.0.0.1",
      ONCEWARD_PORT: "0",
      ONCEWARD_MONITOR_PORT: port,
    });
    const [, , ...words] = healthcheck.test.map((word) => word.replace(environment.ONCEWARD_MONITOR_PORT, port));
    const check = () => run(process.execPath, words);
    await assert.rejects(check());
    const host = await home.start(command).says(/"ready"/);
    await until("it is healthy", check);
    const { status, output } = await host.stop();
    assert.equal(status, 0);
    for (const line of output.trim().split("\n")) assert.doesNotThrow(() => JSON.parse(line), line);
  });
});
