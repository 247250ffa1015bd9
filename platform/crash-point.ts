import { channel } from "node:diagnostics_channel";

export type CrashPoint =
  | "after-prepare"
  | "after-start"
  | "after-dispatch"
  | "after-outcome"
  | "after-transition-commit"
  | "after-attempt-claim";

const crashPoints = channel("onceward:crash-point");

/** Names a moment at which a test can stop the process. Nothing listens unless a test preloads a subscriber. */
export function crashPoint(name: CrashPoint): void {
  if (crashPoints.hasSubscribers) crashPoints.publish(name);
}
