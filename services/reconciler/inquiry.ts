import type { BoundEvidence } from "../../core/invocation/evidence.js";
import { weighEvidence, type RecoveryVerdict } from "../../core/invocation/recovery.js";
import type { ReconcileResponse } from "../../wire/gen/onceward/v1/provider_pb.js";
import type { Case } from "./case.js";
import { bind, complete } from "./findings.js";

type Report = Omit<ReconcileResponse, "evidence"> & { readonly evidence: BoundEvidence };

interface Inquiry {
  readonly reports: readonly Report[];
  readonly verdict: RecoveryVerdict;
  /** The evidence, for the timeline. */
  readonly note: string;
}

/** Asks the provider what became of a call, and completes the call if it had its effect. Undefined without evidence. */
export async function inquire(subject: Case, operations: readonly string[]): Promise<Inquiry | undefined> {
  const reports: Report[] = [];
  for (const operation of operations) {
    const answers = await subject.ask((link, question) => link.inquire({ ...question, operation }));
    if (answers?.ok === false) await subject.noteNoProgress("provider-unavailable", answers.error);
    if (!answers?.ok) return undefined;
    const { fence, report } = answers.value;
    subject.heed(fence);
    const evidence = await bind(subject, report.evidence);
    if (!evidence) return undefined;
    reports.push({ ...report, evidence });
  }

  const verdict = weighEvidence(reports, subject.record, subject.entry.capability);
  const note = reports.map(({ evidence }) => JSON.stringify(evidence)).join("\n");
  if (verdict.kind === "committed") await complete(subject, reports.find(({ output }) => output)?.output, note);
  return { reports, verdict, note };
}
