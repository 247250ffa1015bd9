// `JSON.parse` cannot pause, and takes over 100 ms on a mebibyte of objects that all differ in shape. This follows the
// structure itself, and leaves each string, number and word to it.
import { fail, ok, type Result } from "../result.js";
import type { Steps } from "../steps.js";
import { closingQuote } from "./scan.js";
import type { Json, JsonObject } from "./value.js";

const valuesPerStep = 8192;
const spacing = /[ \t\n\r]*/y;
const bareToken = /[\w.+-]*/y;

class Tokens {
  at = 0;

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
    try {
      const value = JSON.parse(this.text.slice(this.at, end)) as Json;
      this.at = end;
      return value;
    } catch {
      return undefined;
    }
  }

  #endOf(pattern: RegExp): number {
    pattern.lastIndex = this.at;
    pattern.test(this.text);
    return pattern.lastIndex;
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
  for (let count = 1; ; count++) {
    if (count % valuesPerStep === 0) yield;
    const names = levels.at(-1)?.names;
    if (names) {
      const name = tokens.peek() === '"' ? tokens.scalar() : undefined;
      if (name === undefined || !tokens.take(":")) return fail(tokens.at);
      names.push(name as string);
    }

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
      if (++count % valuesPerStep === 0) yield;
    }
  }
}

function* joining(names: readonly string[], values: readonly Json[]): Steps<JsonObject> {
  // Adding one of these by assignment would set the prototype, or make room for every lower index.
  const special = names.filter((name) => /^(?:\d{1,10}|__proto__)$/.test(name)).map((name) => `"${name}":0`);
  const object = (special.length > 0 ? JSON.parse(`{${special.join()}}`) : {}) as Record<string, Json>;
  for (const [at, name] of names.entries()) {
    if ((at + 1) % valuesPerStep === 0) yield;
    object[name] = values[at] as Json;
  }
  return object;
}
