import { toNote } from "../../core/invocation/note.js";
import { nextState, type InvocationEvent } from "../../core/invocation/outcome.js";
import type { RecoveryClass } from "../../core/package/effects.js";
import type { Config } from "../../platform/config.js";
import type { Statement } from "../../platform/database/database.js";
import type { Basis, Claim, Transition } from "../../wire/gen/onceward/v1/journal_pb.js";
import { SharedTable } from "../../wire/batcher.js";

/** Items of any number of requests, each beside its basis. */
export interface Batch {
  readonly claims: readonly { readonly basis: Basis; readonly claim: Claim }[];
  readonly transitions: readonly { readonly basis: Basis; readonly transition: Transition }[];
}

export type JournalLimits = Pick<
  Config,
  "resultRetentionMs" | "resultSizeMaxBytes" | "resultBudgetBytes" | "recordsMax" | "recordBudgetBytes" | "clockSkewMs"
>;

export const commitParameters = Array.from({ length: 41 }, (_, at) => `$${at + 1}`);

/** The one that holds the claims' attempts. */
export const attemptsParameter = "$20";

export const commitStatement: Statement = {
  name: "journal.commit_batch",
  text: `SELECT journal.commit_batch(${commitParameters.join()}) AS result`,
};

/**
 * Postgres reads a JSON array in braces as an array of its own, and the driver's escaping costs several times more.
 * Not for text with control characters, whose escapes differ: identifiers, digests, times and canonical JSON have none.
 */
export const column = <T>(items: readonly T[], cell: (item: T) => string | number | null): string =>
  `{${JSON.stringify(items.map(cell)).slice(1, -1)}}`;

/** The arguments of `journal.commit_batch`, in its order, up to those about the replica. */
export function commitArguments({ claims, transitions }: Batch, limits: JournalLimits, nowMs: number): unknown[] {
  const table = new SharedTable<Basis>();
  const claimBases = claims.map(({ basis }) => table.indexOf(basis) + 1);
  const transitionBases = transitions.map(({ basis }) => table.indexOf(basis) + 1);
  const bases = table.values;
  // Identifiers are ASCII, so this is the order in which cleanup locks them too.
  const capabilities = [...new Set(bases.map(({ capabilityId }) => capabilityId))].sort();
  const capabilityNumbers = new Map(capabilities.map((id, at) => [id, at + 1]));

  const moves = new SharedTable<string>();
  const transitionMoves = transitions.map(
    ({ basis, transition }) => moves.indexOf(`${transition.event} ${basis.recovery}`) + 1,
  );
  const rows = moves.values.map((move) => {
    const [event, recovery] = move.split(" ") as [InvocationEvent, RecoveryClass];
    return { event, started: nextState("started", event, recovery), unknown: nextState("unknown", event, recovery) };
  });
  const retained = (output: string): string | null =>
    output !== "" && Buffer.byteLength(output) <= limits.resultSizeMaxBytes ? output : null;

  return [
    nowMs,
    limits.resultRetentionMs,
    limits.recordsMax,
    limits.recordBudgetBytes,
    limits.resultBudgetBytes,
    capabilities,
    bases.map((basis) => basis.position),
    bases.map((basis) => basis.hash),
    bases.map((basis) => Math.min(basis.validUntilMs, Number.MAX_SAFE_INTEGER)),
    bases.map((basis) => basis.caller),
    bases.map((basis) => capabilityNumbers.get(basis.capabilityId)),
    bases.map((basis) => basis.activation),
    bases.map((basis) => basis.recovery),
    bases.map((basis) => basis.concurrencyMax),
    bases.map((basis) => basis.owner || null),
    bases.map((basis) => basis.operation || null),
    column(claimBases, Number),
    column(claims, ({ claim }) => claim.invocationId),
    column(claims, ({ claim }) => claim.requestDigest),
    column(claims, ({ claim }) => claim.attempt),
    column(claims, ({ claim }) => claim.issuedAt),
    column(claims, ({ claim }) => claim.deadline),
    column(claims, ({ claim }) => claim.issuedAtMs),
    column(claims, ({ claim }) => claim.deadlineMs),
    column(claims, ({ claim }) => claim.protectedUntilMs),
    column(claims, ({ claim }) => claim.keptInput || null),
    claims.flatMap(({ claim }, at) => (claim.resent ? [at + 1] : [])),
    column(transitionBases, Number),
    column(transitions, ({ transition }) => transition.invocationId),
    column(transitions, ({ transition }) => transition.attempt),
    column(transitionMoves, Number),
    column(transitions, ({ transition }) => retained(transition.output)),
    column(transitions, ({ transition }) => transition.outputDigest || null),
    transitions.map(({ transition }) => (transition.note ? toNote(transition.note) : null)),
    rows.map(({ event }) => event),
    rows.map(({ started }) => started?.state ?? null),
    rows.map(({ started }) => started?.cause ?? null),
    rows.map(({ unknown }) => unknown?.state ?? null),
  ];
}
