import { createPrivateKey, generateKeyPairSync, sign, verify, type KeyObject } from "node:crypto";
import { canonicalText } from "../json/canonical.js";
import { fail, ok, type Result } from "../result.js";
import { didOf, publicKeyOf, type DidKey } from "./did-key.js";

export interface KeyPair {
  readonly did: DidKey;
  readonly privateKey: KeyObject;
}

export interface Signature {
  readonly alg: "ed25519";
  /** 86 base64url characters. */
  readonly value: string;
}

export type Signed<T> = T & { readonly signature: Signature };

/**
 * Starts the signed bytes of each format of our own, so that a signature for one can never pass for another.
 * Published formats, such as passports, have the empty prefix.
 */
export type Domain = "" | `onceward/${string}\0`;

export function generateKeyPair(): KeyPair {
  // Through PEM, because Node 20 can deadlock exporting a JWK from a freshly generated key object.
  const { privateKey: pem } = generateKeyPairSync("ed25519", {
    privateKeyEncoding: { type: "pkcs8", format: "pem" },
    publicKeyEncoding: { type: "spki", format: "pem" },
  });
  return keyPairOf(createPrivateKey(pem));
}

export const keyPairOf = (privateKey: KeyObject): KeyPair => ({ did: didOf(privateKey), privateKey });

export const toPem = ({ privateKey }: KeyPair): string =>
  privateKey.export({ type: "pkcs8", format: "pem" }).toString();

export function parsePem(pem: string): Result<KeyPair> {
  try {
    // The standard allows a bare carriage return to end a line, and OpenSSL does not.
    const key = createPrivateKey(pem.replace(/\r\n?/g, "\n"));
    return key.asymmetricKeyType === "ed25519" ? ok(keyPairOf(key)) : fail("the private key is not an Ed25519 key");
  } catch {
    return fail("not an unencrypted private key in PEM form");
  }
}

export const signBytes = (key: KeyPair, bytes: Uint8Array): string =>
  sign(null, bytes, key.privateKey).toString("base64url");

/** As `signBytes`, on another thread: for a path that signs with every answer. */
export const signBytesAside = (key: KeyPair, bytes: Uint8Array): Promise<string> =>
  new Promise((resolve, reject) =>
    sign(null, bytes, key.privateKey, (error, signature) =>
      error ? reject(error) : resolve(signature.toString("base64url")),
    ),
  );

/** Accepts one spelling of each signature: no padding, and no spare bits set. */
export function verifyBytes(signer: DidKey, bytes: Uint8Array, signature: string): boolean {
  if (!/^[A-Za-z0-9_-]{85}[AQgw]$/.test(signature)) return false;
  return verify(null, bytes, publicKeyOf(signer), Buffer.from(signature, "base64url"));
}

/** Signs the domain prefix followed by the document's canonical text. */
export function signDocument<T extends object>(key: KeyPair, domain: Domain, document: T): Signed<T> {
  const value = signBytes(key, Buffer.from(domain + canonicalText(document)));
  return { ...document, signature: { alg: "ed25519", value } };
}

export function verifyDocument(signer: DidKey, domain: Domain, { signature, ...document }: Signed<object>): boolean {
  return verifyBytes(signer, Buffer.from(domain + canonicalText(document)), signature.value);
}
