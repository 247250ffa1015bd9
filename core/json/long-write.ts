// The canonical text of a large value takes too long to write in one go, or more than once.
import { atOnce, type Steps } from "../steps.js";
import { canonicalText } from "./canonical.js";
import type { Json, JsonObject } from "./value.js";

const partsPerStep = 32_768;
/** Listing this many names is a step's work, and so is sorting them. */
const namesPerStep = 4096;

const written = new WeakMap<object, string>();

/** As `canonicalText`, for a value from the strict parser that nothing will change. */
export function* writingLong(root: Json): Steps<string> {
  if (typeof root !== "object" || root === null) return JSON.stringify(root);
  let text = "";
  let parts: string[] = [];

  function* write(value: readonly Json[] | JsonObject): Steps<unknown> {
    const known = written.get(value);
    if (known) return parts.push(known);
    const names = Array.isArray(value) ? undefined : Object.keys(value);
    if (names && names.length > namesPerStep) yield;
    const { length } = names?.sort() ?? (value as Json[]);
    parts.push(names ? "{" : "[");
    for (let at = 0; at < length; at++) {
      const name = names?.[at];
      const member = (value as JsonObject)[name ?? at] as Json;
      if (at > 0) parts.push(",");
      if (name !== undefined) parts.push(JSON.stringify(name), ":");
      if (typeof member === "object" && member !== null) yield* write(member);
      else parts.push(JSON.stringify(member));
      if (parts.length < partsPerStep) continue;
      [text, parts] = [text + parts.join(""), []];
      yield;
    }
    return parts.push(names ? "}" : "]");
  }

  yield* write(root);
  written.set(root, (text += parts.join("")));
  return text;
}

/** As `canonicalText`, for a document that is small but for `part`, which `writingLong` may have written already. */
export const canonicalAround = (document: object, part: unknown): string =>
  written.has(part as object) ? atOnce(writingLong(document as JsonObject)) : canonicalText(document);
