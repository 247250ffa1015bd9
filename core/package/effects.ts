/** From the least restrictive to the most. */
export const recoveryClasses = [
  "read-only",
  "ephemeral-revertible",
  "transactional-withheld",
  "compensatable",
  "irreversible-external",
] as const;

export type RecoveryClass = (typeof recoveryClasses)[number];

/** The operation that disposes of each kind of ephemeral resource. */
export const disposers = {
  timer: "timer.cancel",
  subscription: "subscription.unsubscribe",
  "route-registration": "route.unregister",
  "temporary-root": "temp-root.remove",
  "local-service-binding": "local-service.unbind",
  process: "process.stop",
  "channel-session": "channel-session.close",
  "isolated-environment": "environment.destroy",
} as const;

export type ResourceKind = keyof typeof disposers;

/** An effect as a component contract declares it. */
export type Effect =
  | {
      readonly class: "ephemeral-revertible";
      readonly scope: "host-local";
      readonly "resource/kind": string;
      readonly "resource/key": string;
      readonly "dispose/operation": string;
    }
  | ({ readonly scope: "durable" | "external" | "federated"; readonly "reconciliation/operation"?: string } & (
      | { readonly class: "transactional-withheld"; readonly "journal/ref": string }
      | { readonly class: "compensatable"; readonly "compensation/operation": string }
      | { readonly class: "irreversible-external"; readonly "approval/policy-ref": string }
    ));

/** A call recovers as its most restrictive effect does. */
export const recoveryClassOf = (effects: readonly Effect[]): RecoveryClass =>
  recoveryClasses.findLast((candidate) => effects.some((effect) => effect.class === candidate)) ?? "read-only";
