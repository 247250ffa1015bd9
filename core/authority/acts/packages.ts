import type { PackageSummary } from "../../package/summary.js";
import { fail, ok, type Result } from "../../result.js";
import { packageKeyOf, type InstalledPackage, type PackageKey, type Snapshot } from "../snapshot.js";
import type { Ruling } from "./context.js";

/** This also bounds the tombstones and approval floors, which are never dropped. */
const revisionsMax = 65_536;

export function findPackage(snapshot: Snapshot, key: PackageKey): Result<InstalledPackage> {
  const installed = snapshot.packages.get(key);
  return installed ? ok(installed) : fail(`the package ${key} has not been imported`);
}

/** Why this host will have nothing to do with a revision, if it won't. */
export function revisionFault(snapshot: Snapshot, { digest, signer, name }: PackageSummary): string | undefined {
  if (snapshot.revisions.get(digest)?.revoked) {
    return `this revision of ${name} was revoked for good: build a new one, with another version`;
  }
  return snapshot.signers.get(signer)?.trusted ? undefined : `the signer of ${name}, ${signer}, is not trusted`;
}

export function importPackage(snapshot: Snapshot, digest: string, summary: PackageSummary | undefined): Ruling {
  if (!summary) return fail("the package must be sent with the act that imports it");
  if (summary.digest !== digest) return fail("the package that was sent is not the one that the act names");
  const fault = revisionFault(snapshot, summary);
  if (fault) return fail(fault);
  if (snapshot.packages.get(packageKeyOf(summary))?.revisions.at(-1) === digest) return ok([]);
  if (snapshot.revisions.size >= revisionsMax) return fail(`a host keeps at most ${revisionsMax} package revisions`);
  return ok([{ kind: "imported", summary }]);
}

export function deactivate(snapshot: Snapshot, key: PackageKey): Ruling {
  const installed = findPackage(snapshot, key);
  return installed.ok ? ok(installed.value.active ? [{ kind: "deactivated", package: key }] : []) : installed;
}

/**
 * Revoking the revision that was activated last retires the package: every grant for any of its capabilities is void,
 * the suspended ones too. Revoking another revision spares the grants that the last one serves.
 */
export function revokePackage(snapshot: Snapshot, packageDigest: string): Ruling {
  const revision = snapshot.revisions.get(packageDigest);
  const installed = revision && snapshot.packages.get(packageKeyOf(revision.summary));
  if (!revision || !installed) return fail(`no package with the digest ${packageDigest} has been imported`);
  if (revision.revoked) return ok([]);

  const idsOf = (digest = ""): string[] =>
    snapshot.revisions.get(digest)?.summary.capabilities.map(({ id }) => id) ?? [];
  const latestDigest = installed.latest?.package.digest;
  if (latestDigest !== packageDigest) {
    const tombstones = idsOf(packageDigest).filter((id) => !idsOf(latestDigest).includes(id));
    return ok([{ kind: "revoked", packageDigest, tombstones }]);
  }
  const tombstones = [...new Set(installed.revisions.flatMap((digest) => idsOf(digest)))];
  return ok([
    { kind: "deactivated", package: installed.key },
    { kind: "revoked", packageDigest, tombstones },
  ]);
}
