import type { ErrorObject } from "ajv";
import { toPointer } from "../json/pointer.js";
import type { Json, Problem } from "../json/value.js";

/** Why a value fails a schema. The message comes from the schema alone, and the pointer starts at that value. */
export interface Failure extends Problem {
  readonly keyword: string;
}

export type Check = (value: Json) => Failure | undefined;

export const failure = (keyword: string, message: string, pointer = ""): Failure => ({ keyword, message, pointer });

export const within = (pointer: string, inner: Failure): Failure =>
  failure(inner.keyword, inner.message, pointer + inner.pointer);

/** The one failure worth telling, from Ajv's errors for one schema: those of its branches, and last its own. */
export function explain(errors: readonly ErrorObject[]): Failure {
  const failures = errors.map(toFailure);
  const own = failures.pop() ?? failure("", "does not meet the schema");
  const last = errors.at(-1);
  if (last?.keyword !== "anyOf" && !(last?.keyword === "oneOf" && last.params.passingSchemas === null)) return own;
  // If the value's type, or else a tag in it, rules out all branches but one, then that one was meant.
  const sameType = failures.filter(({ keyword, pointer }) => keyword !== "type" || pointer !== "");
  const meant = sameType.length === 1 ? sameType : sameType.filter(({ keyword }) => keyword !== "const");
  return (meant.length === 1 ? meant[0] : undefined) ?? own;
}

function toFailure({ keyword, instancePath, params, message = "" }: ErrorObject): Failure {
  if (params.failure) return within(instancePath, params.failure as Failure);
  const member = (name: unknown): string => instancePath + toPointer([name as string]);
  if (keyword === "additionalProperties") return failure(keyword, "is not allowed", member(params.additionalProperty));
  if (keyword === "propertyNames") return failure(keyword, "is not an allowed name", member(params.propertyName));
  return failure(keyword, keyword === "false schema" ? "is not allowed" : message, instancePath);
}
