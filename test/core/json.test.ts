import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import canonicalize from "canonicalize";
import fc from "fast-check";
import { canonicalText, digestOf, isDigest } from "../../core/json/canonical.js";
import { parseCanonical, parseJson } from "../../core/json/parse.js";
import { isPointer, toPointer, valueAt } from "../../core/json/pointer.js";
import { jsonDepthMax } from "../../core/json/scan.js";
import { describeReference, referencePath } from "../support/reference.js";

const runs = { seed: 1, numRuns: 2000 };
const nested = (depth: number) => "[".repeat(depth) + "]".repeat(depth);

describeReference("canonical JSON", () => {
  it("reproduces every RFC 8785 vector", () => {
    const read = (...parts: string[]) => readFileSync(referencePath("vectors", "jcs", ...parts), "utf8");
    const files = readdirSync(referencePath("vectors", "jcs", "input"));
    assert.equal(files.length, 6);
    for (const file of files) {
      const parsed = parseCanonical(read("input", file));
      assert.ok(parsed.ok, file);
      assert.equal(parsed.value.text, read("output", file));
      assert.equal(
        Buffer.from(parsed.value.text).toString("hex"),
        read("outhex", file.replace(".json", ".txt")).replace(/\s/g, ""),
      );
    }
  });
});

describe("a digest", () => {
  it("is base64url SHA-256 of the canonical text", () => {
    const digest = digestOf({ type: "object" });
    assert.equal(digest, "sha256:oseZJio848Ge9c3Zg789ErQ6s8QmInCRuQnctwVHOMA");
    assert.deepEqual([digest, `${digest}=`, `${digest}\n`, digest.slice(7)].map(isDigest), [true, false, false, false]);
    assert.equal(digestOf({ a: 1, b: 2 }), digestOf({ b: 2, a: 1 }));
  });
});

