import { setTimeout as sleep } from "node:timers/promises";
import type { StatusAnswer } from "../../core/invocation/answer.js";
import { decodeAnswer } from "../../wire/answer.js";
import { SharedTable } from "../../wire/batcher.js";
import { AdmissionService, type StreamAnswer, type Target } from "../../wire/gen/onceward/v1/admission_pb.js";
import type { Tagged } from "../../wire/rpc/call-stream.js";
import type { Connection } from "../../wire/rpc/dial.js";
import type { Stub } from "../../wire/rpc/endpoint.js";
import { messageOf, NoAnswerError } from "../../wire/rpc/error.js";
import { StreamLink } from "../../wire/rpc/stream-link.js";
import { refused, type Refused } from "./results.js";

/** A call, or with `requestDigest` a status query. */
export interface Request {
  readonly target: Target;
  readonly invocationId: string;
  readonly issuedAt?: string;
  readonly deadline?: string;
  readonly input?: string;
  readonly requestDigest?: string;
  readonly waitMs?: number;
  readonly traceparent?: string;
}

/** What one attempt learned. After `unsent` nothing can have started; after `no-answer` anything can. */
export type Reply =
  | StatusAnswer
  | { readonly outcome: "unsent"; readonly refusal: Refused }
  | { readonly outcome: "no-answer"; readonly detail: string };

const pauseFirstMs = 20;
const pauseMaxMs = 1000;

/** Why a request could not be handed to the host. */
export function unreachable(error: unknown): Refused {
  const rejected = error instanceof NoAnswerError && error.code === "unauthenticated";
  return rejected
    ? refused({ code: "unauthenticated", retryable: false, detail: messageOf(error) })
    : refused({ code: "unreachable", retryable: true, detail: `the host did not answer: ${messageOf(error)}` });
}

/** Carries attempts to admission, each once, on whichever stream is current. */
export class Link {
  admission: Stub<typeof AdmissionService>;
  readonly #dial: () => Connection;
  #connection: Connection;
  readonly #streams = new StreamLink<Request, ReturnType<typeof encode>, StreamAnswer>({
    open: (requests) => this.admission.invokeStream(requests),
    encode,
    sizeOf: ({ input }) => input?.length ?? 0,
    onRetired: (lost) => {
      if (lost && !this.#closed) this.#redial();
    },
  });
  #closed = false;

  constructor(dial: () => Connection) {
    this.#dial = dial;
    this.#connection = dial();
    this.admission = this.#connection.stub(AdmissionService);
  }

  async send(request: Request, giveUpAtMs: number): Promise<Reply> {
    const delivery = await this.#streams.send(request, giveUpAtMs);
    switch (delivery.kind) {
      case "unsent":
        return { outcome: "unsent", refusal: unreachable(delivery.error) };
      case "no-answer":
        return { outcome: "no-answer", detail: messageOf(delivery.error) };
      case "answered": {
        const { answer, error } = delivery.answer;
        return decodeAnswer(answer) ?? { outcome: "no-answer", detail: error || "the answer was unreadable" };
      }
    }
  }

  /** Backs off before another attempt. False if there is no time for one, or the client was closed. */
  async pause(attempt: number, untilMs: number): Promise<boolean> {
    const pauseMs = Math.min(pauseFirstMs * 2 ** attempt, pauseMaxMs) * (0.5 + Math.random() / 2);
    if (this.#closed || Date.now() + pauseMs >= untilMs) return false;
    await sleep(pauseMs);
    return !this.#closed;
  }

  close(): void {
    this.#closed = true;
    this.#streams.close();
    this.#connection.close();
  }

  /** Behind a load balancer, only a new connection leads away from a replica that is shutting down. */
  #redial(): void {
    this.#connection.close();
    this.#connection = this.#dial();
    this.admission = this.#connection.stub(AdmissionService);
  }
}

function encode(batch: Tagged<Request>[]) {
  const targets = new SharedTable<Target>();
  const calls = batch.map(({ tag, call }) => ({
    tag,
    target: targets.indexOf(call.target),
    invocationId: call.invocationId,
    issuedAt: call.issuedAt,
    deadline: call.deadline,
    input: call.input,
    requestDigest: call.requestDigest,
    waitMs: call.waitMs,
    adoptRecordedTimes: true,
    traceparent: call.traceparent,
  }));
  return { targets: targets.values, calls };
}
