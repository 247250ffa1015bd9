import { canonicalText } from "../../core/json/canonical.js";
import { parseCanonical } from "../../core/json/parse.js";
import { toPointer } from "../../core/json/pointer.js";
import { jsonDepthMax } from "../../core/json/scan.js";
import { describeProblem, type Problem } from "../../core/json/value.js";
import { fail, ok, type Result } from "../../core/result.js";
import { messageBytesMax } from "../../wire/rpc/grpc-method.js";

/** Input that is already JSON. A number that parsing would round is refused, not changed. */
export class JsonText {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

/** A larger input could overfill its batch, and the host would drop the stream that other calls share. */
const inputBytesMax = messageBytesMax / 2;

/** The text that is sent and fingerprinted. */
export function canonicalInput(input: unknown): Result<string> {
  const text = input instanceof JsonText ? fromText(input.text) : fromValue(input);
  if (!text.ok) return fail(describeProblem(text.error));
  return Buffer.byteLength(text.value) > inputBytesMax ? fail(`the input is over ${inputBytesMax} bytes`) : text;
}

function fromText(text: string): Result<string, Problem> {
  const parsed = parseCanonical(text);
  return parsed.ok ? ok(parsed.value.text) : parsed;
}

function fromValue(value: unknown): Result<string, Problem> {
  const loss = findLoss(value, jsonDepthMax);
  return loss ? fail(loss) : ok(canonicalText(value));
}

const cannotHold = (what: string): Problem => ({ pointer: "", message: `JSON cannot hold ${what}` });

/** The first place where JSON would drop or change something. */
function findLoss(value: unknown, depthLeft: number): Problem | undefined {
  if (value === null || typeof value === "boolean") return undefined;
  if (typeof value === "string") return value.isWellFormed() ? undefined : cannotHold("a lone surrogate");
  if (typeof value === "number") return Number.isFinite(value) ? undefined : cannotHold(String(value));
  if (typeof value !== "object") return cannotHold(value === undefined ? "undefined" : `a ${typeof value}`);
  if (depthLeft === 0) return cannotHold(`a cycle, or more than ${jsonDepthMax} levels`);
  if (value instanceof Date) return Number.isNaN(value.getTime()) ? cannotHold("an invalid Date") : undefined;
  if (Array.isArray(value)) return findLossAmong(value.entries(), depthLeft);
  const tag = Object.prototype.toString.call(value);
  if (tag !== "[object Object]") return cannotHold(`this ${tag.slice("[object ".length, -1)}`);
  if ("toJSON" in value && typeof value.toJSON === "function") return findLoss(value.toJSON(), depthLeft - 1);
  // A member that is undefined means the same as one that is left out.
  const members = Object.entries(value).filter(([, member]) => member !== undefined);
  if (members.some(([name]) => !name.isWellFormed())) return cannotHold("a name with a lone surrogate");
  return findLossAmong(members, depthLeft);
}

function findLossAmong(members: Iterable<[string | number, unknown]>, depthLeft: number): Problem | undefined {
  for (const [name, member] of members) {
    const loss = findLoss(member, depthLeft - 1);
    if (loss) return { ...loss, pointer: toPointer([String(name)]) + loss.pointer };
  }
  return undefined;
}
