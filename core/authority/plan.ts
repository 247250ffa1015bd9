import type { DidKey } from "../identity/did-key.js";

/** A header whose value the host takes from its own secrets. The log holds the secret's name, never its value. */
export interface SecretHeader {
  readonly secret: string;
  /** Written before the secret, such as `Bearer `. */
  readonly prefix?: string;
}

export interface HttpGrant {
  /** By origin, exactly as `URL.origin` writes it. Header names are in lower case. */
  readonly origins: Readonly<Record<string, { readonly headers?: Readonly<Record<string, SecretHeader>> }>>;
}

/** The host's own capabilities that an activation may use. */
export interface BaseGrants {
  readonly "http.request"?: HttpGrant;
  readonly "log.write"?: Readonly<Record<string, never>>;
}

/** Lets the activation's components call another package's capability. */
export interface RequirementEdge {
  readonly capabilityId: string;
  readonly contractDigest: string;
}

export interface ComponentPlan {
  readonly key: DidKey;
  readonly address: string;
  /** The operator's word that a mesh encrypts the way to a plain `http://` address. */
  readonly meshTls?: boolean;
}

/** All that the operator consents to by activating a revision. */
export interface ActivationPlan {
  readonly packageDigest: string;
  /** The generation that the operator looked at: 0 before the first activation. */
  readonly expectedGeneration: number;
  /** One for each component on the provider channel, by component id. */
  readonly components: Readonly<Record<string, ComponentPlan>>;
  readonly base: BaseGrants;
  readonly edges: readonly RequirementEdge[];
  /** Makes it a session activation. */
  readonly expiresAtMs?: number | undefined;
  /** The refs of the uses that carry over to the new generation. */
  readonly reapprove: readonly string[];
}
