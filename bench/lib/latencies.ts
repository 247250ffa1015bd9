import { createHistogram } from "node:perf_hooks";

/** Times in milliseconds, kept to three significant figures so that a long run does not grow. */
export class Latencies {
  readonly #microseconds = createHistogram();

  add(ms: number): void {
    this.#microseconds.record(Math.ceil(ms * 1000));
  }

  async time<T>(work: () => Promise<T>): Promise<T> {
    const startMs = performance.now();
    const result = await work();
    this.add(performance.now() - startMs);
    return result;
  }

  get count(): number {
    return this.#microseconds.count;
  }

  percentile(percent: number): number {
    return this.#microseconds.percentile(percent) / 1000;
  }
}

export async function timeRuns(runs: number, work: (run: number) => Promise<unknown>): Promise<Latencies> {
  const latencies = new Latencies();
  for (let run = 0; run < runs; run++) await latencies.time(() => work(run));
  return latencies;
}

export const msOf = async (work: () => Promise<unknown>): Promise<number> => (await timeRuns(1, work)).percentile(100);
