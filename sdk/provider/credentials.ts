import { parseAddress, type Address } from "../../core/address.js";
import { parseDidKey, type DidKey } from "../../core/identity/did-key.js";
import { parsePem, type KeyPair } from "../../core/identity/signature.js";
import { isJsonObject } from "../../core/json/value.js";
import { fail, ok, type Result } from "../../core/result.js";

/** The JSON file that `ONCEWARD_PROVIDER_CREDENTIALS` names. It holds a private key. */
export interface ProviderCredentials {
  /** The `did:key` of the one host that this provider answers. */
  readonly host: string;
  /** The component's private key, in PEM. */
  readonly key: string;
  /** The http(s) origin that the host dials. */
  readonly address: string;
  /** The gRPC address of the host's admission service, for base capabilities. */
  readonly admission?: string | undefined;
}

export interface Credentials {
  readonly host: DidKey;
  readonly key: KeyPair;
  readonly address: Address;
  readonly admission: string | undefined;
}

export function parseCredentials(document: unknown, meshTls: boolean): Result<Credentials> {
  if (!isJsonObject(document)) return fail('they must be a JSON object with "host", "key" and "address"');
  const member = <T>(name: keyof ProviderCredentials, parse: (text: string) => Result<T>): Result<T> => {
    const text = document[name];
    const parsed = typeof text === "string" ? parse(text) : fail("it must be a string");
    return parsed.ok ? parsed : fail(`"${name}": ${parsed.error}`);
  };
  const host = member("host", parseDidKey);
  if (!host.ok) return host;
  const key = member("key", parsePem);
  if (!key.ok) return key;
  const address = member("address", (text) => parseAddress(text, meshTls));
  if (!address.ok) return address;
  const admission = document.admission as string | undefined;
  const dialled = admission === undefined ? undefined : member("admission", (text) => parseAddress(text, meshTls));
  if (dialled?.ok === false) return dialled;
  return ok({ host: host.value, key: key.value, address: address.value, admission });
}
