import { existsSync, rmSync } from "node:fs";
import { isLoopback, parseAddress } from "../core/address.js";
import type { PassportDocument } from "../core/documents/types.js";
import type { DidKey } from "../core/identity/did-key.js";
import { generateKeyPair, parsePem, toPem } from "../core/identity/signature.js";
import { parseCredentials, type CredentialsFile } from "../sdk/client/credentials.js";
import type { Admin } from "./admin.js";
import { Failure, must } from "./failure.js";
import { jsonText, readText, writePrivate } from "./files.js";
import { listGrants, type GrantKind } from "./grants.js";
import { didOption, option } from "./options.js";

export interface GranteeFlags {
  readonly key?: DidKey;
  readonly out?: string;
  readonly address?: string;
}

export const granteeOptions = [
  didOption("--key <did>", "Their own key, from `onceward key new` (default: the one they have here, or a new one)"),
  option("--out <file>", "Their credentials file (default: NAME.credentials.json)"),
  option("--address <address>", "The host's gRPC address as they reach it (default: as you do)"),
];

/** Someone other than the operator who is to get a grant, and the file that lets them call. */
export interface Grantee {
  readonly holder: DidKey;
  readonly path: string;
  readonly file: CredentialsFile;
}

/**
 * A name keeps its key from grant to grant. The host tells a retry from a new call by the caller's key, so a new key
 * under an old name would let a retry run again.
 */
export async function findGrantee(admin: Admin, kind: GrantKind, name: string, flags: GranteeFlags): Promise<Grantee> {
  const named = (await listGrants(admin, kind, { name })).at(-1)?.holder as DidKey | undefined;
  return granteeOf(admin, name, named, flags);
}

/** `named` is the key that the host already knows by this name. */
export function granteeOf(admin: Admin, name: string, named: DidKey | undefined, flags: GranteeFlags): Grantee {
  const { host, address, ca, meshTls } = admin.location;
  if (flags.address) must(parseAddress(flags.address, meshTls ?? false), "--address");
  const path = flags.out ?? `${name}.credentials.json`;
  const earlier = existsSync(path) ? must(parseCredentials(readText(path)), path) : undefined;
  const filed = earlier?.key === undefined ? undefined : must(parsePem(earlier.key), path).did;
  const fresh = generateKeyPair();
  const holder = flags.key ?? named ?? filed ?? fresh.did;
  if (earlier && (earlier.host !== host || (filed ?? holder) !== holder)) {
    throw new Failure("usage", `${path} holds credentials for another host or key: choose another file with --out`);
  }
  const key = holder === fresh.did ? toPem(fresh) : earlier?.key;
  // A public address was chosen on purpose. One on loopback is only where a local host happened to listen.
  const chosen = earlier && !isLoopback(URL.parse(earlier.address)?.hostname ?? "") ? earlier.address : undefined;
  const file = { address: flags.address ?? chosen ?? address, host, key, ca, meshTls };
  return { holder, path, file: { ...file, passports: earlier?.passports } };
}

/** Runs the act that grants. The key is on disk first, so that no grant can go to a key that was lost. */
export async function grantTo(
  { path, file }: Grantee,
  passports: readonly PassportDocument[],
  submit: () => Promise<number>,
): Promise<number> {
  const isNew = !existsSync(path);
  writePrivate(path, jsonText(file));
  const position = await submit().catch((error: unknown) => {
    if (isNew && error instanceof Failure && error.kind === "refused") rmSync(path);
    throw error;
  });
  if (passports.length > 0) writePrivate(path, jsonText(withPassports(file, passports)));
  return position;
}

function withPassports(file: CredentialsFile, passports: readonly PassportDocument[]): CredentialsFile {
  const others = ((file.passports ?? []) as PassportDocument[]).filter(
    (old) => !passports.some(({ capability_id }) => capability_id === old.capability_id),
  );
  return { ...file, passports: [...others, ...passports] };
}

export const describeFile = ({ path, file }: Grantee): string =>
  file.key
    ? `Give them ${path}. It holds their private key, so send it as you would a password.`
    : `Give them ${path}. It holds no key: they use it with the one that they have.`;
