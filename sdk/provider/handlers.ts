import type { ContractTypes } from "../../core/contract/types.js";
import type { EvidenceDocument } from "../../core/documents/types.js";
import type { Json } from "../../core/json/value.js";
import type { Call, CallIdentity } from "./call.js";

// oxlint-disable-next-line typescript/no-explicit-any -- the host has checked it against a schema that types can't see
export type AnyInput = any;

/** Gives the call's output. If it throws, the call has no outcome: the effect may or may not have happened. */
export type Handler<Input = AnyInput, Output = unknown> = ((input: Input, call: Call) => Output | Promise<Output>) & {
  /** Set on the handlers that a ledger makes. */
  readonly recovery?: { readonly ledger: Records; readonly lookup?: Lookup | undefined };
};

/** Asks upstream, changing nothing. Gives the call's output if its effect happened, and otherwise nothing. */
export type Lookup = (call: CallIdentity, signal: AbortSignal) => unknown;

/** Resolves once the call's resource is gone, also if it never existed. It may be asked again. */
export type Disposer = (call: CallIdentity, resourceKey: string) => unknown;

export interface CompensationInput {
  readonly caller: Json;
  readonly "invocation/id": string;
  readonly "request/digest": string;
  /** The fields that the manifest keeps, by JSON Pointer. */
  readonly input: Readonly<Record<string, Json>>;
}

export interface CapabilityHandlers<Input = AnyInput, Output = unknown> {
  /** Leave it out for a capability that the package has dropped, whose calls may still need the others. */
  readonly execute?: Handler<Input, Output>;
  /** Makes the capability an executor, with `commit` in place of `execute`. Gives the response, and has no effect. */
  readonly prepare?: Handler;
  /** Makes the effect, perhaps on another replica. The call's output is `call.prepared`, whatever this returns. */
  readonly commit?: Handler;
  /** By the name of the ephemeral effect. */
  readonly dispose?: Readonly<Record<string, Disposer>>;
  /** By the name of the operation. */
  readonly compensate?: Readonly<Record<string, Handler<CompensationInput>>>;
}

/** By the capability's name in the manifest. */
export type Handlers = Readonly<Record<string, Handler | CapabilityHandlers>>;

/** Handlers that the compiler checks, against the `Provided` that `onceward types` wrote. */
export type TypedHandlers<Types extends ContractTypes> = {
  readonly [Name in keyof Types]:
    | Handler<Types[Name]["input"], Types[Name]["output"]>
    | CapabilityHandlers<Types[Name]["input"], Types[Name]["output"]>;
};

/** Gives the capabilities that cannot be served now, by name, each with the reason. */
export type Withhold = () => Promise<ReadonlyMap<string, string>>;

/** What evidence must say of a call for the host to believe it. */
export type Binding = Omit<CallIdentity, "key" | "operation" | "deadline">;

export interface Finding {
  readonly binding: Binding;
  readonly state: EvidenceDocument["state"];
  /** JSON text. */
  readonly output?: string | undefined;
}

/** One kind of call that this process runs, and whether the ledger sees it. */
export interface Coverage extends Pick<CallIdentity, "capabilityId" | "operation"> {
  readonly recorded: boolean;
}

/** The side of a ledger that answers the host. */
export interface Records {
  cover(kinds: readonly Coverage[]): Promise<void>;
  fence(call: CallIdentity, startedAt: Date): Promise<boolean>;
  find(call: CallIdentity): Promise<Finding | undefined>;
}
