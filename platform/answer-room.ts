import { setTimeout as sleep } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import type { Denial } from "../core/invocation/denial.js";
import { batched } from "../wire/batcher.js";
import type { WhenSent } from "../wire/rpc/endpoint.js";
import type { Reader } from "../wire/rpc/serve-stream.js";
import { SlowStart } from "../wire/rpc/slow-start.js";

/** An output up to this long comes with its record. The count of requests bounds how many are fetched at once. */
export const shortAnswerBytesMax = 16 * 1024;
/** The limit on open requests bounds what shorter answers than this can hold, so nobody watches them leave. */
const watchedBytesMin = 1024;
/** Other callers' calls share a batch with these, and wait for them. */
const fetchBytesMax = 512 * 1024;
const restMsMax = 50;
const roomWaitMs = 10_000;
/** While this many of a caller's repeats wait for room, its streams are read slowly. */
const backlogMax = 16;
/** The streams that a caller opens within this time start slowly together. */
const sharedStartMs = 1000;

const callersBytesMax = 4 * 1024 * 1024;
const allBytesMax = 64 * 1024 * 1024;
/** Outputs of new calls cannot wait for room. A caller that leaves this much of them unread starts nothing more. */
const unreadBytesMax = 32 * 1024 * 1024;

export const noRoom = {
  refusal: "capacity-exhausted",
  detail: "the call has completed, and its caller has too many long answers unread",
} as const satisfies Denial;

interface Fetch {
  readonly bytes: number;
  readonly read: () => Promise<unknown>;
}

interface Holder {
  bytes: number;
  readonly waiting: Set<{ readonly bytes: number; readonly admit: () => void }>;
}

/** Counts the answers that a replica holds in memory until their callers take them: a long one from before it is fetched. */
export class AnswerRoom {
  readonly #holders = new Map<string, Holder>();
  readonly #windows = new LRUCache<string, SlowStart>({ max: 1024, ttl: sharedStartMs });
  readonly #fetch = batched(
    { lanes: 1, itemsMax: 32, sizeMax: fetchBytesMax, sizeOf: ({ bytes }) => bytes },
    (due: Fetch[]) => this.#read(due),
  );
  #bytes = 0;
  #restsUntilMs = 0;

  isFlooded(caller: string): boolean {
    return this.#holders.size > 0 && (this.#holders.get(caller)?.bytes ?? 0) > unreadBytesMax;
  }

  /** Counts bytes that are already here or, if negative, that have left. */
  count(caller: string, change: number): void {
    const holder = this.#holders.get(caller) ?? { bytes: 0, waiting: new Set() };
    this.#add(holder, change);
    for (const waiter of holder.waiting) {
      if (!this.#hasRoom(holder, waiter.bytes)) break;
      this.#add(holder, waiter.bytes);
      waiter.admit();
    }
    if (holder.bytes === 0) this.#holders.delete(caller);
    else this.#holders.set(caller, holder);
  }

  /** Counts an answer that a door is about to write, until it has left the process. */
  countUntilSent(caller: string, bytes: number, whenSent: WhenSent): void {
    if (bytes < watchedBytesMin) return;
    this.count(caller, bytes);
    void whenSent().then(() => this.count(caller, -bytes));
  }

  /** Waits its turn, and counts the bytes until `handOver`. False if the turn has not come within `waitMs`. */
  take(caller: string, bytes: number, waitMs = roomWaitMs): Promise<boolean> {
    const holder = this.#holders.get(caller);
    if (!holder || (holder.waiting.size === 0 && this.#hasRoom(holder, bytes))) {
      this.count(caller, bytes);
      return Promise.resolve(true);
    }
    return new Promise((resolve) => {
      const leave = (isAdmitted: boolean): void => {
        clearTimeout(timer);
        holder.waiting.delete(waiter);
        resolve(isAdmitted);
      };
      const waiter = { bytes, admit: () => leave(true) };
      const timer = setTimeout(() => leave(false), waitMs).unref();
      holder.waiting.add(waiter);
    });
  }

  /** The room as one of this caller's streams uses it. */
  readerOf(caller: string): Reader {
    const hasBacklog = (): boolean => (this.#holders.get(caller)?.waiting.size ?? 0) >= backlogMax;
    let window = this.#windows.get(caller);
    if (!window) this.#windows.set(caller, (window = new SlowStart(hasBacklog)));
    return { window, hasBacklog, count: (change) => this.count(caller, change) };
  }

  /** Reads an output for which room has been taken, a few at a time. */
  fetch<T>(bytes: number, read: () => Promise<T>): Promise<T> {
    return this.#fetch({ bytes, read }) as Promise<T>;
  }

  /** Gives back what was taken, a moment later. By then the door counts the answer, so the room is not free in between. */
  handOver(caller: string, bytes: number): void {
    setImmediate(() => this.count(caller, -bytes));
  }

  /** Rests for as long as the last reads took, so that a queue of them leaves the host time for small calls. */
  async #read(due: readonly Fetch[]): Promise<unknown[]> {
    const restMs = this.#restsUntilMs - performance.now();
    if (restMs > 0) await sleep(restMs);
    const beganAtMs = performance.now();
    const outputs = await Promise.all(due.map(({ read }) => read()));
    const nowMs = performance.now();
    this.#restsUntilMs = nowMs + Math.min(nowMs - beganAtMs, restMsMax);
    return outputs;
  }

  #add(holder: Holder, change: number): void {
    holder.bytes += change;
    this.#bytes += change;
  }

  /** A caller that holds nothing always has room for one, so that others who do not read cannot shut it out. */
  #hasRoom(holder: Holder, bytes: number): boolean {
    return holder.bytes === 0 || (holder.bytes + bytes <= callersBytesMax && this.#bytes + bytes <= allBytesMax);
  }
}
