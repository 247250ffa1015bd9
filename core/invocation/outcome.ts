import type { RecoveryClass } from "../package/effects.js";

export type TerminalState = "completed" | "aborted" | "compensated";

export type State = "started" | "unknown" | TerminalState;

export type UnknownCause = "no-outcome" | "output-contract-violation" | "pending-disposal";

export type Outcome =
  | { readonly state: "started" | TerminalState; readonly cause?: undefined }
  | { readonly state: "unknown"; readonly cause: UnknownCause };

/** What can happen to a call after its start. */
export type InvocationEvent =
  | "returned"
  | "output-violated"
  | "no-outcome"
  | "disposal-confirmed"
  | "evidence-committed"
  | "evidence-abandoned"
  | `resolved-${TerminalState}`;

export const isTerminal = (state: State): state is TerminalState => state !== "started" && state !== "unknown";

/** The states into which an operator may resolve an `unknown` call. */
export const operatorResolutions = {
  "read-only": [],
  "ephemeral-revertible": [],
  "transactional-withheld": ["completed", "aborted"],
  compensatable: ["completed", "compensated", "aborted"],
  "irreversible-external": ["completed", "aborted"],
} as const satisfies Record<RecoveryClass, readonly TerminalState[]>;

/** The outcome table. Undefined means that the event does not move the call. */
export function nextState(from: State, event: InvocationEvent, recovery: RecoveryClass): Outcome | undefined {
  if (isTerminal(from)) return undefined;
  // A valid reply is the truth however late it comes.
  if (event === "returned") return { state: "completed" };
  if (from === "started") return leaveStarted(event, recovery);
  const state = leaveUnknown(event, recovery);
  return state && { state };
}

function leaveStarted(event: InvocationEvent, recovery: RecoveryClass): Outcome | undefined {
  if (event !== "output-violated" && event !== "no-outcome") return undefined;
  if (recovery === "read-only") return { state: "aborted" };
  if (event === "output-violated") return { state: "unknown", cause: "output-contract-violation" };
  return { state: "unknown", cause: recovery === "ephemeral-revertible" ? "pending-disposal" : "no-outcome" };
}

function leaveUnknown(event: Exclude<InvocationEvent, "returned">, recovery: RecoveryClass): TerminalState | undefined {
  const byOperator = (state: TerminalState): TerminalState | undefined =>
    operatorResolutions[recovery].find((allowed) => allowed === state);
  switch (event) {
    case "no-outcome":
      return undefined;
    case "output-violated":
      return recovery === "read-only" ? "aborted" : undefined;
    case "disposal-confirmed":
      return recovery === "ephemeral-revertible" ? "aborted" : undefined;
    case "evidence-committed":
      return recovery === "read-only" || recovery === "ephemeral-revertible" ? undefined : "completed";
    case "evidence-abandoned":
      // An external system may have acted beyond what the provider wrote down.
      return recovery === "transactional-withheld" || recovery === "compensatable" ? "aborted" : undefined;
    case "resolved-completed":
      return byOperator("completed");
    case "resolved-aborted":
      return byOperator("aborted");
    case "resolved-compensated":
      return byOperator("compensated");
  }
}
