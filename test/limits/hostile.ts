// Costly requests, for the tests of the limits and for the benchmark that times them.
import { once } from "node:events";
import http2 from "node:http2";
import type { DescMethod } from "@bufbuild/protobuf";

export const mebibyte = 1024 * 1024;

export const times = <T>(length: number, make: (at: number) => T) => Array.from({ length }, (_, at) => make(at));

/** As many items as fit in about this many characters, between commas. */
export function filled(length: number, make: (at: number) => string): string {
  const items: string[] = [];
  for (let used = 0; used < length; used += items.at(-1)!.length + 1) items.push(make(items.length));
  return items.join();
}

/** An object's text, with one member's value as it is written here. */
export const withMember = (object: object, name: string, text: string) =>
  `${JSON.stringify({ ...object, [name]: undefined }).slice(0, -1)},"${name}":${text}}`;

export const pathOf = ({ parent, name }: DescMethod) => `/${parent.typeName}/${name}`;

/** A gRPC frame that announces `length` bytes, whether or not it has them. */
export function framed(message: Uint8Array, length = message.length) {
  const frame = Buffer.concat([Buffer.alloc(5), message]);
  frame.writeUInt32BE(length, 1);
  return frame;
}

/** One length-delimited protobuf field, empty, over and over. */
export const emptyItems = (fieldNumber: number, count: number) =>
  Buffer.alloc(2 * count, Buffer.of((fieldNumber << 3) | 2, 0));

export const connectHttp2 = (address: string) =>
  http2.connect(address, { maxSessionMemory: 4096 }).on("error", () => undefined);

/** A gRPC call on bare HTTP/2. `ended` gives its status and message, or `cut off`. The caller decides whether to read. */
export function openCall(session: http2.ClientHttp2Session, path: string, headers: object = {}) {
  const standard = { ":method": "POST", ":path": path, "content-type": "application/grpc", te: "trailers" };
  const stream = session.request({ ...standard, ...headers }).on("error", () => undefined);
  const ended = new Promise<string>((resolve) => {
    for (const event of ["response", "trailers"]) {
      stream.on(event, ({ "grpc-status": status, "grpc-message": message }) => {
        if (status !== undefined) resolve(`${status} ${decodeURI(message)}`);
      });
    }
    stream.on("aborted", () => setImmediate(resolve, "cut off")).on("close", () => resolve("cut off"));
  });
  return { stream, ended };
}

/** Sends these bytes as the whole of one gRPC call, and gives how it ended. */
export async function sendGrpc(address: string, path: string, headers: object, bytes: Buffer) {
  const session = connectHttp2(address);
  await once(session, "connect");
  const { stream, ended } = openCall(session, path, headers);
  stream.end(bytes).resume();
  return ended.finally(() => session.destroy());
}
