import { createGenesis } from "../../core/authority/act.js";
import type { DidKey } from "../../core/identity/did-key.js";
import { serviceNames, type ServiceName } from "../../core/identity/service.js";
import { generateKeyPair, type KeyPair } from "../../core/identity/signature.js";

export const newDid = () => generateKeyPair().did;

/** Fresh keys for a host, and its genesis. */
export function newFounders() {
  const [node, operator, recovery] = [generateKeyPair(), generateKeyPair(), generateKeyPair()];
  const byService = <T>(value: (name: ServiceName) => T) =>
    Object.fromEntries(serviceNames.map((name) => [name, value(name)])) as Record<ServiceName, T>;
  const services = byService<KeyPair>(generateKeyPair);
  const dids = byService<DidKey>((name) => services[name].did);
  const genesis = createGenesis({ node, operator, recovery: recovery.did, services: dids });
  return { node, operator, recovery, services, genesis };
}
