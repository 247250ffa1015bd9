import type { Json, Problem } from "../json/value.js";
import type { Result } from "../result.js";
import { lazyChecker, type Checker } from "./checker.js";
import type { DocumentKind, DocumentOf } from "./types.js";

const checkerOf = <T>(name: string): Checker<T> => lazyChecker({ $ref: `${name}.schema.json` });

const checkers: { readonly [Kind in DocumentKind]: Checker<DocumentOf<Kind>> } = {
  contract: checkerOf("package-capability-contract.v1"),
  "component-contract": checkerOf("middleware-component-contract.v1"),
  invoke: checkerOf("package-capability-invoke.v1"),
  "status-request": checkerOf("package-capability-status.request.v1"),
  "peer-status": checkerOf("package-capability-status.v1"),
  evidence: checkerOf("package-capability-reconciliation-evidence.v1"),
  passport: checkerOf("capability-passport.v1"),
  manifest: checkerOf("onceward-manifest.v1"),
  "signed-package": checkerOf("onceward-package.v1"),
};

/** Checks a document's shape. Whether its keys are real and its signatures hold is for its reader to check. */
export const checkDocument = <Kind extends DocumentKind>(kind: Kind, value: Json): Result<DocumentOf<Kind>, Problem> =>
  checkers[kind](value);
