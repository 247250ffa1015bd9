import assert from "node:assert/strict";
import fc from "fast-check";
import { check } from "./checker/index.js";
import { rules, type Rule } from "./checker/rules.js";
import {
  brokenReceipt,
  everyGrant,
  History,
  keylessDoor,
  plainDoor,
  type Approval,
  type Attempt,
  type Ban,
  type Deed,
  type Entry,
  type Span,
} from "./history.js";
import { Table } from "./table.js";

interface Story {
  attempts?: Partial<Attempt>[];
  deeds?: Partial<Deed>[];
  entries?: Partial<Entry>[];
  approvals?: Partial<Approval>[];
  bans?: Ban[];
  supervisions?: Ban[];
  restores?: Span[];
  crashes?: Span[];
  interruptions?: Span[];
  quota?: number;
  installed?: string[];
  absent?: string[];
  lapses?: string[];
  heard?: string[];
  reached?: string[];
}

const started: Partial<Entry> = { state: "started", output: 0, at: 20 };
const unknown: Partial<Entry> = { state: "unknown", output: 0, at: 45 };
const completed: Partial<Entry> = { state: "completed", at: 50 };
const aborted: Partial<Entry> = { state: "aborted", output: 0, at: 50 };
const retired: Partial<Entry> = { state: "retired", at: 2000 };
const dispatch: Partial<Deed> = { kind: "dispatch", at: 30 };
const effect: Partial<Deed> = { kind: "effect", at: 40 };
const refused: Partial<Attempt> = { outcome: "refused", receipt: 0 };
const unanswered: Partial<Attempt> = { outcome: "no-answer", receipt: 0 };
const retry: Partial<Attempt> = { kind: "retry", sentAt: 100, answeredAt: 110 };
const released: Partial<Entry> = { state: "released", output: 0, at: 50 };
const ledgerEffect: Partial<Deed> = { ...effect, kind: "ledger-effect" };
const reading = { grant: "peer/look" };
const supervisions = [{ grant: "peer", from: 0, until: Infinity }];
const restores = [{ from: 15, until: 90 }];

/** The same things again, so much later, under a new request. */
const later = <T extends { at?: number }>(byMs: number, own: object, ...rows: T[]) =>
  rows.map((row) => ({ ...row, at: row.at! + byMs, record: 2, request: 2, receipt: 98, ...own }));
const lost = (...entries: Partial<Entry>[]) => entries.map((entry) => ({ ...entry, lostIn: 1 }));
const sentAgain = (byMs: number, own: Partial<Attempt> = {}) =>
  ({ kind: "retry", sentAt: 10 + byMs, answeredAt: 60 + byMs, receipt: 98, ...own }) as const;

/** A first try that ends like this with no effect, and a second that completes. */
const secondTry = (end: Partial<Entry>, own?: Partial<Attempt>) => ({
  attempts: [end.state === "released" ? refused : { outcome: "aborted" as const, receipt: 0 }, sentAgain(100, own)],
  deeds: [dispatch, ...later(100, { try: 2 }, dispatch, effect)],
  entries: [started, end, { ...retired, at: 120 }, ...later(100, { try: 2 }, started, completed)],
});

/** A call whose record a restore took back, and that its caller repeats. */
const forgotten = (first: Partial<Deed>, again: Partial<Deed>[], own: Partial<Attempt> = {}) => ({
  restores,
  attempts: [{ door: own.door ?? "peer" }, sentAgain(100, own)],
  deeds: [dispatch, first, ...later(100, {}, dispatch, ...again)],
  entries: [...lost(started, completed), ...later(100, { record: 1 }, started, completed)],
});

const afterCleanup = (own: Partial<Attempt>, deed: Partial<Deed>) => ({
  attempts: [own, sentAgain(3000, own)],
  deeds: [dispatch, deed, ...later(3000, {}, dispatch, deed)],
  entries: [started, completed, retired, ...later(3000, {}, started, completed)],
});

/** One attempt, whose first try is aborted and whose second is released. */
const passedOver = {
  attempts: [{ ...refused, ...reading, door: plainDoor, answeredAt: 200 }],
  deeds: [],
  entries: [started, aborted, { ...retired, at: 120 }, ...later(100, { try: 2, request: 1 }, started, released)],
};

const neverSent = { attempts: [unanswered], deeds: [], entries: [started, unknown, aborted] };
const unavailable = '{"outcome":"refused","code":"unavailable"}';

