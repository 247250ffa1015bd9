import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { parseAllDocuments } from "yaml";
import { packagePath } from "../../platform/package-path.js";
import { findProgram } from "../support/programs.js";

export const run = promisify(execFile);

export const findKustomize = () => findProgram("kustomize", "kustomize");

/** The objects of a folder under deploy/k8s. */
export async function render(folder: string): Promise<any[]> {
  const { stdout } = await run(findKustomize()!, ["build", packagePath("deploy/k8s", folder)]);
  return parseAllDocuments(stdout).map((document) => document.toJS());
}

export const workloadsOf = (objects: any[]) => objects.filter(({ spec }) => spec?.template);
