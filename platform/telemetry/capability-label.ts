import { parseCapabilityId } from "../../core/identity/capability-id.js";

const labelsMax = 200;

/** Names installed capabilities as `PACKAGE/NAME`. Past a bound the rest share one label, and so one series. */
export function capabilityLabeller(): (capabilityId: string) => string {
  const labels = new Map<string, string>();
  return (capabilityId) => {
    let label = labels.get(capabilityId);
    if (label !== undefined || labels.size === labelsMax) return label ?? "other";
    const id = parseCapabilityId(capabilityId);
    label = id.ok && id.value.kind === "package" ? `${id.value.packageName}/${id.value.name}` : capabilityId;
    labels.set(capabilityId, label);
    return label;
  };
}
