import type { Statement } from "../../platform/database/database.js";
import { Verdict } from "../../wire/gen/onceward/v1/journal_pb.js";
import { attemptsParameter, commitParameters, type Batch, column } from "./commit-statement.js";

const [claim, caller, id, token, approval, quota, calls, periodMs, echoes, twin] = Array.from(
  { length: 10 },
  (_, at) => `$${commitParameters.length + at + 1}`,
);
const shared = [claim, caller, id, token, approval, quota].join();
const screenedParameters = commitParameters.map((name) => (name === attemptsParameter ? "attempts" : name)).join();

/** The usual commit between the two halves of its marks. A batch with no mark never runs it. */
export const markedCommitStatement: Statement = {
  name: "journal.commit_marked",
  text: `WITH screened AS MATERIALIZED (SELECT journal.screen_marks($1, ${attemptsParameter}, ${shared}, ${calls}) AS attempts)
    SELECT journal.spend_marks(journal.commit_batch(${screenedParameters}), $1, ${shared}, ${periodMs}, ${echoes}, ${twin}) AS result,
      to_json(attempts) AS attempts
    FROM screened`,
};

/** The arguments that follow those of the usual commit. */
export function markArguments({ claims }: Batch): unknown[] {
  const marks = claims.flatMap(({ basis, claim: { invocationId, mark } }, at) =>
    mark ? [{ number: at + 1, basis, invocationId, mark }] : [],
  );
  return [
    column(marks, ({ number }) => number),
    column(marks, ({ basis }) => basis.caller),
    column(marks, ({ invocationId }) => invocationId),
    column(marks, ({ mark }) => mark.reservation),
    column(marks, ({ mark }) => mark.approval),
    column(marks, ({ mark }) => mark.quota),
    column(marks, ({ mark }) => mark.quotaCalls),
    column(marks, ({ mark }) => mark.quotaPeriodMs),
    column(marks, ({ mark }) => mark.echoes),
    column(marks, ({ mark }) => mark.twin),
  ];
}

/** By what `journal.screen_marks` puts in an attempt's place. */
export const markFaults = new Map<number | undefined, Verdict>([
  [-1, Verdict.UNRESERVED],
  [-2, Verdict.UNAPPROVED],
  [-3, Verdict.OVER_QUOTA],
]);