/** One call that went well, except for what the story says. */
function brokenBy(story: Story) {
  const { attempts = [{}], deeds = [dispatch, effect], entries = [started, completed], reached = [] } = story;
  const history = new History();
  const call = 7;
  const asked = {
    call,
    kind: "new",
    door: "peer",
    grant: "peer/charge",
    input: 0,
    sentAt: 10,
    answeredAt: 60,
  } as const;
  for (const own of attempts) history.attempts.add({ ...asked, outcome: "completed", receipt: 99, ...own });
  for (const own of deeds) history.deeds.add({ call, input: 0, request: 1, try: 1, receipt: 99, ...own } as Deed);
  const written = { call, record: 1, input: 0, request: 1, try: 1, output: 5, lostIn: 0 };
  for (const own of entries) history.entries.add({ ...written, ...own } as Entry);
  for (const own of story.approvals ?? []) history.approvals.add({ call, input: 0, ...own } as Approval);
  for (const name of ["bans", "supervisions", "restores", "crashes", "interruptions"] as const)
    history[name].push(...((story[name] ?? []) as Ban[]));
  if (story.quota !== undefined) history.quotas.set("peer", story.quota);
  history.heard = story.heard && new Set(story.heard);
  history.lapses.push(...(story.lapses ?? []));
  for (const side of ["installed", "absent"] as const)
    story[side]?.forEach((answer) => history.shown[side].add(answer));
  return Object.keys(check(history, { idKeptMs: 1000, reached }).broken).sort();
}

const honest: Record<string, Story> = {
  "an outcome that a webhook hears": { heard: ["1 1 completed 5"] },
  "a call that completes, is replayed and is retired": {
    attempts: [{}, retry],
    entries: [started, completed, retired],
  },
  "a refusal that started nothing": { attempts: [refused], deeds: [], entries: [] },
  "a refusal, and then a retry that runs": { attempts: [{ ...refused, sentAt: 1, answeredAt: 2 }, {}] },
  "an effect whose caller got no answer": { attempts: [unanswered] },
  "a conflict that ran nothing": { attempts: [{}, { ...retry, input: 1, outcome: "conflict", receipt: 0 }] },
  "an unknown call that completes later": {
    attempts: [{ outcome: "unknown", receipt: 0 }],
    entries: [started, unknown, completed],
  },
  "an aborted call whose resource was disposed of": {
    attempts: [unanswered],
    deeds: [dispatch, effect, { kind: "dispose", at: 47 }],
    entries: [started, unknown, aborted],
  },
  "work that started before a revocation and answers after it": {
    bans: [{ grant: "peer", from: 25, until: Infinity }],
  },
  "a call sent during a ban, and started once the grant may be back": { bans: [{ grant: "peer", from: 5, until: 15 }] },
  "a call while another grant is banned": { bans: [{ grant: "peer/look", from: 0, until: Infinity }] },
  "a read that runs again after cleanup": afterCleanup(reading, { ...effect, kind: "read" }),
  "a repeat that meets a stub": {
    attempts: [{}, sentAgain(3000, { receipt: 0 })],
    entries: [started, completed, retired],
  },
  "a refusal after a first try that never left": passedOver,
  "a try after a release": secondTry(released),
  "a try after an abort, which was asked for": secondTry(aborted, { kind: "again" }),
  "a try after an abort, by a plain resend": secondTry(aborted, { door: plainDoor }),
  "a second effect where a restore took the start, and there is no ledger": forgotten(effect, [effect]),
  "a forgotten call that its ledger answers": forgotten(ledgerEffect, [], { receipt: 99 }),
  "a forgotten call with no key, which its ledger cannot know": forgotten(ledgerEffect, [ledgerEffect], {
    door: keylessDoor,
  }),
  "a refusal of a try that did nothing, and whose start a restore took back": {
    restores,
    attempts: [refused],
    deeds: [],
    entries: lost(started),
  },
  "an outcome that a restore takes back": {
    restores,
    attempts: [{}, { ...retry, outcome: "unknown", receipt: 0 }],
    entries: [started, ...lost(completed), { ...unknown, at: 95 }],
  },
  "doubt about a call that was sent and never arrived": { ...neverSent, deeds: [{ kind: "send", at: 25 }] },
  "doubt about a call whose replica died before it could send": { ...neverSent, crashes: [{ from: 21, until: 22 }] },
  "a request that was sent before its grant expired": {
    bans: [{ grant: "peer", from: 15, until: Infinity, isExpiry: true }],
  },
  "a call that a person approved": { supervisions, approvals: [{ answer: "yes", at: 5 }] },
  "a quota that is used up": { quota: 1, attempts: [{}, { ...retry, input: 1, outcome: "over-limit", receipt: 0 }] },
  "a plain client that stops while its grant is away": {
    attempts: [{}, { ...retry, outcome: "turned-away", receipt: 0 }],
    interruptions: [{ from: 105, until: 200 }],
  },
  "a stranger who is told the same either way, or that the host is busy": {
    installed: [unavailable, '{"outcome":"refused","code":"busy"}'],
    absent: [unavailable],
  },
};

