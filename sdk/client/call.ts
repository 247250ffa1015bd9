import { setImmediate as nextTurn } from "node:timers/promises";
import type { RecordedAnswer } from "../../core/invocation/answer.js";
import { isBusy } from "../../core/invocation/refusals.js";
import { fingerprint } from "../../core/invocation/request.js";
import { callAttributes, inSpan, outcomeAttributes, programTracer, SpanKind } from "../../wire/tracing.js";
import type { Callable } from "./contracts.js";
import type { AdmissionLink, AttemptReply, Request } from "./link.js";
import { lastReply, resend, type Judgement } from "./resend.js";
import { inDoubt, recorded, refused, type CallResult, type Handle } from "./results.js";
import { answerGraceMs, askStatus, isPassing } from "./status.js";

/** One request. Every attempt sends these same bytes. */
export interface OutgoingCall extends Request {
  readonly id: string;
  readonly callable: Callable;
  readonly issuedAt: string;
  readonly deadline: string;
  readonly deadlineMs: number;
  readonly input: string;
}

export function handleOf(call: OutgoingCall, answer?: RecordedAnswer): Handle {
  const { id, invocationId, target } = call;
  const { capabilityId, contractDigest, useRef } = target;
  const requestDigest = answer?.requestDigest ?? fingerprint(target, call, call.input);
  const callDigest = answer?.callDigest;
  return { id, invocationId, capabilityId, contractDigest, requestDigest, useRef, ...(callDigest && { callDigest }) };
}

/** Sends a call until the host settles it or its deadline passes. */
export function sendCall(link: AdmissionLink, call: OutgoingCall, unavailableRetryMs: number): Promise<CallResult> {
  const tracer = programTracer();
  if (!tracer) return sendAttempts(link, call, unavailableRetryMs);
  const attributes = callAttributes(call.target.capabilityId, call.invocationId);
  return inSpan<CallResult>(
    tracer,
    { name: "onceward.call", kind: SpanKind.CLIENT, attributes, describe: outcomeAttributes },
    (traceparent) => sendAttempts(link, { ...call, traceparent }, unavailableRetryMs),
  );
}

async function sendAttempts(link: AdmissionLink, call: OutgoingCall, unavailableRetryMs: number): Promise<CallResult> {
  let unavailableUntilMs: number | undefined;
  const allowedMs = call.deadlineMs - Date.now();
  let wasRefused = false;
  // A call that had to wait gets its whole time once it starts, so its answer can come after its deadline.
  const send = () => link.send(call, (wasRefused ? Date.now() + allowedMs : call.deadlineMs) + answerGraceMs);

  function judge(reply: AttemptReply): Judgement {
    wasRefused = reply.outcome === "refused";
    if (reply.outcome === "no-answer") return { untilMs: call.deadlineMs, doubt: reply.detail };
    if (reply.outcome === "not-found") return { untilMs: 0, doubt: "the answer was unreadable" };
    if (reply.outcome === "refused" && reply.code === "unavailable") {
      // A peer cannot tell a provider that is restarting from a grant that is gone.
      return { untilMs: (unavailableUntilMs ??= Math.min(Date.now() + unavailableRetryMs, call.deadlineMs)) };
    }
    if (!isPassing(reply)) return lastReply;
    if (reply.outcome !== "refused") return { untilMs: call.deadlineMs };
    const line = isBusy(reply.code) && !reply.retryAfterMs ? call.target.capabilityId : undefined;
    return { untilMs: call.deadlineMs, afterMs: reply.retryAfterMs, line };
  }

  // The host keeps a slot for a caller that waits. An earlier call goes first, or new ones would take it every time.
  if (link.hurry(call.target.capabilityId)) await nextTurn();
  const { reply, doubt } = await resend(link, send, judge);
  if ("requestDigest" in reply) return recorded(reply, call.callable.contract, handleOf(call, reply));
  const refusal = reply.outcome === "unsent" ? reply.refusal : reply.outcome === "refused" ? reply : undefined;
  // A conflict, or a person's no, shows that no attempt of this call has started, not even one whose answer was lost.
  const isForGood = refusal?.code === "invocation-id-conflict" || refusal?.code === "approval-refused";
  if (refusal && (isForGood || doubt === undefined)) return refused(refusal, handleOf(call));
  return settleDoubt(link, call, refusal ? `${doubt}; a resend met ${refusal.code}` : String(doubt));
}

async function settleDoubt(link: AdmissionLink, call: OutgoingCall, why: string): Promise<CallResult> {
  const handle = handleOf(call);
  const status = await askStatus(link, call.callable, handle, 0);
  // Finding no record proves nothing, because the attempt that got no answer may still be on its way.
  if (status.outcome === "not-found" || status.outcome === "refused" || status.outcome === "in-doubt") {
    return inDoubt(why, handle);
  }
  return status;
}
