import { backoffMs, withJitter } from "../backoff.js";

// What a receiver's answer means, and when a message goes again.

/**
 * `failed` is about one message, and `overloaded` about the receiver, which is then given a pause. `gone` asks for no
 * more. A message that is `held` or `dropped` was not sent.
 */
export type Verdict = "delivered" | "failed" | "overloaded" | "gone" | "held" | "dropped";

export const attemptMsMax = 15_000;

/** With the waits below, about three days. */
export const triesMax = 108;

const waitMsMax = 3_600_000;
const heldMs = 5000;

/** `status` is undefined if no answer came. */
export function verdictOn(status: number | undefined): Verdict {
  if (status === undefined || [429, 502, 503, 504].includes(status)) return "overloaded";
  if (status === 410) return "gone";
  return status >= 200 && status < 300 ? "delivered" : "failed";
}

/** `tries` counts those that have failed. `chance`, from 0 to 1, spreads messages that failed together. */
export const waitAfter = (verdict: Verdict, tries: number, chance: number): number =>
  Math.round(withJitter(verdict === "held" ? heldMs : backoffMs(tries, 1000, waitMsMax), chance));

/** The pause that a `Retry-After` header asks for, in seconds or as a date. */
export function askedPauseMs(header: string, nowMs: number): number {
  const askedMs = /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - nowMs;
  return askedMs > 0 ? Math.min(askedMs, waitMsMax) : 0;
}

/** How many of one webhook's messages a replica has under way. Each has its own, so one that hangs holds up no other. */
export const underWayLimits = { least: 32, most: 256, together: 1024 } as const;
const promptMs = 1000;

/** Each round to the journal takes its time, so only more messages in a round keep a quick receiver up with a busy host. */
export function underWayAfter(allowed: number, verdict: Verdict, tookMs: number, webhooks: number): number {
  const { least, most, together } = underWayLimits;
  const isStrained = verdict === "overloaded" || tookMs > promptMs;
  const earned = isStrained ? allowed / 2 : allowed + (verdict === "delivered" ? 1 : 0);
  return Math.max(Math.floor(Math.min(earned, most, together / webhooks)), least);
}
