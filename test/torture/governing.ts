import { setTimeout as sleep } from "node:timers/promises";
import { signAct, type ActBody } from "../../core/authority/act.js";
import { packageKeyOf } from "../../core/authority/snapshot.js";
import { capabilityOf } from "../support/operator.js";
import { until } from "../support/wait.js";
import { actions } from "./cast.js";
import type { Company } from "./company.js";
import { attempt, newCall, type Door } from "./doors.js";
import { everyGrant } from "./history.js";
import type { Stage } from "./stage.js";
import type { CapabilityName } from "./witness.js";

const actMsMax = 180_000;
const banMs = 150;
const dayMs = 86_400_000;

/** What the operator does to authority, by name. Each leaves every caller with a grant again. */
export function governingOf(
  { cluster, witness, history }: Stage,
  company: Company,
): Record<string, () => Promise<unknown>> {
  const { operator } = cluster;

  /** Sends the same signed act until it is accepted, so that no lost copy of it can apply later. */
  async function insist(body: ActBody, { signer = operator.key, text = "" } = {}) {
    const request = { act: JSON.stringify(signAct(signer, cluster.id, body, Date.now())), package: text };
    const isAccepted = async () => {
      const { rejection } = await operator.lifecycle.submit(request, { timeoutMs: 5000 });
      if (rejection) throw new Error(rejection);
      return true;
    };
    await until(`${body.kind} is accepted`, isAccepted, actMsMax);
  }

  const planned = (plan: () => Promise<{ preview: string }>): Promise<ActBody> =>
    until("there is a plan", async () => JSON.parse((await plan()).preview).act, actMsMax);

  /** For when a revocation has just returned. Gives the ban, once a new call has been tried at each replica. */
  async function probe(grant: string, doors: Door[], capability: CapabilityName = "charge") {
    const ban = history.ban(grant);
    await until("the ban is a millisecond old", () => history.now() > ban.from);
    await Promise.all(doors.map((door) => attempt(history, door, newCall(history, capability))));
    await sleep(banMs);
    return ban;
  }

  async function suspend(...probed: Parameters<typeof probe>) {
    (await probe(...probed)).until = history.now();
  }

  const withdrawing = (grant: "tenant" | "agent") => async () => {
    const { tenant, doors, authorization } = company[grant];
    await insist({ kind: "withdraw-authorizations", tenant, actionIds: actions.map((name) => `witness.${name}`) });
    await suspend(grant, doors, "order");
    const authorizations = company.desk.catalogue.actions.map((action) => authorization(action));
    await insist({ kind: "authorize-actions", authorizations }, { signer: company.desk.maintainer });
  };

  let version = 1;
  async function upgrade() {
    const { summary, text } = witness.revision(++version);
    await insist({ kind: "import-package", packageDigest: summary.digest }, { text });
    const choices = JSON.stringify({ components: witness.components });
    await insist(await planned(() => operator.lifecycle.planActivation({ revision: summary.digest, choices })));
  }

  const rollBack = async (name: string) => insist(await planned(() => operator.lifecycle.planRollback({ name })));

  return {
    async "revoke a peer's passport"() {
      const revoked = company.peer;
      await insist({ kind: "revoke-passport", id: revoked.passport.passport_id });
      await probe(`${revoked.grant}/charge`, revoked.doors);
      const next = company.newPassport();
      await insist({ kind: "issue-passports", passports: [{ passport: next.passport }] });
      company.peer = next;
      setTimeout(revoked.close, 15_000).unref();
    },
    async "stop a holder's use"() {
      const { key, chargeRef, doors } = company.holder;
      await insist({ kind: "stop-use", ref: chargeRef });
      await suspend("holder/charge", doors);
      const { id: capabilityId, contract } = capabilityOf(witness.built, "charge");
      const terms = { holder: key.did, capabilityId, contractDigest: contract.digest, scope: {} };
      await insist({ kind: "approve-use", ...terms, expiresAtMs: Date.now() + dayMs });
    },
    async "deactivate a calling package"() {
      const { summary, doors } = company.neighbour;
      await insist({ kind: "deactivate", package: packageKeyOf(summary) });
      await suspend("other-component", doors);
      await rollBack(summary.name);
    },
    "withdraw a tenant's authorizations": withdrawing("tenant"),
    "withdraw an agent's authorizations": withdrawing("agent"),
    upgrade,
    async "upgrade and roll back"() {
      await upgrade();
      await rollBack("witness");
    },
    async "enter safe mode"() {
      await insist({ kind: "enter-safe-mode" });
      await suspend(everyGrant, company.own.doors);
      await insist({ kind: "exit-safe-mode" });
    },
  };
}
