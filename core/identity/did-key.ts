import { createPublicKey, type KeyObject } from "node:crypto";
import { Point } from "@noble/ed25519";
import { base58 } from "@scure/base";
import { LRUCache } from "lru-cache";
import { fail, ok, type Result } from "../result.js";

declare const vetted: unique symbol;

/** The `did:key` of a real Ed25519 public key that is not of small order. */
export type DidKey = `did:key:z${string}` & { readonly [vetted]: true };

const prefix = "did:key:z";
const multicodec = [0xed, 0x01] as const;

// Vetting a point costs as much as several signature checks.
const publicKeys = new LRUCache<string, KeyObject>({ max: 65_536 });

export function parseDidKey(text: string): Result<DidKey> {
  const key = vet(text);
  return key.ok ? ok(text as DidKey) : key;
}

export function publicKeyOf(did: DidKey): KeyObject {
  const key = vet(did);
  if (!key.ok) throw new TypeError(key.error);
  return key.value;
}

/** The identifier of an Ed25519 key pair, given either half. */
export function didOf(key: KeyObject): DidKey {
  const { x = "" } = key.export({ format: "jwk" });
  return (prefix + base58.encode(Uint8Array.of(...multicodec, ...Buffer.from(x, "base64url")))) as DidKey;
}

function vet(text: string): Result<KeyObject> {
  const known = publicKeys.get(text);
  if (known) return ok(known);
  if (!/^did:key:z[1-9A-HJ-NP-Za-km-z]{44,48}$/.test(text)) return fail("not the did:key of an Ed25519 key");
  const bytes = base58.decode(text.slice(prefix.length));
  if (bytes.length !== 34 || bytes[0] !== multicodec[0] || bytes[1] !== multicodec[1]) {
    return fail("the did:key holds another kind of key than Ed25519");
  }
  const raw = bytes.subarray(multicodec.length);
  try {
    // Anyone can sign for a key of small order, and OpenSSL would accept the signature.
    if (Point.fromBytes(raw).isSmallOrder()) return fail("the did:key is a weak Ed25519 key of small order");
  } catch {
    return fail("the did:key is not a point on the Ed25519 curve");
  }
  const x = Buffer.from(raw).toString("base64url");
  const key = createPublicKey({ format: "jwk", key: { kty: "OKP", crv: "Ed25519", x } });
  publicKeys.set(text, key);
  return ok(key);
}
