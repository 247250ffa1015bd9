import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { packagePath } from "../../platform/package-path.js";
import { atExit, tempFolder } from "../support/cleanup.js";
import { describeWithPostgresAndRedis } from "../support/suites.js";
import { until } from "../support/wait.js";

function runMocha(source: string, CI: string) {
  const file = join(tempFolder(), "sample.test.mjs");
  writeFileSync(file, source);
  const child = spawn(packagePath("node_modules/.bin/mocha"), [file], {
    cwd: packagePath(),
    env: { ...process.env, CI },
  });
  atExit(() => child.kill("SIGINT"));
  let output = "";
  child.stdout.on("data", (chunk) => (output += chunk));
  const ended = once(child, "close").then(([status]) => ({ status, lastLine: output.trimEnd().split("\n").at(-1) }));
  return { child, ended, output: () => output };
}

describe("a test run", () => {
  const withSkip = `it("passes", () => {}); it.skip("is skipped", () => {});`;

  it("ends with its totals, and fails if a test did", async () => {
    const run = runMocha(`${withSkip} it("fails", () => { throw new Error("no"); });`, "");
    assert.deepEqual(await run.ended, { status: 1, lastLine: "1 passed, 1 failed, 1 skipped" });
  });

  it("allows a skipped test, except in CI", async () => {
    const lastLine = "1 passed, 0 failed, 1 skipped";
    assert.deepEqual(await runMocha(withSkip, "").ended, { status: 0, lastLine });
    assert.deepEqual(await runMocha(withSkip, "true").ended, { status: 1, lastLine });
  });
});

describeWithPostgresAndRedis("an interrupted test run", () => {
  it("leaves no server and no folder behind", async () => {
    const run = runMocha(
      `import { startPostgres } from ${JSON.stringify(packagePath("test/support/postgres.ts"))};
       import { startRedis } from ${JSON.stringify(packagePath("test/support/redis.ts"))};
       it("waits", async () => {
         console.log(JSON.stringify([await startPostgres(), await startRedis()]));
         await new Promise(() => {});
       });`,
      "",
    );
    const [postgres, redis] = await until("its servers run", () => JSON.parse(/^\[.*\]$/m.exec(run.output())![0]));
    run.child.kill("SIGINT");
    await run.ended;
    assert.equal(existsSync(postgres.dataFolder), false);
    for (const { port } of [postgres, redis]) {
      await until(`port ${port} is closed`, () => {
        const socket = connect(port, "127.0.0.1");
        return once(socket, "connect").then(
          () => void socket.destroy(),
          () => true,
        );
      });
    }
  });
});
