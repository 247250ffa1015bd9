import { fail, ok, type Result } from "../result.js";
import { atOnce, type Steps } from "../steps.js";
import { findExcess } from "./bulk.js";
import { canonicalText } from "./canonical.js";
import { findAmbiguity, jsonDepthMax } from "./scan.js";
import type { Json, JsonObject, Problem } from "./value.js";

/** A value with its canonical (JCS) text. */
export interface CanonicalJson {
  readonly value: Json;
  readonly text: string;
}

/** Parses JSON, refusing what two readers could understand differently. */
export const parseJson = (text: string): Result<Json, Problem> => atOnce(parsing(text));

/** As `parseJson`, and gives the canonical text too. */
export const parseCanonical = (text: string): Result<CanonicalJson, Problem> => atOnce(parsingCanonical(text));

export function* parsing(text: string): Steps<Result<Json, Problem>> {
  const parsed = parseSyntax(text);
  if (!parsed.ok) return parsed;
  yield;
  const ambiguity = findAmbiguity(text);
  return ambiguity ? fail(ambiguity) : parsed;
}

/** As `parsing`, for text that anyone may send. */
export function* parsingBounded(text: string): Steps<Result<Json, Problem>> {
  const excess = findExcess(text);
  if (excess) return fail(excess);
  yield;
  return yield* parsing(text);
}

export function* parsingCanonical(text: string): Steps<Result<CanonicalJson, Problem>> {
  const parsed = parseSyntax(text);
  if (!parsed.ok) return parsed;
  yield;
  const { value } = parsed;
  const sorted = hasSortedKeys(value, jsonDepthMax) ? JSON.stringify(value) : undefined;
  // Text that survives a round trip has no repeated key or rounded number, and with sorted keys it is canonical.
  if (sorted === text && !text.includes("\\ud")) return ok({ value, text });
  yield;
  const ambiguity = findAmbiguity(text);
  if (ambiguity) return fail(ambiguity);
  yield;
  return ok({ value, text: sorted ?? canonicalText(value) });
}

function parseSyntax(text: string): Result<Json, Problem> {
  try {
    return ok(JSON.parse(text) as Json);
  } catch (error) {
    // The engine's message can quote the text, and problems reach logs.
    const position = /at position (\d+)/.exec((error as SyntaxError).message)?.[1];
    return fail({ pointer: "", message: `not valid JSON${position ? describePosition(text, Number(position)) : ""}` });
  }
}

function describePosition(text: string, offset: number): string {
  let line = 1;
  for (let at = 0; at < offset; at++) if (text.charAt(at) === "\n") line++;
  return ` at line ${line}, column ${offset - text.slice(0, offset).lastIndexOf("\n")}`;
}

function hasSortedKeys(value: Json | undefined, depthLeft: number): boolean {
  if (typeof value !== "object" || value === null) return true;
  if (depthLeft === 0) return false;
  if (Array.isArray(value)) return value.every((item: Json) => hasSortedKeys(item, depthLeft - 1));
  let previous = "";
  for (const name of Object.keys(value)) {
    if (name < previous || !hasSortedKeys((value as JsonObject)[name], depthLeft - 1)) return false;
    previous = name;
  }
  return true;
}
