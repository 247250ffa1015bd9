import type { Capability } from "../../core/package/summary.js";
import type { Client, GatewayClient } from "../../sdk/client/index.js";
import type { ConnectedAgent } from "../mcp/clients.js";
import { makeRequest, type RawCaller } from "../support/caller.js";
import { decodeAnswer } from "../../wire/answer.js";
import { brokenReceipt, type Attempt, type History, type Outcome } from "./history.js";
import type { CapabilityName, Script } from "./witness.js";

/** One id, and what it is meant to do. */
export interface Call {
  readonly number: number;
  readonly id: string;
  readonly capability: CapabilityName;
  readonly script: Script;
  readonly madeAtMs: number;
}

type Told = Pick<Attempt, "outcome" | "receipt">;

/** One caller's way in. */
export interface Door {
  readonly name: string;
  /** What the operator can take away. */
  readonly grant: string;
  /** Rejects if no answer comes. */
  send(call: Call, input: number, kind: Attempt["kind"]): Promise<Told>;
}

export function newCall(history: History, capability: CapabilityName, script: Script = "plain"): Call {
  const number = history.calls++;
  const id = `call-${String(number).padStart(8, "0")}${script === "plain" ? "" : `.${script}`}`;
  return { number, id, capability, script, madeAtMs: Date.now() };
}

/** Sends one attempt, and writes down what came of it. */
export async function attempt(history: History, door: Door, call: Call, kind: Attempt["kind"] = "new") {
  const input = kind === "conflict" ? 1 : 0;
  const sentAt = history.now();
  const { outcome, receipt } = await door.send(call, input, kind).catch(() => told("no-answer"));
  const { name } = door;
  const grant = `${door.grant}/${call.capability}`;
  if (outcome === "completed") history.completions++;
  const answeredAt = history.now();
  history.attempts.add({ call: call.number, kind, door: name, grant, input, sentAt, answeredAt, outcome, receipt });
  return outcome;
}

const inputOf = ({ number, script }: Call, input: number) => ({ call: number, input, script });

function told(outcome: Outcome, output?: any): Told {
  if (output === undefined || output === null) return { outcome, receipt: 0 };
  return { outcome, receipt: Number.isInteger(output.receipt) ? output.receipt : brokenReceipt };
}

const outcomeOf = ({ outcome, code }: any): Outcome => (code === "invocation-id-conflict" ? "conflict" : outcome);

/** Once cleanup has freed an id, a request with new times may rightly run again. So none is made this late. */
export const freshRetryMsMax = 3000;

/** The batched SDK. Each attempt has new times, as after a restart of the caller. */
export function sdkDoor(name: string, grant: string, client: Client, timeoutMs: number): Door {
  return {
    name,
    grant,
    async send(call, input, kind) {
      const stopIfLate = () => {
        if (Date.now() > call.madeAtMs + freshRetryMsMax) throw new Error("too late to use the id again");
      };
      const options = { id: call.id, timeoutMs, waitMs: 0, onPrepared: kind === "new" ? undefined : stopIfLate };
      const result = await client.call(`witness/${call.capability}`, inputOf(call, input), options);
      if (result.outcome !== "completed") return told(result.outcome === "in-doubt" ? "no-answer" : outcomeOf(result));
      // The SDK holds back a bad output, but the host should never have let it out.
      const isWithheld = result.result === "unavailable" && result.detail.includes("withheld");
      return isWithheld ? { outcome: "completed", receipt: brokenReceipt } : told("completed", result.output);
    },
  };
}

export interface RpcTerms {
  capabilityOf(call: Call): Capability;
  timeoutMs: number;
  /** When the caller hangs up. */
  patienceMs: number;
  passport?: object;
  hear?(answer: object): void;
}

/** Unary gRPC with no retries of its own. A retry is the same request, byte for byte. */
export function rpcDoor(name: string, grant: string, { admission }: RawCaller, terms: RpcTerms): Door {
  const { timeoutMs, passport } = terms;
  const options = { timeoutMs: terms.patienceMs };
  return {
    name,
    grant,
    async send(call, input, kind) {
      const times = { issuedAtMs: call.madeAtMs, timeoutMs };
      const request = makeRequest(terms.capabilityOf(call), inputOf(call, input), { id: call.id, passport, ...times });
      const response = await (kind === "status"
        ? admission.status(request, options)
        : admission.invoke(request, options));
      const answer: any = decodeAnswer(response.answer);
      terms.hear?.(answer);
      return told(outcomeOf(answer), answer.output && JSON.parse(answer.output));
    },
  };
}

const gatewayOutcomes = {
  executed: "completed",
  ambiguous: "unknown",
  aborted: "aborted",
  denied: "refused",
  "awaiting-approval": "refused",
  "in-flight": "no-answer",
  "in-doubt": "no-answer",
} as const;

const isConflict = (result: any) => result.issues?.includes("REPLAY_CONSUMED_DENIED");

export function gatewayDoor(grant: string, client: GatewayClient, timeoutMs: number): Door {
  return {
    name: "gateway",
    grant,
    async send(call, input) {
      const result = await client.call(`witness.${call.capability}`, inputOf(call, input), { id: call.id, timeoutMs });
      if (isConflict(result)) return told("conflict");
      return told(gatewayOutcomes[result.outcome], "response" in result ? result.response : undefined);
    },
  };
}

/** The official client. Every other call has no key, so that only its arguments tell a retry. */
export function mcpDoor(grant: string, agent: ConnectedAgent): Door {
  return {
    name: "mcp",
    grant,
    async send(call, input) {
      const key = isKeyless(call) ? {} : { idempotencyKey: call.id };
      const result = await agent.call(`witness__${call.capability}`, { ...inputOf(call, input), ...key });
      if (isConflict(result)) return told("conflict");
      // An agent is told the same of a call that is only reserved, and has no record yet.
      return told(result.outcome === "started" ? "no-answer" : result.outcome, result.output);
    },
  };
}

export const isKeyless = ({ number }: Call) => number % 2 === 0;
