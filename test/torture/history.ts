import type { State } from "../../core/invocation/outcome.js";
import { Table } from "./table.js";

// Three independent accounts of a run. A call is the number in its id. Times are milliseconds since the run began, by
// the machine's true clock.

export type Outcome = State | "refused" | "conflict" | "not-found" | "no-answer";

/** What a caller sent and was told. */
export interface Attempt {
  call: number;
  kind: "new" | "retry" | "conflict" | "status";
  door: string;
  /** `CALLER/CAPABILITY`. */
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

/** What the witness did. */
export interface Deed {
  call: number;
  kind: "dispatch" | "read" | "effect" | "dispose" | "compensate";
  input: number;
  /** The `tagOf` the request's digest. */
  request: number;
  receipt: number;
  at: number;
}

/** A write to a record of the journal that was committed, and survived. */
export interface Entry {
  call: number;
  record: number;
  state: State | "retired";
  request: number;
  /** The `tagOf` the output's digest. */
  output: number;
  at: number;
}

/** From when the act that ended a grant had returned, until the act that restored it was first sent. */
export interface Ban {
  /** A grant, a caller for all of its grants, or `everyGrant`. */
  grant: string;
  from: number;
  until: number;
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
  readonly deeds = new Table<Deed>({ call: 0, kind: "effect", input: 0, request: 0, receipt: 0, at: 0 });
  readonly entries = new Table<Entry>({ call: 0, record: 0, state: "started", request: 0, output: 0, at: 0 });
  readonly bans: Ban[] = strangers.map((grant) => ({ grant, from: -1, until: Infinity }));
  /** Each distinct answer that callers with no grant got, by whether what they asked about is installed. */
  readonly shown = { installed: new Set<string>(), absent: new Set<string>() };
  /** What should have come right by itself, and did not. */
  readonly lapses: string[] = [];
  /** How many calls have been numbered. */
  calls = 0;
  /** How many attempts have been told `completed`. */
  completions = 0;

  now = () => Date.now() - this.beganAtMs;

  /** Call it once the act has returned. */
  ban(grant: string) {
    const ban = { grant, from: this.now(), until: Infinity };
    this.bans.push(ban);
    return ban;
  }
}
