import type { Sample } from "./metric-table.js";

/** Plain counts by one label's value. */
export class Counts {
  readonly #counts: Record<string, number>;

  /** These start at zero, because Prometheus sees no increase in a series that first appears at 1. */
  constructor(names: readonly string[]) {
    this.#counts = Object.fromEntries(names.map((name) => [name, 0]));
  }

  add(name: string): void {
    this.#counts[name] = (this.#counts[name] ?? 0) + 1;
  }

  samples(...earlierLabels: string[]): Sample[] {
    return Object.entries(this.#counts).map(([name, value]) => [value, ...earlierLabels, name]);
  }
}
