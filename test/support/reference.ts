import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import addFormats from "ajv-formats";
import { Ajv2020 } from "ajv/dist/2020.js";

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

/** Gives a function that asserts that the published schema which a document names accepts it. */
export function publishedChecker() {
  // The published files refer to one another by file name, which cannot be resolved against their URN ids.
  const schemas = readdirSync(referencePath("orbiplex"))
    .filter((file) => file.endsWith(".schema.json"))
    .map((file) => ({ ...readReference("orbiplex", file), $id: file }));
  const ajv = addFormats.default(new Ajv2020({ strict: false, schemas }));
  return (document: any) => assert.ok(ajv.validate(`${document.schema}.schema.json`, document), ajv.errorsText());
}