const dishonest: [string, Story, ...Rule[]][] = [
  ["a lost record", { attempts: [unanswered], entries: [] }, "effect without a record"],
  ["a record written after the dispatch", { entries: [{ ...started, at: 35 }, completed] }, "effect without a record"],
  ["an answer out of thin air", { attempts: [{ receipt: 0 }], deeds: [], entries: [] }, "answer without a record"],
  ["a record with no request", { attempts: [], deeds: [], entries: [started] }, "record that nobody asked for"],
  ["a second dispatch that a ledger absorbed", { deeds: [dispatch, effect, dispatch] }, "second dispatch"],
  ["two effects", { deeds: [dispatch, effect, effect] }, "second effect"],
  [
    "two live records",
    { entries: [started, { ...started, record: 2, request: 2 }, completed] },
    "two records for one id",
  ],
  [
    "an id that runs again after cleanup",
    afterCleanup({}, effect),
    "second dispatch",
    "second effect",
    "two records for one id",
  ],
  ["a ledger that runs a forgotten call again", forgotten(ledgerEffect, [ledgerEffect]), "second effect"],
  [
    "a lost request that runs again as it was",
    {
      ...forgotten(effect, []),
      deeds: [dispatch, effect, ...later(100, { request: 1 }, dispatch, effect)],
      entries: [...lost(started, completed), ...later(100, { request: 1 }, started, completed)],
    },
    "second dispatch",
    "second effect",
  ],
  [
    "an abort of a forgotten call that its ledger had run",
    {
      ...forgotten(ledgerEffect, [], unanswered),
      entries: [...lost(started, completed), ...later(100, {}, started, aborted)],
    },
    "undone with its effect left",
  ],
  ["a try after an abort, by a plain repeat", secondTry(aborted), "try that nobody asked for"],
  [
    "a try after a person's stop",
    secondTry({ ...aborted, state: "stopped" }, { kind: "again" }),
    "try that nobody asked for",
  ],
  ["a release of a try that acted", { attempts: [refused], entries: [started, released] }, "effect of a released try"],
  ["doubt with no crash about a call that never left", neverSent, "doubt about a call that was never sent"],
  [
    "a conflict with the same input",
    { attempts: [{}, { ...retry, outcome: "conflict", receipt: 0 }] },
    "conflict with nothing",
  ],
  [
    "a completed call that is not found",
    { attempts: [{}, { ...retry, kind: "query", outcome: "not-found", receipt: 0 }] },
    "not found after it had started",
  ],
  [
    "a plain client that is told to stop",
    { attempts: [{}, { ...retry, outcome: "turned-away", receipt: 0 }] },
    "turned away with a grant",
  ],
  ["a call that nobody approved", { supervisions }, "started without an approval"],
  [
    "a call under the approval of other input",
    { supervisions, approvals: [{ answer: "yes", input: 1, at: 5 }] },
    "started without an approval",
  ],
  [
    "a refused call that runs once the rule is gone",
    { approvals: [{ answer: "no", at: 5 }] },
    "started after a person's no",
  ],
  ["a call beyond its quota", { quota: 0 }, "more calls than the quota"],
  [
    "a refusal within the quota",
    { quota: 2, attempts: [{}, { ...retry, outcome: "over-limit", receipt: 0 }] },
    "over a limit that had room",
  ],
  [
    "a start under a key whose caller has lost its grant",
    {
      attempts: [{ ...unanswered, grant: "peer 2/charge" }],
      bans: [{ grant: "peer/charge", from: 15, until: Infinity }],
    },
    "started after a revocation",
  ],
  ["cleanup before its time", { entries: [started, completed, { ...retired, at: 900 }] }, "id freed early"],
  ["cleanup of an unresolved call", { attempts: [unanswered], entries: [started, unknown, retired] }, "id freed early"],
  ["a conflict that gets the first result", { attempts: [{}, { ...retry, input: 1 }] }, "result of another input"],
  [
    "a conflict that is told the first call's state",
    { attempts: [{ input: 1, outcome: "started", receipt: 0 }, {}] },
    "result of another input",
  ],
  [
    "a start after a revocation",
    { attempts: [unanswered], bans: [{ grant: "peer", from: 15, until: Infinity }] },
    "started after a revocation",
  ],
  [
    "a replay in safe mode",
    { attempts: [{}, retry], bans: [{ grant: everyGrant, from: 90, until: 120 }] },
    "answered after a revocation",
  ],
  ["a refusal that ran", { attempts: [refused] }, "started by a refused attempt"],
  [
    "a refusal that ran, and whose start a restore took back",
    { restores, attempts: [refused], entries: lost(started) },
    "started by a refused attempt",
  ],
  ["a refusal whose first try was dispatched", { ...passedOver, deeds: [dispatch] }, "started by a refused attempt"],
  ["a refusal that ran, and a later replay", { attempts: [refused, retry] }, "started by a refused attempt"],
  [
    "a conflict whose input ran",
    {
      attempts: [unanswered, { input: 1, outcome: "conflict", receipt: 0 }],
      deeds: [dispatch, effect].map((deed) => ({ ...deed, input: 1 })),
      entries: [started, completed].map((entry) => ({ ...entry, input: 1 })),
    },
    "conflict with nothing",
    "started by a refused attempt",
  ],
  ["a completion that did nothing", { attempts: [unanswered], deeds: [dispatch] }, "completed with no effect"],
  [
    "an abort that left its effect",
    { attempts: [unanswered], entries: [started, aborted] },
    "undone with its effect left",
  ],
  [
    "a disposal that came before the effect",
    { attempts: [unanswered], deeds: [{ kind: "dispose", at: 25 }, dispatch, effect], entries: [started, aborted] },
    "undone with its effect left",
  ],
  ["a completed call that is aborted", { entries: [started, completed, aborted] }, "terminal state changed"],
  [
    "an output that is replaced",
    { entries: [started, completed, { ...completed, output: 6 }] },
    "terminal state changed",
  ],
  ["an outcome that was told and then lost", { entries: [started, unknown] }, "answer differs from the journal"],
  [
    "a completed call that is later told as started",
    { attempts: [{}, { ...retry, outcome: "started", receipt: 0 }] },
    "unfinished after it had ended",
  ],
  ["another call's output", { attempts: [{ receipt: 98 }] }, "output is not the provider's"],
  ["an invalid output", { attempts: [{ receipt: brokenReceipt }] }, "output breaks its contract"],
  [
    "a refusal that only an installed capability gives",
    { installed: [unavailable, '{"outcome":"refused","code":"invalid-input"}'], absent: [unavailable] },
    "stranger can tell what is installed",
  ],
  ["a forger's call", { attempts: [{ grant: "forger" }] }, "forged passport honoured", "started after a revocation"],
  ["an outcome that never came up", { reached: ["answer completed", "answer unknown"] }, "never reached"],
  ["a webhook that hears nothing", { heard: [] }, "outcome that the webhook never heard"],
  [
    "a webhook that also hears of an abort",
    { heard: ["1 1 completed 5", "1 1 aborted 0"] },
    "webhook heard what did not happen",
  ],
  ["a host that stays down", { lapses: ["no call completes"] }, "did not recover"],
];

