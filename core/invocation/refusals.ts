/** All that a peer may learn of a refusal. */
export type RemoteRefusal =
  | "stale-request"
  | "unavailable"
  | "busy"
  | "deadline-exceeded"
  | "invocation-id-conflict"
  | "invalid-input";

interface RefusalRow {
  readonly remote: RemoteRefusal;
  /** Whether the unchanged request can succeed later. */
  readonly retryable: boolean;
  readonly meaning: string;
}

const hidden = (meaning: string, retryable = false): RefusalRow => ({ remote: "unavailable", retryable, meaning });

/** Every reason to refuse. A refusal means that this attempt started nothing. */
export const refusals = {
  "stale-request": { remote: "stale-request", retryable: false, meaning: "issued-at is outside the replay window" },
  "out-of-scope": hidden("the capability's scope does not reach this kind of caller"),
  "unknown-capability": hidden("no active package provides this capability"),
  "scope-commitment-mismatch": hidden("the identifier's scope is not the declared one"),
  "contract-mismatch": hidden("the capability has another contract now"),
  "caller-evidence-invalid": hidden("this key may not call in the way that it tried"),
  "grant-missing": hidden("the caller has no grant for this call"),
  "grant-invalid": hidden("the grant is malformed, forged or for something else"),
  "grant-revoked-or-expired": hidden("the grant was revoked or has expired"),
  "grant-holder-mismatch": hidden("the grant belongs to another key"),
  "grant-binding-stale": hidden("the grant rests on an earlier operator or activation"),
  "grant-voided-by-tombstone": hidden("the grant is older than the package's revocation"),
  "invocation-id-conflict": {
    remote: "invocation-id-conflict",
    retryable: false,
    meaning: "this id was used for another request",
  },
  "invalid-input": { remote: "invalid-input", retryable: false, meaning: "the input does not meet the contract" },
  "activation-stale": hidden("authority kept changing while the call was being admitted", true),
  "provider-unavailable": hidden("the provider, or one that it depends on, is not ready", true),
  "capacity-exhausted": { remote: "busy", retryable: true, meaning: "the host or the capability is at its limit" },
  "deadline-exceeded": { remote: "deadline-exceeded", retryable: false, meaning: "the deadline has passed" },
} as const satisfies Record<string, RefusalRow>;

export type Refusal = keyof typeof refusals;

/** A refusal as one caller sees it. */
export interface ShownRefusal {
  readonly code: Refusal | RemoteRefusal;
  readonly retryable: boolean;
  readonly detail: string;
}

/** Every cause behind `unavailable` looks the same to a peer, down to `retryable` and the words. */
export function showRefusal(refusal: Refusal, detail: string | undefined, toPeer: boolean): ShownRefusal {
  const { remote, retryable, meaning } = refusals[refusal];
  if (toPeer && remote === "unavailable") return { code: remote, retryable: false, detail: "unavailable" };
  return { code: toPeer ? remote : refusal, retryable, detail: detail ?? meaning };
}
