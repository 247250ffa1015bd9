import { hash } from "node:crypto";

/** One seeded stream of choices. Each part of a run has its own, so that its choices do not depend on another's timing. */
export class Random {
  #state: number;

  constructor(seed: number, part: string) {
    this.#state = hash("sha256", `${seed} ${part}`, "buffer").readInt32LE() | 1;
  }

  /** From 0 up to 1, by Marsaglia's xorshift. */
  fraction() {
    this.#state ^= this.#state << 13;
    this.#state ^= this.#state >>> 17;
    this.#state ^= this.#state << 5;
    return (this.#state >>> 0) / 2 ** 32;
  }

  between = (least: number, most: number) => least + Math.floor(this.fraction() * (most - least + 1));
  oneIn = (count: number) => this.fraction() * count < 1;
  pick = <T>(choices: readonly T[]) => choices[this.between(0, choices.length - 1)]!;

  /** Every card in a random order, and then again, so that a short run misses none. */
  *deal<T>(cards: readonly T[]): Generator<T, never> {
    for (;;) {
      const left = [...cards];
      while (left.length > 0) yield left.splice(this.between(0, left.length - 1), 1)[0]!;
    }
  }
}
