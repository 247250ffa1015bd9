import assert from "node:assert/strict";
import { isTerminal, nextState, type InvocationEvent, type State } from "../../core/invocation/outcome.js";
import { recoveryClasses } from "../../core/package/effects.js";

/** One cell for each recovery class, in order. A dash leaves the call as it is, and `?` is `unknown` with its cause. */
const stays = "- - - - -";
const completes = "completed completed completed completed completed";

const fromStarted = {
  returned: completes,
  "output-violated": `aborted ${"?output-contract-violation ".repeat(4).trim()}`,
  "no-outcome": "aborted ?pending-disposal ?no-outcome ?no-outcome ?no-outcome",
  "disposal-confirmed": stays,
  "evidence-committed": stays,
  "evidence-abandoned": stays,
  "resolved-completed": stays,
  "resolved-aborted": stays,
  "resolved-compensated": stays,
} satisfies Record<InvocationEvent, string>;

const fromUnknown = {
  returned: completes,
  "output-violated": "aborted - - - -",
  "no-outcome": stays,
  "disposal-confirmed": "- aborted - - -",
  "evidence-committed": "- - completed completed completed",
  "evidence-abandoned": "- - aborted aborted -",
  "resolved-completed": "- - completed completed completed",
  "resolved-aborted": "- - aborted aborted aborted",
  "resolved-compensated": "- - - compensated -",
} satisfies Record<InvocationEvent, string>;

const events = Object.keys(fromStarted) as InvocationEvent[];

function tableFrom(state: State) {
  const row = (event: InvocationEvent) =>
    recoveryClasses
      .map((recovery) => nextState(state, event, recovery))
      .map((next) => (next?.state === "unknown" ? `?${next.cause}` : (next?.state ?? "-")));
  return Object.fromEntries(events.map((event) => [event, row(event).join(" ")]));
}

describe("the outcome table", () => {
  it("moves a started call only by its reply or the lack of one", () =>
    assert.deepEqual(tableFrom("started"), fromStarted));

  it("resolves an unknown call only as its recovery class allows", () =>
    assert.deepEqual(tableFrom("unknown"), fromUnknown));

  for (const state of ["completed", "aborted", "compensated"] as const) {
    it(`never moves a call that is ${state}`, () => {
      assert.equal(isTerminal(state), true);
      assert.deepEqual(new Set(Object.values(tableFrom(state))), new Set([stays]));
    });
  }
});
