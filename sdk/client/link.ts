import type { StatusAnswer } from "../../core/invocation/answer.js";
import { decodeAnswer } from "../../wire/answer.js";
import { SharedTable } from "../../wire/batcher.js";
import { AdmissionService, type StreamAnswer, type Target } from "../../wire/gen/onceward/v1/admission_pb.js";
import type { Tagged } from "../../wire/rpc/call-stream.js";
import type { DialOptions } from "../../wire/rpc/dial.js";
import type { Stub } from "../../wire/rpc/endpoint.js";
import { messageOf, NoAnswerError } from "../../wire/rpc/error.js";
import { StreamLink } from "../../wire/rpc/stream-link.js";
import { HostConnection } from "./connection.js";
import type { Paused } from "./resend.js";
import { refused, type Refused } from "./results.js";

/** A call, or with `requestDigest` a status query. */
export interface Request {
  readonly target: Target;
  readonly invocationId: string;
  /** The id as its caller wrote it, if the invocation id does not show it. */
  readonly writtenId?: string;
  readonly issuedAt?: string;
  readonly deadline?: string;
  readonly input?: string;
  readonly requestDigest?: string;
  readonly callDigest?: string | undefined;
  readonly waitMs?: number;
  readonly retryAborted?: boolean | undefined;
  readonly leave?: boolean | undefined;
  readonly traceparent?: string;
}

/** What one attempt learned. After `unsent` nothing can have started; after `no-answer` anything can. */
export type AttemptReply =
  | StatusAnswer
  | { readonly outcome: "unsent"; readonly refusal: Refused }
  | { readonly outcome: "no-answer"; readonly detail: string };

/** Why a request could not be handed to the host. */
export function unreachable(error: unknown): Refused {
  const rejected = error instanceof NoAnswerError && error.code === "unauthenticated";
  return rejected
    ? refused({ code: "unauthenticated", retryable: false, detail: messageOf(error) })
    : refused({ code: "unreachable", retryable: true, detail: `the host did not answer: ${messageOf(error)}` });
}

/** Carries attempts to admission, each once, on whichever stream is current. */
export class AdmissionLink {
  readonly #host: HostConnection<typeof AdmissionService>;
  readonly #streams = new StreamLink<Request, ReturnType<typeof encode>, StreamAnswer>({
    open: (requests) => this.admission.invokeStream(requests),
    encode,
    sizeOf: ({ input }) => input?.length ?? 0,
    onRetired: (lost) => {
      if (lost) this.#host.redial();
    },
  });

  constructor(options: DialOptions) {
    this.#host = new HostConnection(AdmissionService, options);
  }

  get admission(): Stub<typeof AdmissionService> {
    return this.#host.stub;
  }

  async send(request: Request, giveUpAtMs: number): Promise<AttemptReply> {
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

  pause(attempt: number, untilMs: number, leastMs?: number, line?: string): Promise<Paused> {
    return this.#host.pause(attempt, untilMs, leastMs, line);
  }

  hurry(line: string): boolean {
    return this.#host.lines.hurry(line);
  }

  close(): void {
    this.#streams.close();
    this.#host.close();
  }
}

function encode(batch: Tagged<Request>[]) {
  const targets = new SharedTable<Target>();
  const calls = batch.map(({ tag, call }) => ({
    tag,
    target: targets.indexOf(call.target),
    invocationId: call.invocationId,
    writtenId: call.writtenId,
    issuedAt: call.issuedAt,
    deadline: call.deadline,
    input: call.input,
    requestDigest: call.requestDigest,
    callDigest: call.callDigest,
    waitMs: call.waitMs,
    retryAborted: call.retryAborted,
    leave: call.leave,
    adoptRecordedTimes: true,
    traceparent: call.traceparent,
  }));
  return { targets: targets.values, calls };
}
