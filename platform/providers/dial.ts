import type { ComponentBinding, OverlayEntry, Snapshot } from "../../core/authority/snapshot.js";
import type { DidKey } from "../../core/identity/did-key.js";
import { create } from "@bufbuild/protobuf";
import { CallContextSchema, type CallContext } from "../../wire/gen/onceward/v1/provider_pb.js";
import { dial, type Connection } from "../../wire/rpc/dial.js";
import type { Identity } from "../../wire/token.js";

export type DialProvider = (binding: ComponentBinding) => Connection;

export const providerDialler =
  (identity: Identity, host: DidKey, ca: string | undefined): DialProvider =>
  ({ key, address }) =>
    // The signed plan has already been held to the rule that plain text stays on loopback or in a mesh.
    dial({ address, identity, peer: { kind: "provider", host, key }, ca, meshTls: true });

/** Where the provider of this activation is now. Undefined for a Flow. */
export function bindingOf(snapshot: Snapshot, { activation, capability }: OverlayEntry): ComponentBinding | undefined {
  const key = activation.componentKeys[capability.componentId];
  return key && snapshot.components.get(key);
}

export const bindingName = ({ key, address }: ComponentBinding): string => `${key} ${address}`;

export const callContextOf = ({ capability, activation }: OverlayEntry, caller: string, operation = ""): CallContext =>
  create(CallContextSchema, {
    caller,
    capabilityId: capability.id,
    contractDigest: capability.contract.digest,
    generation: activation.generation,
    effectRefs: Object.keys(capability.effects),
    operation,
  });
