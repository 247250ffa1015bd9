import type { Writable } from "node:stream";
import { create, fromBinary, toBinary, type DescMessage, type DescMethod, type Message } from "@bufbuild/protobuf";
import type { MethodDefinition } from "@grpc/grpc-js";

export const proofHeader = "onceward-proof";

/** The most that a server reads of one message, through any door. */
export const messageBytesMax = 8 * 1024 * 1024;

/** Each gRPC message follows a flag and its length. */
export const framePrefixBytes = 5;

const encoder = (schema: DescMessage) => (message: object) => {
  const { buffer, byteOffset, byteLength } = toBinary(schema, create(schema, message as Message));
  return Buffer.from(buffer, byteOffset, byteLength);
};

export function grpcMethod({ parent, name, methodKind, input, output }: DescMethod): MethodDefinition<object, object> {
  const streams = methodKind === "bidi_streaming";
  return {
    path: `/${parent.typeName}/${name}`,
    requestStream: streams,
    responseStream: streams,
    requestSerialize: encoder(input),
    requestDeserialize: (bytes) => fromBinary(input, bytes),
    responseSerialize: encoder(output),
    responseDeserialize: (bytes) => fromBinary(output, bytes),
  };
}

/** Writes messages as fast as the other side reads them. It stops when the stream closes. */
export async function writeAll(stream: Writable, messages: AsyncIterable<object>, onWrite?: () => void): Promise<void> {
  let closed = false;
  let written: (() => void) | undefined;
  stream.once("close", () => {
    closed = true;
    written?.();
  });
  for await (const message of messages) {
    if (closed) return;
    onWrite?.();
    // Waiting for each write is what lets the next batch grow while the link is busy.
    await new Promise<void>((resolve) => stream.write(message, (written = () => resolve())));
  }
}
