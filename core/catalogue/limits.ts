import { valueAt } from "../json/pointer.js";
import type { JsonObject } from "../json/value.js";

/** What one argument must be. An argument that is missing, or of another type, never fits. */
export type Constraint = { readonly pointer: string } & (
  | { readonly atMost: number }
  | { readonly atLeast: number }
  | { readonly oneOf: readonly (string | number | boolean | null)[] }
);

/** What the operator sets for one tenant and action. */
export interface Limits {
  readonly constraints: readonly Constraint[];
  /** No more than this many calls start within any one period. */
  readonly quota?: { readonly calls: number; readonly periodMs: number } | undefined;
  /** A call waits for a person, unless it fits every one of some constraints. */
  readonly approval?: { readonly lifeMs: number; readonly unless: readonly Constraint[] } | undefined;
}

function fits(request: JsonObject, constraint: Constraint): boolean {
  const value = valueAt(request, constraint.pointer);
  if ("oneOf" in constraint) return constraint.oneOf.some((allowed) => allowed === value);
  return (
    typeof value === "number" && ("atMost" in constraint ? value <= constraint.atMost : value >= constraint.atLeast)
  );
}

export const brokenConstraint = (limits: Limits | undefined, request: JsonObject): Constraint | undefined =>
  limits?.constraints.find((constraint) => !fits(request, constraint));

export function needsApproval(limits: Limits | undefined, request: JsonObject): boolean {
  const unless = limits?.approval?.unless;
  return unless !== undefined && !(unless.length > 0 && unless.every((constraint) => fits(request, constraint)));
}

export function describeConstraint(constraint: Constraint): string {
  if ("atMost" in constraint) return `${constraint.pointer} is at most ${constraint.atMost}`;
  if ("atLeast" in constraint) return `${constraint.pointer} is at least ${constraint.atLeast}`;
  return `${constraint.pointer} is ${constraint.oneOf.map((value) => JSON.stringify(value)).join(" or ")}`;
}
