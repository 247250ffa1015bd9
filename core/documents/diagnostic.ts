/** What an operator can do about each cause of a refusal. A hint, and never authority. */
export const nextActions = {
  "package-revoked": "activate-package",
  "activation-required": "activate-package",
  "activation-expired": "activate-package",
  "safe-mode": "exit-safe-mode",
  "signer-untrusted": "trust-signer",
  "peer-scope-unsupported": "await-peer-support",
  "member-pin-mismatch": "reimport-package",
  "declaration-invalid": "reimport-package",
  "schema-invalid": "reimport-package",
  "provider-collision": "disable-conflicting-package",
  "operator-binding-lost": "rebind-operator",
  "flow-not-loaded": "load-provider",
  "flow-digest-mismatch": "load-provider",
  "provider-mismatch": "load-provider",
  "provider-unavailable": "load-provider",
  "use-missing": "open-loop",
  "loop-cancelled": "open-loop",
  "loop-stopped": "none",
  "use-withdrawn": "none",
  "use-expired": "renew-loop",
  "use-stale": "reapprove-after-reactivation",
  "capacity-exhausted": "retry-later",
  "use-scope-mismatch": "review-request",
  "request-invalid": "review-request",
  "deadline-elapsed": "review-request",
  "request-stale": "review-request",
  "invocation-conflict": "review-request",
} as const;

export type DiagnosticCause = keyof typeof nextActions;

export type NextAction = (typeof nextActions)[DiagnosticCause];
