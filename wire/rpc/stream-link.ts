import { CallStream, UnsentError, type CallStreamOptions, type TaggedAnswer } from "./call-stream.js";

/** After `unsent` nothing can have started. After `no-answer` anything can. */
export type Delivery<Answer> =
  | { readonly kind: "answered"; readonly answer: Answer }
  | { readonly kind: "unsent" | "no-answer"; readonly error: unknown };

interface Lane<Call, Answer extends TaggedAnswer> {
  readonly stream: CallStream<Call, Answer>;
  unanswered: number;
  usedLately: boolean;
}

/** An open stream keeps the process alive, so one that has been idle for this long is closed. */
const idleMs = 200;

/** Carries calls, each once, on whichever stream is current. It opens one when it needs one. */
export class StreamLink<Call, Request, Answer extends TaggedAnswer> {
  readonly #options: CallStreamOptions<Call, Request, Answer>;
  readonly #lanes = new Set<Lane<Call, Answer>>();
  #current: Lane<Call, Answer> | undefined;
  #opening: Promise<Lane<Call, Answer>> | undefined;
  #closed = false;

  constructor(options: CallStreamOptions<Call, Request, Answer>) {
    this.#options = options;
  }

  async send(call: Call, giveUpAtMs: number, onNotice?: (notice: string) => void): Promise<Delivery<Answer>> {
    let lane = this.#current;
    try {
      if (!lane?.stream.usable)
        lane = await (this.#opening ??= this.#open().finally(() => (this.#opening = undefined)));
      if (!lane.stream.usable) throw new Error("it is shutting down");
    } catch (error) {
      return { kind: "unsent", error };
    }
    lane.unanswered++;
    try {
      return { kind: "answered", answer: await lane.stream.send(call, giveUpAtMs, onNotice) };
    } catch (error) {
      return { kind: error instanceof UnsentError ? "unsent" : "no-answer", error };
    } finally {
      lane.unanswered--;
      lane.usedLately = true;
    }
  }

  close(): void {
    this.#closed = true;
    for (const { stream } of this.#lanes) stream.cancel();
  }

  async #open(): Promise<Lane<Call, Answer>> {
    const stream = await CallStream.open(this.#options);
    if (this.#closed) stream.cancel();
    const lane = { stream, unanswered: 0, usedLately: true };
    const watch = setInterval(() => {
      if (lane.unanswered === 0 && !lane.usedLately) {
        clearInterval(watch);
        this.#lanes.delete(lane);
        stream.cancel();
      }
      lane.usedLately = false;
    }, idleMs).unref();
    this.#lanes.add(lane);
    return (this.#current = lane);
  }
}
