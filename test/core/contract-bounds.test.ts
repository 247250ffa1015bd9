import assert from "node:assert/strict";
import { z } from "zod";
import { compilingContract } from "../../core/contract/compile.js";
import { jsonDepthMax } from "../../core/json/scan.js";
import { mebibyte, times } from "../limits/hostile.js";
import { compiled, contractFor, refusalOf } from "../support/contracts.js";

const nested = (depth: number) => JSON.parse(`${"[".repeat(depth)}1${"]".repeat(depth)}`);

/** As many items as fit in 1 MiB. */
function fullArray<T>(make: (at: number) => T) {
  const items: T[] = [];
  let bytes = 1;
  while (bytes <= mebibyte) {
    const item = make(items.length);
    items.push(item);
    bytes += JSON.stringify(item).length + 1;
  }
  items.pop();
  return items;
}

/** Schemas `0` to `length`, each of which `link`s to the next. */
const chain = (length: number, link: (next: object) => object, last: object = {}) => ({
  $ref: "#/$defs/0",
  $defs: Object.fromEntries(times(length + 1, (at) => [at, at < length ? link({ $ref: `#/$defs/${at + 1}` }) : last])),
});

describe("an ordinary schema passes 1 MiB of", () => {
  const row = z.object({ id: z.uuid(), email: z.email(), at: z.iso.datetime(), amount: z.number().multipleOf(0.01) });
  const id = "123e4567-e89b-12d3-a456-426614174000";
  const variants = times(10, (at) => z.object({ kind: z.literal(`k${at}`), size: z.number() }));
  const cases: [string, any, () => any][] = [
    [
      "rows with patterns and formats",
      z.toJSONSchema(z.array(row)),
      () => fullArray((at) => ({ id, email: `u${at}@example.com`, at: "2026-01-01T00:00:00Z", amount: 19.99 })),
    ],
    ["base64", z.toJSONSchema(z.base64()), () => "abcd".repeat(mebibyte / 4 - 1)],
    ["a data URI", { format: "uri", maxLength: mebibyte }, () => `data:,${"a".repeat(mebibyte - 8)}`],
    [
      "digits that could be null",
      { items: { anyOf: [{ type: "null" }, { type: "number" }] } },
      () => fullArray(() => 1),
    ],
    ["prices", { items: { multipleOf: 0.01 } }, () => fullArray(() => 0.07)],
    [
      "a tagged union",
      z.toJSONSchema(z.array(z.union(variants))),
      () => fullArray((at) => ({ kind: `k${at % 10}`, size: 1 })),
    ],
    ["any JSON", z.toJSONSchema(z.json()), () => fullArray((at) => ({ a: [at, "b", null], c: { d: true } }))],
    [
      "a map",
      z.toJSONSchema(z.record(z.string(), z.number())),
      () => Object.fromEntries(times(95_000, (at) => [`k${at}`, 1])),
    ],
    ["distinct numbers", { uniqueItems: true }, () => fullArray((at) => at)],
    ["distinct objects", { uniqueItems: true }, () => fullArray((at) => ({ at }))],
    [
      "text that a backtracking matcher would never finish",
      { not: { pattern: "^(a+)+$" } },
      () => `${"a".repeat(mebibyte - 3)}!`,
    ],
  ];
  for (const [name, schema, make] of cases)
    it(name, () => assert.equal(compiled(schema).checkInput(make()), undefined));
});

describe("a schema of 500 members", () => {
  const properties = Object.fromEntries(times(500, (at) => [`m${at}`, { type: "integer", minimum: at }]));
  const schema = { type: "object", properties, required: ["m499"], additionalProperties: false };

  it("is compiled with pauses", () => {
    const { contract, member } = contractFor(schema);
    assert.ok([...compilingContract(contract, member)].length >= 8);
  });

  it("holds each of them to its own rule, and takes no other", () => {
    const { checkInput } = compiled(schema);
    const valid = Object.fromEntries(times(500, (at) => [`m${at}`, at]));
    assert.equal(checkInput(valid), undefined);
    for (const [name, least] of Object.entries(valid)) {
      assert.deepEqual(checkInput({ ...valid, [name]: least - 1 }), {
        pointer: `/${name}`,
        message: `must be >= ${least}`,
      });
    }
    assert.deepEqual(checkInput({ ...valid, other: 1 }), { pointer: "/other", message: "is not allowed" });
    assert.match(checkInput({})!.message, /m499/);
  });
});

