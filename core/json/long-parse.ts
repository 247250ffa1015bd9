// `JSON.parse` cannot pause, and takes over 100 ms on a mebibyte of objects that all differ in shape. This follows the
// outer structure itself, and leaves to it each run of an array's items, and each string, number and word besides.
import { fail, ok, type Result } from "../result.js";
import type { Steps } from "../steps.js";
import { closingQuote } from "./scan.js";
import type { Json, JsonObject } from "./value.js";

const lengthPerStep = 16_384;
const membersPerStep = 8192;
const spacing = /[ \t\n\r]*/y;
const bareToken = /[\w.+-]*/y;

class Tokens {
  at = 0;
  #lookedTo = 0;
  #pausedAt = 0;

  constructor(readonly text: string) {}

  /** The next character that is not spacing. Empty at the end. */
  peek(): string {
    if (this.text.charAt(this.at) <= " ") this.at = this.#endOf(spacing);
    return this.text.charAt(this.at);
  }

  take(char: string): boolean {
    if (this.peek() !== char) return false;
    this.at++;
    return true;
  }

  /** Undefined if none comes next. */
  scalar(): Json | undefined {
    const end = this.peek() === '"' ? closingQuote(this.text, this.at) + 1 : this.#endOf(bareToken);
    const value = parsed(this.text.slice(this.at, end));
    if (value !== undefined) this.at = end;
    return value;
  }

  /** An array's next items, up to their last comma within a step's length. A fault in them is left for later. */
  run(): readonly Json[] {
    const { text, at: start } = this;
    if (start < this.#lookedTo) return [];
    let [at, comma] = [start, start];
    for (let depth = 0; depth >= 0 && at < Math.min(start + lengthPerStep, text.length); at++) {
      const char = text.charAt(at);
      if (char === '"') at = (closingQuote(text, at) + 1 || text.length) - 1;
      else if (char === "[" || char === "{") depth++;
      else if (char === "]" || char === "}") depth--;
      else if (char === "," && depth === 0) comma = at;
    }
    const items = (parsed(`[${text.slice(start, comma)}]`) ?? []) as Json[];
    if (items.length > 0) this.at = comma + 1;
    // Or each level of a deep value would look through the same text again.
    if (at - this.at > this.at - start) this.#lookedTo = at;
    return items;
  }

  /** True after each run, and as often in text that has none. */
  isPauseDue(): boolean {
    if (this.at - this.#pausedAt < lengthPerStep / 2) return false;
    this.#pausedAt = this.at;
    return true;
  }

  #endOf(pattern: RegExp): number {
    pattern.lastIndex = this.at;
    pattern.test(this.text);
    return pattern.lastIndex;
  }
}

function parsed(text: string): Json | undefined {
  try {
    return JSON.parse(text) as Json;
  } catch {
    return undefined;
  }
}

interface Open {
  /** Undefined in an array. */
  readonly names: string[] | undefined;
  readonly values: Json[];
}

/** As `JSON.parse`. The error is the offset at which the text stops being JSON. */
export function* parsingLong(text: string): Steps<Result<Json, number>> {
  const tokens = new Tokens(text);
  const levels: Open[] = [];
  for (;;) {
    if (tokens.isPauseDue()) yield;
    const { names, values } = levels.at(-1) ?? {};
    if (names) {
      const name = tokens.peek() === '"' ? tokens.scalar() : undefined;
      if (name === undefined || !tokens.take(":")) return fail(tokens.at);
      names.push(name as string);
    } else values?.push(...tokens.run());

    let value: Json | undefined;
    if (tokens.take("{")) value = tokens.take("}") ? {} : void levels.push({ names: [], values: [] });
    else if (tokens.take("[")) value = tokens.take("]") ? [] : void levels.push({ names: undefined, values: [] });
    else if ((value = tokens.scalar()) === undefined) return fail(tokens.at);

    // A whole value joins its container, which it may complete.
    while (value !== undefined) {
      const level = levels.at(-1);
      if (!level) return tokens.peek() === "" ? ok(value) : fail(tokens.at);
      level.values.push(value);
      if (tokens.take(",")) break;
      if (!tokens.take(level.names ? "}" : "]")) return fail(tokens.at);
      levels.pop();
      value = level.names ? yield* joining(level.names, level.values) : level.values;
      if (tokens.isPauseDue()) yield;
    }
  }
}

function* joining(names: readonly string[], values: readonly Json[]): Steps<JsonObject> {
  // Adding one of these by assignment would set the prototype, or make room for every lower index.
  const special = names.filter((name) => /^(?:\d{1,10}|__proto__)$/.test(name)).map((name) => `"${name}":0`);
  const object = (special.length > 0 ? JSON.parse(`{${special.join()}}`) : {}) as Record<string, Json>;
  for (const [at, name] of names.entries()) {
    if ((at + 1) % membersPerStep === 0) yield;
    object[name] = values[at] as Json;
  }
  return object;
}
