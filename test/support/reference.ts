import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const referenceRoot = fileURLToPath(new URL("../../../shared/reference", import.meta.url));

/** A path among the published vectors and examples, which live beside the repository. */
export const referencePath = (...parts: string[]) => join(referenceRoot, ...parts);

/** The parsed content of a published JSON file. */
export const readReference = (...parts: string[]): any => JSON.parse(readFileSync(referencePath(...parts), "utf8"));

/** A suite that needs the published files. Without them its body never runs: it is skipped, or fails in CI. */
export function describeReference(title: string, body: (this: Mocha.Suite) => void) {
  if (existsSync(referenceRoot)) return describe(title, body);
  return describe(title, () => {
    it("needs the published reference files", function () {
      assert.notEqual(process.env.CI, "true", `${referenceRoot} is missing`);
      this.skip();
    });
  });
}
