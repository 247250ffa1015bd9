import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { serviceNames } from "../../core/identity/service.js";
import type { Certificate } from "../../wire/rpc/certificate.js";
import { Failure } from "../common/failure.js";
import { createPrivate, jsonText, readJson, readText, writePrivate } from "../common/files.js";
import { foundHost, genesisPath } from "./founding.js";
import { homePath } from "../common/home.js";
import { consoleKeyText, readConsoleKey } from "../console/key.js";
import { createAuthority, issueCertificate } from "./certificates.js";

/** Each Secret's files, by its name. */
export type Secrets = Record<string, Record<string, string>>;

/** What must be the same at every run. It stays in the home. */
interface Lasting {
  readonly authority: Certificate;
  readonly passwords: Readonly<Record<"owner" | "journal" | "lifecycle" | "redis", string>>;
  /** Which rotation named the services' roles. */
  readonly rotations?: number;
  /** The last rotation, even if it was undone. Its roles may exist, so their names are not used again. */
  readonly lastNamed?: number;
  /** What undoing that rotation goes back to. */
  readonly before?: Pick<Lasting, "passwords" | "rotations">;
}

/** Without `databaseUrl`, the Secrets are those of the trial overlay, which brings its own Postgres and Redis. */
export interface HostPlan {
  readonly namespace: string;
  readonly databaseUrl?: string | undefined;
  /** PEM text. */
  readonly databaseCa?: string | undefined;
  readonly redisUrl?: string | undefined;
  /** More names by which callers reach the host. */
  readonly names: readonly string[];
}

export const authorityPath = (): string => homePath("deployment", "ca.crt");

const databaseCaMount = "/etc/onceward/database/ca.crt";

const lastingPath = (): string => homePath("deployment", "lasting.json");
const password = (): string => randomBytes(24).toString("hex");
const roleOf = (service: string, rotations = 0): string => `onceward_${service}${rotations ? `_${rotations + 1}` : ""}`;

interface RoleChange {
  readonly roles: string[];
  /** Every other role that this home has named, since it cannot tell which of them were created, or locked. */
  readonly oldRoles: string[];
}

function changeRoles(change: (old: Lasting, lastNamed: number) => Lasting): RoleChange {
  if (!existsSync(lastingPath())) {
    throw new Failure(
      "usage",
      `${homePath()} has made no database roles: use the home where \`secrets host\` ran. \`onceward up\` needs none: change the owner's password, and restart it with the new URL`,
    );
  }
  const old = readJson(lastingPath()) as unknown as Lasting;
  const next = change(old, old.lastNamed ?? old.rotations ?? 0);
  writePrivate(lastingPath(), jsonText(next));
  const rolesAfter = (rotations?: number): string[] =>
    ["journal", "lifecycle"].map((service) => roleOf(service, rotations));
  const roles = rolesAfter(next.rotations);
  const named = Array.from({ length: (next.lastNamed ?? 0) + 1 }, (_, rotations) => rolesAfter(rotations)).flat();
  return { roles, oldRoles: named.filter((role) => !roles.includes(role)) };
}

/** A role has one password, so old and new replicas can work side by side only under two roles. */
export const rotateDatabaseRoles = (): RoleChange =>
  changeRoles(({ authority, passwords, rotations = 0 }, lastNamed) => ({
    authority,
    passwords: { ...passwords, journal: password(), lifecycle: password() },
    rotations: lastNamed + 1,
    lastNamed: lastNamed + 1,
    before: { passwords, rotations },
  }));

export const restoreDatabaseRoles = (): RoleChange =>
  changeRoles(({ authority, before }, lastNamed) => {
    if (!before) throw new Failure("usage", "there is no rotation to undo: only the last one can be, and only once");
    return { authority, ...before, lastNamed };
  });

async function readLasting(): Promise<Lasting> {
  const path = lastingPath();
  if (!existsSync(path)) {
    const passwords = { owner: password(), journal: password(), lifecycle: password(), redis: password() };
    createPrivate(path, jsonText({ authority: await createAuthority(), passwords } satisfies Lasting));
  }
  const lasting = readJson(path) as unknown as Lasting;
  writePrivate(authorityPath(), lasting.authority.cert);
  return lasting;
}

const clusterNames = (service: string, namespace: string): string[] =>
  ["", `.${namespace}`, `.${namespace}.svc`, `.${namespace}.svc.cluster.local`].map((suffix) => service + suffix);

/** `localhost` is for a forwarded port. Prometheus dials pods by address, and expects `onceward-monitor` of them all. */
const podNames = (service: string, namespace: string): string[] => [
  ...clusterNames(service, namespace),
  "localhost",
  "onceward-monitor",
];

