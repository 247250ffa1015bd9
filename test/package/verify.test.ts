import assert from "node:assert/strict";
import fc from "fast-check";
import { generateKeyPair, signDocument } from "../../core/identity/signature.js";
import { canonicalText, digestOf } from "../../core/json/canonical.js";
import { packageBytesMax, sealPackage } from "../../core/package/envelope.js";
import { verifyPackage } from "../../core/package/verify.js";
import { author, built, errorOf, httpStep, plain, refund } from "./sources.js";

const stranger = generateKeyPair();
const otherDigest = digestOf("something else");
const flowPath = "flows/notify.json";

const original = built(
  {
    lookup: plain,
    notify: { ...plain, flow: "flow.json", calls: ["lookup"] },
    refund: { ...plain, ...refund },
  },
  { files: { "flow.json": { steps: [httpStep("GET"), { call: "lookup", input: {} }], output: {} } } },
);

const copy = () => JSON.parse(original.text);

/** The package after `change`, signed afresh, as a dishonest author could. */
function resigned(change: (content: any, declarations: any) => unknown, key = author) {
  const { digest: _digest, signature: _signature, ...content } = copy();
  const [lookup, refund, notify] = content.capabilities.map((entry) => entry.declaration);
  change(content, { lookup, refund, notify });
  return canonicalText(sealPackage(content, key));
}

/** Changes the contract of a declaration's component, and every pin of it. */
function inComponent(name: string, change: (component: any) => unknown) {
  return (content, declarations) => {
    const { path } = declarations[name]["component-contract"];
    change(content.members[path]);
    for (const { "component-contract": pin } of Object.values<any>(declarations)) {
      if (pin.path === path) pin.digest = digestOf(content.members[path]);
    }
  };
}

function* leaves(value: any, path: string[] = []): Generator<string[]> {
  if (typeof value !== "object") yield path;
  else for (const name of Object.keys(value)) yield* leaves(value[name], [...path, name]);
}

