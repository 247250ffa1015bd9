import { fail, ok, type Result } from "../result.js";
import { canonicalText } from "./canonical.js";
import { findAmbiguity, jsonDepthMax } from "./scan.js";
import type { Json, JsonObject, Problem } from "./value.js";

/** A value with its canonical (JCS) text. */
export interface CanonicalJson {
  readonly value: Json;
  readonly text: string;
}

/** Parses JSON, refusing what two readers could understand differently. */
export function parseJson(text: string): Result<Json, Problem> {
  const parsed = parseSyntax(text);
  const ambiguity = parsed.ok ? findAmbiguity(text) : undefined;
  return ambiguity ? fail(ambiguity) : parsed;
}

/** As `parseJson`, and gives the canonical text too. */
export function parseCanonical(text: string): Result<CanonicalJson, Problem> {
  const parsed = parseSyntax(text);
  if (!parsed.ok) return parsed;
  const { value } = parsed;
  // Text that survives a round trip has no repeated key or rounded number, and with sorted keys it is canonical.
  if (hasSortedKeys(value, jsonDepthMax) && !text.includes("\\ud") && JSON.stringify(value) === text) {
    return ok({ value, text });
  }
  const ambiguity = findAmbiguity(text);
  return ambiguity ? fail(ambiguity) : ok({ value, text: canonicalText(value) });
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
  const lines = text.slice(0, offset).split("\n");
  return ` at line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}`;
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
