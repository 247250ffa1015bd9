import type { Capability } from "../package/summary.js";
import type { BoundEvidence } from "./evidence.js";
import { nextState, type InvocationEvent } from "./outcome.js";

export interface Disposer {
  readonly effectRef: string;
  readonly operation: string;
  readonly resourceKey: string;
}

/** How the truth about an unknown call can be found, by its frozen declarations. */
export type Recovery =
  | { readonly kind: "dispose"; readonly disposers: readonly Disposer[] }
  | { readonly kind: "reconcile"; readonly operations: readonly string[] }
  | { readonly kind: "read-receipt" }
  | { readonly kind: "ask-operator" };

export function recoveryOf({ effects, recovery, flow }: Capability, isCompensation: boolean): Recovery {
  if (isCompensation) return { kind: "ask-operator" };
  if (flow) return { kind: "read-receipt" };
  const declared = Object.entries(effects);
  if (recovery === "ephemeral-revertible") {
    const disposers = declared.flatMap(([effectRef, effect]) =>
      effect.class === "ephemeral-revertible"
        ? [{ effectRef, operation: effect["dispose/operation"], resourceKey: effect["resource/key"] }]
        : [],
    );
    return { kind: "dispose", disposers };
  }
  const operations = declared.flatMap(([, effect]) =>
    effect.class === "ephemeral-revertible" ? [] : [effect["reconciliation/operation"]],
  );
  // Evidence must cover the whole call, so one durable effect that cannot be asked about leaves it to a person.
  return operations.every((operation) => operation !== undefined)
    ? { kind: "reconcile", operations: [...new Set(operations)] }
    : { kind: "ask-operator" };
}

/** The resolution table. Every operation that was asked must agree, and absence proves nothing. */
export function weighEvidence(
  evidence: readonly BoundEvidence[],
  { recovery }: Pick<Capability, "recovery">,
): InvocationEvent | "retry" | "ask-operator" {
  const state = evidence[0]?.state;
  if (state !== "committed" && state !== "abandoned") return "retry";
  if (evidence.some((other) => other.state !== state)) return "retry";
  const event = `evidence-${state}` as const;
  return nextState("unknown", event, recovery) ? event : "ask-operator";
}
