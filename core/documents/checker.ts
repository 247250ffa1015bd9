import addFormats from "ajv-formats";
import { Ajv2020, type DefinedError, type ErrorObject, type ValidateFunction } from "ajv/dist/2020.js";
import { toPointer } from "../json/pointer.js";
import type { Json, Problem } from "../json/value.js";
import { fail, ok, type Result } from "../result.js";
import { canonicalSchemas } from "./schemas.js";

export type Checker<T> = (value: Json) => Result<T, Problem>;

const quotedLengthMax = 64;

let ajv: Ajv2020 | undefined;

/**
 * A checker for one of our own schemas, compiled on first use. Never pass it an author's schema: nothing here bounds
 * the work. The schema may refer to the canonical ones by file name. A `title` beside a `pattern` or `format`
 * completes the message "must be …".
 */
export function lazyChecker<T>(schema: object): Checker<T> {
  let validate: ValidateFunction<T> | undefined;
  return (value) => {
    validate ??= (ajv ??= createAjv()).compile<T>(schema);
    if (validate(value)) return ok(value as T);
    const [error] = validate.errors as [DefinedError];
    return fail(problemOf(error));
  };
}

function createAjv(): Ajv2020 {
  const instance = new Ajv2020({
    schemas: canonicalSchemas,
    // Compiling the meta-schema would cost every command more than its own check does. A test checks our schemas.
    meta: false,
    validateSchema: false,
    strictTypes: false,
    ownProperties: true,
    verbose: true,
    // Tidying the generated code takes almost as long as generating it, and V8 does it again.
    code: { optimize: false },
  });
  return addFormats.default(instance, ["date-time"]);
}

function problemOf(error: DefinedError): Problem {
  const { instancePath: pointer, propertyName } = error;
  if (error.keyword === "required") {
    return { pointer, message: `the member ${quote(error.params.missingProperty)} is missing` };
  }
  if (error.keyword === "additionalProperties") {
    const name = error.params.additionalProperty;
    const known = Object.keys(error.parentSchema?.["properties"] ?? {}).join(", ");
    return {
      pointer: pointer + toPointer([name.slice(0, quotedLengthMax).toWellFormed()]),
      message: `unknown member ${quote(name)}; the members here are ${known}`,
    };
  }
  const demand = demands[error.keyword]?.(error) ?? error.message ?? "is not valid";
  return { pointer, message: propertyName === undefined ? demand : `the name ${quote(propertyName)} ${demand}` };
}

const titled = ({ parentSchema }: ErrorObject): string | undefined =>
  parentSchema?.["title"] && `must be ${parentSchema["title"]}`;

const typeNames: Readonly<Record<string, string>> = {
  array: "a list",
  boolean: "true or false",
  integer: "a whole number",
  null: "null",
  number: "a number",
  object: "an object",
  string: "a string",
};

/** These quote the schema and never the value, because problems reach logs. */
const demands: Readonly<Record<string, (error: ErrorObject) => string | undefined>> = {
  pattern: titled,
  format: titled,
  type: ({ schema }) =>
    `must be ${[schema as string]
      .flat()
      .map((type) => typeNames[type])
      .join(" or ")}`,
  const: ({ schema }) => `must be ${JSON.stringify(schema)}`,
  enum: ({ schema }) => `must be one of ${(schema as Json[]).map((value) => JSON.stringify(value)).join(", ")}`,
  minimum: ({ params }) => `must be at least ${params["limit"]}`,
  maximum: ({ params }) => `must be at most ${params["limit"]}`,
  minLength: (error) => titled(error) ?? atLeast(error, "characters"),
  maxLength: ({ params }) => `must have at most ${params["limit"]} characters`,
  minItems: (error) => atLeast(error, "items"),
  maxItems: ({ params }) => `must have at most ${params["limit"]} items`,
  minProperties: (error) => atLeast(error, "members"),
  maxProperties: ({ params }) => `must have at most ${params["limit"]} members`,
  uniqueItems: ({ params }) => `items ${params["j"]} and ${params["i"]} are the same`,
  "false schema": () => "this member is not allowed together with the others",
};

const atLeast = ({ params }: ErrorObject, things: string): string =>
  params["limit"] === 1 ? "must not be empty" : `must have at least ${params["limit"]} ${things}`;

const quote = (name: string): string => JSON.stringify(name.slice(0, quotedLengthMax));
