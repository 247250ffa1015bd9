import { toPointer } from "./pointer.js";
import { jsonDepthMax } from "./scan.js";
import type { Problem } from "./value.js";

const cannotHold = (what: string): Problem => ({ pointer: "", message: `JSON cannot hold ${what}` });

/** The first place where JSON would drop or change something. */
export function findLoss(value: unknown, depthLeft: number = jsonDepthMax): Problem | undefined {
  if (value === null || typeof value === "boolean") return undefined;
  if (typeof value === "string") return value.isWellFormed() ? undefined : cannotHold("a lone surrogate");
  if (typeof value === "number") return Number.isFinite(value) ? undefined : cannotHold(String(value));
  if (typeof value !== "object") return cannotHold(value === undefined ? "undefined" : `a ${typeof value}`);
  if (depthLeft === 0) return cannotHold(`a cycle, or more than ${jsonDepthMax} levels`);
  if (value instanceof Date) return Number.isNaN(value.getTime()) ? cannotHold("an invalid Date") : undefined;
  if (Array.isArray(value)) return findLossAmong(value.entries(), depthLeft);
  // A decimal or a URL says how it is written. What a Buffer says is no form that a schema would ask for.
  if ("toJSON" in value && typeof value.toJSON === "function" && !ArrayBuffer.isView(value)) {
    return findLoss(value.toJSON(), depthLeft - 1);
  }
  const tag = Object.prototype.toString.call(value);
  if (tag !== "[object Object]") return cannotHold(`this ${tag.slice("[object ".length, -1)}`);
  // A member that is undefined means the same as one that is left out.
  const members = Object.entries(value).filter(([, member]) => member !== undefined);
  if (members.some(([name]) => !name.isWellFormed())) return cannotHold("a name with a lone surrogate");
  return findLossAmong(members, depthLeft);
}

function findLossAmong(members: Iterable<[string | number, unknown]>, depthLeft: number): Problem | undefined {
  for (const [name, member] of members) {
    const loss = findLoss(member, depthLeft - 1);
    if (loss) return { ...loss, pointer: toPointer([String(name)]) + loss.pointer };
  }
  return undefined;
}
