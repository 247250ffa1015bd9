import { parseTimestamp } from "../invocation/timestamp.js";
import { describeProblem, type Json } from "../json/value.js";
import { ok, type Result } from "../result.js";
import { actionOf, readCatalogue } from "./catalogue.js";
import { hasOwnDigest, withDigest } from "./digest.js";
import {
  schemaVersionOf,
  type Action,
  type Authorization,
  type Bindings,
  type Catalogue,
  type Policy,
} from "./documents.js";
import { deny, type Objection } from "./issues.js";
import { checkAuthorization, checkPolicy } from "./shapes.js";
import { syntheticCatalogue } from "./synthetic.js";

/** The three documents behind a request. Their shapes and digests have been checked once, and are not again. */
export interface Consent {
  readonly catalogue: Result<Catalogue, Objection>;
  readonly policy: Result<Policy, Objection>;
  readonly authorization: Result<Authorization, Objection>;
}

export const readConsent = (catalogue: Json, policy: Json, authorization: Json): Consent => ({
  catalogue: readCatalogue(catalogue),
  policy: readPolicy(policy),
  authorization: readAuthorization(authorization),
});

export function readPolicy(value: Json): Result<Policy, Objection> {
  if (value === null) return deny("POLICY_MISSING_DENIED");
  const policy = checkPolicy(value);
  if (policy.ok && hasOwnDigest(policy.value) && isPeriod(policy.value.validFrom, policy.value.expiresAt))
    return policy;
  const fault = policy.ok ? "its digest or its times are wrong" : describeProblem(policy.error);
  return deny("POLICY_BINDING_MISMATCH_DENIED", `the policy is malformed: ${fault}`);
}

export function readAuthorization(value: Json): Result<Authorization, Objection> {
  if (value === null) return deny("ACTIVATION_AUTHORIZATION_INVALID_DENIED");
  const read = checkAuthorization(value);
  if (read.ok && hasOwnDigest(read.value) && isPeriod(read.value.authorizedAt, read.value.expiresAt)) return read;
  const fault = read.ok ? "its digest or its times are wrong" : describeProblem(read.error);
  return deny("ACTIVATION_AUTHORIZATION_INVALID_DENIED", `the authorization is malformed: ${fault}`);
}

const isPeriod = (...ends: string[]): boolean => ends.every((end) => parseTimestamp(end) !== undefined);

const isDuring = (from: string, until: string, nowMs: number): boolean =>
  Date.parse(from) <= nowMs && nowMs < Date.parse(until);

export function policyInForce(catalogue: Catalogue, { policy }: Consent, nowMs: number): Result<Policy, Objection> {
  if (!policy.ok) return policy;
  const { actionIds, validFrom, expiresAt } = policy.value;
  const isPublished = catalogue.digest === syntheticCatalogue.digest;
  if (isPublished && actionIds.join() !== catalogue.actions.map(({ actionId }) => actionId).join()) {
    return deny("POLICY_BINDING_MISMATCH_DENIED", "a policy for catalogue 1.0.0 lists both its actions, in order");
  }
  return isDuring(validFrom, expiresAt, nowMs) ? policy : deny("POLICY_STALE_DENIED");
}

/** The action that a document names, if it names exactly this catalogue's. */
export function boundAction(catalogue: Catalogue, bindings: Bindings): Result<Action, Objection> {
  if (bindings.catalogueVersion !== catalogue.version) return deny("CATALOGUE_VERSION_STALE_DENIED");
  if (bindings.catalogueDigest !== catalogue.digest) return deny("CATALOGUE_DIGEST_MISMATCH_DENIED");
  const action = actionOf(catalogue, bindings.actionId);
  if (!action) return deny("ACTION_UNKNOWN_DENIED");
  if (bindings.actionVersion !== action.version) return deny("ACTION_VERSION_STALE_DENIED");
  return bindings.actionDigest === action.digest ? ok(action) : deny("ACTION_DIGEST_MISMATCH_DENIED");
}

/** One tenant's right to one action, now. */
export interface Entitlement {
  readonly catalogue: Catalogue;
  readonly action: Action;
  readonly policy: Policy;
  readonly authorization: Authorization;
}

/** What the authorization is for, if everything that it rests on holds. */
export function entitlementOf(consent: Consent, nowMs: number): Result<Entitlement, Objection> {
  if (!consent.catalogue.ok) return consent.catalogue;
  const catalogue = consent.catalogue.value;
  const inForce = policyInForce(catalogue, consent, nowMs);
  if (!inForce.ok) return inForce;
  if (!consent.authorization.ok) return consent.authorization;
  const [policy, authorization] = [inForce.value, consent.authorization.value];
  if (authorization.tenant !== policy.tenant) return deny("CROSS_TENANT_DENIED");
  if (!policy.maintainerIds.includes(authorization.maintainerId)) {
    return deny("ACTIVATION_AUTHORIZATION_INVALID_DENIED", "the policy does not list the maintainer who authorized it");
  }
  if (!isDuring(authorization.authorizedAt, authorization.expiresAt, nowMs)) return deny("ACTIVATION_STALE_DENIED");
  const action = boundAction(catalogue, authorization);
  if (!action.ok) return action;
  return policy.actionIds.includes(authorization.actionId)
    ? ok({ catalogue, action: action.value, policy, authorization })
    : deny("POLICY_BINDING_MISMATCH_DENIED", "the policy does not list this action");
}

export const bindingsOf = (catalogue: Catalogue, action: Action): Bindings => ({
  catalogueVersion: catalogue.version,
  catalogueDigest: catalogue.digest,
  actionId: action.actionId,
  actionVersion: action.version,
  actionDigest: action.digest,
});

export interface Period {
  readonly fromMs: number;
  readonly untilMs: number;
}

const timeOf = (ms: number): string => `${new Date(ms).toISOString().slice(0, 19)}Z`;

export const draftPolicy = (terms: Pick<Policy, "tenant" | "actionIds" | "maintainerIds">, period: Period): Policy =>
  withDigest({
    schemaVersion: schemaVersionOf("policy-binding"),
    policyId: terms.tenant.replace("tenant:", "policy:"),
    version: "1.0.0",
    ...terms,
    validFrom: timeOf(period.fromMs),
    expiresAt: timeOf(period.untilMs),
  });

export const draftAuthorization = (
  terms: Bindings & Pick<Authorization, "activationId" | "tenant" | "maintainerId">,
  period: Period,
): Authorization =>
  withDigest({
    schemaVersion: schemaVersionOf("activation"),
    ...terms,
    authorizedAt: timeOf(period.fromMs),
    expiresAt: timeOf(period.untilMs),
    activationState: "ACTIVE",
  } as const);
