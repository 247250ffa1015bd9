import { setImmediate } from "node:timers/promises";

export type TakeTurn = <T>(work: () => Promise<T>) => Promise<T>;

/**
 * Runs work one piece at a time. The embedded database computes on this thread, so the event loop gets a pass before
 * each piece. Work whose turn doesn't come in time is rejected and never runs.
 */
export function createTurns(waitMsMax: number): TakeTurn {
  let last: Promise<unknown> = Promise.resolve();
  return (work) =>
    new Promise((resolve, reject) => {
      let expired = false;
      const timer = setTimeout(() => {
        expired = true;
        reject(new Error(`The embedded database was busy for ${waitMsMax} ms.`));
      }, waitMsMax);
      last = last.then(async () => {
        clearTimeout(timer);
        if (!expired) await setImmediate().then(work).then(resolve, reject);
      });
    });
}
