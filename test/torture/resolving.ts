import type { CallRef } from "../../core/authority/act.js";
import type { CallRecord } from "../../wire/gen/onceward/v1/journal_pb.js";
import { tagOf } from "./history.js";
import { callIn } from "./recorder.js";
import type { Stage } from "./stage.js";

/** From a deadline until the witness can have nothing more to write: its clock's error, a freeze, and some to spare. */
const quietAfterMs = 5000;
/** From a deadline until the operator stops waiting for the reconciler's next attempt. */
const impatientAfterMs = 12_000;
const callsPerActMax = 500;

type Decision = "completed" | "aborted" | "compensate" | "reconcile-again" | "wait";

const refOf = ({ caller, invocationId }: CallRecord) => ({ caller, invocationId }) as CallRef;

/** An honest operator's round of the unknown calls: looks at what the witness did, and says so. It may be cut short. */
export function resolverOf({ cluster: { operator }, witness, history }: Stage) {
  const compensating = new Set<number>();
  const ledgerSinceMs = Date.now();

  function decide(record: CallRecord, nowMs: number): Decision {
    const { invocationId, keptInput, recovery, operation, deadlineMs, requestDigest } = record;
    if (nowMs < deadlineMs + quietAfterMs) return "wait";
    // A clock that was behind can date a call before the ledger, which then rightly cannot say that it never ran.
    const isInLedger = record.startedAtMs >= ledgerSinceMs && !invocationId.endsWith(".mislead");
    const isProvable = recovery === "ephemeral-revertible" || (recovery === "transactional-withheld" && isInLedger);
    if (isProvable) return nowMs < deadlineMs + impatientAfterMs ? "wait" : "reconcile-again";

    const call = callIn(keptInput || invocationId);
    const deeds = (operation ? [...compensating] : [call]).flatMap((each) => history.deeds.of(each));
    const request = tagOf(requestDigest.slice(-6));
    if (!deeds.some((deed) => deed.request === request && deed.kind === (operation ? "compensate" : "effect")))
      return "aborted";
    if (recovery !== "compensatable" || !invocationId.endsWith(".fail-after")) return "completed";
    compensating.add(call);
    return "compensate";
  }

  async function listUnknown() {
    const records: CallRecord[] = [];
    for (let beforeSequence: number | undefined; ;) {
      const { calls } = await operator.inspection.listCalls({ state: "unknown", limit: 1000, beforeSequence });
      records.push(...calls.map(({ record }) => record!));
      if (calls.length < 1000) return records;
      beforeSequence = calls.at(-1)!.sequence;
    }
  }

  return async function resolveUnknown() {
    const records = await listUnknown();
    const nowMs = Date.now();
    await witness.readAllDeeds();
    const decisions = records.map((record) => decide(record, nowMs));
    const reason = "The witness says so.";
    for (const decision of ["completed", "aborted", "reconcile-again", "compensate"] as const) {
      const due = records.filter((_, at) => decisions[at] === decision).map(refOf);
      while (due.length > 0) {
        if (decision === "compensate") await operator.submit({ kind: decision, call: due.pop()!, reason });
        else if (decision === "reconcile-again")
          await operator.submit({ kind: decision, calls: due.splice(0, callsPerActMax), reason });
        else await operator.submit({ kind: "resolve", state: decision, calls: due.splice(0, callsPerActMax), reason });
      }
    }
  };
}
