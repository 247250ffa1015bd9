import type { ManifestCapability, ManifestEffect } from "../documents/manifest.js";
import { fail, ok, type Result } from "../result.js";
import { disposers, type Effect } from "./effects.js";

/** A channel provider answers it from its ledger, and the host answers it for a Flow. */
const reconciliation = { "reconciliation/operation": "package-capability.reconcile" } as const;

export function buildEffects(
  stated: ManifestCapability["effects"],
  packageName: string,
): Result<Record<string, Effect>> {
  const effects: Record<string, Effect> = {};
  for (const [ref, written] of Object.entries(stated === "read-only" ? {} : stated)) {
    const effect = typeof written === "string" ? expand(written) : ok(written);
    if (!effect.ok) return fail(`the effect ${ref} ${effect.error}`);
    effects[ref] = declare(ref, effect.value, packageName);
  }
  return ok(effects);
}

function expand(name: ManifestEffect["class"]): Result<ManifestEffect> {
  switch (name) {
    case "ephemeral-revertible":
      return fail(`must name its kind of resource; write {"class": "${name}", "kind": "process"}, for example`);
    case "compensatable":
      return fail(`must name the operation that undoes it; write {"class": "${name}", "compensation": "NAME"}`);
    case "transactional-withheld":
    case "irreversible-external":
      return ok({ class: name });
  }
}

function declare(ref: string, effect: ManifestEffect, packageName: string): Effect {
  if (effect.class === "ephemeral-revertible") {
    return {
      class: effect.class,
      scope: "host-local",
      "resource/kind": effect.kind,
      "resource/key": effect.key ?? ref,
      "dispose/operation": disposers[effect.kind],
    };
  }
  const shared = {
    scope: effect.scope ?? (effect.class === "transactional-withheld" ? "durable" : "external"),
    ...(effect.reconcile !== false && reconciliation),
  };
  switch (effect.class) {
    case "transactional-withheld":
      return { ...shared, class: effect.class, "journal/ref": `${packageName}:ledger` };
    case "compensatable":
      return { ...shared, class: effect.class, "compensation/operation": effect.compensation };
    case "irreversible-external":
      return { ...shared, class: effect.class, "approval/policy-ref": effect.resolver ?? "operator-or-staff" };
  }
}
