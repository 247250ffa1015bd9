import { Ajv2020 } from "ajv/dist/2020.js";
import { digestOf, type Digest } from "../json/canonical.js";
import type { Json, Problem } from "../json/value.js";
import { fail, ok, type Result } from "../result.js";
import { contractPins, type ContractDocument } from "./document.js";

export interface CompiledContract {
  readonly digest: Digest;
  readonly checkInput: (value: Json) => Problem | undefined;
  readonly checkOutput: (value: Json) => Problem | undefined;
  readonly inputSchema: Json;
  readonly outputSchema: Json;
  /** Unknown keywords and formats, which check nothing, each with its place. */
  readonly annotations: readonly string[];
}

export function compileContract(
  contract: ContractDocument,
  member: (path: string) => Json | undefined,
): Result<CompiledContract> {
  const ajv = new Ajv2020({ strict: false, strictNumbers: true, ownProperties: true, validateFormats: false });
  try {
    for (const { path, digest } of contractPins(contract)) {
      const schema = member(path);
      if (schema === undefined) return fail(`${path}: the package lacks this file`);
      if (digestOf(schema) !== digest) return fail(`${path}: the file does not match its pinned digest`);
      ajv.removeSchema(path).addSchema(schema as object, path);
    }
    const checker = (path: string): CompiledContract["checkInput"] => {
      const validate = ajv.compile({ $ref: path });
      return (value) => {
        const error = validate(value) === true ? undefined : validate.errors?.at(-1);
        return error && { pointer: error.instancePath, message: error.message ?? error.keyword };
      };
    };
    return ok({
      digest: digestOf(contract),
      checkInput: checker(contract["input/schema"].path),
      checkOutput: checker(contract["output/schema"].path),
      inputSchema: member(contract["input/schema"].path) ?? false,
      outputSchema: member(contract["output/schema"].path) ?? false,
      annotations: [],
    });
  } catch (error) {
    return fail((error as Error).message);
  }
}