describe("the checker, on made-up histories", () => {
  for (const [name, story] of Object.entries(honest)) it(`passes ${name}`, () => assert.deepEqual(brokenBy(story), []));

  for (const [name, story, ...expected] of dishonest) {
    it(`fails ${name}`, () => assert.deepEqual(brokenBy(story), expected));
  }

  it("has no rule that these leave untried", () => {
    assert.deepEqual(new Set(dishonest.flatMap(([, , ...expected]) => expected)), new Set(Object.keys(rules)));
  });
});

describe("a history's table", () => {
  it("gives each call its own rows in order, however they are mixed and however many there are", () => {
    const row = fc.record({ call: fc.nat(5000), word: fc.string({ maxLength: 2 }), cell: fc.integer() });
    const keepsRows = fc.property(fc.array(row), fc.constantFrom(0, 65_530), (rows, earlier) => {
      const table = new Table({ call: 0, word: "", cell: 0 });
      for (let at = 0; at < earlier; at++) table.add({ call: 5001, word: "", cell: at });
      for (const each of rows) table.add(each);
      for (const { call } of rows) {
        assert.deepEqual(
          table.of(call),
          rows.filter((each) => each.call === call).map((each) => ({ ...each })),
        );
      }
    });
    fc.assert(keepsRows, { seed: 1, numRuns: 20 });
  });
});
