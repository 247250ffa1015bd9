import { existsSync, readdirSync, rmSync } from "node:fs";
import type { DidKey } from "../../core/identity/did-key.js";
import { serviceNames, type ServiceName } from "../../core/identity/service.js";
import { generateKeyPair, parsePem, toPem } from "../../core/identity/signature.js";
import { signSuccession } from "../../core/identity/succession.js";
import type { RunningKeys } from "../../platform/doctor/replicas.js";
import { certifyService, type Trust } from "../../wire/token.js";
import { Failure, must } from "../common/failure.js";
import { createPrivate, jsonText, readJson, writePrivate } from "../common/files.js";
import { filedCertifiers, readService, writeService } from "../hosting/founding.js";
import { homePath, keyPath, readKey } from "../common/home.js";

// A service's certificate never expires, so the only way to end one is to stop trusting the key that signed it. A
// rotation therefore replaces the host's key and every service's together. The host keeps its first key's name.

/** Each step can run beside the one before it, so replicas and providers take it up one at a time. */
const steps = {
  begin: { uses: "old", trusts: ["old", "next"] },
  switch: { uses: "next", trusts: ["old", "next"] },
  finish: { uses: "next", trusts: ["next"] },
  cancel: { uses: "old", trusts: ["old"] },
} as const;

export type RotationStep = keyof typeof steps;

type CertifiedKey = Readonly<{ key: string; certificate: string }>;

interface KeySet {
  readonly trust: Trust;
  readonly services: Readonly<Record<ServiceName, CertifiedKey>>;
}

/** Kept in the home until the last step, so that a step can be repeated or taken back. */
interface Rotation {
  readonly old: KeySet;
  readonly next: KeySet;
  /** The next key of the host, in PEM. */
  readonly nodeKey: string;
  readonly hasSwitched: boolean;
}

export interface Rotated {
  /** The keys whose certificates now count. */
  readonly certifiers: readonly DidKey[];
  /** The key that signs envelopes and webhooks' notices after the switch. */
  readonly gatewayKey: DidKey | undefined;
  /** The host's next key, if the old one was not there to vouch for it. */
  readonly unlinkedKey: DidKey | undefined;
  /** The providers' credentials files that were changed. */
  readonly providerFiles: readonly string[];
}

const rotationPath = (): string => homePath("rotation.json");

/** A replica that is two steps behind would refuse those that take this step, or be refused by them. */
function demandRestarts(rotation: Rotation, step: RotationStep, running: readonly RunningKeys[]): void {
  const { uses, trusts } = steps[step];
  const believed: string[] = trusts.flatMap((set) =>
    Object.values(rotation[set].services).map(({ key }) => must(parsePem(key)).did),
  );
  const behind = running.filter(
    ({ key, certifiers }) =>
      !believed.includes(key) || !rotation[uses].trust.certifiers.every((each) => certifiers.includes(each)),
  );
  if (behind.length === 0) return;
  const names = behind.map(({ subject }) => subject).join(", ");
  throw new Failure("usage", `these have not restarted since the last step, so this one would stop calls: ${names}`);
}

/** `running` are the replicas that could be asked. */
export async function rotateKeys(step: RotationStep, running: readonly RunningKeys[]): Promise<Rotated> {
  const { host } = readService("gateway");
  if (!existsSync(rotationPath())) {
    if (step !== "begin") throw new Failure("usage", "no rotation is under way", "onceward rotate begin");
    createPrivate(rotationPath(), jsonText(await newRotation(host)));
  }
  const rotation = readJson(rotationPath()) as unknown as Rotation;
  if (step === "finish" && !rotation.hasSwitched) {
    throw new Failure("usage", "the services still use their old keys", "onceward rotate switch");
  }
  if (step === "cancel" && rotation.hasSwitched) {
    throw new Failure("usage", "the services use their new keys: switch them back first", "onceward rotate begin");
  }
  demandRestarts(rotation, step, running);

  const trusted = steps[step].trusts.map((set) => rotation[set].trust);
  const certifiers = trusted.flatMap((each) => each.certifiers);
  const { successions = [] } = rotation[steps[step].uses].trust;
  const trust = { certifiers, gateways: trusted.flatMap((each) => each.gateways ?? []), successions };
  // `hasSwitched` is written as true only after every file has its new key, so it stays right if this process is cut
  // short.
  const record = (hasSwitched: boolean): void => writePrivate(rotationPath(), jsonText({ ...rotation, hasSwitched }));
  if (step === "begin") record(false);
  for (const service of serviceNames) {
    writeService(service, { host, ...rotation[steps[step].uses].services[service], trust });
  }
  const providerFiles = tellProviders(host, certifiers);
  if (step === "switch") record(true);
  if (step === "finish") writePrivate(keyPath("node"), rotation.nodeKey);
  if (step === "finish" || step === "cancel") rmSync(rotationPath());
  if (step === "cancel") return { certifiers, gatewayKey: undefined, unlinkedKey: undefined, providerFiles };
  const next = rotation.next.trust;
  const unlinkedKey = next.certifiers.find((key) => key !== next.successions?.at(-1)?.to);
  return { certifiers, gatewayKey: next.gateways?.[0], unlinkedKey, providerFiles };
}

/** What a new provider should trust. The running host lacks this home's last step until it has restarted. */
export function certifiersAhead(host: DidKey, running: readonly string[]): readonly string[] {
  const own = filedCertifiers(host) ?? [];
  // With no key in common, this home is a copy from before some rotation.
  return own.some((key) => (running.length > 0 ? running.includes(key) : key === host)) ? own : running;
}

/** If the old private key of the host is lost, it goes on without a succession. */
async function newRotation(host: DidKey): Promise<Rotation> {
  const node = generateKeyPair();
  const old = {} as Record<ServiceName, CertifiedKey>;
  const next = { ...old };
  for (const service of serviceNames) {
    const { key, certificate = "" } = readService(service).identity;
    old[service] = { key: toPem(key), certificate };
    const made = generateKeyPair();
    next[service] = { key: toPem(made), certificate: await certifyService(node, service, made.did) };
  }
  const { certifiers = [host], successions = [] } = readService("gateway").identity.trust ?? {};
  const oldNode = existsSync(keyPath("node")) ? readKey("node") : undefined;
  const link = oldNode && certifiers.includes(oldNode.did) ? [signSuccession(oldNode, host, node.did)] : [];
  const setOf = (services: KeySet["services"], trust: Trust): KeySet => ({
    services,
    trust: { ...trust, gateways: [must(parsePem(services.gateway.key)).did] },
  });
  return {
    old: setOf(old, { certifiers, successions }),
    next: setOf(next, { certifiers: [node.did], successions: [...successions, ...link] }),
    nodeKey: toPem(node),
    hasSwitched: false,
  };
}

function tellProviders(host: DidKey, certifiers: readonly DidKey[]): string[] {
  const folder = homePath("providers");
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: "utf8" }) : [];
  return names
    .filter((name) => name.endsWith(".json"))
    .map((name) => homePath("providers", name))
    .filter((path) => {
      const file = readJson(path) as { readonly host?: string };
      if (file.host === host) writePrivate(path, jsonText({ ...file, certifiers }));
      return file.host === host;
    });
}
