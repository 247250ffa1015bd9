import type { State } from "../../core/invocation/outcome.js";
import { Table } from "./table.js";

// Three independent accounts of a run. A call is the number in its id, and belongs to one caller. Times are milliseconds
// since the run began, by the machine's true clock.

/** `turned-away` is a refusal after which a plain HTTP client stops trying. */
export type Outcome = State | "refused" | "over-limit" | "turned-away" | "conflict" | "not-found" | "no-answer";

/** What a caller sent and was told. */
export interface Attempt {
  call: number;
  /** `again` asks for another try of an aborted call. `status` names a request, and `query` only the id. */
  kind: "new" | "retry" | "again" | "conflict" | "status" | "query";
  door: string;
  /** `CALLER/CAPABILITY`, where a caller's credentials or grants may be numbered, as in `peer 2/charge`. */
  grant: string;
  /** Which of the call's inputs it carried. */
  input: number;
  sentAt: number;
  answeredAt: number;
  outcome: Outcome;
  /** The number in the output: 0 with no output, and `brokenReceipt` for one that breaks the contract. */
  receipt: number;
}

export const brokenReceipt = -1;

/** The door of an agent that gives no key, so that the host makes up an id. */
export const keylessDoor = "mcp-keyless";
/** The door at which every resend asks for another try. */
export const plainDoor = "http";

/** What the witness did, or a `send` to it, which says only the call and the time. */
export interface Deed {
  call: number;
  /** `straggle` is a try that goes on after its deadline. */
  kind: "send" | "dispatch" | "straggle" | "read" | "effect" | "ledger-effect" | "dispose" | "compensate";
  input: number;
  /** The `tagOf` the request's digest. */
  request: number;
  try: number;
  receipt: number;
  at: number;
}

/** A write to a record of the journal that was committed, and that no failover took back. */
export interface Entry {
  call: number;
  /** `accepted` is a started call that its provider will end, and `stopped` an aborted one that may not be tried again. */
  state: State | "accepted" | "released" | "stopped" | "retired";
  record: number;
  input: number;
  request: number;
  try: number;
  /** The `tagOf` the output's digest. */
  output: number;
  at: number;
  /** The restore that took it back, counting from 1, or 0. */
  lostIn: number;
}

/** A person's answer to a call that waited for one. */
export interface Approval {
  call: number;
  /** A yes counts from when it was sent, and a no from when the host confirmed it, unless a restore took it back. */
  answer: "yes" | "no";
  input: number;
  at: number;
}

export interface Span {
  from: number;
  until: number;
}

/** From when the act that ended a grant had returned, until the act that restored it was first sent. */
export interface Ban extends Span {
  /** A grant, or the part of one that others share: `peer 2`, `peer/charge` or `peer`. Or `everyGrant`. */
  grant: string;
  /** No gate stands at the moment when a grant expires, so a request that was sent before it may start after it. */
  isExpiry?: boolean;
}

/** The ban of safe mode. */
export const everyGrant = "*";
/** Never granted. The forger's passport is vouched for by false entries in Redis. */
export const strangers = ["stranger", "forger"];

/** Enough of a digest to tell one call's requests or outputs apart. */
export function tagOf(digestEnd: string) {
  let tag = 0;
  for (let at = 0; at < digestEnd.length; at++) tag = (Math.imul(tag, 131) + digestEnd.charCodeAt(at)) | 0;
  return tag;
}

/** One outcome of one try, as both the journal's write and a webhook's message give it. */
export const outcomeKey = (of: Pick<Entry, "request" | "try" | "output"> & { state: string }) =>
  `${of.request} ${of.try} ${of.state} ${of.output}`;

export class History {
  readonly beganAtMs = Date.now();
  readonly attempts = new Table<Attempt>({
    call: 0,
    kind: "new",
    door: "",
    grant: "",
    input: 0,
    sentAt: 0,
    answeredAt: 0,
    outcome: "refused",
    receipt: 0,
  });
  readonly deeds = new Table<Deed>({ call: 0, kind: "effect", input: 0, request: 0, try: 0, receipt: 0, at: 0 });
  readonly entries = new Table<Entry>({
    call: 0,
    state: "started",
    record: 0,
    input: 0,
    request: 0,
    try: 0,
    output: 0,
    at: 0,
    lostIn: 0,
  });
  readonly approvals = new Table<Approval>({ call: 0, answer: "no", input: 0, at: 0 });
  readonly bans: Ban[] = strangers.map((grant) => ({ grant, from: -1, until: Infinity }));
  /** Like bans, but a person's yes lets a call through. */
  readonly supervisions: Ban[] = [];
  /** How many calls each limited caller may make in the whole run. */
  readonly quotas = new Map<string, number>();
  /** Each from when its backup began, until that had taken the database's place. */
  readonly restores: Span[] = [];
  /** When the plain HTTP caller may rightly have been without a grant. */
  readonly interruptions: Span[] = [];
  /** Each from when a replica of admission was marked to die, until it was dead. */
  readonly crashes: Span[] = [];
  /** Each distinct answer that callers with no grant got, by whether what they asked about is installed. */
  readonly shown = { installed: new Set<string>(), absent: new Set<string>() };
  /** What should have come right by itself, and did not. */
  readonly lapses: string[] = [];
  /** The `outcomeKey` of all that a webhook has heard, if one listens. */
  heard: Set<string> | undefined;
  hearsCompletions = true;
  /** How many calls have been numbered. */
  calls = 0;
  /** How many attempts have been told `completed`. */
  completions = 0;

  now = () => Date.now() - this.beganAtMs;

  /** Call it once the act has returned. */
  ban(grant: string, among = this.bans) {
    const ban: Ban = { grant, from: this.now(), until: Infinity };
    among.push(ban);
    return ban;
  }

  /** Notes the time that some work takes. */
  async during<T>(spans: Span[], work: () => Promise<T>) {
    const span = { from: this.now(), until: Infinity };
    spans.push(span);
    const result = await work();
    span.until = this.now();
    return result;
  }
}
