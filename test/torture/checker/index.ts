import type { History } from "../history.js";
import { checkAnswer } from "./answers.js";
import { banFinder } from "./bans.js";
import { countsOf, type Counts } from "./counts.js";
import { describeCall } from "./describe.js";
import { dossierOf, versionsOf, type Dossier } from "./dossier.js";
import { checkEffects, checkEnd } from "./effects.js";
import { HearingAudit } from "./hearing.js";
import { QuotaAudit } from "./quotas.js";
import { checkCause, checkRefusals, checkTries, doubtAbout } from "./records.js";
import type { Rule } from "./rules.js";

export interface Violation {
  rule: Rule;
  call?: number;
  detail: string;
}

export interface Expectations {
  /** The least time for which a record is kept, given how far the run moves clocks. */
  idKeptMs: number;
  /** Keys of `Counts` that must be above zero. */
  reached: readonly string[];
}

const examplesPerRuleMax = 3;

/** These come before the host looks at what is installed. */
const hostWideAnswers = /"code":"(stale-request|busy)"/;

/** Holds a run to the promises. `broken` counts every violation, and `violations` has the first few of each rule. */
export function check(history: History, expected: Expectations) {
  const counts: Counts = {};
  const broken: Partial<Record<Rule, number>> = {};
  const violations: Violation[] = [];
  function report(rule: Rule, detail: string | Dossier, call?: number) {
    if ((broken[rule] = (broken[rule] ?? 0) + 1) > examplesPerRuleMax) return;
    violations.push({ rule, call, detail: typeof detail === "string" ? detail : describeCall(detail) });
  }

  const [isBanned, isSupervised] = [banFinder(history.bans), banFinder(history.supervisions)];
  const hearing = history.heard && new HearingAudit(history.heard, history.hearsCompletions);
  function* brokenBy(dossier: Dossier): Iterable<Rule> {
    yield* checkEffects(dossier, history);
    yield* checkRefusals(dossier);
    if (hearing) yield* hearing.check(dossier);
    for (const own of dossier.tries) {
      yield* checkCause(dossier, own, isBanned, isSupervised);
      if (doubtAbout(dossier, own, history) === "never sent") yield "doubt about a call that was never sent";
    }
    for (const tries of versionsOf(dossier, history)) {
      yield* checkTries(dossier, tries, expected.idKeptMs);
      for (const own of tries) yield* checkEnd(dossier, own);
    }
    for (const attempt of dossier.attempts) yield* checkAnswer(dossier, attempt, history, isBanned);
  }

  const quotas = new QuotaAudit(history.quotas);
  const callsMax = Math.max(history.attempts.callsMax, history.deeds.callsMax, history.entries.callsMax);
  for (let call = 0; call < callsMax; call++) {
    const dossier = dossierOf(history, call);
    if (dossier.attempts.length + dossier.deeds.length + dossier.tries.length === 0) continue;
    for (const key of countsOf(dossier, history, isBanned)) counts[key] = (counts[key] ?? 0) + 1;
    for (const rule of new Set(brokenBy(dossier))) report(rule, dossier, call);
    quotas.add(dossier);
  }
  for (const finding of [...quotas.findings(), ...(hearing?.findings() ?? [])]) report(...finding);

  const { installed, absent } = history.shown;
  for (const answer of [...installed, ...absent]) {
    const isUniform = (installed.has(answer) && absent.has(answer)) || hostWideAnswers.test(answer);
    if (!isUniform) report("stranger can tell what is installed", answer);
  }
  for (const key of expected.reached) if (!counts[key]) report("never reached", key);
  for (const lapse of history.lapses) report("did not recover", lapse);
  return { counts, broken, violations };
}

export type Verdict = ReturnType<typeof check>;
