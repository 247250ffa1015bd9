import { lazyChecker, type Checker } from "../../core/documents/checker.js";
import { generateKeyPair } from "../../core/identity/signature.js";
import { digestOf } from "../../core/json/canonical.js";

const checkers: Record<string, Checker<unknown>> = {};

/** Checks a document against our schema of that name, such as `capability-passport.v1`. */
export const checkAs = (schema: string, value: object) =>
  (checkers[schema] ??= lazyChecker({ $ref: `${schema}.schema.json` }))(JSON.parse(JSON.stringify(value)));

const { did } = generateKeyPair();
const digest = digestOf({});
const time = "2027-01-31T12:00:00Z";
const idIn = (namespace: string) => `refund@${namespace}:${did}/refunds`;

const document = (name: string, members: object) => ({
  schema: `package-capability-${name}.v1`,
  "schema/v": 1,
  ...members,
});
const call = { "invocation/id": "package-invocation:1" };
const target = { ...call, "capability/id": idIn("peer-pkg"), "contract/digest": digest };
const query = { ...target, "request/digest": digest };
const caller = { kind: "node", ref: `node:${did}` };
const retained = { "result/status": "retained", output: {}, "output/digest": digest };

export const invoke = document("invoke", { ...target, "issued-at": time, deadline: time, input: null });
export const diagnostic = document("diagnostic", {
  cause: "safe-mode",
  "subject/refs": [],
  "next/action": "exit-safe-mode",
});
export const refused = document("invoke-result", {
  ...call,
  outcome: "refused",
  "refusal/code": "package-capability/grant-missing",
  retryable: false,
});

export const componentWith = (effect: object) => ({
  schema: "middleware-component-contract.v1",
  "component/id": "refunds",
  provides: [],
  requires: [],
  effects: { effect },
});

/** A valid document, and changes that each make it invalid. An undefined member is one left out. */
type Fixture = [kind: string, title: string, valid: object, exclusions: object[]];

const each = (members: object) => Object.entries(members).map(([name, value]) => ({ [name]: value }));
const without = (...names: string[]) => names.map((name) => ({ [name]: undefined }));
const refusalMembers = [{ "refusal/code": "busy" }, { retryable: true }, { diagnostic }];

/** The three documents that report a state share the rules for outputs and causes. */
function stateFixtures(kind: string, base: object, member: string, more: string[]): Fixture[] {
  const noOutcome = { cause: "no-outcome" };
  const completed = { ...base, [member]: "completed" };
  const unavailable = { ...completed, "result/status": "unavailable" };
  return [
    [
      kind,
      "retained",
      { ...completed, ...retained },
      [...without(...Object.keys(retained)), noOutcome, ...refusalMembers],
    ],
    [kind, "unavailable", unavailable, [{ output: {} }, ...without("result/status")]],
    [kind, "unavailable, with a known digest", { ...unavailable, "output/digest": digest }, [{ output: {} }]],
    [kind, "unknown", { ...base, [member]: "unknown", ...noOutcome }, [...each(retained), ...without("cause")]],
    ...["started", "aborted", "compensated", ...more].map((state): Fixture => [
      kind,
      state,
      { ...base, [member]: state },
      [...each(retained), retained, noOutcome, ...refusalMembers],
    ]),
  ];
}

const fact = document("invocation", {
  ...call,
  caller,
  "request/digest": digest,
  "capability/id": idIn("peer-pkg"),
  "activation/generation": 1,
  "issued-at": time,
  deadline: time,
  "protected-until": time,
  "recovery/context": {
    "package/ref": "extension-package:refunds",
    "package/digest": digest,
    provider: { "component/id": "refunds" },
    "contract/digest": digest,
    "effect/refs": [],
    "recovery/class": "read-only",
  },
  event: "started",
  "recorded-at": time,
});

export const fixtures: Fixture[] = [
  ["invoke", "local", invoke, [{ caller }, { deadline: "2027-01-31T12:00:00.000" }, ...without("input", "issued-at")]],
  ["invoke", "from a peer", { ...invoke, passport: {} }, [{ passport: "x" }, { "capability/id": "~refund" }]],
  [
    "invoke-result",
    "refused",
    refused,
    [...each(retained), { "request/digest": digest }, ...without("refusal/code", "retryable")],
  ],
  [
    "invoke-result",
    "refused, with a diagnostic",
    { ...refused, diagnostic },
    [
      { "refusal/code": "unavailable" },
      { "refusal/code": "grant-missing" },
      { "refusal/code": "package-capability/busy" },
    ],
  ],
  ...stateFixtures("invoke-result", document("invoke-result", { ...call, "request/digest": digest }), "outcome", []),
  ...stateFixtures("status-response", document("status.response", call), "state", ["not-found"]),
  ...stateFixtures("peer-status-result", document("status-result", call), "status", ["not-found"]),
  [
    "peer-status-result",
    "refused",
    document("status-result", { ...call, status: "refused", "refusal/code": "unavailable" }),
    [...each(retained), { "refusal/code": "package-capability/grant-missing" }, ...without("refusal/code")],
  ],
  ["status-request", "local", document("status.request", query), [{ input: {} }, { passport: {} }]],
  [
    "peer-status",
    "from a peer",
    document("status", { ...query, passport: {} }),
    [{ input: {} }, ...without("contract/digest", "request/digest")],
  ],
  ["diagnostic", "safe mode", diagnostic, [{ "next/action": "none" }, { cause: "other" }]],
  [
    "invocation",
    "started",
    fact,
    [{ event: "refused" }, { event: "completed" }, { event: "unknown" }, ...each(retained)],
  ],
  [
    "evidence",
    "committed",
    document("reconciliation-evidence", {
      ...query,
      caller,
      "activation/generation": 1,
      "effect/refs": ["row"],
      state: "committed",
      "observed-at": time,
    }),
    [
      { state: "done" },
      { output: {} },
      ...without(...Object.keys(query), "caller", "activation/generation", "effect/refs"),
    ],
  ],
  [
    "tombstone",
    "revoked",
    document("tombstone", {
      "capability/id": idIn("pkg"),
      "retired-at": time,
      reason: "package-revoked",
      "revocation/ref": "revocation:1",
      "grants/void-before": time,
    }),
    [{ reason: "safe-mode" }, ...without("grants/void-before")],
  ],
  [
    "passport",
    "for a peer",
    {
      schema: "capability-passport.v1",
      passport_id: "passport:capability:1",
      node_id: `node:${did}`,
      capability_id: idIn("peer-pkg"),
      scope: { "contract/digest": digest },
      issued_at: time,
      expires_at: time,
      "issuer/participant_id": `participant:${did}`,
      "issuer/node_id": `node:${did}`,
      revocation_ref: null,
      signature: { alg: "ed25519", value: "A".repeat(86) },
    },
    [
      ...[idIn("pkg"), idIn("node-pkg"), "~refund"].map((id) => ({ capability_id: id })),
      ...each({ expires_at: null, scope: {}, issuer_delegation: {} }),
      ...without("expires_at", "revocation_ref"),
    ],
  ],
];
