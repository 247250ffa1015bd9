import { isJsonObject, type Json } from "../json/value.js";
import { fail, ok, type Result } from "../result.js";

const levels = ["debug", "info", "warn", "error"] as const;
const messageBytesMax = 4096;

export interface LogLine {
  readonly level: (typeof levels)[number];
  readonly message: string;
}

/** What a log viewer could take for a new line, a terminal command or a change of writing direction. */
const steering = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;

/** Checks the input of `log.write`, and spells out the characters that are not text. */
export function parseLogLine(input: Json): Result<LogLine> {
  if (!isJsonObject(input) || Object.keys(input).some((name) => name !== "level" && name !== "message")) {
    return fail('a log line is an object with a "message" and an optional "level"');
  }
  const level = levels.find((name) => name === (input.level ?? "info"));
  if (level === undefined) return fail(`"level" must be one of ${levels.join(", ")}`);
  if (typeof input.message !== "string" || Buffer.byteLength(input.message) > messageBytesMax) {
    return fail(`"message" must be a string of at most ${messageBytesMax} bytes`);
  }
  const message = input.message.replace(steering, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);
  return ok({ level, message });
}
