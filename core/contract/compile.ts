import { digestOf, type Digest } from "../json/canonical.js";
import type { Json } from "../json/value.js";
import type { Result } from "../result.js";
import type { ContractDocument } from "./document.js";
import { vetExpansion } from "./expansion.js";
import type { Check } from "./failure.js";
import { catchFault } from "./fault.js";
import { resolveContract, type MemberReader } from "./resolve.js";
import { compileValidators } from "./validator.js";
import { listAnnotations } from "./vet.js";

export interface CompiledContract {
  readonly digest: Digest;
  /** Takes a value from the strict parser. A problem points at the offending part, and never quotes it. */
  readonly checkInput: Check;
  readonly checkOutput: Check;
  readonly inputSchema: Json;
  readonly outputSchema: Json;
  /** Unknown keywords and formats, which check nothing, each with its place. */
  readonly annotations: readonly string[];
}

/** An error names the file, the place in it and the remedy. */
export const compileContract = (contract: ContractDocument, member: MemberReader): Result<CompiledContract> =>
  catchFault(() => {
    const { input, output, members } = resolveContract(contract, member);
    vetExpansion(members.flatMap(({ nodes }) => [...nodes.values()]));
    const [checkInput, checkOutput] = compileValidators([input, output]) as [Check, Check];
    return {
      digest: digestOf(contract),
      checkInput,
      checkOutput,
      inputSchema: input.schema,
      outputSchema: output.schema,
      annotations: members.flatMap(listAnnotations),
    };
  });