describe("verifying a package", () => {
  it("accepts it in any spacing, and gives back the canonical text", () => {
    const verified = verifyPackage(JSON.stringify(copy(), null, 2).replaceAll("\n", "\r\n"));
    assert.equal(verified.ok && verified.value.text, original.text);
  });

  it("accepts it when it is signed again unchanged", () => {
    assert.ok(verifyPackage(resigned(() => {})).ok);
  });

  it("refuses a change to any value in it", () => {
    for (const path of leaves(copy())) {
      const document = copy();
      const parent = path.slice(0, -1).reduce((value, name) => value[name], document);
      const value = parent[path.at(-1)!];
      parent[path.at(-1)!] =
        typeof value === "string" ? value.slice(0, -1) + (value.endsWith("A") ? "Q" : "A") : value - 1;
      assert.equal(verifyPackage(JSON.stringify(document)).ok, false, path.join(" > "));
    }
  });

  it("refuses, and never throws on, a package with one character changed", () => {
    const { text } = original;
    const places = fc.nat(text.length - 1);
    const property = fc.property(places, fc.string({ minLength: 1, maxLength: 1 }), (at, character) => {
      fc.pre(character !== text[at]);
      return !verifyPackage(text.slice(0, at) + character + text.slice(at + 1)).ok;
    });
    fc.assert(property, { seed: 7, numRuns: 300 });
  });

  it("says that it was changed after signing", () => {
    assert.match(errorOf(verifyPackage(JSON.stringify({ ...copy(), version: "2" }))), /changed after it was signed/);
  });

  it("refuses a signature by another key, or for another format", () => {
    const { signature: _, ...unsigned } = copy();
    for (const text of [resigned(() => {}, stranger), JSON.stringify(signDocument(author, "", unsigned))]) {
      assert.match(errorOf(verifyPackage(text)), /signature is not its signer's/);
    }
  });

  it("refuses a stranger who signs another author's identifiers", () => {
    const text = resigned((content) => (content.signer = stranger.did), stranger);
    assert.match(errorOf(verifyPackage(text)), /anchored to another key/);
  });

  it("refuses text that is no package, is ambiguous or is too large", () => {
    assert.match(errorOf(verifyPackage("{")), /not a signed package: not valid JSON/);
    assert.match(errorOf(verifyPackage("[]")), /not a signed package: must be an object/);
    assert.match(errorOf(verifyPackage(original.text.replace("{", '{"version":"0",'))), /not a signed package/);
    assert.match(errorOf(verifyPackage(original.text.padEnd(packageBytesMax + 1))), /larger than/);
  });
});

describe("a well-signed package that breaks a rule", () => {
  const cases: [string, Parameters<typeof resigned>[0], RegExp][] = [
    ["another package's name", (content) => (content.name = "orders"), /anchored to another package/],
    ["a scope that is not the identifier's", (_, { refund }) => (refund["capability/scope"] = "node"), /declares node/],
    ["a repeated capability", ({ capabilities }) => capabilities.push(capabilities[0]), /lookup: .*twice/],
    ["a swapped schema", ({ members }) => (members["schemas/input.json"] = {}), /input\.json.*digest/],
    ["a missing schema", ({ members }) => delete members["schemas/output.json"], /output\.json/],
    ["a swapped contract", ({ members }) => (members["contracts/refund.contract.json"].refs = {}), /pinned digest/],
    ["a missing contract", ({ members }) => delete members["contracts/refund.contract.json"], /lacks this file/],
    [
      "a swapped component",
      ({ members }) => (members["contracts/lookup.component.json"].effects = {}),
      /pinned digest/,
    ],
    ["a swapped Flow", ({ members }) => (members[flowPath].output = 1), /notify\.json: .*pinned digest/],
    ["an unpinned file", ({ members }) => (members["extra.json"] = {}), /extra\.json: nothing .* pins/],
    ["an oversized file", ({ members }) => (members["extra.json"] = "x".repeat(262_144)), /limit is 262144/],
    ["another provider", (_, { refund }) => (refund.provider["component/id"] = "x"), /not the contract of component x/],
    ["an undeclared effect", (_, { refund }) => refund["effect/refs"].push("constructor"), /effect constructor/],
    ["an unregistered base", (_, { refund }) => refund["requires/capabilities"].push("fs.write"), /not a base/],
    ["a Flow's hidden base", (_, { notify }) => (notify["requires/capabilities"] = []), /calls http\.request/],
    ["a Flow's hidden call", ({ capabilities }) => delete capabilities[2].aliases, /calls lookup/],
    ["an alias with no requirement", inComponent("notify", (it) => (it.requires = [])), /does not require/],
    ["a provides entry left out", inComponent("refund", (it) => it.provides.pop()), /does not provide/],
    [
      "a provides entry for another contract",
      inComponent("refund", (it) => (it.provides[1]["contract/digest"] = otherDigest)),
      /does not provide/,
    ],
    [
      "a provides entry with no declaration",
      inComponent("refund", (it) =>
        it.provides.push({ "capability/ref": "log.write", "contract/digest": otherDigest }),
      ),
      /provides more than/,
    ],
    [
      "a withheld effect with no reconciliation",
      inComponent("refund", (it) => delete it.effects["refund-row"]["reconciliation/operation"]),
      /only reconciliation can prove/,
    ],
    [
      "a base capability as a requirement",
      inComponent("refund", (it) =>
        it.requires.push({ "capability/ref": "log.write", "contract/digest": otherDigest }),
      ),
      /not a package capability/,
    ],
    [
      "one requirement under two contracts",
      inComponent("notify", (it) => it.requires.push({ ...it.requires[0], "contract/digest": otherDigest })),
      /listed twice/,
    ],
    [
      "two contracts for one component",
      ({ members }, { refund }) => {
        const second = { ...members[refund["component-contract"].path] };
        second.provides = second.provides.toReversed();
        members["second.json"] = second;
        refund["component-contract"] = { path: "second.json", digest: digestOf(second) };
      },
      /different component contracts/,
    ],
    [
      "a read-only Flow that deletes",
      ({ members }, { notify }) => {
        members[flowPath].steps[0] = httpStep("DELETE");
        notify.provider["flow/digest"] = digestOf(members[flowPath]);
      },
      /not read-only/,
    ],
  ];
  for (const [fault, change, expected] of cases) {
    it(`is refused: ${fault}`, () => assert.match(errorOf(verifyPackage(resigned(change))), expected));
  }
});
