import type { Receipt } from "../../core/catalogue/documents.js";
import type { Issue } from "../../core/catalogue/issues.js";
import type { JsonObject } from "../../core/json/value.js";
import type { RecoveryClass } from "../../core/package/effects.js";

/** Whom an agent's token stands for. */
export interface Agent {
  /** `tenant:acme` */
  readonly tenant: string;
  /** `workload:support-bot`. It outlives a change of token, so that a retry still finds its record. */
  readonly workload: string;
  /** The token's hash. Each call checks again that it has not been revoked. */
  readonly credential: string;
  readonly expiresAtMs: number;
}

export interface OfferedAction {
  /** Unique among the actions offered: dotted lower-case words, of at most 128 characters. */
  readonly actionId: string;
  readonly description: string;
  /** The same objects for as long as the catalogue is the same. A request is always a JSON object. */
  readonly requestSchema: JsonObject;
  readonly responseSchema: JsonObject;
  readonly readOnly: boolean;
  readonly recovery: RecoveryClass;
  /** Some or all calls wait for a person. */
  readonly needsApproval: boolean;
}

export interface AgentCall {
  readonly actionId: string;
  /** Plain JSON data, from the strict parser. */
  readonly input: JsonObject;
  /**
   * Any text: calls with one key run once. Without one, an identical call gets the first one's outcome while that is
   * unresolved and for ten minutes after. A read-only action runs every time, whatever the key.
   */
  readonly key?: string | undefined;
}

/** `requestId` is the handle by which a call is read again. */
export type CallAnswer =
  /** This call started nothing. */
  | { readonly kind: "denied"; readonly issues: readonly Issue[]; readonly detail: string }
  /**
   * `EXECUTED`, `AMBIGUOUS`, or `DENY` for a started call that was later proven to have had no effect. With `repeat`
   * it is the receipt of an earlier call, and this one ran nothing.
   */
  | { readonly kind: "receipt"; readonly requestId: string; readonly receipt: Receipt; readonly repeat: boolean }
  /** An earlier call is still running. */
  | { readonly kind: "in-flight"; readonly requestId: string }
  /** Nothing has run. Once it is approved, the same call made again runs. Only a read says `approved`. */
  | {
      readonly kind: "approval";
      readonly requestId: string;
      readonly state: "pending" | "approved";
      readonly expiresAtMs: number;
    };

/** The gateway as its doors for agents see it. A rejection means "no answer": the call may have run. */
export interface AgentBroker {
  /** Undefined for a token that is unknown, revoked or expired. */
  authenticate(token: string): Promise<Agent | undefined>;
  /** What the agent may call now, by the head of the authority log, in the catalogue's order. */
  listActions(agent: Agent): Promise<readonly OfferedAction[]>;
  /** One of those. It reads the log only on a miss, because the call that follows passes the gate. */
  findAction(agent: Agent, isWanted: (actionId: string) => boolean): Promise<OfferedAction | undefined>;
  /** Decides and executes. */
  call(agent: Agent, call: AgentCall): Promise<CallAnswer>;
  /** Runs nothing. Undefined when the agent has no such request. */
  read(agent: Agent, which: { readonly requestId: string } | { readonly key: string }): Promise<CallAnswer | undefined>;
}
