import assert from "node:assert/strict";
import { isDeepStrictEqual } from "node:util";
import { createFlowRunner } from "../../services/admission/flow/runner.js";
import { describeReference, readReference } from "../support/reference.js";
import { flowOf, runOf } from "./support.js";

/** The time that the specification's results assume. */
const admittedAtMs = Date.parse("2017-01-19T16:27:20.974Z");

describeReference("JSON-e's own specification", () => {
  const runner = createFlowRunner();
  after(() => runner.close());

  it("gives every case's result or error as a Flow", async () => {
    const cases: any[] = readReference("vectors/json-e/specification.json").filter((entry: any) => entry.title);
    assert.ok(cases.length > 1000);
    const differences = await Promise.all(
      cases.map(async ({ title, template, context, result, error }) => {
        // A case names its context at the top level, so the Flow spreads its input there.
        const flow = flowOf({ steps: [], output: { $let: { $eval: "input" }, in: [template] } });
        const output = await runner.run(flow, runOf({ input: context, admittedAtMs }));
        const agrees = output.ok
          ? !error && isDeepStrictEqual((output.value as unknown[])[0] ?? null, result)
          : Boolean(error) && !/process|memory|deadline/.test(output.error);
        return agrees ? [] : [{ title, output }];
      }),
    );
    assert.deepEqual(differences.flat(), []);
  });
});
