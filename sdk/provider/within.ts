import { addAbortListener } from "node:events";

/** Stops waiting for `work` when the signal aborts, and does not begin it if that has happened. */
export async function within<T>(signal: AbortSignal, work: () => T | Promise<T>): Promise<T> {
  signal.throwIfAborted();
  let listening: Disposable | undefined;
  try {
    return await new Promise<T>((resolve, reject) => {
      listening = addAbortListener(signal, () => reject(signal.reason));
      Promise.resolve(work()).then(resolve, reject);
    });
  } finally {
    listening?.[Symbol.dispose]();
  }
}
