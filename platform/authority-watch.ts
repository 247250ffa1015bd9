import { setTimeout as sleep } from "node:timers/promises";
import type { Change } from "../core/authority/changes.js";
import { Projection } from "../core/authority/projection.js";
import type { Snapshot } from "../core/authority/snapshot.js";
import type { Digest } from "../core/json/canonical.js";
import type { LifecycleService, LogEntry } from "../wire/gen/onceward/v1/lifecycle_pb.js";
import type { Stub } from "../wire/rpc/endpoint.js";
import { messageOf } from "../wire/rpc/error.js";
import type { Logger } from "./log.js";

export interface LogPage {
  readonly entries: Pick<LogEntry, "position" | "hash" | "recordedAtMs" | "changes">[];
  readonly head: number;
}

export interface LogFollower {
  /** One object that changes in place, between any two awaits. */
  readonly snapshot: Snapshot;
  /** Resolves once a read that started after this call has reached the head. Concurrent callers share reads. */
  catchUp(): Promise<void>;
  /** How long ago the last read that reached the head began. */
  lagMs(): number;
}

export interface AuthorityWatch extends LogFollower {
  /** Resolves once the whole log has been read, however long lifecycle takes to appear. Rejects if closed first. */
  readonly ready: Promise<void>;
  /** Gives back the function that stops listening. */
  onChange(listener: () => void): () => void;
  close(): void;
}

const pollMs = 250;
const readTimeoutMs = 10_000;

export function followLog(read: (after: number, hash: Digest) => Promise<LogPage>, onChange?: () => void): LogFollower {
  const snapshot = new Projection();
  let running: Promise<unknown> = Promise.resolve();
  let next: Promise<void> | undefined;
  let confirmedAtMs = performance.now();

  async function readToHead(): Promise<void> {
    // From here on, a caller needs a read that starts later than this one.
    next = undefined;
    const from = snapshot.position;
    const startedAtMs = performance.now();
    try {
      // The first head is the goal, so that a stream of acts cannot keep the caller waiting.
      let goal: number | undefined;
      do {
        const { entries, head } = await read(snapshot.position, snapshot.hash);
        goal ??= head;
        for (const { position, hash, recordedAtMs, changes } of entries) {
          snapshot.apply({ position, hash: hash as Digest, recordedAtMs, changes: JSON.parse(changes) as Change[] });
        }
      } while (snapshot.position < goal);
      confirmedAtMs = startedAtMs;
    } finally {
      if (snapshot.position > from) onChange?.();
    }
  }

  return {
    snapshot,
    lagMs: () => performance.now() - confirmedAtMs,
    catchUp() {
      if (!next) running = (next = running.then(readToHead)).catch(() => undefined);
      return next;
    },
  };
}

/** Keeps a snapshot close to the head. Safety does not rest on how close: the journal's gate turns back stale starts. */
export function watchAuthority(lifecycle: Pick<Stub<typeof LifecycleService>, "readLog">, log: Logger): AuthorityWatch {
  const listeners = new Set<() => void>();
  const notify = (): void => {
    for (const listener of listeners) {
      try {
        listener();
      } catch (error) {
        log.error({ err: error }, "a listener to the authority log failed");
      }
    }
  };
  const follower = followLog((after, hash) => lifecycle.readLog({ after, hash }, { timeoutMs: readTimeoutMs }), notify);
  const closing = new AbortController();
  const ready = new Promise<void>((resolve, reject) => {
    poll(follower, resolve, closing.signal, log).catch(reject);
  });
  // A watch may be closed before anyone waits for it.
  ready.catch(() => undefined);
  return {
    ...follower,
    ready,
    onChange(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    close() {
      listeners.clear();
      closing.abort();
    },
  };
}

/** Ends only by rejecting, when `signal` is aborted. */
async function poll(follower: LogFollower, onCaughtUp: () => void, signal: AbortSignal, log: Logger): Promise<never> {
  let failing = false;
  for (;;) {
    try {
      await follower.catchUp();
      if (failing) log.info("the authority log can be read again");
      failing = false;
      onCaughtUp();
    } catch (error) {
      if (!failing && !signal.aborted) log.warn({ cause: messageOf(error) }, "the authority log cannot be read");
      failing = true;
    }
    await sleep(pollMs, undefined, { signal });
  }
}
