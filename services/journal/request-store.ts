import type { MessageInitShape } from "@bufbuild/protobuf";
import type { Config } from "../../platform/config.js";
import type { Database, Queryable } from "../../platform/database/database.js";
import type { CallKey } from "../../wire/gen/onceward/v1/journal_pb.js";
import {
  RequestStoreService,
  type AnswerApprovalRequest,
  type ApprovalSchema,
  type RequestRecordSchema,
  type ReservedSchema,
} from "../../wire/gen/onceward/v1/requests_pb.js";
import type { Endpoint } from "../../wire/rpc/endpoint.js";

export type EvidenceLimits = Pick<Config, "evidenceRetentionMs" | "evidenceBudgetBytes">;

type ApprovalRow = MessageInitShape<typeof ApprovalSchema>;

const cleanupBatch = 2000;
const approvalsListedMax = 1000;
const evidencePageBytes = 1024 * 1024;

const approvalColumns = `id, tenant, workload, request_id AS "requestId", action_id AS "actionId", state,
  life_ms AS "lifeMs", expires_at_ms AS "expiresAtMs", coalesce(answered_by, '') AS "answeredBy",
  coalesce(approver, '') AS approver`;

const callersOf = (items: readonly { readonly key?: CallKey | undefined }[]): unknown[] =>
  items.map(({ key }) => key?.caller);
const idsOf = (items: readonly { readonly key?: CallKey | undefined }[]): unknown[] =>
  items.map(({ key }) => key?.invocationId);

async function callFunction<T>(database: Database, name: string, ...values: unknown[]): Promise<T> {
  const text = `SELECT journal.${name}(${values.map((_, at) => `$${at + 1}`).join()}) AS result`;
  const [row] = await database.query<{ result: T }>({ name: `journal.${name}`, text }, values);
  return (row as { result: T }).result;
}

/** As an array, every quote would be escaped and unescaped. JSON text never holds the control character that parts them. */
async function appendEvidence(database: Queryable, lines: Record<string, string>, nowMs: number): Promise<void> {
  const text = "SELECT journal.append_evidence($1, $2, string_to_array($3, chr(30)))";
  const values = [nowMs, Object.keys(lines), Object.values(lines).join("\x1e")];
  await database.query({ name: "journal.append_evidence", text }, values);
}

export async function cleanUpRequests(database: Database, limits: EvidenceLimits, nowMs: number): Promise<boolean> {
  const { evidenceRetentionMs, evidenceBudgetBytes } = limits;
  const more = await callFunction<boolean>(database, "clean_up_requests", nowMs, cleanupBatch);
  return (
    (await callFunction<boolean>(database, "clean_up_evidence", nowMs, evidenceRetentionMs, evidenceBudgetBytes)) ||
    more
  );
}

export function createRequestStore(database: Database, now: () => number): Endpoint<typeof RequestStoreService> {
  const gateway = ["gateway"] as const;
  const lifecycle = ["lifecycle"] as const;
  return {
    service: RequestStoreService,
    access: {
      reserve: gateway,
      release: gateway,
      nameTwins: gateway,
      readRequests: gateway,
      appendEvidence: gateway,
      readEvidence: lifecycle,
      findApprovals: lifecycle,
      answerApproval: lifecycle,
    },
    handlers: {
      async reserve({ reservations }) {
        const items = reservations.map(({ key, ...rest }) => ({ ...rest, caller: key?.caller, id: key?.invocationId }));
        type Results = MessageInitShape<typeof ReservedSchema>[];
        return {
          results: await callFunction<Results>(
            database,
            "reserve",
            now(),
            callersOf(reservations),
            JSON.stringify(items),
          ),
        };
      },
      async release({ reservations }) {
        const tokens = reservations.map(({ token }) => token);
        await callFunction(database, "release", callersOf(reservations), idsOf(reservations), tokens);
        return {};
      },
      async nameTwins({ twins }) {
        const digests = twins.map(({ digest }) => digest);
        const columns = [digests, callersOf(twins), idsOf(twins), twins.map(({ deduplicates }) => deduplicates)];
        return { invocationIds: await callFunction<string[]>(database, "name_twins", now(), ...columns) };
      },
      readRequests: async ({ keys }) => ({ records: await readRequests(database, keys, now()) }),
      async appendEvidence({ lines }) {
        await appendEvidence(database, lines, now());
        return {};
      },
      readEvidence: ({ after }) => readEvidence(database, after),
      findApprovals: async ({ name }) => ({ approvals: await findApprovals(database, name, now()) }),
      answerApproval: async (request) => ({ answered: await answerApproval(database, request, now()) }),
    },
  };
}

async function readRequests(database: Database, keys: readonly CallKey[], nowMs: number) {
  const rows = await database.query<{ record: MessageInitShape<typeof RequestRecordSchema> }>(
    `SELECT json_strip_nulls(json_build_object(
       'state', c.state, 'echoes', m.echoes, 'outputDigest', c.output_digest,
       'output', CASE WHEN c.due_at_ms > $3 THEN c.output END,
       'reserved', EXISTS (SELECT FROM journal.live_reservations WHERE invocation_id = k.id AND caller = k.caller),
       'approval', (SELECT to_json(a) FROM (
         SELECT ${approvalColumns} FROM journal.approvals
         WHERE caller = k.caller AND invocation_id = k.id AND expires_at_ms > $3 ORDER BY opened_at_ms DESC LIMIT 1) a)
     )) AS record
     FROM unnest($1::text[], $2::text[]) WITH ORDINALITY k(caller, id, n)
     LEFT JOIN journal.calls c ON c.invocation_id = k.id AND c.caller = k.caller
     LEFT JOIN journal.marks m ON m.invocation_id = k.id AND m.caller = k.caller
     ORDER BY k.n`,
    [keys.map(({ caller }) => caller), keys.map(({ invocationId }) => invocationId), nowMs],
  );
  return rows.map(({ record }) => record);
}

async function readEvidence(database: Database, after: number): Promise<{ lines: string; cursor: number }> {
  const rows = await database.query<{ ordinal: number; lines: string }>(
    `SELECT ordinal, lines FROM (
       SELECT ordinal, lines, sum(octet_length(lines)) OVER (ORDER BY ordinal) - octet_length(lines) AS before
       FROM journal.evidence WHERE ordinal > $1 ORDER BY ordinal LIMIT 1000) page
     WHERE before < ${evidencePageBytes} ORDER BY ordinal`,
    [after],
  );
  return { lines: rows.map(({ lines }) => lines).join(""), cursor: rows.at(-1)?.ordinal ?? after };
}

const findApprovals = (database: Database, name: string, nowMs: number): Promise<ApprovalRow[]> =>
  database.query<ApprovalRow>(
    `SELECT ${approvalColumns}, CASE WHEN count(*) OVER () = 1 THEN arguments ELSE '' END AS arguments
     FROM journal.approvals WHERE expires_at_ms > $2 AND (starts_with(id, $1) OR request_id IN ($1, 'request:' || $1))
     ORDER BY opened_at_ms, id LIMIT ${approvalsListedMax}`,
    [name, nowMs],
  );

/** A refusal is final, and can also take back an approval that has not been spent. */
function answerApproval(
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
