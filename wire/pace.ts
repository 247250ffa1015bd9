// One thread serves every caller, so no request, and no batch of them, may keep it for long. The state is the
// process's, like the event loop that it shares out.
import { bulkyLength } from "../core/json/bulk.js";
import { atOnce, type Steps } from "../core/steps.js";
import { FairQueue } from "./fair-queue.js";

const sliceMs = 3;

type Waiters = FairQueue<() => void>;

const calls: Waiters = new FairQueue();
const strangers: Waiters = new FairQueue();
const bulky: Waiters = new FairQueue();
let sliceEndsAtMs: number | undefined;
let bulkyWork: Promise<unknown> = Promise.resolve();

function hasTimeLeft(): boolean {
  if (sliceEndsAtMs !== undefined) return performance.now() < sliceEndsAtMs;
  sliceEndsAtMs = performance.now() + sliceMs;
  setImmediate(() => void endTurn());
  return true;
}

/** Each kind of waiter gets a slice in every turn of the event loop, so none can starve another. */
async function endTurn(): Promise<void> {
  for (const queue of [calls, strangers]) {
    const untilMs = performance.now() + sliceMs;
    while (queue.length > 0 && performance.now() < untilMs) {
      queue.shift()?.();
      // The waiter does its work before this goes on.
      await Promise.resolve();
    }
  }
  bulky.shift()?.();
  await Promise.resolve();
  sliceEndsAtMs = undefined;
  if (calls.length + strangers.length + bulky.length > 0) hasTimeLeft();
}

const join = (queue: Waiters, caller?: string): Promise<void> => new Promise((resolve) => queue.push(resolve, caller));

/**
 * Call it right before work on a text of this length, and await what it gives, if anything. Ordinary work waits only
 * once the turn has been busy for a whole slice, and callers that are named then take turns.
 */
export function pace(length = 0, caller?: string): Promise<void> | undefined {
  if (length > bulkyLength) return paceBulky(caller);
  return hasTimeLeft() ? undefined : join(calls, caller);
}

/** For work of which one piece is enough for a turn. */
export function paceBulky(caller?: string): Promise<void> {
  hasTimeLeft();
  return join(bulky, caller);
}

/** As `pace`, for checking a signature: anyone can ask for that, so known callers do not queue behind it. */
export function paceStranger(): Promise<void> {
  hasTimeLeft();
  return join(strangers);
}

/** Gives each step on a long text a turn of its own. Such texts go one by one, because their values are large. */
export function inTurns<T>(length: number, steps: Steps<T>, caller?: string): T | Promise<T> {
  if (length <= bulkyLength) return pace(0, caller)?.then(() => atOnce(steps)) ?? atOnce(steps);
  const working = bulkyWork.then(async () => {
    for (;;) {
      await pace(length);
      const step = steps.next();
      if (step.done) return step.value;
    }
  });
  bulkyWork = working.then(
    () => undefined,
    () => undefined,
  );
  return working;
}
