import type { ActBody } from "../../core/authority/act.js";
import { hasLapsed } from "../../core/authority/approvals.js";
import { resolveCapability } from "../../core/authority/names.js";
import type { OverlayEntry, Snapshot } from "../../core/authority/snapshot.js";
import { hasRight } from "../../core/authority/standing.js";
import { viewCatalogue, viewTenants } from "../../core/authority/tenancy-view.js";
import { buildCatalogue, type Source } from "../../core/catalogue/build.js";
import { actionsMax } from "../../core/catalogue/shapes.js";
import { bundleSchema } from "../../core/contract/bundle.js";
import type { SignedPackageDocument } from "../../core/documents/types.js";
import { hexOfText } from "../../core/catalogue/digest.js";
import { isJsonObject, type JsonObject } from "../../core/json/value.js";
import { contractOf, memberAt, type Members } from "../../core/package/members.js";
import type { Database } from "../../platform/database/database.js";
import type { RequestStoreService } from "../../wire/gen/onceward/v1/requests_pb.js";
import { TenancyService } from "../../wire/gen/onceward/v1/tenancy_pb.js";
import type { Endpoint, Stub } from "../../wire/rpc/endpoint.js";
import { RpcError } from "../../wire/rpc/error.js";
import type { AuthorityLog } from "./authority-log.js";
import { readBundle } from "./store.js";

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
        return { act: JSON.stringify(await draft(await authority.viewedBy(caller), database, capabilities)) };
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

function chosen(snapshot: Snapshot, names: readonly string[]): OverlayEntry[] {
  const active = [...snapshot.overlay.values()].filter(({ capability }) => capability.scope !== "package");
  const named = names.map((name) => {
    const entry = resolveCapability(snapshot, name, active);
    if (entry.ok) return entry.value;
    throw new RpcError("not-found", `among the active capabilities, ${entry.error}`);
  });
  const entries = names.length > 0 ? [...new Set(named)] : active;
  if (entries.length > 0 && entries.length <= actionsMax) return entries;
  throw new RpcError(
    "failed-precondition",
    `a catalogue has 1 to ${actionsMax} actions, and this would have ${entries.length}`,
  );
}

const actionIdLengthMax = 128;

/**
 * `PACKAGE.NAME`. One that is too long, or that two signers would share, ends in a hash of the capability's id.
 * Agents call actions by name, so an admitted capability keeps its id, and no newcomer takes it.
 */
function actionIdsOf(entries: readonly OverlayEntry[], { tenancy }: Snapshot): string[] {
  const admitted = tenancy.admitted?.backings.filter(({ prepares }) => !prepares) ?? [];
  const plain = entries.map(
    ({ activation, capability }) => `${activation.package.name}.${capability.name.replaceAll("/", ".")}`,
  );
  return entries.map(({ capability }, at) => {
    const kept = admitted.find(({ capabilityId }) => capabilityId === capability.id);
    if (kept) return kept.actionId;
    const id = plain[at] as string;
    const isShared = plain.indexOf(id) !== plain.lastIndexOf(id) || admitted.some(({ actionId }) => actionId === id);
    const isUsable = id.length <= actionIdLengthMax && !isShared;
    return isUsable ? id : `${id.slice(0, actionIdLengthMax - 9)}.${hexOfText(capability.id).slice(0, 8)}`;
  });
}

async function draft(
  snapshot: Snapshot,
  database: Database,
  names: readonly string[],
): Promise<ActBody<"admit-catalogue">> {
  const entries = chosen(snapshot, names);
  const actionIds = actionIdsOf(entries, snapshot);
  const filesByPackage = new Map<string, Members>();
  for (const digest of new Set(entries.map(({ activation }) => activation.package.digest))) {
    filesByPackage.set(
      digest,
      (JSON.parse((await readBundle(database, digest)) ?? "") as SignedPackageDocument).members,
    );
  }
  const sources = entries.map(({ capability, activation }, at): Source => {
    const { contract, members } = contractOf(filesByPackage.get(activation.package.digest) as Members, capability);
    const schemaOf = (side: "input" | "output"): JsonObject => {
      const schema = bundleSchema(contract, (path) => memberAt(members, path), side);
      if (!schema.ok) throw new RpcError("failed-precondition", `${capability.name}: ${schema.error}`);
      return isJsonObject(schema.value) ? schema.value : { allOf: [schema.value] };
    };
    return {
      actionId: actionIds[at] as string,
      capability,
      requestSchema: schemaOf("input"),
      responseSchema: schemaOf("output"),
    };
  });
  const backings = sources
    .map(({ actionId, capability }) => ({
      actionId,
      capabilityId: capability.id,
      contractDigest: capability.contract.digest,
      prepares: false,
    }))
    .sort((a, b) => (a.actionId < b.actionId ? -1 : 1));
  return {
    kind: "admit-catalogue",
    catalogue: buildCatalogue(sources, snapshot.tenancy.admitted?.catalogue),
    backings,
  };
}