describe("an allOf of 500 schemas", () => {
  it("holds a value to each", () => {
    const { checkInput } = compiled({ allOf: times(500, (at) => ({ not: { const: at } })) });
    assert.equal(times(501, (at) => checkInput(at) === undefined).indexOf(true), 500);
  });
});

describe("a costly schema", () => {
  it("is refused at build if it loops on one value", () => {
    assert.match(refusalOf({ anyOf: [{ $ref: "#" }] }), /refers to itself without end/);
    assert.match(
      refusalOf(chain(3, (next) => ({ not: next }), { $ref: "#/$defs/1" })),
      /at \/\$defs\/1: refers to itself/,
    );
  });

  it("is refused at build if it doubles, or nests deeply, on one value", () => {
    assert.match(refusalOf(chain(24, (next) => ({ allOf: [next, next] }))), /applies more than 16384 schemas/);
    assert.match(refusalOf(chain(900, (next) => next)), /nests more than 64 schemas/);
  });

  it("is refused at build if one keyword is very wide, or one path very long", () => {
    assert.match(refusalOf({ required: times(513, String) }), /at \/required: has more than 512 entries/);
    assert.match(refusalOf({ properties: { ["a".repeat(1024)]: true } }), /over 1024 characters/);
  });

  const self = { items: { $ref: "#" } };
  const cases: [string, any, () => any][] = [
    ["doubles at each level of the value", { allOf: [self, self] }, () => nested(60)],
    [
      "doubles under not, which must not turn the stop into a pass",
      { not: { $ref: "#/$defs/0" }, $defs: chain(60, (next) => ({ allOf: [{ items: next }, { items: next }] })).$defs },
      () => nested(60),
    ],
    ["fails twice at each level", { type: "array", anyOf: [self, self] }, () => nested(60)],
    ["has a pattern with no small automaton", { pattern: "a[ab]{900}c" }, () => "ab".repeat(5000)],
    [
      "reads a long text many times",
      { anyOf: times(50, () => ({ format: "uri" })) },
      () => `a:${"a".repeat(500_000)} `,
    ],
    [
      "lists a large object many times",
      { allOf: times(50, () => ({ minProperties: 1 })) },
      () => Object.fromEntries(times(50_000, (at) => [`k${at}`, 1])),
    ],
    [
      "compares a large value at each level",
      { ...self, not: { const: [] } },
      () => times(100, () => 0).reduce<any>((inner) => [inner], ["a".repeat(500_000)]),
    ],
    [
      "tries many branches on each item",
      { items: { oneOf: [...times(500, () => false), true] } },
      () => fullArray(() => 1),
    ],
  ];
  for (const [name, schema, make] of cases) {
    it(`stops with a clear problem if it ${name}`, () => {
      const { checkInput } = compiled(schema);
      assert.match(checkInput(make())?.message ?? "passed", /takes too much work/);
      assert.doesNotMatch(
        checkInput([])?.message ?? "passed",
        /takes too much work/,
        "the next value has a new budget",
      );
    });
  }

  it("follows an ordinary recursion as deep as JSON may nest, and stops a longer one", () => {
    assert.equal(compiled(z.toJSONSchema(z.json())).checkInput(nested(jsonDepthMax)), undefined);
    const { checkInput } = compiled(chain(30, (next) => next, self));
    assert.equal(checkInput(nested(30)), undefined);
    assert.match(checkInput(nested(32))?.message ?? "passed", /nested too deeply/);
  });
});
