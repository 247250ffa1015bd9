import assert from "node:assert/strict";
import { createPrivateKey, generateKeyPairSync } from "node:crypto";
import { base58 } from "@scure/base";
import fc from "fast-check";
import { formatCapabilityId, parseCapabilityId, type CapabilityId } from "../../core/identity/capability-id.js";
import { parseDidKey } from "../../core/identity/did-key.js";
import {
  generateKeyPair,
  keyPairOf,
  parsePem,
  signBytes,
  signDocument,
  toPem,
  verifyBytes,
  verifyDocument,
} from "../../core/identity/signature.js";
import type { Result } from "../../core/result.js";
import { describeReference, readReference } from "../support/reference.js";

const runs = { seed: 1, numRuns: 2000 };
const hex = (text: string) => Buffer.from(text, "hex");
const didFor = (publicKey: string) => `did:key:z${base58.encode(hex(`ed01${publicKey}`))}`;
const errorOf = (result: Result<unknown>) => (result.ok ? "accepted" : result.error);

const pkcs8Header = "302e020100300506032b657004220420";
const keyFromSeed = (seed: string) =>
  keyPairOf(createPrivateKey({ key: hex(pkcs8Header + seed), format: "der", type: "pkcs8" }));

const key = keyFromSeed("07".repeat(32));
const identityPoint = `01${"00".repeat(31)}`;

describeReference("keys on published vectors", () => {
  it("reproduces every RFC 8032 key and signature", () => {
    const vectors = readReference("vectors", "ed25519", "rfc8032-7.1.json");
    assert.equal(vectors.length, 5);
    for (const { secretKey, publicKey, message, signature } of vectors) {
      const signer = keyFromSeed(secretKey);
      const expected = hex(signature).toString("base64url");
      assert.equal(signer.did, didFor(publicKey));
      assert.equal(signBytes(signer, hex(message)), expected);
      assert.equal(verifyBytes(signer.did, hex(message), expected), true);
      assert.equal(verifyBytes(signer.did, hex(`${message}00`), expected), false);
    }
  });

  it("derives every Ed25519 did:key from its seed", () => {
    const vectors = Object.entries<any>(readReference("vectors", "did-key", "ed25519-x25519.json"));
    assert.equal(vectors.length, 5);
    for (const [did, { seed }] of vectors) {
      assert.equal(keyFromSeed(seed).did, did);
      assert.deepEqual(parseDidKey(did), { ok: true, value: did });
    }
  });

  it("refuses every did:key of another kind of key", () => {
    const x25519 = Object.keys(readReference("vectors", "did-key", "x25519.json").didDocument);
    const secp256k1 = Object.keys(readReference("vectors", "did-key", "secp256k1.json"));
    assert.ok(x25519.length > 0 && secp256k1.length > 0);
    for (const did of [...x25519, ...secp256k1]) assert.match(errorOf(parseDidKey(did)), /another kind of key/);
  });
});

describe("a did:key", () => {
  it("is refused for each of the eight points of small order", () => {
    const points = [
      identityPoint,
      `ec${"ff".repeat(30)}7f`,
      "00".repeat(32),
      `${"00".repeat(31)}80`,
      ...["05", "85"].map((last) => `26e8958fc2b227b045c3f489f2ef98f0d5dfac05d3c63339b13802886d53fc${last}`),
      ...["7a", "fa"].map((last) => `c7176a703d4dd84fba3c0b760d10670f2a2053fa2c39ccc64ec7fd7792ac03${last}`),
    ];
    for (const point of points) assert.match(errorOf(parseDidKey(didFor(point))), /small order/);
  });

  it("is refused off the curve, and for a second spelling of a weak point", () => {
    for (const point of [
      `02${"00".repeat(31)}`,
      `ee${"ff".repeat(30)}7f`,
      `ed${"ff".repeat(30)}7f`,
      `01${"00".repeat(30)}80`,
    ]) {
      assert.match(errorOf(parseDidKey(didFor(point))), /not a point/);
    }
  });

  it("has one spelling", () => {
    for (const text of [`${key.did}\n`, `${key.did}#key`, key.did.replace(":z", ":z1"), key.did.slice(0, -1), ""]) {
      assert.equal(parseDidKey(text).ok, false, text);
    }
  });
});

