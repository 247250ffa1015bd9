import { schemaDialect, type ContractDocument } from "../contract/document.js";
import { canonicalSchemas } from "../documents/schemas.js";
import { digestOf } from "../json/canonical.js";
import type { Json } from "../json/value.js";
import { fail, ok, type Result } from "../result.js";
import type { Fault } from "./fault.js";
import { checkMemberSize } from "./members.js";

/** Reads a JSON file by its path in the package's folder. The build adds the path to the error. */
export type ReadFile = (path: string) => Result<Json>;

export interface BuiltContract {
  readonly document: ContractDocument;
  /** The input and output schemas, and every file that they reach. */
  readonly schemas: ReadonlyMap<string, Json>;
}

const refsMax = 32;

export function readMember(path: string, readFile: ReadFile): Result<Json> {
  const read = readFile(path);
  return read.ok ? checkMemberSize(path, read.value) : fail(`${path}: ${read.error}`);
}

export function buildContract(input: string, output: string, readFile: ReadFile): Result<BuiltContract, Fault> {
  const schemas = new Map<string, Json>();
  // A set's iterator also visits what is added on the way.
  const paths = new Set([input, output]);
  const ownCount = paths.size;
  for (const path of paths) {
    const schema = readMember(path, readFile);
    if (!schema.ok) return fail({ message: schema.error });
    schemas.set(path, schema.value);
    for (const reached of filesReached(path, schema.value)) paths.add(reached);
    if (paths.size - ownCount > refsMax) {
      return fail({ message: `${path}: a contract can refer to ${refsMax} files at most; merge some of them` });
    }
  }
  const refs = [...schemas].slice(ownCount).map(([path, schema]) => [path, digestOf(schema)] as const);
  return ok({
    schemas,
    document: {
      schema: "package-capability-contract.v1",
      "schema/v": 1,
      "schema/dialect": schemaDialect,
      "input/schema": { path: input, digest: digestOf(schemas.get(input)) },
      "output/schema": { path: output, digest: digestOf(schemas.get(output)) },
      ...(refs.length > 0 && { refs: Object.fromEntries(refs) }),
    },
  });
}

function filesReached(from: string, value: Json): string[] {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([name, inner]: [string, Json]) => {
    if (name !== "$ref" || typeof inner !== "string") return filesReached(from, inner);
    const file = /^(?:\.\/)?((?:[a-z0-9][a-z0-9._-]*\/)*[a-z0-9][a-z0-9._-]*\.json)(?:#|$)/.exec(inner)?.[1];
    return file === undefined || file in canonicalSchemas ? [] : [from.replace(/[^/]*$/, "") + file];
  });
}
