import type { DescMessage } from "@bufbuild/protobuf";
import { BinaryReader, WireType } from "@bufbuild/protobuf/wire";
import { RpcError } from "./error.js";

/** Twice what a full batch has. Two bytes make a field, and decoding makes an object of it. */
export const fieldsMax = 32_768;

const tooMany = (): RpcError => new RpcError("invalid-argument", `a message has ${fieldsMax} fields at most`);

export const malformed = (): RpcError => new RpcError("invalid-argument", "the message is not valid protobuf");

/** Throws if the message has too many fields to decode, at any depth. */
export function vetFields(schema: DescMessage, bytes: Uint8Array): void {
  if (bytes.length <= 2 * fieldsMax) return;
  let left = fieldsMax;
  const walk = ({ fields }: Pick<DescMessage, "fields">, message: Uint8Array): void => {
    for (const reader = new BinaryReader(message); reader.pos < reader.len;) {
      if (--left < 0) throw tooMany();
      const [number, type] = reader.tag();
      // No contract has groups, and skipping one walks over fields that nothing counts.
      if (type === WireType.StartGroup) throw malformed();
      const inner = fields.find((field) => field.number === number)?.message;
      if (inner && type === WireType.LengthDelimited) walk(inner, reader.bytes());
      else reader.skip(type);
    }
  };
  try {
    walk(schema, bytes);
  } catch (error) {
    throw error instanceof RpcError ? error : malformed();
  }
}

/** The same for a message in JSON, where commas and brackets outside strings stand for fields. */
export function vetJsonFields(bytes: Uint8Array): void {
  if (bytes.length <= fieldsMax) return;
  const [quote, backslash, comma, bracket, brace] = Buffer.from('"\\,[{');
  let left = fieldsMax;
  let inString = false;
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === backslash) at++;
    else if (byte === quote) inString = !inString;
    else if (!inString && (byte === comma || byte === bracket || byte === brace) && --left < 0) throw tooMany();
  }
}
