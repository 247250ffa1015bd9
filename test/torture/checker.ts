import { brokenReceipt, everyGrant, type Attempt, type Ban, type Deed, type Entry, type History } from "./history.js";

/** Each way to fail a run, and what it breaks. */
export const rules = {
  "effect without a record": "P1",
  "answer without a record": "P1",
  "record that nobody asked for": "P1",
  "second dispatch": "P2",
  "second effect": "P2",
  "two records for one id": "P2",
  "id freed early": "P2",
  "result of another input": "P2",
  "started after a revocation": "P3",
  "answered after a revocation": "P3",
  "started by a refused attempt": "P4",
  "completed with no effect": "P4",
  "undone with its effect left": "P4",
  "terminal state changed": "P5",
  "answer differs from the journal": "P5",
  "unfinished after it had ended": "P5",
  "output is not the provider's": "P5",
  "output breaks its contract": "P5",
  "stranger can tell what is installed": "P6",
  "forged passport honoured": "P7",
  "never reached": "coverage",
  "did not recover": "liveness",
} as const;

export type Rule = keyof typeof rules;

export interface Violation {
  rule: Rule;
  call?: number;
  detail: string;
}

export interface Expectations {
  /** The least time for which an id stays taken, given how far the run moves clocks. */
  idKeptMs: number;
  /** Keys of `Counts` that must be above zero. */
  reached: readonly string[];
}

/** By `door DOOR OUTCOME`, `answer OUTCOME`, `attempt KIND`, `witness KIND`, `journal STATE` and `banned GRANT`. */
export type Counts = Record<string, number>;

/** All three accounts of one call. */
interface Dossier {
  attempts: Attempt[];
  deeds: Deed[];
  /** Each record's entries. An id has a second record only after its first was retired. */
  records: Entry[][];
}

type IsBanned = (grant: string, from: number, until: number) => boolean;

const examplesPerRuleMax = 5;

const isEnded = (state: string) => state === "completed" || state === "aborted" || state === "compensated";
const callerOf = (grant: string) => grant.split("/")[0]!;
const isRefusal = ({ outcome }: Attempt) => outcome === "refused" || outcome === "conflict";
const isResult = ({ outcome }: Attempt) => outcome === "started" || outcome === "unknown" || isEnded(outcome);
const ofKind = (deeds: Deed[], ...kinds: Deed["kind"][]) => deeds.filter(({ kind }) => kinds.includes(kind));

function* checkDeeds({ deeds, records }: Dossier): Iterable<Rule> {
  for (const { request, at } of ofKind(deeds, "dispatch", "effect")) {
    const starts = records.map(([first]) => first!).filter(({ state }) => state === "started");
    if (!starts.some((start) => start.request === request && start.at <= at)) yield "effect without a record";
  }
  if (ofKind(deeds, "dispatch").length > 1) yield "second dispatch";
  if (ofKind(deeds, "effect").length > 1 || ofKind(deeds, "compensate").length > 1) yield "second effect";
}

/** Every start and every dispatch needs an attempt that can honestly have caused it. */
function* checkCauses({ attempts, deeds, records }: Dossier, isBanned: IsBanned): Iterable<Rule> {
  const sentBy = (at: number) => attempts.filter(({ kind, sentAt }) => kind !== "status" && sentAt <= at);
  for (const { at } of records.map(([first]) => first!)) {
    const sent = sentBy(at);
    const causes = sent.filter((attempt) => !isRefusal(attempt));
    if (sent.length === 0) yield "record that nobody asked for";
    else if (causes.length === 0) yield "started by a refused attempt";
    else if (causes.every(({ grant }) => isBanned(grant, at, at))) yield "started after a revocation";
  }
  for (const { input, at } of ofKind(deeds, "dispatch")) {
    if (sentBy(at).every((attempt) => attempt.input !== input || isRefusal(attempt)))
      yield "started by a refused attempt";
  }
}

function* checkRecords({ attempts, deeds, records }: Dossier, idKeptMs: number): Iterable<Rule> {
  for (const [at, entries] of records.entries()) {
    const [start, last] = [entries[0]!, entries.at(-1)!];
    const next = records[at + 1]?.[0];
    if (next && (last.state !== "retired" || last.at > next.at)) yield "two records for one id";

    const end = entries.find(({ state }) => isEnded(state));
    const firstSentAt = Math.min(...attempts.map(({ sentAt }) => sentAt));
    if (last.state === "retired" && (!end || last.at < firstSentAt + idKeptMs)) yield "id freed early";
    if (!end) continue;
    const later = entries.slice(entries.indexOf(end)).filter(({ state }) => state !== "retired");
    if (later.some(({ state, output }) => state !== end.state || output !== end.output)) yield "terminal state changed";

    const done = deeds.filter(({ request }) => request === start.request);
    const effect = ofKind(done, "effect").at(-1);
    const undoings = ofKind(deeds, end.state === "aborted" ? "dispose" : "compensate");
    if (end.state === "completed") {
      if (!effect && ofKind(done, "read").length === 0) yield "completed with no effect";
    } else if (effect && !undoings.some((undoing) => undoing.at >= effect.at)) yield "undone with its effect left";
  }
}