describe("strict JSON", () => {
  const refused = [
    ['{"a":{"b":1,"b":1}}', "/a/b", /repeated/],
    ['[0,{"a/b":1,"a\\u002fb":2}]', "/1/a~1b", /repeated/],
    ['{"__proto__":1,"__proto__":2}', "/__proto__", /repeated/],
    ['{"a":[{},[],"\\ud83d"]}', "/a/2", /lone surrogate/],
    ['["\\uDE00\\uD83D"]', "/0", /lone surrogate/],
    ['{"\ud83d":1}', "/\ufffd", /lone surrogate/],
    ['{"id":9007199254740993}', "/id", /integer would change/],
    ["[-9007199254740993.0]", "/0", /integer would change/],
    ["9.007199254740993e15", "", /integer would change/],
    ['{"a":1e400}', "/a", /too large/],
    ['{"a":1e-400}', "/a", /too small/],
    ["[1,0.123456789012345678]", "/1", /more than 17 significant digits/],
    [nested(jsonDepthMax + 1), "/0".repeat(jsonDepthMax), /nested more than 256/],
    [nested(500_000), "/0".repeat(jsonDepthMax), /nested more than 256/],
    ['{\n  "a": 1,\n}', "", /^not valid JSON at line 3, column 1$/],
    ["secret", "", /^not valid JSON$/],
    ["", "", /^not valid JSON$/],
  ] as const;
  for (const [text, pointer, words] of refused) {
    it(`refuses ${JSON.stringify(text.slice(0, 32))} (${text.length} characters) and says where`, () => {
      for (const parsed of [parseJson(text), parseCanonical(text)]) {
        assert.ok(!parsed.ok);
        assert.equal(parsed.error.pointer, pointer);
        assert.match(parsed.error.message, words);
      }
    });
  }

  const accepted = [
    ['"\\u0000"', '"\\u0000"'],
    ['["😀", "\\ud83d\\ude00"]', '["😀","😀"]'],
    ['{"b":1, "__proto__":{"toJSON":1}}', '{"__proto__":{"toJSON":1},"b":1}'],
    ['{"9":0,"10":0}', '{"10":0,"9":0}'],
    ['{"a":{"a":"a"},"b":["a","a"],"\\\\":"\\\\ud800"}', '{"\\\\":"\\\\ud800","a":{"a":"a"},"b":["a","a"]}'],
    ["[9007199254740992, 1.50000000000000000000, -0, 0e999, 1E30]\r\n", "[9007199254740992,1.5,0,0,1e+30]"],
    [nested(jsonDepthMax), nested(jsonDepthMax)],
  ] as const;
  for (const [text, canonical] of accepted) {
    it(`takes ${JSON.stringify(text.slice(0, 32))} as ordinary data`, () => {
      assert.deepEqual(parseCanonical(text), { ok: true, value: { value: JSON.parse(text), text: canonical } });
    });
  }

  it("writes what a library made for RFC 8785 writes, and refuses what it refuses", () => {
    const unit = fc.constantFrom(
      "\\",
      "ud800",
      "\ud83d",
      "\ude00",
      "\u0000",
      '"',
      "9",
      "10",
      "é",
      "\uffff",
      "__proto__",
      "toJSON",
    );
    const number = fc.constantFrom(Number.NaN, Infinity, -0, 1e21, 1e-7);
    const outcome = (write, value) => {
      try {
        return write(value);
      } catch {
        return "refused";
      }
    };
    const values = fc.oneof(
      fc.jsonValue({ stringUnit: unit }),
      fc.jsonValue({ stringUnit: "binary" }),
      fc.array(number),
    );
    fc.assert(
      fc.property(values, (value) => assert.equal(outcome(canonicalText, value), outcome(canonicalize, value))),
      runs,
    );
  });

  it("gives one canonical text for a value, however it is spelt", () => {
    const agrees = fc.property(fc.jsonValue({ stringUnit: "binary" }), (value) => {
      const canonical = canonicalText(value);
      for (const text of [canonical, JSON.stringify(value), JSON.stringify(value, undefined, "\t")]) {
        const parsed = parseCanonical(text);
        assert.equal(parsed.ok && parsed.value.text, canonical);
      }
    });
    fc.assert(agrees, runs);
  });

  it("gives the same answer on its shortcut for canonical text as on the long way", () => {
    const name = fc.constantFrom(
      '"a"',
      '"b"',
      '"9"',
      '"10"',
      '""',
      '"__proto__"',
      '"\\ud800"',
      '"\ud800"',
      '"😀"',
      '"\uffff"',
    );
    const number = fc.oneof(fc.double({ noNaN: true }).map(String), fc.bigInt(-(2n ** 70n), 2n ** 70n).map(String));
    const { text } = fc.letrec<{ text: string }>((tie) => ({
      text: fc.oneof(
        { maxDepth: 3 },
        name,
        number,
        fc.array(tie("text"), { maxLength: 2 }).map((items) => `[${items.join()}]`),
        fc
          .array(fc.tuple(name, tie("text")), { maxLength: 3 })
          .map((pairs) => `{${pairs.map((pair) => pair.join(":")).join()}}`),
      ),
    }));
    // A trailing space is never canonical, so it forces the long way.
    fc.assert(
      fc.property(text, (each) => assert.deepEqual(parseCanonical(each), parseCanonical(`${each} `))),
      runs,
    );
  });

  it("answers damaged text with a value that JSON.parse agrees with, or a well-formed problem", () => {
    const damage = fc.constantFrom("", '"', "\\", ",", "]", "{", "e", "-", "\ud800", "99999999999999999");
    const answers = fc.property(fc.json(), fc.nat(), damage, (text, offset, inserted) => {
      const at = offset % text.length;
      const damaged = text.slice(0, at) + inserted + text.slice(at + 1);
      const parsed = parseJson(damaged);
      if (parsed.ok) assert.deepEqual(parsed.value, JSON.parse(damaged));
      else assert.ok(isPointer(parsed.error.pointer) && parsed.error.pointer.isWellFormed());
      assert.equal(parseCanonical(damaged).ok, parsed.ok);
    });
    fc.assert(answers, runs);
  });
});

describe("a JSON Pointer", () => {
  it("finds what was put at its path", () => {
    const step = fc.oneof(fc.nat(3), fc.string({ unit: fc.constantFrom("~", "/", "0", "1", "é", "__proto__") }));
    const finds = fc.property(fc.array(step), (path) => {
      const wrap = (inner: any, key: string | number) =>
        typeof key === "number" ? [...Array(key).fill(null), inner] : { [key]: inner };
      assert.ok(isPointer(toPointer(path)));
      assert.equal(valueAt(path.reduceRight(wrap, "here"), toPointer(path)), "here");
    });
    fc.assert(finds, runs);
  });

  it("finds only a document's own members", () => {
    for (const pointer of [
      "/constructor",
      "/__proto__",
      "/list/length",
      "/list/-",
      "/list/00",
      "/list/0/0",
      "/nil/a",
    ]) {
      assert.equal(valueAt({ list: ["text"], nil: null }, pointer), undefined, pointer);
    }
  });

  it("is empty or starts with a slash, and has only two escapes", () => {
    assert.deepEqual(["", "/", "/~0~1", "a", "/~", "/~2", "#/a"].filter(isPointer), ["", "/", "/~0~1"]);
  });
});
