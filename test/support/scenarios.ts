import { generateKeyPair } from "../../core/identity/signature.js";
import { gist, makeRequest } from "./caller.js";
import type { HostUnderTest } from "./host.js";
import { capabilityOf } from "./operator.js";

export const echo = (input) => input;

export const irreversible = { effects: { sent: { class: "irreversible-external", reconcile: false } } };

export const keyOf = ({ summary }) => `${summary.signer}/${summary.name}` as const;

/** One call by a raw caller that presents no passport. */
export const callAs = (caller, built, name: string, input: unknown = {}, options = {}): Promise<any> =>
  caller.invoke(makeRequest(capabilityOf(built, name), input, options));

/** The gist of a new call by a partner or a holder. */
export const tryCall = async (caller, input: unknown = {}, options = {}) =>
  gist(await caller.invoke(caller.request(input, options)));

/** The names in a caller's guidance. */
export async function listed(caller, passports: object[] = []): Promise<string[]> {
  const { capabilities } = await caller.admission.listCapabilities({
    passports: passports.map((passport) => JSON.stringify(passport)),
  });
  return capabilities.map(({ capabilityId }) => capabilityId.split("@")[0]).sort();
}

export async function enrol(host: HostUnderTest, name: string, rights: any[]) {
  const key = generateKeyPair();
  await host.operator.act({ kind: "enrol-staff", key: key.did, name, rights });
  return key;
}
