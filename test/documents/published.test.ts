import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { nextActions } from "../../core/documents/diagnostic.js";
import { built, httpStep, plain, refund } from "../package/sources.js";
import { describeReference, publishedChecker, readReference, referencePath } from "../support/reference.js";
import { checkAs, diagnostic } from "./fixtures.js";

describeReference("the published formats", () => {
  const assertPublishedAccepts = publishedChecker();

  for (const [folder, valid, count] of [
    ["examples", true, 9],
    ["examples/invalid", false, 6],
  ] as const) {
    it(`get the published answer from our schemas, in ${folder}`, () => {
      const files = readdirSync(referencePath("orbiplex", folder)).filter((file) =>
        /\.(package|middleware)-/.test(file),
      );
      assert.equal(files.length, count);
      for (const file of files) {
        const checked = checkAs(`${file.split(".")[1]}.v1`, readReference("orbiplex", folder, file));
        assert.equal(checked.ok, valid, file);
      }
    });
  }

  it("accept what the build derives", () => {
    const effects = {
      ...refund.effects,
      worker: { class: "ephemeral-revertible", kind: "process" },
      hold: { class: "compensatable", compensation: "release" },
      mail: "irreversible-external",
    };
    const { text } = built(
      {
        refund: { ...plain, effects },
        notify: { ...plain, effects: refund.effects, flow: "flow.json", calls: ["refund"] },
      },
      { files: { "flow.json": { steps: [httpStep("POST"), { call: "refund", input: {} }], output: {} } } },
    );
    const { capabilities, members } = JSON.parse(text);
    for (const { declaration } of capabilities) {
      assertPublishedAccepts(declaration);
      assertPublishedAccepts(members[declaration.contract.path]);
      assertPublishedAccepts(members[declaration["component-contract"].path]);
    }
  });

  it("have our causes, each with our next action", () => {
    const { cause } = readReference("orbiplex", "package-capability-diagnostic.v1.schema.json").properties;
    assert.deepEqual(Object.keys(nextActions).sort(), cause.enum.sort());
    for (const [name, action] of Object.entries(nextActions)) {
      assertPublishedAccepts({ ...diagnostic, cause: name, "next/action": action });
    }
  });
});
