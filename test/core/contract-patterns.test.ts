import assert from "node:assert/strict";
import fc from "fast-check";
import { assertVerdicts, compiled, refusalOf } from "../support/contracts.js";

describe("a pattern", () => {
  it("matches what JavaScript matches", () => {
    const atom = fc.constantFrom(
      ...String.raw`a b . \s \S \d \D \w \W \n \cM \0 \u{1F600} \uD83D\uDE00 é \p{L} \P{Lu} \p{Script=Greek} \$`.split(
        " ",
      ),
      ...String.raw`[] [^] [\s\S] [^\S\r] [^\W_] [a-c\d] [[:a] [\b] [^\P{Ll}b] [.$^]`.split(" "),
    );
    const count = fc.constantFrom("", "", "*", "+", "?", "{2}", "{0}", "{1,2}?", "{2,}");
    const { choice } = fc.letrec<{ choice: string; term: string }>((tie) => ({
      choice: fc
        .array(fc.array(tie("term"), { maxLength: 3 }), { minLength: 1, maxLength: 2 })
        .map((rows) => rows.map((row) => row.join("")).join("|")),
      term: fc.oneof(
        { maxDepth: 2 },
        { weight: 5, arbitrary: fc.tuple(atom, count).map((parts) => parts.join("")) },
        { weight: 1, arbitrary: fc.constantFrom("^", "$", "\\b") },
        { weight: 1, arbitrary: fc.tuple(tie("choice"), count).map(([inner, times]) => `(${inner})${times}`) },
      ),
    }));
    const text = fc.string({
      unit: fc.constantFrom(...Array.from("abA1_ \n\r\v\0\b\u00a0\u2028\ufeffé😀λ$[:")),
      maxLength: 4,
    });
    const agrees = fc.property(
      choice,
      fc.boolean(),
      fc.array(text, { minLength: 30, maxLength: 30 }),
      (body, whole, texts) => {
        const pattern = whole ? `^(?:${body})$` : body;
        const { checkInput } = compiled({ pattern });
        for (const each of texts) assert.equal(checkInput(each) === undefined, new RegExp(pattern, "u").test(each));
      },
    );
    fc.assert(agrees, { seed: 1, numRuns: 300 });
  });

  it("knows exactly JavaScript's white space", () => {
    const all = Array.from({ length: 0x10000 }, (_, code) => String.fromCharCode(code)).filter((char) =>
      char.isWellFormed(),
    );
    const only = (pattern: RegExp) => all.filter((char) => pattern.test(char)).join("");
    assertVerdicts({ pattern: "\\s" }, Array.from(only(/\s/)), [only(/\S/)]);
    assertVerdicts({ pattern: "^\\S+$" }, [only(/\S/)], Array.from(only(/\s/)));
  });

  it("may escape punctuation needlessly", () => assertVerdicts({ pattern: "^\\d\\-\\_\\\\d$" }, ["1-_\\d"], ["1-_1"]));

  it("stays with its own member", () => {
    const schema = { patternProperties: { "^a": { pattern: "^x" }, "^b": { pattern: "^y" } } };
    assertVerdicts(schema, [{ a: "x", b: "y" }], [{ b: "x" }, { a: "y" }]);
  });

  const refused = [
    ["^(?!\\.)[a-z.]+$", /lookahead .* second pattern under not/],
    ["(?<=a)b", /lookbehind/],
    ["(a)\\1", /backreference/],
    ["(?P<name>a)", /not an ECMA-262 pattern .*\(\?<name>/],
    ["(?i)a", /no inline flags/],
    ["[\\w-.]", /\\- for a hyphen/],
    ["\\Aa\\Z", /not an ECMA-262 pattern/],
    ["a)(b", /not an ECMA-262 pattern/],
    ["\\uD83D", /half a surrogate pair/],
    ["\\p{scx=Greek}", /use Script/],
    ["\\p{Script=Grek}", /\\p\{Grek\} is not supported/],
    ["^a{1,2000}$", /more than 1000 times.*maxLength/],
    ["a{1000}".repeat(11), /too large.*maxLength/],
    ["(".repeat(2000) + ")".repeat(2000), /nests more than 64 groups/],
    ["a".repeat(4097), /over 4096 characters/],
  ] as const;
  for (const [pattern, remedy] of refused) {
    it(`${pattern.slice(0, 20)} is refused with its place and a remedy`, () => {
      const error = refusalOf({ properties: { a: { pattern } } });
      assert.match(error, /^schemas\/input\.json: at \/properties\/a\/pattern: /);
      assert.match(error, remedy);
    });
  }

  it("is held to the same rules as a member's name", () => {
    assert.match(refusalOf({ patternProperties: { "(?=a)": true } }), /at \/patternProperties\/\(\?=a\): a lookahead/);
  });

  it("shares one bound on size with the contract's other patterns", () => {
    const allOf = Array.from({ length: 20 }, (_, at) => ({ pattern: `^a{${980 + at}}` }));
    assert.match(refusalOf({ allOf }), /too large together/);
  });
});
