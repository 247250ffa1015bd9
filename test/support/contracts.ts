import assert from "node:assert/strict";
import { compileContract } from "../../core/contract/compile.js";
import { schemaDialect, type ContractDocument } from "../../core/contract/document.js";
import { digestOf } from "../../core/json/canonical.js";

/** A contract with `input` as its input schema, and `others` as further files of the same folder. */
export function contractFor(input: any, others: Record<string, any> = {}) {
  const inFolder = Object.entries(others).map(([name, schema]) => [`schemas/${name}`, schema] as const);
  const files = new Map([["schemas/input.json", input], ["schemas/output.json", true], ...inFolder]);
  const pin = (path: string) => ({ path, digest: digestOf(files.get(path)) });
  const contract: ContractDocument = {
    schema: "package-capability-contract.v1",
    "schema/v": 1,
    "schema/dialect": schemaDialect,
    "input/schema": pin("schemas/input.json"),
    "output/schema": pin("schemas/output.json"),
    refs: Object.fromEntries(inFolder.map(([path, schema]) => [path, digestOf(schema)])),
  };
  return { contract, member: (path: string) => files.get(path) };
}

export function tryCompile(input: any, others?: Record<string, any>) {
  const { contract, member } = contractFor(input, others);
  return compileContract(contract, member);
}

export function compiled(input: any, others?: Record<string, any>) {
  const result = tryCompile(input, others);
  if (!result.ok) assert.fail(result.error);
  return result.value;
}

export function refusalOf(input: any, others?: Record<string, any>) {
  const result = tryCompile(input, others);
  if (result.ok) assert.fail("the schema was accepted");
  return result.error;
}

export function assertVerdicts(schema: any, accepted: any[], refused: any[], others?: Record<string, any>) {
  const { checkInput } = compiled(schema, others);
  for (const value of accepted) assert.equal(checkInput(value), undefined, `accepts ${JSON.stringify(value)}`);
  for (const value of refused) assert.notEqual(checkInput(value), undefined, `refuses ${JSON.stringify(value)}`);
}
