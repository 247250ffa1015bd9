import assert from "node:assert/strict";
import { describeWithPostgresAndRedis } from "../support/suites.js";
import { describeRun } from "./report.js";
import { torture } from "./torture.js";

describeWithPostgresAndRedis("a replicated host", function () {
  this.timeout(900_000);

  it("keeps every promise through two minutes of every kind of fault, and then recovers", async () => {
    const report = await torture({ seed: 1, seconds: 120, everyFault: true });
    assert.deepEqual(report.broken, {}, describeRun(report));
  });
});
