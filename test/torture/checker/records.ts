import { keylessDoor, plainDoor, type Attempt, type History, type Span } from "../history.js";
import type { IsBanned } from "./bans.js";
import {
  canStart,
  didNothing,
  effectsIn,
  isSameTry,
  isEnded,
  isReadOnly,
  isRefusal,
  ofKind,
  reached,
  type Dossier,
  type Try,
} from "./dossier.js";
import type { Rule } from "./rules.js";

/** The attempts that had been sent with its input when a try started. */
const sentFor = ({ attempts }: Dossier, { start }: Try) =>
  attempts.filter((attempt) => canStart(attempt) && attempt.input === start.input && attempt.sentAt <= start.at);

/** Every start needs an attempt that can honestly have caused it. */
export function* checkCause(dossier: Dossier, own: Try, isBanned: IsBanned, isSupervised: IsBanned): Iterable<Rule> {
  const { at, input } = own.start;
  const sent = sentFor(dossier, own);
  // The release of a start that a restore took back finds no record to move.
  const isReleased = own.start.lostIn
    ? !effectsIn(dossier.deeds).some((deed) => isSameTry(deed, own.start))
    : reached(own, "released");
  // A start whose confirmation is late can be aborted before it is sent. Its attempt then answers for the next try.
  const isPassedOver =
    reached(own, "aborted") &&
    !dossier.deeds.some((deed) => isSameTry(deed, own.start)) &&
    dossier.tries.some(({ start }) => start.request === own.start.request && start.try > own.start.try);
  const causes = isReleased || isPassedOver ? sent : sent.filter((attempt) => !isRefusal(attempt));
  const areAll = (isUnder: IsBanned) => causes.every(({ grant, sentAt }) => isUnder(grant, at, at, sentAt));
  const isApproved = dossier.approvals.some((each) => each.answer === "yes" && each.input === input && each.at <= at);
  if (sent.length === 0) yield "record that nobody asked for";
  else if (causes.length === 0) yield "started by a refused attempt";
  else if (areAll(isBanned)) yield "started after a revocation";
  else if (areAll(isSupervised) && !isApproved) yield "started without an approval";
}

export function* checkRefusals({ approvals, tries }: Dossier): Iterable<Rule> {
  for (const { input, at } of approvals.filter(({ answer }) => answer === "no")) {
    if (tries.some(({ start }) => start.input === input && start.at > at)) yield "started after a person's no";
  }
}

/** `tries` are those of one version of the journal. `idKeptMs` is how long a record must last. */
export function* checkTries(dossier: Dossier, tries: Try[], idKeptMs: number): Iterable<Rule> {
  const { attempts } = dossier;
  const firstSentAt = Math.min(...attempts.map(({ sentAt }) => sentAt));
  for (const [at, own] of tries.entries()) {
    const { entries } = own;
    const [end, retired, next] = [entries.find(({ state }) => isEnded(state)), reached(own, "retired"), tries[at + 1]];
    const later = end ? entries.slice(entries.indexOf(end)).filter((entry) => entry !== retired) : [];
    if (later.some(({ state, output }) => state !== end!.state || output !== end!.output))
      yield "terminal state changed";

    const isReplaced = next !== undefined && didNothing(own);
    if (retired && (!end || (!isReplaced && retired.at < firstSentAt + idKeptMs))) yield "id freed early";
    if (next) yield* checkNext(dossier, own, next);
  }
}

const asksForTry = ({ kind, door }: Attempt) => kind === "again" || door === plainDoor;

function* checkNext(dossier: Dossier, own: Try, next: Try): Iterable<Rule> {
  const retired = reached(own, "retired");
  const released = reached(own, "released");
  // A keyless call that did nothing leaves its id behind, and the next gets a new one.
  if (released && released.at <= next.start.at && dossier.attempts[0]?.door === keylessDoor) return;
  if (!retired || retired.at > next.start.at) return yield "two records for one id";
  if (isReadOnly(dossier) && next.start.try === 1) return;
  if (!didNothing(own) || next.start.try !== own.start.try + 1 || next.start.input !== own.start.input)
    return yield "two records for one id";
  if (!released && (reached(own, "stopped") || !sentFor(dossier, next).some(asksForTry)))
    yield "try that nobody asked for";
}

/** How the doubt about a try came about, if it was ever `unknown`. */
export function doubtAbout(dossier: Dossier, own: Try, { crashes, restores }: History) {
  const unknown = reached(own, "unknown");
  if (!unknown) return undefined;
  const { start, entries } = own;
  const nextAt = dossier.tries.find((other) => other.start.at > start.at)?.start.at ?? Infinity;
  if (ofKind(dossier.deeds, "send", "dispatch").some(({ at }) => start.at <= at && at <= nextAt)) return "sent";
  // Its replica was only slow to say so.
  if (reached(own, "released")) return "never sent, and then released";
  const causedAt = Math.min(...sentFor(dossier, own).map(({ sentAt }) => sentAt));
  const endAt = entries.find(({ state, lostIn }) => isEnded(state) && !lostIn)?.at ?? Infinity;
  const overlaps = ({ from, until }: Span) => causedAt <= until && from <= endAt;
  if (crashes.some(overlaps)) return "never sent, by a replica that crashed";
  if (restores.some(overlaps)) return "never sent, and a restore took back its release";
  // Evidence can overtake a release, and needs no person either.
  return /\/(book|hold)$/.test(dossier.attempts[0]?.grant ?? "") ? "never sent, and ended by evidence" : "never sent";
}
