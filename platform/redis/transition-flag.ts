import type { Redis } from "./redis.js";

const holdMsMax = 50;
/** After a hold the flag is ignored for nine times as long, so starts are held for a tenth of the time at most. */
const restPerHold = 9;

/**
 * Tells replicas that authority is about to change, so that they don't send starts which the gate would turn back.
 * It is a hint: the gate decides, and anyone who can reach Redis can raise or lower it.
 */
export class TransitionFlag {
  readonly #redis: Redis | undefined;
  readonly #channel: string;
  #hold: { readonly over: Promise<void>; readonly end: () => void } | undefined;
  #restUntilMs = 0;

  constructor(redis: Redis | undefined, hostId: string) {
    this.#redis = redis;
    this.#channel = `onceward:${hostId}:transition`;
    redis?.subscribe(this.#channel, (message) => (message === "raised" ? this.#beginHold() : this.#hold?.end()));
  }

  raise(): void {
    this.#redis?.publish(this.#channel, "raised");
  }

  lower(): void {
    this.#redis?.publish(this.#channel, "lowered");
  }

  /** What to await before sending a start, or undefined if there is no need to wait. It does no I/O. */
  pending(): Promise<void> | undefined {
    return this.#hold?.over;
  }

  #beginHold(): void {
    const beganMs = performance.now();
    if (this.#hold || beganMs < this.#restUntilMs) return;
    let release: () => void;
    const over = new Promise<void>((resolve) => (release = resolve));
    const end = (): void => {
      clearTimeout(timer);
      const nowMs = performance.now();
      this.#restUntilMs = nowMs + (nowMs - beganMs) * restPerHold;
      this.#hold = undefined;
      release();
    };
    const timer = setTimeout(end, holdMsMax);
    this.#hold = { over, end };
  }
}
