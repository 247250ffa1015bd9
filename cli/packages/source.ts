import { statSync } from "node:fs";
import { join } from "node:path";
import type { PackageView } from "../../core/authority/view.js";
import { parseJson } from "../../core/json/parse.js";
import { describeProblem } from "../../core/json/value.js";
import { buildPackage, checkManifest, manifestFile, type Manifest, type ReadFile } from "../../core/package/build.js";
import { verifyPackage, type InspectedPackage, type VerifiedPackage } from "../../core/package/verify.js";
import { fail, ok } from "../../core/result.js";
import { Failure, must } from "../failure.js";
import { readJson, readText, tryReadText } from "../files.js";
import { ensureKey, readKey } from "../home.js";

export interface Source {
  readonly folder: string;
  readonly manifest: Manifest;
}

export const isFolder = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;

export const readPackageFile = (path: string): VerifiedPackage => must(verifyPackage(readText(path)), path);

export function readSource(folder: string): Source {
  if (!isFolder(folder)) throw new Failure("usage", `${folder} is not a folder`, `onceward package init ${folder}`);
  return { folder, manifest: must(checkManifest(readJson(join(folder, manifestFile))), folder) };
}

/** The other packages that the manifest calls. Only a host knows their identifiers and contracts. */
export function calledPackages({ manifest }: Source): string[] {
  const names = Object.values(manifest.capabilities)
    .flatMap(({ calls = [] }) => calls.map((call) => (typeof call === "string" ? call : call.name)))
    .flatMap((name) => (name.includes("/") ? name.split("/", 1) : []));
  return [...new Set(names)].filter((name) => name !== manifest.name);
}

export function buildSource(source: Source, callees: readonly PackageView[], signerName?: string): InspectedPackage {
  const readFile: ReadFile = (path) => {
    const text = tryReadText(join(source.folder, path));
    if (!text.ok) return text;
    const parsed = parseJson(text.value);
    return parsed.ok ? parsed : fail(describeProblem(parsed.error));
  };
  const signer = signerName === undefined ? ensureKey("signer") : readKey(signerName);
  const built = buildPackage(source.manifest as never, readFile, signer, (packageName, name) => {
    const provided = callees.find((view) => view.package.name === packageName)?.package.capabilities;
    const callee = provided?.find((capability) => capability.name === name);
    return callee ? ok(callee) : fail(`the host's package ${packageName} has no capability ${name}`);
  });
  return must(built, source.folder);
}
