import { LRUCache } from "lru-cache";
import {
  readPassport,
  verifiedEarlier,
  verifyPassportSignature,
  type VerifiedPassport,
} from "../../core/authority/passport.js";
import type { Result } from "../../core/result.js";
import type { VerificationCache } from "../../platform/redis/verification-cache.js";

export type PresentedPassport = Result<VerifiedPassport> | undefined;

/** Checks a passport's shape and signature. Synchronous for text that it has seen. */
export type VerifyPassport = (text: string) => PresentedPassport | Promise<PresentedPassport>;

export function passportVerifier(shared: VerificationCache): VerifyPassport {
  const seen = new LRUCache<string, Result<VerifiedPassport>>({
    max: 20_000,
    maxSize: 16 * 1024 * 1024,
    sizeCalculation: (_, text) => text.length,
  });

  async function verify(text: string): Promise<Result<VerifiedPassport>> {
    const passport = readPassport(text);
    if (!passport.ok) return passport;
    const { digest } = passport.value;
    const isKnown = await shared.has(digest);
    const verified = isKnown
      ? ({ ok: true, value: verifiedEarlier(passport.value) } as const)
      : verifyPassportSignature(passport.value);
    if (!verified.ok) return verified;
    if (!isKnown) shared.add(digest);
    seen.set(text, verified);
    return verified;
  }

  return (text) => (text === "" ? undefined : (seen.get(text) ?? verify(text)));
}