describe("a signature", () => {
  const signed = signDocument(key, "onceward/test\0", { b: 1, a: 2 });

  it("covers the document, in any order, for one signer and one domain", () => {
    const { signature } = signed;
    const [reordered, edited] = [
      { signature, a: 2, b: 1 },
      { ...signed, b: 2 },
    ];
    assert.equal(verifyDocument(key.did, "onceward/test\0", reordered), true);
    assert.equal(verifyDocument(key.did, "onceward/test\0", edited), false);
    assert.equal(verifyDocument(key.did, "", signed), false);
    assert.equal(verifyDocument(generateKeyPair().did, "onceward/test\0", signed), false);
  });

  it("has one spelling", () => {
    const good = signBytes(key, hex("00"));
    const spareBitSet = good.slice(0, -1) + String.fromCharCode(good.charCodeAt(85) + 1);
    assert.deepEqual(Buffer.from(spareBitSet, "base64url"), Buffer.from(good, "base64url"));
    assert.deepEqual(
      [good, `${good}==`, spareBitSet, ""].filter((text) => verifyBytes(key.did, hex("00"), text)),
      [good],
    );
  });

  it("comes from a key that survives PEM, and only from an Ed25519 key", () => {
    for (const lineEnd of ["\n", "\r\n", "\r"]) {
      const parsed = parsePem(toPem(key).replaceAll("\n", lineEnd));
      assert.equal(parsed.ok && parsed.value.did, key.did);
    }
    const other = generateKeyPairSync("x25519").privateKey.export({ type: "pkcs8", format: "pem" }).toString();
    assert.match(errorOf(parsePem(other)), /not an Ed25519 key/);
    assert.match(errorOf(parsePem("text")), /PEM/);
  });
});

describe("a capability identifier", () => {
  const { did } = key;
  const name = fc.stringMatching(/^[a-z0-9][a-z0-9_/-]{0,127}$/);
  const ids: fc.Arbitrary<CapabilityId> = fc.oneof(
    fc.record({
      kind: fc.constant("registered"),
      name: fc.array(name, { minLength: 1, maxLength: 3 }).map((parts) => parts.join(".")),
    }),
    fc.record({
      kind: fc.constant("sovereign"),
      name,
      informal: fc.boolean(),
      anchorKind: fc.constantFrom("participant", "node", "org"),
      anchor: fc.constant(did),
    }),
    fc.record({
      kind: fc.constant("package"),
      name,
      scope: fc.constantFrom("package", "node", "peer"),
      authority: fc.constant(did),
      packageName: fc.stringMatching(/^[a-z0-9][a-z0-9-]{0,63}$/),
    }),
  );

  it("takes its scope from its namespace", () => {
    for (const [namespace, scope] of Object.entries({ pkg: "package", "node-pkg": "node", "peer-pkg": "peer" })) {
      const value = { kind: "package", name: "refund", scope, authority: did, packageName: "shop" };
      assert.deepEqual(parseCapabilityId(`refund@${namespace}:${did}/shop`), { ok: true, value });
    }
  });

  const refused = [
    ["~refund", /derived name/],
    ["~refund@pkg:KEY/shop", /cannot start with ~/],
    ["Refund@pkg:KEY/shop", /a capability's name/],
    [`${"a".repeat(129)}@pkg:KEY/shop`, /a capability's name/],
    ["refund@pkg:KEY", /a package's name/],
    ["refund@pkg:KEY/shop/more", /a package's name/],
    ["refund@pkg:KEY/shop\n", /a package's name/],
    ["refund@node:KEY/shop", /names no package/],
    ["refund@team:KEY/shop", /unknown namespace/],
    [`refund@pkg:${didFor(identityPoint)}/shop`, /small order/],
    ["a".repeat(513), /at most 512/],
    ["", /not a capability identifier/],
  ] as const;
  for (const [text, words] of refused) {
    it(`is refused as ${JSON.stringify(text.slice(0, 32))}`, () =>
      assert.match(errorOf(parseCapabilityId(text.replace("KEY", did))), words));
  }

  it("is read back as it was written", () => {
    fc.assert(
      fc.property(ids, (id) =>
        assert.deepEqual(parseCapabilityId(formatCapabilityId(id)), { ok: true, value: { ...id } }),
      ),
      runs,
    );
  });

  it("has one spelling, and any other text gets a reason", () => {
    const edited = fc
      .tuple(ids.map(formatCapabilityId), fc.nat(), fc.string({ maxLength: 2 }))
      .map(([text, offset, inserted]) => {
        const at = offset % text.length;
        return text.slice(0, at) + inserted + text.slice(at + 1);
      });
    const answers = fc.property(fc.oneof(edited, fc.string({ unit: "binary" })), (text) => {
      const parsed = parseCapabilityId(text);
      if (parsed.ok) assert.equal(formatCapabilityId(parsed.value), text);
      else assert.match(parsed.error, /^[ -~]+$/);
    });
    fc.assert(answers, runs);
  });
});
