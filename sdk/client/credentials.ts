import { readFile } from "node:fs/promises";
import { lazyChecker } from "../../core/documents/checker.js";
import type { KeyPair } from "../../core/identity/signature.js";
import { parseJson } from "../../core/json/parse.js";
import { describeProblem } from "../../core/json/value.js";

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

const checkCredentials = lazyChecker<Credentials>({
  type: "object",
  required: ["address", "key"],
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

/** Reads the file that `onceward passport issue` or `onceward use approve` wrote. */
export async function readCredentials(path: string): Promise<Credentials> {
  const parsed = parseJson(new TextDecoder().decode(await readFile(path)));
  const checked = parsed.ok ? checkCredentials(parsed.value) : parsed;
  if (!checked.ok) throw new Error(`${path} is not a credentials file: ${describeProblem(checked.error)}`);
  return checked.value;
}
