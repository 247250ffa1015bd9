import registry from "../../schemas/base-capabilities.json" with { type: "json" };
import { parseCapabilityId } from "../identity/capability-id.js";
import { fail, ok, type Result } from "../result.js";

/** Every kind of host authority that a package can be granted. */
type BaseCapability = keyof typeof registry;

export function parseBaseCapability(text: string): Result<BaseCapability> {
  const id = parseCapabilityId(text);
  if (!id.ok) return id;
  if (id.value.kind !== "registered") return fail(`a ${id.value.kind} identifier is never a base capability`);
  if (Object.hasOwn(registry, text)) return ok(text as BaseCapability);
  return fail(`"${text}" is not a base capability; those are ${Object.keys(registry).join(", ")}`);
}
