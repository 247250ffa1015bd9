import { create } from "@bufbuild/protobuf";
import { requesterName, type Requester, type Target } from "../../core/authority/grants/grant.js";
import type { StatusAnswer } from "../../core/invocation/answer.js";
import type { InvokeRequest, StatusQuery } from "../../core/invocation/request.js";
import { provenIdOf } from "../../core/invocation/written-id.js";
import { encodeAnswer } from "../../wire/answer.js";
import {
  AdmissionService,
  StreamAnswerSchema,
  type InvokeRequest as InvokeMessage,
  type InvokeStreamRequest,
  type StatusRequest,
  type StreamAnswer,
  type StreamCall,
} from "../../wire/gen/onceward/v1/admission_pb.js";
import type { Endpoint } from "../../wire/rpc/endpoint.js";
import { RpcError, toRpcError } from "../../wire/rpc/error.js";
import { answerStream } from "../../wire/rpc/serve-stream.js";
import type { Principal } from "../../wire/token.js";
import { compensate } from "./compensate.js";
import { getContract, listCapabilities, renewPassports } from "./guidance.js";
import { hostCall } from "./host-calls.js";
import { invoke } from "./invoke.js";
import { signReceipt } from "./receipt.js";
import { countUntilSent } from "./long-output.js";
import type { Replica } from "./replica.js";
import { takeReport } from "./report.js";
import { status } from "./status.js";

const batchCallsMax = 1024;

export const requesterOf = ({ key, service }: Principal): Requester => ({ kind: "key", key, service });

function targetOf(target: Target | undefined): Target {
  if (!target) throw new RpcError("invalid-argument", "the request has no target");
  return target;
}

const requestOf = (target: Target, sent: InvokeMessage | StreamCall): InvokeRequest => ({
  target,
  invocationId: sent.invocationId,
  writtenId: provenIdOf(sent.writtenId, sent.invocationId),
  issuedAt: sent.issuedAt,
  deadline: sent.deadline,
  input: sent.input,
  traceparent: sent.traceparent,
  retry: sent.retryAborted ? "asked" : undefined,
  leave: sent.leave,
});

const queryOf = (
  target: Target,
  { invocationId, requestDigest, callDigest, waitMs }: StatusRequest | StreamCall,
): StatusQuery => ({ target, invocationId, requestDigest, callDigest, waitMs });

export function rpcDoor(replica: Replica): Endpoint<typeof AdmissionService> {
  const report = (error: unknown): void => replica.log.warn({ err: error }, "a call got no answer");

  function answerCall(requester: Requester, target: Target, call: StreamCall): Promise<StreamAnswer> {
    const { tag } = call;
    const answering: Promise<StatusAnswer> = call.requestDigest
      ? status(replica, requester, queryOf(target, call))
      : invoke(replica, requester, requestOf(target, call));
    return answering.then(
      (answer) => create(StreamAnswerSchema, { tag, answer: encodeAnswer(answer) }),
      (error: unknown) => create(StreamAnswerSchema, { tag, error: toRpcError(error, report).message }),
    );
  }

  /** A malformed batch starts none of its calls. */
  function* startBatch(requester: Requester, { targets, calls }: InvokeStreamRequest): Iterable<Promise<StreamAnswer>> {
    if (calls.length > batchCallsMax)
      throw new RpcError("invalid-argument", `a batch has ${batchCallsMax} calls at most`);
    for (const { target, requestDigest, input } of calls) {
      targetOf(targets[target]);
      if (requestDigest && input) throw new RpcError("invalid-argument", "a status query carries no input");
    }
    for (const call of calls) yield answerCall(requester, targets[call.target] as Target, call);
  }

  return {
    service: AdmissionService,
    access: {
      invoke: "any-key",
      status: "any-key",
      signReceipt: "any-key",
      invokeStream: "any-key",
      getContract: "any-key",
      listCapabilities: "any-key",
      renewPassports: "any-key",
      hostCall: "any-key",
      report: "any-key",
      compensate: ["lifecycle"],
    },
    handlers: {
      async invoke(request, caller, whenSent) {
        const requester = requesterOf(caller);
        const answer = await invoke(replica, requester, requestOf(targetOf(request.target), request));
        countUntilSent(replica, requester, answer, whenSent);
        return { answer: encodeAnswer(answer) };
      },
      async status(request, caller, whenSent) {
        const requester = requesterOf(caller);
        const answer = await status(replica, requester, queryOf(targetOf(request.target), request));
        countUntilSent(replica, requester, answer, whenSent);
        return { answer: encodeAnswer(answer) };
      },
      async signReceipt({ target, invocationId, id }, caller) {
        const receipt = await signReceipt(replica, requesterOf(caller), { target: targetOf(target), invocationId, id });
        return receipt.ok ? { receipt: receipt.value } : { answer: encodeAnswer(receipt.error) };
      },
      invokeStream(requests, caller) {
        const requester = requesterOf(caller);
        return answerStream({
          requests,
          start: (batch) => startBatch(requester, batch),
          sizeOf: ({ answer }: StreamAnswer) => answer?.output.length ?? 0,
          reader: replica.workload.answers.readerOf(requesterName(requester)),
          draining: replica.workload.draining,
        });
      },
      getContract: ({ target }, caller) => getContract(replica, requesterOf(caller), targetOf(target)),
      listCapabilities: async ({ passports }, caller) => ({
        capabilities: await listCapabilities(replica, requesterOf(caller), passports),
      }),
      renewPassports: ({ passports }, { key }) => renewPassports(replica, key, passports),
      async hostCall(request, caller) {
        const result = await hostCall(replica, caller.key, request);
        return result.ok ? { output: JSON.stringify(result.value) } : { failure: result.error };
      },
      async report(request, caller) {
        const taken = await takeReport(replica, caller.key, request);
        return taken.ok ? { state: taken.value } : { failure: taken.error };
      },
      async compensate(request) {
        const { answer, ...key } = await compensate(replica, request);
        return { ...key, answer: encodeAnswer(answer) };
      },
    },
  };
}
