import { ScalarType, type DescField, type DescMessage } from "@bufbuild/protobuf";
import { BinaryReader, WireType } from "@bufbuild/protobuf/wire";
import { RpcError } from "./error.js";

/** Twice what a full batch has. Two bytes make a field, and decoding makes an object of it. */
export const fieldsMax = 32_768;

const tooMany = (): RpcError => new RpcError("invalid-argument", `a message has ${fieldsMax} fields at most`);

export const malformed = (): RpcError => new RpcError("invalid-argument", "the message is not valid protobuf");

const wireTypes: Partial<Record<ScalarType, WireType>> = {
  [ScalarType.STRING]: WireType.LengthDelimited,
  [ScalarType.BYTES]: WireType.LengthDelimited,
  [ScalarType.DOUBLE]: WireType.Bit64,
  [ScalarType.FIXED64]: WireType.Bit64,
  [ScalarType.SFIXED64]: WireType.Bit64,
  [ScalarType.FLOAT]: WireType.Bit32,
  [ScalarType.FIXED32]: WireType.Bit32,
  [ScalarType.SFIXED32]: WireType.Bit32,
};

/** No request of a caller's has a map or a packed list. */
const wireTypeOf = ({ message, scalar }: DescField): WireType =>
  message ? WireType.LengthDelimited : ((scalar && wireTypes[scalar]) ?? WireType.Varint);

/** Throws if the message has too many fields to decode, at any depth. */
export function vetFields(schema: DescMessage, bytes: Uint8Array): void {
  if (bytes.length <= 2 * fieldsMax) return;
  let left = fieldsMax;
  const walk = ({ fields }: Pick<DescMessage, "fields">, message: Uint8Array): void => {
    for (const reader = new BinaryReader(message); reader.pos < reader.len;) {
      if (--left < 0) throw tooMany();
      const [number, type] = reader.tag();
      const field = fields.find((each) => each.number === number);
      // The decoder goes by the contract and not by the tag, so a false tag could hide fields. So could a group.
      if (field ? type !== wireTypeOf(field) : type === WireType.StartGroup) throw malformed();
      if (field?.message) walk(field.message, reader.bytes());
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
