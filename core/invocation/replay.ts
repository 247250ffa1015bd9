import type { Denial } from "../authority/grant.js";
import type { RecordedAnswer } from "./answer.js";
import type { State, UnknownCause } from "./outcome.js";

/** A record as the journal gives it. Empty means absent. */
export interface Recorded {
  readonly requestDigest: string;
  readonly state: string;
  readonly cause: string;
  readonly issuedAt: string;
  readonly deadline: string;
  readonly output: string;
  readonly outputDigest: string;
}

/** What the journal found under a key, behind the gate: a record, or why it has none. */
export type Finding<Record = Recorded> = Record | "written" | "absent" | "below-floor" | "no-slot" | "full";

export type ReplayDecision =
  | { readonly kind: "dispatch" }
  | { readonly kind: "answer"; readonly answer: RecordedAnswer }
  | { readonly kind: "refuse"; readonly denial: Denial };

const refuse = (denial: Denial): ReplayDecision => ({ kind: "refuse", denial });

/** `obstacle` is what would refuse the request if its key were new. */
export function decideReplay(finding: Finding, requestDigest: string, obstacle: Denial | undefined): ReplayDecision {
  if (obstacle?.refusal === "stale-request") return refuse(obstacle);
  if (typeof finding === "object") return fromRecord(finding, requestDigest);
  switch (finding) {
    case "written":
      return { kind: "dispatch" };
    case "below-floor":
      return refuse({ refusal: "stale-request", detail: "records of requests this old have been cleaned up or lost" });
    case "absent":
      if (!obstacle) throw new Error("the journal neither started a call nor said why not");
      return refuse(obstacle);
    case "no-slot":
      return refuse({
        refusal: "capacity-exhausted",
        detail: "the capability has as many calls in flight as it allows",
      });
    case "full":
      return refuse({ refusal: "capacity-exhausted", detail: "the journal is full of records that it must keep" });
  }
}

export function fromRecord(record: Recorded, requestDigest: string): Exclude<ReplayDecision, { kind: "dispatch" }> {
  if (record.requestDigest === requestDigest) return { kind: "answer", answer: answerOf(record) };
  const recorded = { issuedAt: record.issuedAt, deadline: record.deadline };
  return { kind: "refuse", denial: { refusal: "invocation-id-conflict", recorded } };
}

export const answerOf = ({ state, requestDigest, cause, output, outputDigest }: Recorded): RecordedAnswer => ({
  outcome: state as State,
  requestDigest,
  cause: (cause || undefined) as UnknownCause | undefined,
  output: output || undefined,
  outputDigest: outputDigest || undefined,
});
