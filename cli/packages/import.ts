import { existsSync } from "node:fs";
import type { PackageView } from "../../core/authority/view.js";
import type { PackageSummary } from "../../core/package/summary.js";
import type { InspectedPackage, VerifiedPackage } from "../../core/package/verify.js";
import { withAdmin, type Admin } from "../admin.js";
import { Failure } from "../failure.js";
import { writePrivate } from "../files.js";
import { homePath, keyPath, readKey } from "../home.js";
import { note, shellWord } from "../terminal.js";
import { buildSource, calledPackages, isFolder, readPackageFile, readSource, type Source } from "./source.js";

export const viewCallees = (admin: Admin, source: Source): Promise<PackageView[]> =>
  Promise.all(calledPackages(source).map((name) => admin.viewPackage(name)));

/** Needs a host only if the package calls others. */
export async function buildFolder(
  folder: string,
  { as = "operator", signer }: { readonly as?: string; readonly signer?: string },
): Promise<InspectedPackage> {
  const source = readSource(folder);
  const callees = calledPackages(source).length > 0 ? await withAdmin(as, (admin) => viewCallees(admin, source)) : [];
  return buildSource(source, callees, signer);
}

/** Builds a folder, or verifies a signed file. */
export async function loadPackage(admin: Admin, path: string): Promise<VerifiedPackage> {
  if (!isFolder(path)) return readPackageFile(path);
  const source = readSource(path);
  return buildSource(source, await viewCallees(admin, source));
}

/** The home's copy of an imported revision, which its provider reads. */
export const storedPackagePath = ({ name, digest }: PackageSummary): string =>
  homePath("packages", `${name}-${digest.slice(-12)}.onceward.json`);

export async function importPackage(admin: Admin, { summary, text }: VerifiedPackage, path: string): Promise<number> {
  await checkSigner(admin, summary, path);
  const position = await admin.submit({ kind: "import-package", packageDigest: summary.digest }, text);
  writePrivate(storedPackagePath(summary), text);
  return position;
}

/** The home's own signer is trusted on first use. Any other, and any that was distrusted, takes an act of its own. */
async function checkSigner(admin: Admin, { name, signer }: PackageSummary, path: string): Promise<void> {
  const { signers } = await admin.lifecycle.getHost({});
  const known = signers.find(({ key }) => key === signer);
  if (known?.trusted) return;
  if (known)
    throw new Failure(
      "refused",
      `${known.name}, who signed ${name}, is distrusted`,
      `onceward signer trust ${known.name}`,
    );
  if (!existsSync(keyPath("signer")) || readKey("signer").did !== signer) {
    const remedy = `onceward signer trust ${name}-author --package ${shellWord(path)}`;
    throw new Failure("refused", `${name} was signed by ${signer}, whom this host does not trust`, remedy);
  }
  const local = signers.some((other) => other.name === "local") ? `local-${signer.slice(-6).toLowerCase()}` : "local";
  await admin.submit({ kind: "trust-signer", key: signer, name: local });
  note(`Trusted this home's signing key, as ${local}.`);
}
