import { generateKeyPair } from "../../core/identity/signature.js";
import { capabilityOf } from "../support/operator.js";
import { Cast, directCapabilities } from "./cast.js";
import type { Stage } from "./stage.js";

export type Company = Awaited<ReturnType<typeof assembleCompany>>;

/** Callers of every class, at every door, each with its grant. */
export async function assembleCompany(stage: Stage) {
  const { cluster, witness } = stage;
  const cast = await Cast.on(stage);
  const peerKey = generateKeyPair();
  let issues = 0;

  const sign = (name: string) => cluster.operator.signPassport(peerKey.did, capabilityOf(witness.built, name));
  const lasting = directCapabilities.filter((name) => name !== "charge").map(sign);

  /** A revoked passport cannot be restored, so the peer counts as a new caller with each one for `charge`. */
  function newPassport() {
    const passport = sign("charge");
    const grant = `peer ${++issues}`;
    return { grant, passport, ...cast.sdk("peer", grant, peerKey, [passport, ...lasting]) };
  }

  const peer = newPassport();
  const passports = [peer.passport, ...lasting].map((passport) => ({ passport }));
  await cluster.operator.act({ kind: "issue-passports", passports });
  const holder = await cast.holder();
  const neighbour = await cast.otherComponent();
  await cast.admitCatalogue();
  return {
    peer,
    newPassport,
    desk: cast.desk,
    holder: { ...holder, ...cast.sdk("holder", "holder", holder.key) },
    own: cast.sdk("same-package", "same-package", witness.key),
    neighbour: { ...neighbour, ...cast.sdk("other-component", "other-component", neighbour.provider.key) },
    rpc: { doors: cast.rpc("unary", "holder", holder.key) },
    impatient: { doors: cast.rpc("hanging-up", "holder", holder.key, { patienceMs: 50 }) },
    tenant: await cast.tenant(),
    agent: await cast.agent(),
    strangers: cast.strangers(),
  };
}
