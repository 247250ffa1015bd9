import type { Paused } from "./resend.js";

/** Calls that pause before another attempt. Those that wait for the same thing stand in a line, and can be hurried. */
export class Lines {
  /** Each call as the function that ends its pause. */
  readonly #lines = new Map<string | undefined, Set<() => void>>();

  pause(ms: number, name?: string): Promise<Paused> {
    const line = this.#lines.get(name) ?? new Set();
    this.#lines.set(name, line);
    return new Promise((resolve) => {
      const end = (how: Paused = "hurried"): void => {
        clearTimeout(timer);
        line.delete(end);
        resolve(how);
      };
      const timer = setTimeout(() => end("waited"), ms);
      line.add(end);
    });
  }

  /** Ends the longest pause in this line. False if there is none. */
  hurry(name: string): boolean {
    const [end] = this.#lines.get(name) ?? [];
    end?.();
    return end !== undefined;
  }
}
