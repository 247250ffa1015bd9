import { create } from "@bufbuild/protobuf";
import { offerOf, offersTo } from "../../core/authority/tenants/offers.js";
import type { WorkloadCredential } from "../../core/authority/tenants/tenancy.js";
import type { Decision, CatalogueReceipt } from "../../core/catalogue/documents.js";
import { seal } from "../../core/catalogue/envelope.js";
import { readingDocument, templateOf } from "../../core/catalogue/request.js";
import { describeProblem, type Json } from "../../core/json/value.js";
import { ok } from "../../core/result.js";
import {
  GatewayAnswerSchema,
  GatewayService,
  type DecideAndExecuteStreamRequest,
  type GatewayAnswer,
} from "../../wire/gen/onceward/v1/gateway_pb.js";
import { inTurns, pace } from "../../wire/pace.js";
import type { Endpoint, WhenSent } from "../../wire/rpc/endpoint.js";
import { RpcError, toRpcError } from "../../wire/rpc/error.js";
import { answerStream } from "../../wire/rpc/serve-stream.js";
import type { Principal } from "../../wire/token.js";
import { noteDenial } from "./denials.js";
import { withLongOutputs } from "./long-outputs.js";
import type { Gateway } from "./replica.js";
import { decide, decideAndExecute, execute, readAgain, type Answer } from "./requests.js";
import { identify } from "./settle.js";
import { traced } from "./telemetry.js";

type Work = (gateway: Gateway, held: WorkloadCredential, given: Json) => Promise<Answer>;

const batchRequestsMax = 1024;
const stranger = "this key is not that of a tenant's workload, or is no longer";

const refusal = (words: string, retryable = false): GatewayAnswer =>
  create(GatewayAnswerSchema, { refusal: words, retryable });

async function encode(
  { key, host, now }: Gateway,
  { tenant, workload }: WorkloadCredential,
  answer: Answer,
): Promise<GatewayAnswer> {
  const { requestId, decision, receipt, earlier, inFlight, approval, objection } = answer;
  const sealed = async (document: Decision | CatalogueReceipt | undefined): Promise<string | undefined> =>
    document && JSON.stringify(await seal(key, { host, tenant, workload, requestId, issuedAtMs: now() }, document));
  // An allowed decision whose request has gone on to the broker is not signed: nobody needs its ticket.
  const envelope = approval || (inFlight && !receipt) ? undefined : await sealed(receipt ?? decision);
  return create(GatewayAnswerSchema, {
    envelope,
    earlier: earlier && (await sealed(earlier)),
    inFlight,
    approval,
    detail: objection?.detail,
    retryAfterMs: objection?.retryAfterMs,
    issues: objection && [...objection.issues],
  });
}

const sizeOf = ({ envelope, earlier }: GatewayAnswer): number => envelope.length + earlier.length;

const both =
  (retryAborted: boolean): Work =>
  (gateway, held, given) =>
    decideAndExecute(gateway, held, () => ok(given), { arrivedAtMs: gateway.now(), retryAborted });

export function rpcDoor(gateway: Gateway): Endpoint<typeof GatewayService> {
  const { workload, authority, log, now } = gateway;
  const report = (error: unknown): void => log.warn({ err: error }, "a request got no answer");

  function turnAway({ key }: Principal): string {
    const cause = {
      code: "IDENTITY_MISSING_DENIED",
      detail: stranger,
      remedy: `onceward tenant enrol TENANT WORKLOAD --key ${key}`,
    };
    gateway.refusals.note({ caller: key, capabilityId: "", invocationId: "", ...cause });
    return stranger;
  }

  async function serve(
    caller: Principal,
    length: number,
    work: (gateway: Gateway, held: WorkloadCredential) => Promise<GatewayAnswer>,
  ) {
    const held = await identify(gateway, caller.key);
    if (!held) return refusal(turnAway(caller));
    if (workload.draining.aborted || !workload.enter(held.tenant, length, caller.key))
      return refusal("the gateway is busy", true);
    return withLongOutputs(gateway, caller.key, (view) => work(view, held)).finally(() =>
      workload.leave(held.tenant, length),
    );
  }

  async function respond(
    caller: Principal,
    whenSent: WhenSent,
    answering: Promise<GatewayAnswer>,
  ): Promise<{ answer: GatewayAnswer }> {
    const answer = await answering;
    workload.answers.countUntilSent(caller.key, sizeOf(answer), whenSent);
    return { answer };
  }

  const answerDocument = (caller: Principal, text: string, work: Work, traceparent = ""): Promise<GatewayAnswer> =>
    serve(caller, text.length, async (view, held) => {
      const given = await inTurns(text.length, readingDocument(text), caller.key);
      if (!given.ok) return refusal(`the document is unreadable: ${describeProblem(given.error)}`);
      const turn = pace(text.length, caller.key);
      if (turn) await turn;
      return encode(gateway, held, await traced(view, traceparent, (own) => work(own, held, given.value)));
    });

  function* startBatch(
    caller: Principal,
    { requests }: DecideAndExecuteStreamRequest,
  ): Iterable<Promise<GatewayAnswer>> {
    if (requests.length > batchRequestsMax) {
      throw new RpcError("invalid-argument", `a batch has ${batchRequestsMax} requests at most`);
    }
    for (const { tag, request, traceparent, retryAborted } of requests) {
      yield answerDocument(caller, request, both(retryAborted), traceparent).then(
        (answer) => Object.assign(answer, { tag }),
        (error: unknown) => create(GatewayAnswerSchema, { tag, error: toRpcError(error, report).message }),
      );
    }
  }

  return {
    service: GatewayService,
    access: {
      listActions: "any-key",
      decide: "any-key",
      execute: "any-key",
      decideAndExecute: "any-key",
      decideAndExecuteStream: "any-key",
      getReceipt: "any-key",
    },
    handlers: {
      async listActions({ wanted }, caller) {
        await authority.catchUp();
        const held = await identify(gateway, caller.key);
        if (!held) throw new RpcError("permission-denied", turnAway(caller));
        const offered = wanted ? offerOf(authority.snapshot, held.tenant, wanted, now()) : undefined;
        if (offered?.ok === false) noteDenial(gateway, held, { actionId: wanted }, offered.error);
        const actions = offersTo(authority.snapshot, held.tenant, now()).map((offer) => ({
          action: JSON.stringify(offer.action),
          template: JSON.stringify(templateOf(offer, held.workload)),
        }));
        return { actions, gatewayKey: gateway.key.did, trustedKeys: [...gateway.ticketKeys] };
      },
      decide: ({ request }, caller, whenSent) => respond(caller, whenSent, answerDocument(caller, request, decide)),
      execute: ({ envelope, traceparent }, caller, whenSent) =>
        respond(caller, whenSent, answerDocument(caller, envelope, execute, traceparent)),
      decideAndExecute: ({ request, traceparent, retryAborted }, caller, whenSent) =>
        respond(caller, whenSent, answerDocument(caller, request, both(retryAborted), traceparent)),
      decideAndExecuteStream: (requests, caller) =>
        answerStream({
          requests,
          start: (batch) => startBatch(caller, batch),
          sizeOf,
          reader: workload.answers.readerOf(caller.key),
          draining: workload.draining,
        }),
      getReceipt({ requestId }, caller, whenSent) {
        const reading = serve(caller, 0, async (view, held) =>
          encode(gateway, held, await readAgain(view, held, requestId)),
        );
        return respond(caller, whenSent, reading);
      },
    },
  };
}
