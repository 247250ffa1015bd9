/** All that a peer may learn of a refusal, but for what its own limits say. */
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
  /**
   * Set where the published documents have no code of its own for it: they carry this one, or for a peer `remote`.
   * Only a caller with a grant can meet such a refusal, so every other door tells even a peer the precise code.
   */
  readonly published?: "invalid-input" | "capacity-exhausted";
}

const hidden = (meaning: string, retryable = false): RefusalRow => ({ remote: "unavailable", retryable, meaning });

const aNo = (meaning: string): RefusalRow => ({
  remote: "invalid-input",
  published: "invalid-input",
  retryable: false,
  meaning,
});

const notYet = (meaning: string): RefusalRow => ({
  remote: "busy",
  published: "capacity-exhausted",
  retryable: true,
  meaning,
});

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
  "nothing-done": notYet("the provider, or what it calls, is failing and did nothing: send the same call again"),
  "rule-broken": aNo("an argument is outside the caller's limits"),
  "approval-refused": aNo("a person refused this request"),
  "awaiting-approval": notYet("a person must approve this request first"),
  "over-limit": notYet("the caller has used up its calls, or a total, for this period"),
  "call-held": notYet("an identical call by the same agent is unresolved"),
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
  const { remote, retryable, meaning, published }: RefusalRow = refusals[refusal];
  if (toPeer && remote === "unavailable") return { code: remote, retryable: false, detail: "unavailable" };
  return { code: toPeer && !published ? remote : refusal, retryable, detail: detail ?? meaning };
}

/** Whether the caller's own limits gave it. Sending the request again at once changes nothing then. */
export const isFromLimits = (code: string): boolean =>
  code !== "nothing-done" && code in refusals && "published" in refusals[code as Refusal];

/** Whether the host or the capability had no room, as either a peer or a local caller is told. */
export const isBusy = (code: string): boolean => code === "busy" || code === "capacity-exhausted";

/** The code as the published documents carry it, which for a local caller has a prefix. */
export function publishedCode(code: ShownRefusal["code"], toPeer: boolean): string {
  if (!(code in refusals)) return code;
  const { remote, published }: RefusalRow = refusals[code as Refusal];
  return toPeer ? remote : `package-capability/${published ?? code}`;
}

export const isAboutAuthority = (code: string): boolean => code === "activation-stale" || code.startsWith("grant-");
