import type { CallerDocument, EvidenceDocument } from "../../core/documents/types.js";
import type { Digest } from "../../core/json/canonical.js";
import type { CallIdentity } from "./call.js";
import type { Finding } from "./handlers.js";
import { outputText } from "./reply.js";
import type { Report } from "./report.js";
import type { Routes } from "./routes.js";
import { within } from "./within.js";

const lookupMsMax = 4000;

/** What became of a call. It changes nothing, here or upstream. */
export async function reconcile(routes: Routes, call: CallIdentity, report: Report): Promise<Finding> {
  const finding = await routes.ledger?.find(call);
  if (!finding) return { binding: call, state: "not-found" };
  const route = routes.routeOf(finding.binding.capabilityId);
  const handler = call.operation === undefined ? route?.execute : route?.compensate.get(call.operation);
  const lookup = handler?.recovery?.lookup;
  if (finding.state !== "pending" || !lookup) return finding;
  try {
    const signal = AbortSignal.timeout(lookupMsMax);
    const output = await within(signal, () => lookup(call, signal));
    // Absence upstream proves nothing: the request may still be on its way there.
    return output ? { ...finding, state: "committed", output: outputText(output) } : finding;
  } catch (error) {
    report(error, call);
    return finding;
  }
}

export function evidenceOf({ binding, state }: Finding, observedAt: Date): EvidenceDocument {
  const space = binding.caller.indexOf(" ");
  return {
    schema: "package-capability-reconciliation-evidence.v1",
    "schema/v": 1,
    caller: { kind: binding.caller.slice(0, space) as CallerDocument["kind"], ref: binding.caller.slice(space + 1) },
    "capability/id": binding.capabilityId,
    "contract/digest": binding.contractDigest as Digest,
    "invocation/id": binding.invocationId,
    "request/digest": binding.requestDigest as Digest,
    "activation/generation": binding.generation,
    "effect/refs": binding.effectRefs,
    state,
    "observed-at": observedAt.toISOString(),
  };
}
