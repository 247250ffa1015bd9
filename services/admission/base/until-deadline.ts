import { setMaxListeners } from "node:events";

const timerMsMax = 2 ** 31 - 1;

/** Runs `work` with a signal that aborts at the deadline or when `signal` does, and leaves no timer behind. */
export async function untilDeadline<T>(
  deadlineMs: number,
  signal: AbortSignal,
  work: (ended: AbortSignal) => Promise<T>,
): Promise<T> {
  const ending = new AbortController();
  const end = (): void => ending.abort();
  const remainingMs = deadlineMs - Date.now();
  if (signal.aborted || remainingMs <= 0) end();
  const timer = setTimeout(end, Math.min(Math.max(remainingMs, 0), timerMsMax));
  // Every call in flight may be watching one signal.
  setMaxListeners(0, signal);
  signal.addEventListener("abort", end);
  try {
    return await work(ending.signal);
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", end);
  }
}
