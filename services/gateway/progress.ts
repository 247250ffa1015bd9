import { hasLapsed } from "../../core/authority/approvals.js";
import { liveCredential, offerOf } from "../../core/authority/offers.js";
import type { Snapshot } from "../../core/authority/snapshot.js";
import type { WorkloadCredential } from "../../core/authority/tenancy.js";
import { responseProblem } from "../../core/catalogue/catalogue.js";
import { echoesOf } from "../../core/catalogue/decision.js";
import type { Action, Echoes, Receipt } from "../../core/catalogue/documents.js";
import { objection, type Objection } from "../../core/catalogue/issues.js";
import { settledReceipt, type Settled } from "../../core/catalogue/receipt.js";
import { bulkyLength } from "../../core/json/bulk.js";
import { parsingCanonical } from "../../core/json/parse.js";
import type { Json } from "../../core/json/value.js";
import type { RequestRecord } from "../../wire/gen/onceward/v1/requests_pb.js";
import { inTurns } from "../../wire/pace.js";
import type { Marked } from "./order.js";
import type { Gateway } from "./replica.js";
import { keyOf } from "./store.js";

export interface Awaited {
  readonly id: string;
  readonly approved: boolean;
  readonly expiresAtMs: number;
}

/** How far a request has come, as far as one workload may know. */
export type Progress =
  | { readonly kind: "absent" | "refused" }
  /** Another of the tenant's workloads used the id. */
  | { readonly kind: "foreign" }
  /** It was marked, but the right that it ran under is gone. */
  | { readonly kind: "withheld"; readonly objection: Objection }
  | { readonly kind: "awaits-approval"; readonly approval: Awaited }
  /** The echoes are known from the mark on. */
  | { readonly kind: "in-flight"; readonly echoes?: Echoes }
  | { readonly kind: "settled"; readonly receipt: Receipt };

/** Runs nothing. It judges by the head of the log, so that no result leaves once a revocation has returned. */
export async function readProgress(gateway: Gateway, held: WorkloadCredential, requestId: string): Promise<Progress> {
  const { store, authority, now } = gateway;
  const [record] = await Promise.all([store.read(keyOf(held.tenant, requestId)), authority.catchUp()]);
  if (record.state === "") return beforeMark(authority.snapshot, record, held);
  const marked = JSON.parse(record.echoes) as Marked;
  if (marked.workload !== held.workload) return { kind: "foreign" };
  if (!liveCredential(authority.snapshot, held.credential, now())) {
    return { kind: "withheld", objection: objection("IDENTITY_MISSING_DENIED") };
  }
  const offer = offerOf(authority.snapshot, held.tenant, marked.actionId ?? "", now());
  if (!offer.ok) return { kind: "withheld", objection: offer.error };
  const echoes = echoesOf(marked);
  if (record.state === "started") return { kind: "in-flight", echoes };
  const response = await parseIfLong(record.output);
  return { kind: "settled", receipt: settledReceipt(echoes, released(record, offer.value.action, response)) };
}

/** A short output is left for whoever needs it to parse at once. */
export async function parseIfLong(output: string): Promise<Json | undefined> {
  if (output.length <= bulkyLength) return undefined;
  const parsed = await inTurns(output.length, parsingCanonical(output));
  return parsed.ok ? parsed.value.value : undefined;
}

function beforeMark(
  snapshot: Snapshot,
  { reserved, approval }: RequestRecord,
  { workload }: WorkloadCredential,
): Progress {
  if (reserved) return { kind: "in-flight" };
  if (approval?.workload !== workload) return { kind: "absent" };
  const { id, state, expiresAtMs } = approval;
  if (state === "refused") return { kind: "refused" };
  const approved = state === "approved" && !hasLapsed(snapshot, approval);
  return { kind: "awaits-approval", approval: { id, approved, expiresAtMs } };
}

/** A reply that the reconciler found has passed only the capability's contract, which may allow more than the action. */
function released({ state, output, outputDigest }: RequestRecord, action: Action, response: Json | undefined): Settled {
  const fits =
    output !== "" &&
    Buffer.byteLength(output) <= action.resourceBounds.maxResponseBytes &&
    !responseProblem(action, response ?? (JSON.parse(output) as Json));
  return { state: state as Settled["state"], outputDigest, ...(fits ? { output, response } : { output: "" }) };
}