function* checkAnswers({ attempts, deeds, records }: Dossier, isBanned: IsBanned): Iterable<Rule> {
  const entries = records.flat();
  const done = ofKind(deeds, "effect", "read");
  const endToldAt = Math.min(...attempts.filter(({ outcome }) => isEnded(outcome)).map(({ answeredAt }) => answeredAt));
  for (const { grant, input, sentAt, answeredAt, outcome, receipt } of attempts.filter(isResult)) {
    if (callerOf(grant) === "forger") yield "forged passport honoured";
    else if (isBanned(grant, sentAt, answeredAt)) yield "answered after a revocation";
    if (entries.length === 0) yield "answer without a record";
    else if (isEnded(outcome) && !entries.some(({ state, at }) => state === outcome && at <= answeredAt)) {
      yield "answer differs from the journal";
    }
    if (records.length === 1 && !isEnded(outcome) && sentAt > endToldAt) yield "unfinished after it had ended";
    if (ofKind(deeds, "dispatch", "effect", "read").some((deed) => deed.input !== input))
      yield "result of another input";
    if (receipt === brokenReceipt) yield "output breaks its contract";
    else if (receipt !== 0 && !done.some((deed) => deed.receipt === receipt)) yield "output is not the provider's";
  }
}

/** Whether all of a span lies inside a ban. Its ends are left out, because a millisecond does not order them. */
function banFinder(bans: readonly Ban[]): IsBanned {
  const byGrant = new Map<string, Ban[]>();
  return (grant, from, until) => {
    if (!byGrant.has(grant)) {
      const own = bans.filter((ban) => [grant, callerOf(grant), everyGrant].includes(ban.grant));
      byGrant.set(grant, own);
    }
    return byGrant.get(grant)!.some((ban) => ban.from < from && until < ban.until);
  };
}

function dossierOf(history: History, call: number): Dossier {
  const records = new Map<number, Entry[]>();
  for (const entry of history.entries.of(call))
    records.set(entry.record, [...(records.get(entry.record) ?? []), entry]);
  return { attempts: history.attempts.of(call), deeds: history.deeds.of(call), records: [...records.values()] };
}

function count(counts: Counts, { attempts, deeds, records }: Dossier, isBanned: IsBanned) {
  const add = (key: string) => (counts[key] = (counts[key] ?? 0) + 1);
  for (const { kind, door, grant, outcome, sentAt, answeredAt } of attempts) {
    add(`door ${door} ${outcome}`);
    add(`answer ${outcome}`);
    add(`attempt ${kind}`);
    if (isBanned(grant, sentAt, answeredAt)) add(`banned ${callerOf(grant).split(" ")[0]}`);
  }
  for (const { kind } of deeds) add(`witness ${kind}`);
  for (const entries of records)
    for (const state of new Set(entries.map((each) => each.state))) add(`journal ${state}`);
}

/** These come before the host looks at what is installed. */
const hostWideAnswers = /"code":"(stale-request|busy)"/;

/** Holds a run to the seven promises. `broken` counts every violation, and `violations` has the first few of each rule. */
export function check(history: History, { idKeptMs, reached }: Expectations) {
  const counts: Counts = {};
  const broken: Partial<Record<Rule, number>> = {};
  const violations: Violation[] = [];
  function report(rule: Rule, detail: unknown, call?: number) {
    if ((broken[rule] = (broken[rule] ?? 0) + 1) > examplesPerRuleMax) return;
    violations.push({ rule, call, detail: typeof detail === "string" ? detail : JSON.stringify(detail) });
  }

  const isBanned = banFinder(history.bans);
  const callsMax = Math.max(history.attempts.callsMax, history.deeds.callsMax, history.entries.callsMax);
  for (let call = 0; call < callsMax; call++) {
    const dossier = dossierOf(history, call);
    if (dossier.attempts.length + dossier.deeds.length + dossier.records.length === 0) continue;
    count(counts, dossier, isBanned);
    const found = new Set([
      ...checkDeeds(dossier),
      ...checkCauses(dossier, isBanned),
      ...checkRecords(dossier, idKeptMs),
      ...checkAnswers(dossier, isBanned),
    ]);
    for (const rule of found) report(rule, dossier, call);
  }

  const { installed, absent } = history.shown;
  for (const answer of [...installed, ...absent]) {
    const isUniform = (installed.has(answer) && absent.has(answer)) || hostWideAnswers.test(answer);
    if (!isUniform) report("stranger can tell what is installed", answer);
  }
  for (const key of reached) if (!counts[key]) report("never reached", key);
  for (const lapse of history.lapses) report("did not recover", lapse);
  return { counts, broken, violations };
}

export type Verdict = ReturnType<typeof check>;
