import type { Denial } from "../../core/authority/grant.js";
import { fail, type Result } from "../../core/result.js";
import type { AuthorityWatch } from "../../platform/authority-watch.js";

/** One decision and its journal round trip. */
export type Try<T> =
  | Result<T, Denial>
  /** The journal turned the decision back. */
  | { readonly ok?: undefined; readonly behind: number }
  /** The snapshot says no, but a later one might not. */
  | { readonly ok?: undefined; readonly unconfirmed: Denial };

const persistMs = 10_000;
const fruitlessTriesMax = 3;

/**
 * Tries until the answer rests on current authority. Callers never see that a replica was behind, and a grant works
 * the moment that it is issued.
 */
export async function withCurrentAuthority<T>(
  authority: AuthorityWatch,
  attempt: () => Promise<Try<T>> | Try<T>,
): Promise<Result<T, Denial>> {
  let giveUpAtMs: number | undefined;
  let fruitless = 0;
  for (let confirmed = false; ; confirmed = true) {
    const tried = await attempt();
    if (tried.ok !== undefined) return tried;
    if ("unconfirmed" in tried) {
      if (confirmed) return fail(tried.unconfirmed);
      const { position } = authority.snapshot;
      await authority.catchUp();
      // Deciding again would only repeat a slow attempt to reach the provider.
      if (tried.unconfirmed.refusal === "provider-unavailable" && authority.snapshot.position === position) {
        return fail(tried.unconfirmed);
      }
      continue;
    }
    await authority.catchUp();
    // With nothing new in the log, the journal's clock or its history is not this replica's.
    if (authority.snapshot.position === tried.behind) fruitless++;
    giveUpAtMs ??= performance.now() + persistMs;
    if (fruitless === fruitlessTriesMax || performance.now() > giveUpAtMs) return fail({ refusal: "activation-stale" });
  }
}
