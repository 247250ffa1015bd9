import { recoveryOf } from "../../core/invocation/recovery.js";
import type { ClaimedAttempt } from "../../wire/gen/onceward/v1/recovery_pb.js";
import { absenceProved, provesFromMs, weighAbsence } from "./absence.js";
import { Case, type CaseTools } from "./case.js";
import { carryOut, dispose, endAfterDisposal } from "./disposal.js";
import { askAboutFlow } from "./flow.js";
import { inquire } from "./inquiry.js";

/** One claimed attempt to learn what became of a call, by its frozen declarations. It never runs the call. */
export async function makeAttempt(means: CaseTools, claimed: ClaimedAttempt): Promise<void> {
  const subject = new Case(means, claimed);
  const recovery = recoveryOf(subject.entry.capability, subject.record.operation !== "");
  if (claimed.decision)
    return carryOut(subject, claimed.decision, recovery.kind === "reconcile" ? recovery.operations : []);
  switch (recovery.kind) {
    case "ask-operator":
      return subject.queue("no reconciliation operation covers this call", "none");
    case "read-receipt":
      return askAboutFlow(subject);
    case "dispose":
      return subject.isAccepted ? undefined : dispose(subject);
    case "reconcile":
      return reconcile(subject, recovery.operations);
  }
}

async function reconcile(subject: Case, operations: readonly string[]): Promise<void> {
  const askedAtMs = subject.means.now();
  const inquiry = await inquire(subject, operations);
  if (!inquiry || inquiry.verdict.kind === "committed") return;
  const { reports, verdict, note } = inquiry;
  if (verdict.kind === "abandoned") return endAfterDisposal(subject, { event: "evidence-abandoned", note });
  await subject.noteUpstreamKey(reports.find(({ upstreamKey }) => upstreamKey)?.upstreamKey);
  const absence = reports.every(({ absent }) => absent) ? await weighAbsence(subject, askedAtMs) : "no-proof";
  if (absence === "early") return;
  // If the entry has been committed meanwhile it is not cleared, and the next attempt finds the output.
  if (absence === "proof" && (await subject.clear())?.fenced) return subject.move(absenceProved);
  // Without its time, so that the same answer is noted once.
  await subject.noteNoProgress(
    "evidence",
    subject.isQueued ? reports.map(({ evidence }) => evidence.state).join() : note,
  );
  if (verdict.kind === "ask-operator" && provesFromMs(subject) === undefined) await subject.queue(verdict.why, "slow");
}
