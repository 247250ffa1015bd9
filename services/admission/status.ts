import { setTimeout as sleep } from "node:timers/promises";
import { create } from "@bufbuild/protobuf";
import { useCandidates } from "../../core/authority/authorize.js";
import type { Denial, Requester } from "../../core/authority/grant.js";
import { checkInvocationId } from "../../core/invocation/admission.js";
import type { RecordedAnswer, StatusAnswer } from "../../core/invocation/answer.js";
import { frozenEntry } from "../../core/invocation/evidence.js";
import { fromRecord } from "../../core/invocation/replay.js";
import type { StatusQuery } from "../../core/invocation/request.js";
import { isDigest } from "../../core/json/canonical.js";
import { fail, ok, type Result } from "../../core/result.js";
import { ClaimSchema, type CallRecord } from "../../wire/gen/onceward/v1/journal_pb.js";
import { withCurrentAuthority, type Try } from "./gated.js";
import { callerName, overloaded } from "./invoke.js";
import type { PresentedPassport } from "./passports.js";
import type { Permit } from "./permits.js";
import type { Replica } from "./replica.js";

const waitMaxMs = 30_000;
const pollFirstMs = 10;
const pollMaxMs = 250;

/** Reads a record under the same authority as a call. Nothing here can reach a provider or the reconciler. */
export async function status(replica: Replica, requester: Requester, query: StatusQuery): Promise<StatusAnswer> {
  const { workload, refuser } = replica;
  const malformed: Denial | undefined = isDigest(query.requestDigest)
    ? checkInvocationId(query.invocationId)
    : { refusal: "invalid-input", detail: "a request digest is sha256: and 43 base64url characters" };
  if (malformed) return refuser.refuse(requester, query, malformed);
  const caller = callerName(requester);
  if (!workload.enter(caller, 0)) return refuser.refuse(requester, query, overloaded);
  try {
    const found = await readUntilTerminal(replica, requester, query);
    return found.ok ? (found.value ?? { outcome: "not-found" }) : refuser.refuse(requester, query, found.error);
  } finally {
    workload.leave(caller, 0);
  }
}

type Found = RecordedAnswer | undefined;

async function readUntilTerminal(
  replica: Replica,
  requester: Requester,
  query: StatusQuery,
): Promise<Result<Found, Denial>> {
  const passport = await replica.verifyPassport(query.target.passport);
  const untilMs = performance.now() + Math.min(query.waitMs, waitMaxMs);
  // Each read is authorized and passes the gate afresh. Those of all waiting callers share batches.
  for (let pauseMs = pollFirstMs; ; pauseMs = Math.min(pauseMs * 2, pollMaxMs)) {
    const found = await withCurrentAuthority(replica.authority, () => read(replica, requester, query, passport));
    const isOpen = found.ok && (found.value?.outcome === "started" || found.value?.outcome === "unknown");
    const leftMs = untilMs - performance.now();
    if (!isOpen || leftMs <= 0 || replica.workload.draining.aborted) return found;
    await sleep(Math.min(pauseMs, leftMs));
  }
}

async function read(
  replica: Replica,
  requester: Requester,
  { target, invocationId, requestDigest }: StatusQuery,
  passport: PresentedPassport,
): Promise<Try<Found>> {
  const { snapshot } = replica.authority;
  const nowMs = replica.now();
  // With no input to select a use by, the record may be under any of the holder's.
  const refs = target.useRef === "" ? useCandidates(snapshot, requester, target.capabilityId, nowMs) : [];
  const targets = refs.length > 1 ? refs.map((useRef) => ({ ...target, useRef })) : [target];
  const permits: Permit[] = [];
  for (const each of targets) {
    const decided = replica.permits.decide(requester, each, { passport, input: undefined }, nowMs);
    if (!decided.ok) return { unconfirmed: decided.error };
    permits.push(decided.value);
  }
  const { entry, basis } = permits[0] as Permit;

  const findings = await Promise.all(
    permits.map((permit) => replica.writer.claim(permit.basis, create(ClaimSchema, { invocationId, requestDigest }))),
  );
  const records = findings.filter((finding) => typeof finding === "object");
  if (findings.includes("behind") || records.some(({ activation }) => activation > basis.position)) {
    return { behind: basis.position };
  }
  const isAuthorized = (record: CallRecord): boolean =>
    record.capabilityId === entry.capability.id &&
    frozenEntry(snapshot, record)?.capability.contract.digest === entry.capability.contract.digest;
  const visible = records.filter(isAuthorized);
  const record = visible.find((candidate) => candidate.requestDigest === requestDigest) ?? visible[0];
  if (!record) {
    // A use that was approved a moment ago may be the one.
    if (refs.length > 0) await replica.authority.catchUp();
    return refs.length > 0 && snapshot.position > basis.position ? { behind: basis.position } : ok(undefined);
  }
  const decision = fromRecord(record, requestDigest);
  return decision.kind === "answer" ? ok(decision.answer) : fail(decision.denial);
}
