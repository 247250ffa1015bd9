import { issues } from "../../core/catalogue/issues.js";
import { Counts } from "../../platform/telemetry/counts.js";
import type { Meter } from "../../platform/telemetry/metric-table.js";
import { contextOf, inSpan, SpanKind } from "../../wire/tracing.js";
import type { Gateway } from "./replica.js";

/** Gives the function that counts one answer, and the issues of one that denies. */
export function answerCounter(meter: Meter): (outcome: string, causes: readonly string[]) => void {
  const answers = new Counts(["ALLOW", "DENY", "EXECUTED", "AMBIGUOUS"]);
  const denials = new Counts(Object.keys(issues).filter((issue) => issue.endsWith("_DENIED")));
  meter.collect(() => ({ gateway_answers_total: answers.samples(), gateway_denials_total: denials.samples() }));
  return (outcome, causes) => {
    answers.add(outcome);
    for (const cause of causes) denials.add(cause);
  };
}

/** Where traces are exported, `work` gets a view of the gateway that hands this request's trace on to admission. */
export function traced<T>(gateway: Gateway, parent: string, work: (gateway: Gateway) => Promise<T>): Promise<T> {
  if (!gateway.tracer) return work(gateway);
  const plan = { name: "onceward.gateway", kind: SpanKind.SERVER, parent: contextOf(parent) };
  return inSpan(gateway.tracer, plan, (traceparent) => work({ ...gateway, traceparent }));
}
