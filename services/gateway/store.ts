import type { MessageInitShape } from "@bufbuild/protobuf";
import type { Decision, Receipt } from "../../core/catalogue/documents.js";
import { toInvocationId } from "../../core/invocation/request.js";
import { backOff } from "../../platform/repeat.js";
import { batched } from "../../wire/batcher.js";
import type {
  RequestRecord,
  RequestStoreService,
  ReservationSchema,
  Reserved,
  TwinSchema,
} from "../../wire/gen/onceward/v1/requests_pb.js";
import type { Stub } from "../../wire/rpc/endpoint.js";

type Reservation = MessageInitShape<typeof ReservationSchema>;

export interface RequestKey {
  readonly caller: string;
  readonly invocationId: string;
}

/** One answer, as the evidence store keeps it. */
export interface Evidence {
  readonly atMs: number;
  readonly tenant: string;
  readonly workload: string;
  /** Whom the workload said that it acted for. */
  readonly user?: string | undefined;
  readonly requestId: string;
  readonly decision?: Decision | undefined;
  readonly receipt?: Receipt | undefined;
}

/** The batched side of what the journal keeps for the gateway. */
export interface Store {
  readonly reserve: (reservation: Reservation) => Promise<Reserved>;
  readonly release: (reservation: Reservation) => Promise<unknown>;
  /** Gives the invocation id to go by. */
  readonly nameTwin: (twin: MessageInitShape<typeof TwinSchema>) => Promise<string>;
  readonly read: (key: RequestKey) => Promise<RequestRecord>;
  readonly keep: (evidence: Evidence) => Promise<unknown>;
}

export const callerOf = (tenant: string): string => `binding ${tenant}`;

/** Request ids are scoped by tenant. The operator finds the call under the id's own words. */
export const keyOf = (tenant: string, requestId: string): RequestKey => ({
  caller: callerOf(tenant),
  invocationId: toInvocationId(requestId.slice("request:".length)),
});

export const requestIdOf = (invocationId: string): string =>
  `request:${invocationId.slice(invocationId.indexOf(":") + 1)}`;

const evidenceTriesMax = 5;

export function createStore(journal: Stub<typeof RequestStoreService>): Store {
  const limits = { lanes: 1, itemsMax: 256, sizeMax: 1024 * 1024, sizeOf: () => 0 };

  // A line that is stored twice does no harm, and one that is not stored costs the caller its answer.
  async function append(items: { tenant: string; line: string }[]): Promise<unknown[]> {
    const lines: Record<string, string> = {};
    for (const { tenant, line } of items) lines[tenant] = (lines[tenant] ?? "") + line;
    for (let tries = 1; ; tries++) {
      try {
        await journal.appendEvidence({ lines });
        return items;
      } catch (error) {
        if (tries === evidenceTriesMax) throw error;
        await backOff(tries);
      }
    }
  }

  const keepLine = batched({ ...limits, sizeOf: ({ line }: { line: string }) => line.length }, append);
  return {
    reserve: batched(
      { ...limits, sizeOf: ({ approval }: Reservation) => approval?.arguments?.length ?? 0 },
      async (reservations) => (await journal.reserve({ reservations })).results,
    ),
    release: batched(limits, (reservations: Reservation[]) =>
      journal.release({ reservations }).then(() => reservations),
    ),
    nameTwin: batched(limits, async (twins) => (await journal.nameTwins({ twins })).invocationIds),
    read: batched({ ...limits, itemsMax: 64 }, async (keys) => (await journal.readRequests({ keys })).records),
    keep: (evidence) => keepLine({ tenant: evidence.tenant, line: `${JSON.stringify(evidence)}\n` }),
  };
}
