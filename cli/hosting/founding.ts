import { existsSync } from "node:fs";
import { createGenesis, type Genesis } from "../../core/authority/acts/act.js";
import type { DidKey } from "../../core/identity/did-key.js";
import { serviceNames, type ServiceName } from "../../core/identity/service.js";
import { generateKeyPair, parsePem, toPem } from "../../core/identity/signature.js";
import { certifyService, type Identity, type Trust } from "../../wire/token.js";
import { Failure, must } from "../common/failure.js";
import { createPrivate, jsonText, readJson, writePrivate } from "../common/files.js";
import { ensureKey, homePath } from "../common/home.js";

/** All that one service needs in order to run. */
type ServiceFile = Readonly<{ host: DidKey; key: string; certificate: string; trust?: Trust }>;

const servicePath = (service: ServiceName): string => homePath("services", `${service}.json`);

export const genesisPath = (): string => homePath("genesis.json");

/**
 * Makes a host's keys and its genesis, unless the home has them, and says whether it did. Each file goes to its first
 * writer and the genesis comes last, so two that run at once agree, and one that was killed can be run again.
 */
export async function foundHost(): Promise<boolean> {
  if (existsSync(genesisPath())) return false;
  const node = ensureKey("node");
  const services = {} as Record<ServiceName, DidKey>;
  for (const service of serviceNames) {
    const key = generateKeyPair();
    const file = { host: node.did, key: toPem(key), certificate: await certifyService(node, service, key.did) };
    createPrivate(servicePath(service), jsonText(file satisfies ServiceFile));
    services[service] = readService(service).identity.key.did;
  }
  ensureKey("signer");
  const founders = { node, operator: ensureKey("operator"), recovery: ensureKey("recovery").did, services };
  createPrivate(genesisPath(), jsonText(createGenesis(founders, Date.now())));
  return true;
}

export const readGenesis = (): Genesis => readFounded(genesisPath()) as Genesis;

export function readService(service: ServiceName): { readonly host: DidKey; readonly identity: Identity } {
  const path = servicePath(service);
  const { host, key, certificate, trust } = readFounded(path) as ServiceFile;
  return { host, identity: { key: must(parsePem(key), path), certificate, trust } };
}

/** The keys that this home's services trust. Undefined if it is not that host's home, or has seen no rotation. */
export function filedCertifiers(host: string): readonly string[] | undefined {
  const filed = existsSync(servicePath("gateway")) ? readService("gateway") : undefined;
  return filed?.host === host ? filed.identity.trust?.certifiers : undefined;
}

export const writeService = (service: ServiceName, file: ServiceFile): void =>
  writePrivate(servicePath(service), jsonText(file));

function readFounded(path: string): unknown {
  if (existsSync(path)) return readJson(path);
  throw new Failure("usage", `${path} is missing: copy it from the home where \`onceward init\` made this host`);
}
