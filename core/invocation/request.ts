import type { Target } from "../authority/grant.js";
import { digestOfText, type Digest } from "../json/canonical.js";

/** A call as any door hands it over. Nothing in it has been checked yet. */
export interface InvokeRequest {
  readonly target: Target;
  readonly invocationId: string;
  readonly issuedAt: string;
  readonly deadline: string;
  /** JSON text. */
  readonly input: string;
  /** A record that differs only in its times counts as this request's own. */
  readonly adoptRecordedTimes?: boolean;
  /** A W3C trace context. It is no part of the fingerprint. */
  readonly traceparent?: string | undefined;
}

export interface StatusQuery {
  readonly target: Target;
  readonly invocationId: string;
  readonly requestDigest: string;
  readonly waitMs: number;
}

const idPrefix = "package-invocation:";
const idLengthMax = 128;

export const invocationIdRule = `"${idPrefix}" and then A-Z, a-z, 0-9, ".", "_" or "-", ${idLengthMax} characters in all at most`;

export const isInvocationId = (text: string): boolean =>
  text.length <= idLengthMax && /^package-invocation:[A-Za-z0-9._-]+$/.test(text);

/**
 * Maps any string to one invocation id. An id that fits stays readable. Any other becomes `_` and a hash, and no
 * readable id starts with `_`, so two strings never share one.
 */
export function toInvocationId(callersId: string): string {
  const readable = idPrefix + callersId;
  if (!callersId.startsWith("_") && isInvocationId(readable)) return readable;
  // Quoting keeps different lone surrogates apart, which UTF-8 would merge.
  return `${idPrefix}_${digestOfText(JSON.stringify(callersId)).slice("sha256:".length)}`;
}

/** The fingerprint: the digest of the canonical text of these five members. `canonicalInput` must be canonical. */
export function fingerprint(
  { capabilityId, contractDigest }: Pick<Target, "capabilityId" | "contractDigest">,
  { issuedAt, deadline }: Pick<InvokeRequest, "issuedAt" | "deadline">,
  canonicalInput: string,
): Digest {
  const quote = JSON.stringify;
  return digestOfText(
    `{"capability/id":${quote(capabilityId)},"contract/digest":${quote(contractDigest)},` +
      `"deadline":${quote(deadline)},"input":${canonicalInput},"issued-at":${quote(issuedAt)}}`,
  );
}
