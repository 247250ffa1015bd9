import type { Allowed } from "../../core/catalogue/decision.js";
import { objection, type Objection } from "../../core/catalogue/issues.js";
import type { Settled } from "../../core/catalogue/receipt.js";
import type { CommitResult, PrepareResult, ReserveResult } from "../../core/catalogue/steps.js";
import { judgePreparation } from "../../core/catalogue/ticket.js";
import { crashPoint } from "../../platform/crash-point.js";

/** What the broker does to the world for one request. A rejection means that a step got no answer. */
export interface Steps {
  /** Whether the action has an executor, which prepares before it commits. */
  readonly prepares: boolean;
  readonly needsApproval: boolean;
  monotonicMs(): number;
  reserve(): Promise<{ readonly result: ReserveResult; readonly approvalExpiresAtMs: number }>;
  /** Never rejects: a reservation that stays ends by itself. */
  release(): Promise<void>;
  prepare(): Promise<{ readonly result: PrepareResult; readonly response: string; readonly detail: string }>;
  /** Marks and dispatches. `prepared` is empty where there is no executor. */
  commit(prepared: string): Promise<Committed>;
}

export interface Committed extends Omit<Settled, "state"> {
  readonly result: CommitResult;
  readonly detail: string;
}

export type Conclusion =
  | { readonly kind: "settled"; readonly settled: Settled }
  | { readonly kind: "denied"; readonly objection: Objection }
  | { readonly kind: "awaits-approval"; readonly expiresAtMs: number }
  /** What the decision rested on has changed, so it must be made again. */
  | { readonly kind: "stale" };

export const denied = (...cause: Parameters<typeof objection>): Conclusion => ({
  kind: "denied",
  objection: objection(...cause),
});

/** Reserve, prepare, check, commit. Where nothing comes before the mark, the mark is its own reservation. */
export async function carryOut({ action }: Pick<Allowed, "action">, steps: Steps): Promise<Conclusion> {
  if (!steps.prepares && !steps.needsApproval) return concludeCommit(await steps.commit(""));
  const { result, approvalExpiresAtMs } = await steps.reserve();
  if (result !== "reserved") return concludeReserve(result, approvalExpiresAtMs);

  let conclusion: Conclusion | undefined;
  try {
    conclusion = steps.prepares ? await prepareAndCommit(action, steps) : concludeCommit(await steps.commit(""));
    return conclusion;
  } finally {
    // A mark spends the reservation. One that is still on its way when this lands finds none, and starts nothing.
    if (conclusion?.kind !== "settled") await steps.release();
  }
}

async function prepareAndCommit(action: Allowed["action"], steps: Steps): Promise<Conclusion> {
  const beganAtMs = steps.monotonicMs();
  const { result, response, detail } = await steps.prepare();
  const elapsedMs = steps.monotonicMs() - beganAtMs;
  if (result === "behind" || result === "unavailable" || result === "invalid-input")
    return concludeUnmarked(result, detail);
  const prepared = judgePreparation(action, { kind: result, response }, elapsedMs);
  if (!prepared.ok) return { kind: "denied", objection: prepared.error };
  crashPoint("after-prepare");
  return concludeCommit(await steps.commit(prepared.value));
}

function concludeReserve(result: Exclude<ReserveResult, "reserved">, expiresAtMs: number): Conclusion {
  switch (result) {
    case "behind":
    case "taken":
      return concludeUnmarked(result, "");
    case "in-flight":
      return denied("REPLAY_IN_FLIGHT_DENIED");
    case "opened":
    case "pending":
      return { kind: "awaits-approval", expiresAtMs };
    case "refused":
      return denied("APPROVAL_REFUSED_DENIED");
    case "crowded":
      return denied("EXECUTOR_UNAVAILABLE_DENIED", "too many of the tenant's requests are waiting for approval");
  }
}

function concludeCommit({ result, output, outputDigest, detail }: Committed): Conclusion {
  const isMarked = result === "completed" || result === "unknown" || result === "aborted" || result === "compensated";
  return isMarked
    ? { kind: "settled", settled: { state: result, output, outputDigest } }
    : concludeUnmarked(result, detail);
}

function concludeUnmarked(result: Exclude<CommitResult, Settled["state"]>, detail: string): Conclusion {
  switch (result) {
    case "behind":
    case "unapproved":
      return { kind: "stale" };
    case "taken":
      return denied("REPLAY_CONSUMED_DENIED");
    case "unreserved":
      return denied("EXECUTOR_UNAVAILABLE_DENIED", "the request lost its hold on its id: send it again");
    case "over-quota":
      return denied("QUOTA_EXHAUSTED_DENIED");
    case "unavailable":
      return denied("EXECUTOR_UNAVAILABLE_DENIED", detail || undefined);
    case "invalid-input":
      return denied("REQUEST_SCHEMA_INVALID_DENIED", detail || undefined);
    case "invalid-response":
      return denied("RESPONSE_SCHEMA_INVALID_DENIED");
  }
}
