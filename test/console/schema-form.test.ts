import assert from "node:assert/strict";
import fc from "fast-check";
import { controlsOf, inputText, nameOf } from "../../console/schema-form.js";

const inputOf = (schema, typed: Record<string, string>) => {
  const controls = controlsOf(schema);
  return inputText(
    controls,
    new Map(controls.map((control) => [nameOf(control), typed[control.path.join(".")] ?? ""])),
  );
};

describe("the playground's form", () => {
  it("nests members, leaves out empty ones, and keeps a number as it was typed", () => {
    const card = { properties: { saved: { type: "boolean" }, name: { type: "string" } } };
    const schema = { properties: { card, tags: { type: "array" }, amount: { type: "integer" } }, required: ["amount"] };
    const text = inputOf(schema, { amount: "9007199254740993", "card.saved": "false", tags: '["a"]' });
    assert.equal(text.replaceAll(/\s/g, ""), '{"amount":9007199254740993,"card":{"saved":false},"tags":["a"]}');
  });

  it("keeps any name and any text as they are", () => {
    const words = fc.oneof(fc.string({ unit: "binary", minLength: 1 }), fc.constantFrom("__proto__", '", "admin": "'));
    const property = fc.property(words, words, (name, value) => {
      const text = inputOf({ properties: { [name]: { type: "string" } } }, { [name]: value });
      assert.deepEqual(Object.entries(JSON.parse(text)), [[name, value]]);
    });
    fc.assert(property, { seed: 1 });
  });
});
