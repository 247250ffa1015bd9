import assert from "node:assert/strict";
import fc from "fast-check";
import { assertVerdicts, compiled, refusalOf } from "../support/contracts.js";

const json = JSON.parse;

describe("keywords that validators get wrong", () => {
  for (const keyword of ["$async", "nullable", "$dynamicRef", "$recursiveRef", "dependencies", "additionalItems"]) {
    it(`${keyword} is refused by name, with a remedy`, () => {
      const error = refusalOf({ items: { [keyword]: true } });
      assert.ok(error.startsWith(`schemas/input.json: at /items/${keyword}: ${keyword} is not supported; `), error);
    });
  }

  it("sees only a value's own members", () => {
    assertVerdicts({ required: ["constructor"] }, [{ constructor: 1 }], [{}]);
    assertVerdicts({ properties: { toString: { type: "string" } } }, [{}], [{ toString: 1 }]);
    assertVerdicts({ dependentRequired: { a: ["valueOf"] } }, [{}], [{ a: 1 }]);
    assertVerdicts(
      { anyOf: [{ properties: { a: true } }], unevaluatedProperties: false },
      [{ a: 1 }],
      [{ constructor: 1 }],
    );
  });

  it("treats __proto__ as any other name", () => {
    const [text, number] = [json('{"__proto__":"a"}'), json('{"__proto__":1}')];
    const rule = json('{"__proto__":{"type":"string"}}');
    assertVerdicts({ properties: rule, additionalProperties: false }, [text, {}], [number]);
    assertVerdicts({ patternProperties: rule }, [text], [number]);
    assertVerdicts({ properties: rule, patternProperties: { "^__proto__$": { const: "b" } } }, [{}], [text, number]);
    assertVerdicts({ dependentSchemas: json('{"__proto__":false}') }, [{}], [text]);
    assertVerdicts({ required: ["__proto__"] }, [text], [{}]);
    assertVerdicts({ properties: { a: true }, additionalProperties: false }, [{}], [text]);
    assertVerdicts({ items: { type: "string" }, uniqueItems: true }, [["__proto__"]], [["__proto__", "__proto__"]]);
  });

  it("requires a member whose name is empty", () => {
    assertVerdicts({ required: [""] }, [{ "": 1 }], [{}]);
    assertVerdicts({ required: ["", "a"] }, [{ "": 1, a: 1 }], [{ a: 1 }, { "": 1 }]);
    assertVerdicts({ dependentRequired: { a: [""] } }, [{ a: 1, "": 1 }], [{ a: 1 }]);
  });

  it("compares values by content", () => {
    const bare = Object.assign(Object.create(null), { b: 2, a: 1 });
    assertVerdicts({ const: { a: 1, b: 2 } }, [bare], [{ a: 1 }, { valueOf: 1, toString: 1 }]);
    assertVerdicts(
      { uniqueItems: true },
      [[1, "1", [1], "[1]"]],
      [
        [bare, { a: 1, b: 2 }],
        [0, -0],
      ],
    );
    assertVerdicts({ enum: [] }, [], [null, {}]);
  });

  it("checks the rest of an array's keywords when it is shorter than its prefix", () => {
    assertVerdicts({ prefixItems: [{ type: "string" }], contains: true }, [["a"]], [[]]);
    assertVerdicts({ prefixItems: [true, true, { type: "null" }], uniqueItems: true }, [[1, 2]], [[1, 1]]);
  });

  it("takes no infinite number", () => assertVerdicts({ type: "number" }, [1e308], [Infinity, NaN]));

  it("divides decimals exactly", () => {
    assertVerdicts({ multipleOf: 0.01 }, [19.99, 0.07, -4.35, 0, 1e300], [19.991, 0.1 + 0.2, 1e-300]);
    assertVerdicts({ multipleOf: 3e-30 }, [0, 6e-30, 3], [1, 1e-30]);
    const { checkInput } = compiled({ multipleOf: 0.05 });
    const cents = fc.bigInt(-(10n ** 15n) + 1n, 10n ** 15n - 1n);
    fc.assert(
      fc.property(cents, (n) => (checkInput(Number(`${n}e-2`)) === undefined) === (n % 5n === 0n)),
      { seed: 1, numRuns: 2000 },
    );
  });

  it("gives keywords of other tools no meaning", () => {
    const schema = { id: "a", discriminator: { propertyName: "t" }, checks: [1], example: 1, format: "int32" };
    assertVerdicts(schema, [2 ** 40, {}], []);
  });
});

describe("formats", () => {
  const samples = {
    "date-time": ["2026-02-28T10:00:00.5+01:00", "2026-02-28T10:00:00"],
    date: ["2024-02-29", "2026-02-29"],
    time: ["23:59:60Z", "24:00:00Z"],
    email: ["a.b+c@example.com", `${"a".repeat(250)}@example.com`],
    uri: ["https://example.com/a?b#c", "/relative"],
    uuid: ["123e4567-e89b-12d3-a456-426614174000", "123e4567"],
    ipv4: ["192.0.2.1", "192.0.2.256"],
    ipv6: ["2001:db8::1", "2001:db8:::1"],
    hostname: ["a.example.com", "-a.example.com"],
  };
  for (const [format, [good, bad]] of Object.entries(samples)) {
    it(`${format} is asserted, on strings only`, () => assertVerdicts({ format }, [good, 1], [bad, `${good}\n`]));
  }
});

describe("a problem with a value", () => {
  const payment = (kind: string, number: object) => ({ type: "object", properties: { kind: { const: kind }, number } });
  const { checkInput } = compiled({
    properties: {
      lines: { items: { $ref: "#/$defs/line" } },
      note: { anyOf: [{ type: "string", maxLength: 3 }, { type: "null" }] },
      pay: { oneOf: [payment("card", { pattern: "^\\d+$" }), payment("bank", { format: "uuid" })] },
      tags: { uniqueItems: true },
      labels: { propertyNames: { maxLength: 2 }, additionalProperties: { properties: { a: { type: "null" } } } },
    },
    additionalProperties: false,
    $defs: { line: { required: ["sku"], properties: { sku: { enum: ["a", "b"] } } } },
  });
  const cases = [
    [{ lines: [{ sku: "a" }, { sku: "secret" }] }, "/lines/1/sku", 'must be one of "a", "b"'],
    [{ lines: [{ other: "secret" }] }, "/lines/0", "must have required property 'sku'"],
    [{ note: "secret" }, "/note", "must have at most 3 character(s)"],
    [{ note: ["secret"] }, "/note", "must match one of the schemas in anyOf"],
    [{ pay: { kind: "card", number: "secret" } }, "/pay/number", "must match the pattern ^\\d+$"],
    [{ pay: { kind: "bank", number: "secret" } }, "/pay/number", "must have the format uuid"],
    [{ tags: ["secret", "b", "secret"] }, "/tags/2", "repeats an earlier item"],
    [{ labels: { long: "secret" } }, "/labels/long", "is not an allowed name"],
    [{ labels: { "~/": { a: "secret" } } }, "/labels/~0~1/a", "must be null"],
    [{ "a/b": "secret" }, "/a~1b", "is not allowed"],
  ] as const;
  for (const [value, pointer, message] of cases) {
    it(`points at ${pointer} and says "${message}"`, () =>
      assert.deepEqual(checkInput(value as any), { pointer, message }));
  }
});
