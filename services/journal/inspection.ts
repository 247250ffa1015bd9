import { create, type MessageInitShape } from "@bufbuild/protobuf";
import type { Database } from "../../platform/database/database.js";
import {
  GetHealthResponseSchema,
  InspectionService,
  type CallSummarySchema,
  type CapabilityHealthSchema,
  type GetHealthResponse,
  type ListCallsRequest,
  type TimelineEventSchema,
} from "../../wire/gen/onceward/v1/inspection_pb.js";
import type { CallRecordSchema, RefusalRecord } from "../../wire/gen/onceward/v1/journal_pb.js";
import type { Endpoint } from "../../wire/rpc/endpoint.js";
import { RpcError } from "../../wire/rpc/error.js";
import { readActivity } from "./activity.js";
import type { JournalLimits } from "./commit-statement.js";

type Summary = MessageInitShape<typeof CallSummarySchema>;
type SummaryRow = Omit<Summary, "$typeName"> & Omit<MessageInitShape<typeof CallRecordSchema>, "$typeName">;

const refusalsKeptMax = 10_000;
const capabilitiesListedMax = 64;
const states = ["started", "unknown", "completed", "aborted", "compensated"];

const pageSize = (limit: number): number => Math.min(limit || 50, 1000);

const liveCalls = `SELECT *, stage = 1 AND due_at_ms = journal.never() AS queued, stage = 2 AS "resultRetained",
  CASE WHEN stage = 1 AND due_at_ms < journal.never() THEN greatest(due_at_ms, "startedAtMs") END AS "nextAttemptAtMs"
  FROM journal.records`;

const retiredCalls = `SELECT sequence, capability, caller, invocation_id AS "invocationId", state, activation,
  request_digest AS "requestDigest", started_at_ms AS "startedAtMs", settled_at_ms AS "settledAtMs", false AS queued,
  3 AS stage, (SELECT capability_id FROM journal.capabilities WHERE id = capability) AS "capabilityId"
  FROM journal.retired`;

async function listCalls(database: Database, filter: Partial<ListCallsRequest>): Promise<Summary[]> {
  const { state, capabilityIds = [], caller, invocationId, queued, beforeSequence, limit = 0, retired } = filter;
  if (state && !states.includes(state))
    throw new RpcError("invalid-argument", `a state is one of ${states.join(", ")}`);
  if (capabilityIds.length > capabilitiesListedMax) {
    throw new RpcError("invalid-argument", `a filter names ${capabilitiesListedMax} capabilities at most`);
  }
  const values: unknown[] = [];
  const bind = (value: unknown): string => `$${values.push(value)}`;
  const conditions = [
    state && `state = ${bind(state)}::journal.state`,
    queued && "state = 'unknown' AND queued",
    caller && `caller = ${bind(caller)} AND hashtext(caller) = hashtext(${bind(caller)})`,
    invocationId && `"invocationId" = ${bind(invocationId)}`,
    beforeSequence && `sequence < ${bind(beforeSequence)}`,
  ].filter(Boolean);
  // A query for each capability, and for started calls apart from the rest, so that an index gives each in order.
  const capabilities = capabilityIds.map(
    (id) => `capability = (SELECT id FROM journal.capabilities WHERE capability_id = ${bind(id)})`,
  );
  const newest = `ORDER BY sequence DESC LIMIT ${pageSize(limit)}`;
  const parts = (capabilities.length > 0 ? capabilities : ["true"]).flatMap((capability) =>
    ["stage = 0", "state <> 'started'"].map((kind) => {
      const all = [kind, capability, ...conditions].join(" AND ");
      return `(SELECT * FROM (${retired ? retiredCalls : liveCalls}) calls WHERE ${all} ${newest})`;
    }),
  );
  const rows = await database.query<SummaryRow>(`${parts.join(" UNION ALL ")} ${newest}`, values);
  return rows.map((row) => ({ ...row, record: row }));
}

const healthOfCapabilities = `
  SELECT capability_id AS "capabilityId", in_flight AS started, u.unknown, u.queued, u.oldest AS "oldestUnknownAtMs",
    degraded, degraded_at_ms AS "degradedAtMs"
  FROM journal.capabilities c LEFT JOIN (
    SELECT capability, count(*) AS unknown, count(*) FILTER (WHERE due_at_ms = journal.never()) AS queued,
      min(unknown_at_ms) AS oldest
    FROM journal.calls WHERE state = 'unknown' GROUP BY capability) u ON u.capability = c.id
  WHERE in_flight > 0 OR u.unknown > 0 OR degraded IS NOT NULL ORDER BY capability_id`;

export async function readHealth(database: Database, limits: JournalLimits): Promise<GetHealthResponse> {
  const [totals] = await database.query<{ records: number; recordBytes: number; resultBytes: number }>(
    `SELECT records, record_bytes AS "recordBytes", result_bytes AS "resultBytes" FROM journal.totals`,
  );
  return create(GetHealthResponseSchema, {
    ...totals,
    recordsMax: limits.recordsMax,
    recordBytesMax: limits.recordBudgetBytes,
    resultBytesMax: limits.resultBudgetBytes,
    capabilities: await database.query<MessageInitShape<typeof CapabilityHealthSchema>>(healthOfCapabilities),
  });
}

export async function recordRefusals(database: Database, refusals: readonly RefusalRecord[]): Promise<void> {
  await database.query(
    `WITH added AS (
       INSERT INTO journal.refusals (caller, refusal) SELECT caller, refusal::json
       FROM unnest($1::text[], $2::text[]) r(caller, refusal) RETURNING ordinal)
     DELETE FROM journal.refusals WHERE ordinal <= (SELECT max(ordinal) FROM added) - ${refusalsKeptMax}`,
    [refusals.map(({ caller }) => caller), refusals.map((refusal) => JSON.stringify(refusal))],
  );
}

export function createInspection(database: Database, limits: JournalLimits): Endpoint<typeof InspectionService> {
  const readers = ["lifecycle", "reconciler"] as const;
  return {
    service: InspectionService,
    access: {
      listCalls: readers,
      getTimeline: readers,
      getHealth: readers,
      listRefusals: readers,
      getActivity: readers,
    },
    handlers: {
      listCalls: async (filter) => ({ calls: await listCalls(database, filter) }),

      getActivity: (request) => readActivity(database, request),

      async getTimeline({ key }) {
        if (!key?.caller || !key.invocationId) throw new RpcError("invalid-argument", "the call's key is missing");
        const [call] = await listCalls(database, { caller: key.caller, invocationId: key.invocationId });
        if (!call) return {};
        const events = await database.query<MessageInitShape<typeof TimelineEventSchema>>(
          `SELECT at_ms AS "atMs", kind, note FROM journal.events WHERE call = $1 ORDER BY ordinal`,
          [call.sequence],
        );
        // A call that simply completed costs no event row.
        if (events.length === 0 && call.settledAtMs) events.push({ atMs: call.settledAtMs, kind: "returned" });
        return { call, events: [{ atMs: call.startedAtMs, kind: "started" }, ...events] };
      },

      getHealth: () => readHealth(database, limits),

      async listRefusals({ caller, limit }) {
        const rows = await database.query<{ refusal: RefusalRecord }>(
          `SELECT refusal FROM journal.refusals WHERE $1 IN ('', caller) ORDER BY ordinal DESC LIMIT ${pageSize(limit)}`,
          [caller],
        );
        return { refusals: rows.map(({ refusal }) => refusal) };
      },
    },
  };
}
