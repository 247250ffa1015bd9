import { hash, randomBytes } from "node:crypto";
import { LRUCache } from "lru-cache";

const sessionsMax = 16;

const newSecret = (): string => randomBytes(32).toString("base64url");

/** Secrets are compared by digest, so that the time taken says nothing of them. */
const digestOf = (secret: string): string => hash("sha256", secret);

/** One token is good at a time. Spending it makes the next. */
export class Sessions {
  token = newSecret();
  readonly #open = new LRUCache<string, true>({ max: sessionsMax });

  open(token: string): string | undefined {
    if (digestOf(token) !== digestOf(this.token)) return undefined;
    this.token = newSecret();
    const session = newSecret();
    this.#open.set(digestOf(session), true);
    return session;
  }

  admits(authorization: string | undefined): boolean {
    return this.#open.get(digestOf(authorization?.replace(/^Bearer /, "") ?? "")) ?? false;
  }
}
