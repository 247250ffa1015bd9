import { createHmac, timingSafeEqual } from "node:crypto";
import { LRUCache } from "lru-cache";
import type { Redis } from "./redis.js";

const localEntriesMax = 10_000;
const sharedTtlMs = 3_600_000;
const secretBytesMin = 32;

/**
 * Remembers the digests of documents whose signatures were verified: in this process, and through Redis for the
 * host's other replicas. It says nothing of expiry or revocation. Only a holder of the secret can make an entry.
 */
export class VerificationCache {
  readonly #local = new LRUCache<string, true>({ max: localEntriesMax });
  readonly #redis: Redis | undefined;
  readonly #hostId: string;
  readonly #secret: Uint8Array;

  constructor(redis: Redis | undefined, hostId: string, secret: Uint8Array) {
    if (secret.length < secretBytesMin) throw new RangeError(`The cache's secret needs ${secretBytesMin} bytes.`);
    this.#redis = redis;
    this.#hostId = hostId;
    this.#secret = secret;
  }

  async has(digest: string): Promise<boolean> {
    if (this.#local.get(digest)) return true;
    if (!this.#redis) return false;
    const expected = Buffer.from(this.#mac(digest));
    // One byte more than a MAC shows a value that is too long, without fetching all of it.
    const found = Buffer.from((await this.#redis.get(this.#key(digest), expected.length + 1)) ?? "");
    const genuine = found.length === expected.length && timingSafeEqual(found, expected);
    if (genuine) this.#local.set(digest, true);
    return genuine;
  }

  add(digest: string): void {
    this.#local.set(digest, true);
    this.#redis?.set(this.#key(digest), this.#mac(digest), sharedTtlMs);
  }

  #key(digest: string): string {
    return `onceward:${this.#hostId}:verified:${digest}`;
  }

  /** Covers the whole key, so that an entry is worthless under another digest or host. */
  #mac(digest: string): string {
    return createHmac("sha256", this.#secret).update(this.#key(digest)).digest("base64url");
  }
}
