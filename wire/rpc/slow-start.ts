const firstSize = 32;
const stepSize = 8;
const wideningMs = 50;

/**
 * How many calls a caller's new streams may have under way, so that a caller who takes no answers shows before its flood
 * is let in. Each answer adds one. Slow calls double it after a wait, unless more could only join a queue.
 */
export class SlowStart {
  readonly #hasBacklog: () => boolean;
  readonly #waiting: (() => void)[] = [];
  #size = firstSize;
  #running = 0;
  #widening: NodeJS.Timeout | undefined;

  constructor(hasBacklog: () => boolean) {
    this.#hasBacklog = hasBacklog;
  }

  get isFull(): boolean {
    return this.#running >= this.#size;
  }

  started(): void {
    this.#running++;
  }

  answered(): void {
    this.#running--;
    this.#size++;
    this.#admit();
  }

  whenOpen(): Promise<void> {
    this.#widening ??= setInterval(() => this.#widen(), wideningMs);
    return new Promise((resolve) => this.#waiting.push(resolve));
  }

  #widen(): void {
    if (this.#waiting.length === 0) {
      clearInterval(this.#widening);
      this.#widening = undefined;
      return;
    }
    const size = Math.max(this.#size, this.#running);
    this.#size = size + (this.#hasBacklog() ? stepSize : size);
    this.#admit();
  }

  #admit(): void {
    if (this.#waiting.length === 0 || this.isFull) return;
    for (const resume of this.#waiting.splice(0, this.#size - this.#running)) resume();
  }
}
