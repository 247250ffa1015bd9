import type { Settled } from "./receipt.js";
import type { Preparation } from "./ticket.js";

// The results of the broker's steps, as the journal and admission report them. With `behind` the authority log has
// moved since the decision, and with `taken` the request id already has a call.

export type ReserveResult =
  | "reserved"
  | "behind"
  | "taken"
  | "in-flight"
  | "opened"
  | "pending"
  | "refused"
  | "crowded";

export type PrepareResult = Preparation["kind"] | "behind" | "unavailable" | "invalid-input";

/** Any result but a state means that nothing was marked. */
export type CommitResult =
  | Settled["state"]
  | "behind"
  | "taken"
  | "unreserved"
  | "unapproved"
  | "over-quota"
  | "unavailable"
  | "invalid-input"
  | "invalid-response";
