import type { ManifestCapability } from "../documents/manifest.js";
import { toPointer } from "../json/pointer.js";
import { describeProblem, type Problem } from "../json/value.js";

export const manifestFile = "onceward.json";

/** What is wrong with a package. An operator is told the capability, and an author the place in the manifest. */
export interface Fault {
  readonly message: string;
  readonly capability?: string;
  /** The manifest member that mends it. */
  readonly part?: keyof ManifestCapability;
}

export const inFile = (path: string, problem: Problem): string => `${path}: ${describeProblem(problem)}`;

export const faultForOperator = ({ message, capability }: Fault): string =>
  capability === undefined ? message : `capability ${capability}: ${message}`;

export const faultForAuthor = ({ message, capability, part }: Fault): string =>
  capability === undefined || part === undefined
    ? message
    : inFile(manifestFile, { pointer: toPointer(["capabilities", capability, part]), message });
