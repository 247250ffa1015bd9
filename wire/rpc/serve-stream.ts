import { Batcher } from "../batcher.js";
import { RunningCalls } from "../running-calls.js";
import { streamBatchLimits } from "./call-stream.js";
import type { SlowStart } from "./slow-start.js";

/** Past these, the stream is not read until the caller has taken some of its answers. */
const unsentAnswersMax = 8192;
const unsentSizeMax = 16 * 1024 * 1024;
const unsentNoticesMax = 256;
/** Only so many of the process's streams wait within a batch, because no limit on memory counts the rest of it. */
const openBatchesMax = 8;
/** The queue may be of the caller's other connections, and must not shut this one out. */
const backlogWaitMs = 500;

let openBatches = 0;

/** A caller who may be slow to take its answers. */
export interface Reader {
  readonly window: SlowStart;
  /** Hears each change in the size of the answers that wait to be read. The changes add up to nothing in the end. */
  count(change: number): void;
  /** Whether more requests could only join a long queue. */
  hasBacklog(): boolean;
}

export interface AnswerStreamOptions<Request, Answer> {
  readonly requests: AsyncIterable<Request>;
  /**
   * Starts the batch's calls: one by one as they are taken, if there is a `reader`. No promise may reject. It may throw
   * to refuse a malformed batch and end the stream. `tell` sends a notice ahead of a call's answer, unless the caller is
   * behind with its reading.
   */
  readonly start: (batch: Request, tell: (notice: Answer) => void) => Iterable<Promise<Answer>>;
  readonly sizeOf: (answer: Answer) => number;
  /** For a stream from outside the host. */
  readonly reader?: Reader;
  /** For answers that come one by one: while many calls are running, a few wait briefly for more. */
  readonly gathers?: boolean;
  /** Tells the caller to move to another stream. */
  readonly draining: AbortSignal;
}

/** The serving side of a batched stream. It ends when the requests have, and all of them are answered. */
export async function* answerStream<Request, Answer>({
  requests,
  start,
  sizeOf,
  reader,
  gathers,
  draining,
}: AnswerStreamOptions<Request, Answer>): AsyncIterable<{ answers: Answer[]; draining: boolean }> {
  const timed = gathers ? new RunningCalls() : undefined;
  const outbox = new Batcher<Answer | undefined>({
    ...streamBatchLimits,
    sizeOf: (answer) => (answer ? sizeOf(answer) : 0),
    patience: () => timed?.patience(),
  });
  const window = reader?.window;
  let begun = 0;
  let running = 0;
  let unsent = 0;
  let unsentSize = 0;
  let reading = true;
  let abandoned = false;
  let resume: (() => void) | undefined;

  const resize = (change: number): void => {
    unsentSize += change;
    reader?.count(change);
  };
  const push = (answer: Answer): void => {
    if (abandoned) return;
    unsent++;
    resize(sizeOf(answer));
    outbox.push(answer);
  };
  const tell = (notice: Answer): void => {
    if ((reading || running > 0) && unsent < unsentNoticesMax) push(notice);
  };
  const queue = (call: number, answer: Answer): void => {
    timed?.ended(call, performance.now());
    push(answer);
    if (--running === 0 && !reading) outbox.close();
    window?.answered();
    resume?.();
  };
  const whenResumed = (): Promise<void> => new Promise((resolve) => (resume = resolve));
  const waitOutBacklog = async (): Promise<void> => {
    let isOver = false;
    const timer = setTimeout(() => ((isOver = true), resume?.()), backlogWaitMs);
    while (!isOver && !abandoned && !draining.aborted && reader?.hasBacklog()) await whenResumed();
    clearTimeout(timer);
  };
  const read = async (): Promise<void> => {
    for await (const batch of requests) {
      for (const answer of start(batch, tell)) {
        const call = begun++;
        running++;
        timed?.started(call, performance.now());
        window?.started();
        void answer.then((value) => queue(call, value));
        if (!window?.isFull || openBatches === openBatchesMax) continue;
        openBatches++;
        await window.whenOpen();
        openBatches--;
        if (abandoned) return;
      }
      if (window?.isFull) await window.whenOpen();
      if (reader?.hasBacklog()) await waitOutBacklog();
      while (!abandoned && (unsent > unsentAnswersMax || unsentSize > unsentSizeMax)) await whenResumed();
    }
  };
  const finished = read().finally(() => {
    reading = false;
    if (running === 0) outbox.close();
  });
  // A failure is thrown below, after the calls that did start have been answered.
  finished.catch(() => undefined);

  const announce = (): void => outbox.push(undefined);
  if (draining.aborted) announce();
  draining.addEventListener("abort", announce);
  try {
    for await (const batch of outbox) {
      const answers = batch.filter((answer) => answer !== undefined);
      yield { answers, draining: draining.aborted };
      unsent -= answers.length;
      resize(-answers.reduce((sum, answer) => sum + sizeOf(answer), 0));
      resume?.();
    }
    await finished;
  } finally {
    abandoned = true;
    resize(-unsentSize);
    resume?.();
    draining.removeEventListener("abort", announce);
  }
}
