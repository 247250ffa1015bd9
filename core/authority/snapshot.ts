import type { DidKey } from "../identity/did-key.js";
import type { Digest } from "../json/canonical.js";
import type { Capability, PackageSummary } from "../package/summary.js";

/** One activation of a package. It never changes, so a record freezes its recovery context by naming `position`. */
export interface Activation {
  /** Where the authority log holds it. */
  readonly position: number;
  /** Counts the package's activations from 1. */
  readonly generation: number;
  readonly package: PackageSummary;
  /** The key of each component on the provider channel, by component id. */
  readonly componentKeys: Readonly<Record<string, DidKey>>;
  /** Set for a session activation. */
  readonly expiresAtMs?: number;
}

/** A capability as one activation provides it. */
export interface OverlayEntry {
  readonly capability: Capability;
  readonly activation: Activation;
}

/** Where a component is dialled, and the key that it must prove. */
export interface ComponentBinding {
  readonly key: DidKey;
  /** An `http://` or `https://` origin that serves gRPC. */
  readonly address: string;
}

/** The authority log, folded up to `position`. Rules read it within one synchronous step. */
export interface Snapshot {
  readonly position: number;
  readonly hash: Digest;
  readonly safeMode: boolean;
  /** What the current activations provide, by capability identifier. Safe mode and expiry are checked on each read. */
  readonly overlay: ReadonlyMap<string, OverlayEntry>;
  /** Every activation there has been, by position. */
  readonly activations: ReadonlyMap<number, Activation>;
  /** By the key that an activation names. Replacing a component's key or address changes the value. */
  readonly components: ReadonlyMap<DidKey, ComponentBinding>;
}
