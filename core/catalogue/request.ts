import type { JsonObject } from "../json/value.js";
import { bindingsOf, type Entitlement } from "./consent.js";
import { schemaVersionOf, type ExecutionRequest } from "./documents.js";

/** The members that every request of one workload for one action shares. */
export type RequestTemplate = Omit<ExecutionRequest, "userIdentity" | "correlationId" | "requestId" | "request">;

export const templateOf = ({ catalogue, action, policy }: Entitlement, workload: string): RequestTemplate => ({
  schemaVersion: schemaVersionOf("execution-request"),
  ...bindingsOf(catalogue, action),
  resource: action.resource,
  tenant: policy.tenant,
  workloadIdentity: workload,
  policyDigest: policy.digest,
  evidenceSink: { type: action.evidenceContract.allowedSinkTypes[0] ?? "", sinkId: "evidence:journal" },
});

/** With no user or correlation of its own, a request is the workload's, and is correlated only with itself. */
export const requestFrom = (template: RequestTemplate, requestId: string, request: JsonObject): ExecutionRequest => ({
  ...template,
  userIdentity: template.workloadIdentity.replace("workload:", "user:"),
  correlationId: requestId.replace("request:", "correlation:"),
  requestId,
  request,
});
