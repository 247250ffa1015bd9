import { canonicalText } from "../../core/json/canonical.js";
import { findLoss } from "../../core/json/loss.js";
import { parseCanonical } from "../../core/json/parse.js";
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
  const loss = findLoss(value);
  return loss ? fail(loss) : ok(canonicalText(value));
}
