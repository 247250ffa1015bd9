import { outcomeKey } from "../history.js";
import { reached, type Dossier } from "./dossier.js";
import type { Rule } from "./rules.js";

/** Holds what a webhook heard against the journal's writes. */
export class HearingAudit {
  readonly #unexplained: Set<string>;

  constructor(
    readonly heard: ReadonlySet<string>,
    readonly hearsCompletions: boolean,
  ) {
    this.#unexplained = new Set(heard);
  }

  *check({ tries }: Dossier): Iterable<Rule> {
    for (const own of tries) {
      for (const entry of own.entries) {
        if (["started", "accepted", "retired"].includes(entry.state)) continue;
        if (entry.state === "completed" && !this.hearsCompletions) continue;
        const key = outcomeKey({ ...entry, state: entry.state.replace("stopped", "aborted") });
        this.#unexplained.delete(key);
        // A release is news only after doubt, and a restore takes back an outcome together with its event.
        const isNews = entry.state !== "released" || reached(own, "unknown")?.lostIn === 0;
        if (isNews && !entry.lostIn && !this.heard.has(key)) yield "outcome that the webhook never heard";
      }
    }
  }

  *findings(): Iterable<[Rule, string]> {
    for (const key of this.#unexplained) yield ["webhook heard what did not happen", key];
  }
}
