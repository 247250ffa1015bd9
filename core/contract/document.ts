import type { Digest } from "../json/canonical.js";

export const schemaDialect = "https://json-schema.org/draft/2020-12/schema";

/** A file of the package, pinned by the digest of its canonical text. */
export type PinnedMember = { readonly path: string; readonly digest: Digest };

/** `package-capability-contract.v1`. Its digest is taken as delivered, so no `refs` and an empty `refs` differ. */
export type ContractDocument = {
  readonly schema: "package-capability-contract.v1";
  readonly "schema/v": 1;
  readonly "schema/dialect": typeof schemaDialect;
  readonly "input/schema": PinnedMember;
  readonly "output/schema": PinnedMember;
  readonly refs?: Readonly<Record<string, Digest>>;
};

export const contractPins = (contract: ContractDocument): PinnedMember[] => [
  contract["input/schema"],
  contract["output/schema"],
  ...Object.entries(contract.refs ?? {}).map(([path, digest]) => ({ path, digest })),
];

/** Every schema file that the contract needs, each once. */
export const contractMemberPaths = (contract: ContractDocument): string[] => [
  ...new Set(contractPins(contract).map(({ path }) => path)),
];
