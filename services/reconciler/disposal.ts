import { disposersOf } from "../../core/invocation/recovery.js";
import type { Happening } from "../../core/invocation/reply.js";
import { abortableAtMs } from "../../core/invocation/schedule.js";
import type { PendingDecision } from "../../wire/gen/onceward/v1/recovery_pb.js";
import type { Case } from "./case.js";
import { inquire } from "./inquiry.js";
import { askOptions } from "./provider-link.js";

/** Ends a call as one that left nothing behind, once every disposer that it declares has confirmed that. */
export async function endAfterDisposal(subject: Case, happening: Happening): Promise<void> {
  // A compensation has none of the effects of the call that it undoes.
  const disposers = subject.record.operation === "" ? disposersOf(subject.entry.capability) : [];
  // Each is asked even if another fails, so that one stuck resource does not keep the rest.
  const answers = await Promise.all(
    disposers.map((disposer) => subject.ask(({ stub }, call) => stub.dispose({ ...call, ...disposer }, askOptions))),
  );
  const left = disposers.filter((_, at) => !answers[at]?.disposed).map(({ effectRef }) => effectRef);
  await (left.length === 0 ? subject.move(happening) : subject.noteNoProgress("not-disposed", left.join(", ")));
}

/** For a call whose effects are all ephemeral. */
export async function dispose(subject: Case): Promise<void> {
  const { clockSkewMs, now } = subject.means;
  if (!subject.isFenced) {
    const fence = await subject.ask((link, question) => link.fence(question));
    if (!fence) return;
    subject.heed(fence);
  }
  const fromMs = abortableAtMs({ deadlineMs: subject.record.deadlineMs, fenced: subject.isFenced }, clockSkewMs);
  await (now() < fromMs ? subject.defer(fromMs) : endAfterDisposal(subject, { event: "disposal-confirmed" }));
}

/** Does the provider's part of a person's resolution. `operations` are those that can give evidence about the call. */
export async function carryOut(
  subject: Case,
  { state, note, allowsRetry }: PendingDecision,
  operations: readonly string[],
): Promise<void> {
  if (allowsRetry) {
    const cleared = await subject.clear();
    if (!cleared) return;
    // A ledger may know of an effect that the person did not, such as that of a later try which a restore took back.
    if (!cleared.fenced && (await inquire(subject, operations))?.verdict.kind === "committed") return;
  }
  const event = state === "compensated" ? "resolved-compensated" : "resolved-aborted";
  await endAfterDisposal(subject, { event, note, allowsRetry });
}
