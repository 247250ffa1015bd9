import type { IncomingMessage } from "node:http";
import { pace } from "../pace.js";
import { RpcError } from "./error.js";
import { Intake } from "./intake.js";

const utf8 = new TextDecoder("utf-8", { fatal: true });

export class BodyTooLarge extends RpcError {
  constructor(bytesMax: number) {
    super("invalid-argument", `the body is over ${bytesMax} bytes`);
  }
}

/**
 * Hands a body to `read`, and counts it as held until that is done. It rejects as soon as the body is known to be too
 * large. The server discards the rest.
 */
export function readBytes<T>(
  request: IncomingMessage,
  bytesMax: number,
  read: (body: Buffer) => T | Promise<T>,
): Promise<T> {
  return new Promise((resolve, reject) => {
    let chunks: Buffer[] | undefined = [];
    const drop = (reason: unknown): void => {
      chunks = undefined;
      intake.close();
      reject(reason);
    };
    const intake = new Intake({ isUnread: () => false, drop });
    intake.awaited = true;
    if (Number(request.headers["content-length"]) > bytesMax) return drop(new BodyTooLarge(bytesMax));

    const finish = async (): Promise<void> => {
      intake.awaited = false;
      const turn = pace(intake.bytes);
      if (turn) await turn;
      const body = chunks && Buffer.concat(chunks.splice(0));
      if (body) resolve(await read(body));
      intake.close();
    };
    request.on("data", (chunk: Buffer) => {
      chunks?.push(chunk);
      intake.received(chunk.length);
      if (chunks && intake.bytes > bytesMax) drop(new BodyTooLarge(bytesMax));
    });
    request.on("error", () => drop(new RpcError("invalid-argument", "the body was cut off")));
    request.on("end", () => void finish().catch(drop));
  });
}

export function textOf(body: Buffer): string {
  try {
    return utf8.decode(body);
  } catch {
    throw new RpcError("invalid-argument", "the body is not UTF-8");
  }
}
