import type { CommitResult, PrepareResult } from "../../core/catalogue/steps.js";
import { SharedTable } from "../../wire/batcher.js";
import type { ActionAnswer, ActionCall, BrokerageService, Mandate } from "../../wire/gen/onceward/v1/brokerage_pb.js";
import type { Tagged } from "../../wire/rpc/call-stream.js";
import type { Stub } from "../../wire/rpc/endpoint.js";
import { RpcError } from "../../wire/rpc/error.js";
import { StreamLink } from "../../wire/rpc/stream-link.js";
import type { Committed, Steps } from "./broker.js";

export interface Sent {
  readonly mandate: Mandate;
  readonly call: ActionCall;
}

/** The gateway's link to admission. `workMs` is how long the provider may take. */
export interface Brokerage {
  prepare(sent: Sent, workMs: number): ReturnType<Steps["prepare"]>;
  commit(sent: Sent, workMs: number): Promise<Committed>;
  close(): void;
}

/** For admission's own work: reaching the provider, and the journal. */
export const admissionMarginMs = 15_000;

const unreachable = { result: "unavailable", detail: "the gateway cannot reach admission" } as const;

function encode(batch: Tagged<Sent>[]): { mandates: Mandate[]; calls: ActionCall[] } {
  const mandates = new SharedTable<Mandate>();
  const calls = batch.map(({ tag, call: { mandate, call } }) =>
    Object.assign(call, { tag, mandate: mandates.indexOf(mandate) }),
  );
  return { mandates: mandates.values, calls };
}

export function linkToAdmission(admission: Stub<typeof BrokerageService>): Brokerage {
  const link = new StreamLink<Sent, ReturnType<typeof encode>, ActionAnswer>({
    open: admission.commitActions,
    encode,
    sizeOf: ({ call }) => call.input.length + call.prepared.length,
    onRetired: () => undefined,
  });
  return {
    prepare: (sent, workMs) =>
      admission.prepareAction(sent, { timeoutMs: workMs + admissionMarginMs }).then(
        ({ result, response, detail }) => ({ result: result as PrepareResult, response, detail }),
        () => ({ ...unreachable, response: "" }),
      ),
    async commit(sent, workMs) {
      const delivery = await link.send(sent, Date.now() + workMs + admissionMarginMs);
      if (delivery.kind === "unsent") return { ...unreachable, output: "", outputDigest: "" };
      if (delivery.kind === "answered" && delivery.answer.result !== "") {
        return delivery.answer as ActionAnswer & { readonly result: CommitResult };
      }
      throw new RpcError(
        "unavailable",
        "it is not known whether the request ran: send the same one again, or read its receipt",
      );
    },
    close: () => link.close(),
  };
}
