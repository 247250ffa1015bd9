import assert from "node:assert/strict";
import fc from "fast-check";
import { canonicalInput, JsonText } from "../../sdk/client/input.js";

describe("a call's input", () => {
  const cycle: { self?: object } = {};
  cycle.self = cycle;
  const changed = {
    NaN: Number.NaN,
    bigint: 1n,
    surrogate: "\ud800",
    Map: new Map([[1, 2]]),
    Uint8Array: Buffer.of(1),
    function: () => 1,
    undefined: undefined,
    Date: new Date(Number.NaN),
    cycle,
  };

  for (const [what, value] of Object.entries(changed)) {
    it(`is refused, with the place, where JSON would change it: ${what}`, () => {
      const result = canonicalInput({ "a/b": [0, value] });
      assert.match(result.ok ? "" : result.error, new RegExp(`^at /a~1b/1.*${what}`));
    });
  }

  it("is refused as text where parsing would round it", () => {
    assert.equal(canonicalInput(new JsonText('{"n":9007199254740993}')).ok, false);
  });

  it("is refused past the size that a stream carries", () => {
    assert.equal(canonicalInput("é".repeat(2 ** 21)).ok, false);
  });

  it("takes a Date as its RFC 3339 text", () => {
    assert.deepEqual(canonicalInput([new Date(0)]), { ok: true, value: '["1970-01-01T00:00:00.000Z"]' });
  });

  it("is the same whether it is given as a value or as text", () => {
    const property = fc.property(fc.jsonValue(), (value) => {
      const fromValue = canonicalInput(value);
      assert.ok(fromValue.ok);
      assert.deepEqual(canonicalInput(new JsonText(JSON.stringify(value, undefined, 1))), fromValue);
    });
    fc.assert(property, { seed: 1 });
  });
});
