import passport from "../../schemas/capability-passport.v1.schema.json" with { type: "json" };
import common from "../../schemas/common.v1.schema.json" with { type: "json" };
import componentContract from "../../schemas/middleware-component-contract.v1.schema.json" with { type: "json" };
import manifest from "../../schemas/onceward-manifest.v1.schema.json" with { type: "json" };
import signedPackage from "../../schemas/onceward-package.v1.schema.json" with { type: "json" };
import contract from "../../schemas/package-capability-contract.v1.schema.json" with { type: "json" };
import declaration from "../../schemas/package-capability-declaration.v1.schema.json" with { type: "json" };
import diagnostic from "../../schemas/package-capability-diagnostic.v1.schema.json" with { type: "json" };
import invocation from "../../schemas/package-capability-invocation.v1.schema.json" with { type: "json" };
import invokeResult from "../../schemas/package-capability-invoke-result.v1.schema.json" with { type: "json" };
import invoke from "../../schemas/package-capability-invoke.v1.schema.json" with { type: "json" };
import evidence from "../../schemas/package-capability-reconciliation-evidence.v1.schema.json" with { type: "json" };
import peerStatusResult from "../../schemas/package-capability-status-result.v1.schema.json" with { type: "json" };
import statusRequest from "../../schemas/package-capability-status.request.v1.schema.json" with { type: "json" };
import statusResponse from "../../schemas/package-capability-status.response.v1.schema.json" with { type: "json" };
import peerStatus from "../../schemas/package-capability-status.v1.schema.json" with { type: "json" };
import tombstone from "../../schemas/package-capability-tombstone.v1.schema.json" with { type: "json" };
import type { JsonObject } from "../json/value.js";

const files: Readonly<Record<string, object>> = {
  "capability-passport.v1.schema.json": passport,
  "common.v1.schema.json": common,
  "middleware-component-contract.v1.schema.json": componentContract,
  "onceward-manifest.v1.schema.json": manifest,
  "onceward-package.v1.schema.json": signedPackage,
  "package-capability-contract.v1.schema.json": contract,
  "package-capability-declaration.v1.schema.json": declaration,
  "package-capability-diagnostic.v1.schema.json": diagnostic,
  "package-capability-invocation.v1.schema.json": invocation,
  "package-capability-invoke-result.v1.schema.json": invokeResult,
  "package-capability-invoke.v1.schema.json": invoke,
  "package-capability-reconciliation-evidence.v1.schema.json": evidence,
  "package-capability-status-result.v1.schema.json": peerStatusResult,
  "package-capability-status.request.v1.schema.json": statusRequest,
  "package-capability-status.response.v1.schema.json": statusResponse,
  "package-capability-status.v1.schema.json": peerStatus,
  "package-capability-tombstone.v1.schema.json": tombstone,
};

/** The schemas that ship with the host, by file name. That is how they, and packages, refer to one another. */
export const canonicalSchemas = files as Readonly<Record<string, JsonObject>>;
