/** The waits between reconciliation attempts. The first attempt is made at once, so there are eight in all. */
export const attemptDelaysMs: readonly number[] = [10, 20, 40, 80, 160, 300, 300].map((seconds) => seconds * 1000);

/**
 * When a call may be declared to have had no effect without the provider's own evidence. Until then a frozen replica
 * could thaw and dispatch it, and a provider whose clock is behind would still take it.
 */
export const abortableAtMs = (call: { deadlineMs: number; fenced: boolean }, clockSkewMs: number): number =>
  call.fenced ? 0 : call.deadlineMs + clockSkewMs;