/** In the layout that cert-manager writes, so that it can take over. */
async function tlsFiles(authority: Certificate, names: readonly string[]): Promise<Secrets[string]> {
  const { cert, key } = await issueCertificate(authority, names);
  return { "tls.crt": cert, "tls.key": key, "ca.crt": authority.cert };
}

export async function hostSecrets(plan: HostPlan): Promise<Secrets> {
  await foundHost();
  const lasting = await readLasting();
  const { authority, passwords } = lasting;
  const secrets: Secrets = {};
  for (const service of serviceNames) {
    const name = `onceward-${service}`;
    secrets[`${name}-key`] = {
      [`${service}.json`]: readText(homePath("services", `${service}.json`)),
      ...(service === "lifecycle" && { "genesis.json": readText(genesisPath()) }),
    };
    const names = podNames(name, plan.namespace);
    const isOuter = service !== "journal" && service !== "reconciler";
    secrets[`${name}-tls`] = await tlsFiles(authority, isOuter ? [...names, ...plan.names] : names);
  }
  if (plan.databaseUrl) {
    const redis = { url: plan.redisUrl ?? "" };
    return { ...secrets, ...databaseSecrets(plan.databaseUrl, plan.databaseCa, lasting), "onceward-redis": redis };
  }
  const ownerUrl = `postgres://onceward:${passwords.owner}@onceward-postgres:5432/onceward`;
  return {
    ...secrets,
    ...databaseSecrets(ownerUrl, authority.cert, lasting),
    "onceward-postgres": { password: passwords.owner },
    "onceward-postgres-tls": await tlsFiles(authority, clusterNames("onceward-postgres", plan.namespace)),
    "onceward-redis": {
      url: `rediss://:${passwords.redis}@onceward-redis:6379`,
      "redis.conf": `requirepass ${passwords.redis}\n`,
    },
    "onceward-redis-tls": await tlsFiles(authority, clusterNames("onceward-redis", plan.namespace)),
  };
}

/** Supabase's pooler finds the project by a suffix of the user's name, as in `postgres.PROJECT`. */
function projectOf({ username, hostname }: URL): string {
  const isPooled = hostname.endsWith(".pooler.supabase.com") || username.startsWith("postgres.");
  return (isPooled && /\.[^.]+$/.exec(username)?.[0]) || "";
}

function databaseSecrets(ownerUrl: string, ca: string | undefined, lasting: Lasting): Secrets {
  const secrets: Secrets = {};
  for (const user of ["owner", "journal", "lifecycle"] as const) {
    const url = new URL(ownerUrl);
    // A parameter would override the role and password that are set below.
    if (user !== "owner") {
      for (const parameter of ["user", "password"]) url.searchParams.delete(parameter);
      Object.assign(url, {
        username: roleOf(user, lasting.rotations) + projectOf(url),
        password: lasting.passwords[user],
      });
    }
    if (!url.searchParams.has("sslmode")) url.searchParams.set("sslmode", "verify-full");
    if (ca) url.searchParams.set("sslrootcert", databaseCaMount);
    secrets[`onceward-${user}-database`] = { url: url.href, "ca.crt": ca ?? "" };
  }
  return secrets;
}

export async function providerSecrets(name: string, hostname: string, files: Secrets[string]): Promise<Secrets> {
  return {
    [`${name}-provider`]: files,
    [`${name}-provider-tls`]: await tlsFiles((await readLasting()).authority, [hostname]),
  };
}

export async function consoleSecrets(namespace: string, names: readonly string[]): Promise<Secrets> {
  const name = "onceward-console";
  const key = { "console.json": consoleKeyText(readConsoleKey()) };
  const { authority } = await readLasting();
  return { [`${name}-key`]: key, [`${name}-tls`]: await tlsFiles(authority, [...podNames(name, namespace), ...names]) };
}

/** What `kubectl apply -f -` takes. */
export const asManifest = (secrets: Secrets, namespace: string): object => ({
  apiVersion: "v1",
  kind: "List",
  items: Object.entries(secrets).map(([name, files]) => ({
    apiVersion: "v1",
    kind: "Secret",
    metadata: { name, namespace, labels: { "app.kubernetes.io/part-of": "onceward" } },
    type: "tls.crt" in files ? "kubernetes.io/tls" : "Opaque",
    data: Object.fromEntries(Object.entries(files).map(([file, text]) => [file, Buffer.from(text).toString("base64")])),
  })),
});
