import { readFile } from "node:fs/promises";
import { lazyChecker } from "../../core/documents/checker.js";
import { parseDidKey } from "../../core/identity/did-key.js";
import { parsePem, type KeyPair } from "../../core/identity/signature.js";
import { parseJson } from "../../core/json/parse.js";
import { describeProblem } from "../../core/json/value.js";
import { fail, type Result } from "../../core/result.js";
import type { DialOptions } from "../../wire/rpc/dial.js";

/** Where a host is, and who is calling it. */
export interface Credentials {
  /** The host's gRPC origin, such as `https://host.example:7421`. */
  readonly address: string;
  /** The host's `did:key`. By default the node that issued the passports. */
  readonly host?: string | undefined;
  /** The caller's private key, in PEM or parsed. */
  readonly key: string | KeyPair;
  /** A partner's passports, each a document or its JSON text. */
  readonly passports?: readonly (object | string)[] | undefined;
  /** PEM certificates to trust instead of the system's. */
  readonly ca?: string | undefined;
  /** States that a mesh provides TLS, so that plain text may leave loopback. */
  readonly meshTls?: boolean | undefined;
}

/** The file has no key if its holder made their own. */
export type CredentialsFile = Omit<Credentials, "key"> & { readonly key?: string | undefined };

const checkFile = lazyChecker<CredentialsFile>({
  type: "object",
  required: ["address"],
  additionalProperties: false,
  properties: {
    address: { type: "string" },
    host: { type: "string" },
    key: { type: "string" },
    passports: { type: "array", items: { type: "object" } },
    ca: { type: "string" },
    meshTls: { type: "boolean" },
  },
});

export function parseCredentials(text: string): Result<CredentialsFile> {
  const parsed = parseJson(text);
  const checked = parsed.ok ? checkFile(parsed.value) : parsed;
  return checked.ok ? checked : fail(`not a credentials file: ${describeProblem(checked.error)}`);
}

/** Reads the file that `onceward passport issue` or `use approve` wrote. Pass `key` if you made your own. */
export async function readCredentials(path: string, key?: Credentials["key"]): Promise<Credentials> {
  const file = parseCredentials(new TextDecoder().decode(await readFile(path)));
  if (!file.ok) throw new Error(`${path}: ${file.error}`);
  const own = key ?? file.value.key;
  if (own === undefined) throw new Error(`${path}: it holds no key, so it needs the one that it was issued to`);
  return { ...file.value, key: own };
}

export function usable<T>(what: string, parsed: Result<T>): T {
  if (!parsed.ok) throw new Error(`${what} in the credentials is unusable: ${parsed.error}`);
  return parsed.value;
}

/** Throws if the key or the host is unusable. */
export function dialOptionsOf({ address, host = "", key, ca, meshTls }: Credentials): DialOptions {
  const identity = { key: typeof key === "string" ? usable("key", parsePem(key)) : key };
  return { address, ca, meshTls, identity, peer: { kind: "host", host: usable("host", parseDidKey(host)) } };
}
