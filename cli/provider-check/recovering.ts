import type { EvidenceDocument } from "../../core/documents/types.js";
import { bindEvidence } from "../../core/invocation/evidence.js";
import { recoveryOf, type Disposer } from "../../core/invocation/recovery.js";
import { NoAnswerError } from "../../wire/rpc/error.js";
import { demand, type Rule, type Skip } from "./rule.js";
import { demandNotRun, validOutput, withInput, type Ran } from "./running.js";
import { about, newCall, trialGeneration, type Subject, type TrialCall } from "./trial-calls.js";

const noFence: Skip = {
  skipped: "it fences nothing, so a call that never began will wait for its deadline or an operator",
};
const nothingRan: Skip = { skipped: "no call ran" };

/** The rules for whatever a host would ask about an unknown call of this capability. */
export function recoveringRules(subject: Subject, ran: readonly Ran[]): Rule[] {
  if (subject.capability.recovery === "read-only") return [];
  const recovery = recoveryOf(subject.capability, false);
  switch (recovery.kind) {
    case "reconcile":
      return [fenceRule(subject), ...recovery.operations.flatMap((operation) => ledgerRules(subject, operation, ran))];
    case "dispose":
      return [fenceRule(subject), ...recovery.disposers.map((disposer) => disposalRule(subject, disposer, ran))];
    case "ask-operator":
    case "read-receipt":
      return [];
  }
}

async function fence({ reconciler }: Subject, call: TrialCall): Promise<boolean> {
  try {
    return (await reconciler.fence({ ...about(call), startedAtMs: Date.now() })).fenced;
  } catch (error) {
    if (error instanceof NoAnswerError && error.code === "unimplemented") return false;
    throw error;
  }
}

const fenceRule = (subject: Subject): Rule =>
  withInput(subject, "does not run a call that it has fenced", async (input) => {
    for (const door of subject.doors) {
      const call = newCall(subject.capability, input);
      if (!(await fence(subject, call))) return noFence;
      await demandNotRun(door, call);
    }
    return undefined;
  });

function ledgerRules(subject: Subject, operation: string, ran: readonly Ran[]): Rule[] {
  const { capability, reconciler } = subject;

  async function demandState(trial: TrialCall, ...expected: EvidenceDocument["state"][]): Promise<string> {
    const { evidence, output } = await reconciler.reconcile({ ...about(trial), operation });
    const entry = { capability, activation: { generation: trialGeneration } };
    const bound = bindEvidence(evidence, { ...trial.call, caller: trial.context.caller }, entry);
    if (!bound.ok) throw new Error(bound.error);
    demand(expected.includes(bound.value.state), `Reconcile said ${bound.value.state}, not ${expected.join(" or ")}`);
    return output;
  }

  return [
    {
      name: "reports a call that it never saw as not-found, and records nothing",
      async test() {
        const call = newCall(capability);
        await demandState(call, "not-found");
        await demandState(call, "not-found");
      },
    },
    {
      name: "reports a call that it has fenced as abandoned",
      async test() {
        const call = newCall(capability);
        if (!(await fence(subject, call))) return demandState(call, "not-found").then(() => noFence);
        demand(await fence(subject, call), "a second Fence said that the call is not fenced");
        await demandState(call, "abandoned");
        return undefined;
      },
    },
    withInput(subject, "reports a call that it ran as committed, also after a fence", async () => {
      for (const { call, output } of ran) {
        await fence(subject, call);
        const stored = await demandState(call, "committed");
        demand(stored === "" || validOutput(subject, "Reconcile", stored) === output, "Reconcile gave another output");
      }
      return ran.length === 0 ? nothingRan : undefined;
    }),
    withInput(subject, "tells calls apart by caller and digest, as well as by id", async () => {
      for (const { context, call } of ran.map((each) => each.call)) {
        const { requestDigest } = newCall(capability).call;
        await demandState({ context, call: { ...call, requestDigest } }, "not-found");
        await demandState({ context: { ...context, caller: `${context.caller}-2` }, call }, "not-found");
      }
      return ran.length === 0 ? nothingRan : undefined;
    }),
  ];
}

const disposalRule = ({ capability, reconciler }: Subject, disposer: Disposer, ran: readonly Ran[]): Rule => ({
  name: `disposes of ${disposer.effectRef}, also twice and where it never existed`,
  async test() {
    for (const call of [newCall(capability), ...ran.map((each) => each.call)]) {
      for (const turn of ["first", "second"]) {
        const { disposed } = await reconciler.dispose({ ...about(call), ...disposer });
        demand(disposed, `the ${turn} Dispose did not confirm that it is gone`);
      }
    }
  },
});
