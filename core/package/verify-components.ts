import type { ComponentContractDocument } from "../documents/types.js";
import { parseCapabilityId } from "../identity/capability-id.js";
import { isDigest } from "../json/canonical.js";
import { fail, ok, type Result } from "../result.js";
import type { Fault } from "./fault.js";
import type { Component, Requirement } from "./summary.js";
import type { VerifiedCapability } from "./verify-capability.js";

/** The rules that span the capabilities of one component. The graph of components is checked at activation. */
export function verifyComponents(verified: readonly VerifiedCapability[]): Result<Component[], Fault> {
  const components = new Map<string, Component>();
  for (const first of verified) {
    const id = first.capability.componentId;
    if (components.has(id)) continue;
    const provided = verified.filter(({ capability }) => capability.componentId === id);
    const fault = sharingFault(first, provided);
    const requires = fault === undefined ? requirementsOf(first, provided) : fail(fault);
    if (!requires.ok) return fail({ message: `component ${id}: ${requires.error}` });
    components.set(id, { id, kind: first.packaged.declaration.provider["execution/kind"], requires: requires.value });
  }
  return ok([...components.values()]);
}

function sharingFault(first: VerifiedCapability, provided: readonly VerifiedCapability[]): string | undefined {
  if (provided.length > 1 && provided.some(({ capability }) => capability.flow)) {
    return "a Flow is a component of its own; give the other capabilities another component";
  }
  const contracts = new Set(provided.map(({ packaged }) => packaged.declaration["component-contract"].digest));
  if (contracts.size > 1) return "its capabilities pin different component contracts";
  // Each declaration has found its own entry, so any further entry is undeclared.
  return first.component.provides.length > provided.length ? "it provides more than the package declares" : undefined;
}

function requirementsOf(
  { component, packaged }: VerifiedCapability,
  provided: readonly VerifiedCapability[],
): Result<Requirement[]> {
  // Requirements belong to the component, so only one with effects of its own has to say which of them it just reads.
  const onlyReads = provided.every(({ capability }) => capability.recovery === "read-only");
  const reads = provided.flatMap((each) => each.packaged.reads ?? []);
  const requirements = new Map<string, Requirement>();
  for (const entry of component.requires) {
    const { "capability/ref": capabilityId, "contract/digest": contractDigest, optional = false } = entry;
    const fault = requirements.has(capabilityId) ? "it is listed twice" : requirementFault(entry);
    if (fault !== undefined) return fail(`it cannot require ${capabilityId}: ${fault}`);
    const readOnly = onlyReads || reads.includes(capabilityId);
    requirements.set(capabilityId, { capabilityId, contractDigest, optional, ...(readOnly && { readOnly }) });
  }
  for (const [alias, capabilityId] of Object.entries(packaged.aliases ?? {})) {
    const requirement = requirements.get(capabilityId);
    if (requirement === undefined) return fail(`its Flow calls ${alias}, which it does not require`);
    if (requirement.alias !== undefined)
      return fail(`${alias} and ${requirement.alias} are one capability; use one name`);
    requirements.set(capabilityId, { ...requirement, alias });
  }
  return ok([...requirements.values()]);
}

function requirementFault(entry: ComponentContractDocument["requires"][number]): string | undefined {
  const id = parseCapabilityId(entry["capability/ref"]);
  if (!id.ok) return id.error;
  if (id.value.kind !== "package") return "that is not a package capability";
  if (entry["provider/component-id"] !== undefined) return "a package capability has one provider, so none is pinned";
  return isDigest(entry["contract/digest"]) ? undefined : "its contract digest is not in base64url";
}
