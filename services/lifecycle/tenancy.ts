import { hasLapsed } from "../../core/authority/approvals.js";
import { hasRight } from "../../core/authority/standing.js";
import { viewCatalogue, viewTenants } from "../../core/authority/tenancy-view.js";
import type { Database } from "../../platform/database/database.js";
import type { RequestStoreService } from "../../wire/gen/onceward/v1/requests_pb.js";
import { TenancyService } from "../../wire/gen/onceward/v1/tenancy_pb.js";
import type { Endpoint, Stub } from "../../wire/rpc/endpoint.js";
import { RpcError } from "../../wire/rpc/error.js";
import type { AuthorityLog } from "./authority-log.js";
import { draftAdmission } from "./catalogue-draft.js";

export interface TenancyParts {
  readonly authority: AuthorityLog;
  readonly database: Database;
  readonly store: Stub<typeof RequestStoreService>;
  readonly now: () => number;
}

/** The operator's side of the gateway. Each handler judges the key itself, against the log. */
export function tenancyEndpoint({ authority, database, store, now }: TenancyParts): Endpoint<typeof TenancyService> {
  return {
    service: TenancyService,
    access: {
      getCatalogue: "any-key",
      draftCatalogue: "any-key",
      getTenants: "any-key",
      listApprovals: "any-key",
      settleApproval: "any-key",
      exportEvidence: "any-key",
    },
    handlers: {
      async getCatalogue(_, caller) {
        const current = await authority.current();
        const snapshot = current.tenancy.maintainers.has(caller.key) ? current : await authority.viewedBy(caller);
        return { view: JSON.stringify(viewCatalogue(snapshot, now())) };
      },
      async draftCatalogue({ capabilities }, caller) {
        return { act: JSON.stringify(await draftAdmission(await authority.viewedBy(caller), database, capabilities)) };
      },
      async getTenants({ tenant }, caller) {
        return { view: JSON.stringify(viewTenants(await authority.viewedBy(caller), tenant, now())) };
      },
      async listApprovals({ name }, caller) {
        const snapshot = await authority.current();
        if (!hasRight(snapshot, caller.key, "approve")) await authority.viewedBy(caller);
        const { approvals } = await store.findApprovals({ name });
        const unanswered = { state: "pending", answeredBy: "", approver: "" };
        return { approvals: approvals.map((one) => (hasLapsed(snapshot, one) ? { ...one, ...unanswered } : one)) };
      },
      async settleApproval({ id, approve }, { key }) {
        const snapshot = await authority.current();
        if (!hasRight(snapshot, key, "approve")) {
          throw new RpcError("permission-denied", "only the operator, and staff with the approve right, may do this");
        }
        const answeredBy = `${snapshot.staff.get(key)?.name ?? "operator"} ${key}`;
        const answer = { id, approve, answeredBy, approver: key, position: snapshot.position };
        if ((await store.answerApproval(answer)).answered) return {};
        throw new RpcError("failed-precondition", "the request has run, has expired, or was refused earlier");
      },
      async exportEvidence({ after }, caller) {
        await authority.viewedBy(caller);
        const { lines, cursor } = await store.readEvidence({ after });
        return { lines, cursor };
      },
    },
  };
}
