import type { InvokeAnswer } from "../../core/invocation/answer.js";
import { refusals } from "../../core/invocation/refusals.js";
import { capabilityLabeller } from "../../platform/telemetry/capability-label.js";
import type { Meter, Sample } from "../../platform/telemetry/metric-table.js";
import type { Workload } from "../../platform/workload.js";

type Counts = Record<string, number>;

/** Series start at zero, because Prometheus sees no increase in one that first appears at 1. */
const zeroes = (names: readonly string[]): Counts => Object.fromEntries(names.map((name) => [name, 0]));

const count = (counts: Counts, name: string): void => void (counts[name] = (counts[name] ?? 0) + 1);

const samplesOf = (counts: Counts, ...first: string[]): Sample[] =>
  Object.entries(counts).map(([name, value]) => [value, ...first, name]);

/** A replica's counts. It exists only where something scrapes them. */
export class CallMetrics {
  readonly #calls = zeroes(["completed", "aborted", "compensated", "started", "unknown", "refused", "no-answer"]);
  readonly #refusals = zeroes(Object.keys(refusals));
  readonly #dispatches = new Map<string, Counts>();
  readonly #labelOf = capabilityLabeller();
  readonly #observeDuration: (seconds: number) => void;

  constructor(meter: Meter, workload: Workload, requestsMax: number) {
    this.#observeDuration = meter.histogram("call_duration_seconds");
    meter.collect(() => ({
      calls_total: samplesOf(this.#calls),
      refusals_total: samplesOf(this.#refusals),
      dispatches_total: [...this.#dispatches].flatMap(([capability, counts]) => samplesOf(counts, capability)),
      requests_in_flight: workload.requests,
      requests_in_flight_max: requestsMax,
    }));
  }

  /** Watches from the side, so that the answer waits for nothing. */
  watch(answering: Promise<InvokeAnswer>, startedAtMs: number): void {
    const note = (outcome: string): void => {
      count(this.#calls, outcome);
      this.#observeDuration((performance.now() - startedAtMs) / 1000);
    };
    answering.then(
      ({ outcome }) => note(outcome),
      () => note("no-answer"),
    );
  }

  refused(cause: keyof typeof refusals): void {
    count(this.#refusals, cause);
  }

  dispatched(capabilityId: string, outcome: string): void {
    const label = this.#labelOf(capabilityId);
    let counts = this.#dispatches.get(label);
    if (!counts) this.#dispatches.set(label, (counts = zeroes(["completed", "aborted", "unknown"])));
    count(counts, outcome);
  }
}
