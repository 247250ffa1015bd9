import type { MessageInitShape } from "@bufbuild/protobuf";
import type { Database } from "../../platform/database/database.js";
import type { AnswerApprovalRequest, ApprovalSchema } from "../../wire/gen/onceward/v1/requests_pb.js";
import { appendEvidence } from "./evidence.js";

type ApprovalRow = MessageInitShape<typeof ApprovalSchema>;

const approvalsListedMax = 1000;

export const approvalColumns = `id, tenant, workload, request_id AS "requestId", action_id AS "actionId", state,
  life_ms AS "lifeMs", expires_at_ms AS "expiresAtMs", coalesce(answered_by, '') AS "answeredBy",
  coalesce(approver, '') AS approver`;

export const findApprovals = (database: Database, name: string, nowMs: number): Promise<ApprovalRow[]> =>
  database.query<ApprovalRow>(
    `SELECT ${approvalColumns}, CASE WHEN count(*) OVER () = 1 THEN arguments ELSE '' END AS arguments
     FROM journal.approvals WHERE expires_at_ms > $2 AND (starts_with(id, $1) OR request_id IN ($1, 'request:' || $1))
     ORDER BY opened_at_ms, id LIMIT ${approvalsListedMax}`,
    [name, nowMs],
  );

/** A refusal is final, and can also take back an approval that has not been spent. */
export function answerApproval(
  database: Database,
  { id, approve, answeredBy, approver, position }: AnswerApprovalRequest,
  nowMs: number,
): Promise<boolean> {
  return database.transaction(async (transaction) => {
    await transaction.query("SELECT journal.lock_tenants(ARRAY(SELECT caller FROM journal.approvals WHERE id = $1))", [
      id,
    ]);
    const [approval] = await transaction.query<ApprovalRow>(
      `UPDATE journal.approvals SET state = $2, answered_by = $3, expires_at_ms = $4::bigint + life_ms,
         approver = $5, approver_position = $6
       WHERE id = $1 AND expires_at_ms > $4 AND state <> 'refused' RETURNING ${approvalColumns}`,
      [id, approve ? "approved" : "refused", answeredBy, nowMs, approver, position],
    );
    if (!approval) return false;
    const { tenant, workload, requestId } = approval;
    const entry = JSON.stringify({ atMs: nowMs, tenant, workload, requestId, approval });
    await appendEvidence(transaction, { [String(tenant)]: `${entry}\n` }, nowMs);
    return true;
  });
}
