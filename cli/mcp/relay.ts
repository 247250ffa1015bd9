import { createInterface } from "node:readline";
import type { Readable, Writable } from "node:stream";
import { isJsonObject, type Json } from "../../core/json/value.js";
import {
  errorText,
  messageBytesMax,
  peekMessage,
  rpcErrors,
  type MessageId,
  type Peeked,
} from "../../core/mcp/message.js";

export interface Door {
  readonly url: string;
  readonly token: string;
}

const noAnswer =
  "No answer came from the gateway, and the call may have run. Make exactly the same call again: that cannot run it twice.";

/**
 * Carries each line to the gateway, once and as it was written, so that the gateway's parser sees what the client sent.
 * Resolves when the input has ended and every request is answered.
 */
export async function relay(door: Door, input: Readable, output: Writable): Promise<void> {
  const awaited = new Set<MessageId>();
  const underWay = new Set<Promise<void>>();

  async function carry(line: string): Promise<void> {
    const message = peekMessage(line);
    const { id, method, params } = message;
    // The call goes on, as it does when a caller hangs up, and only its answer is dropped.
    if (method === "notifications/cancelled") awaited.delete(params["requestId"] as MessageId);
    // No other notification, and no response, means anything to a server that keeps no session.
    if ((method === undefined) !== (id === undefined)) return;
    if (id !== undefined) awaited.add(id);
    const reply = await post(door, line, message);
    if (id === undefined || awaited.delete(id)) output.write(`${reply}\n`);
  }

  for await (const line of createInterface({ input, crlfDelay: Infinity })) {
    if (line.trim() === "") continue;
    const carrying = carry(line.trim()).finally(() => underWay.delete(carrying));
    underWay.add(carrying);
  }
  await Promise.all(underWay);
}

async function post({ url, token }: Door, body: string, message: Peeked): Promise<string> {
  const failure = (words: string): string => errorText(message.id ?? null, rpcErrors.server, words);
  if (Buffer.byteLength(body) > messageBytesMax) {
    return failure(`Nothing was started: the message is over ${messageBytesMax} bytes.`);
  }
  const headers = {
    authorization: `Bearer ${token}`,
    accept: "application/json, text/event-stream",
    "content-type": "application/json",
    ...routingHeaders(message),
  };
  try {
    const response = await fetch(url, { method: "POST", headers, body, redirect: "error" });
    const reply = (await response.json()) as Json;
    if (!isJsonObject(reply) || reply["jsonrpc"] !== "2.0") return failure(noAnswer);
    // The gateway refuses a bad token before it reads the id.
    return JSON.stringify({ ...reply, id: message.id ?? null });
  } catch (error) {
    const { cause } = error as { cause?: { code?: string } };
    return failure(cause?.code ? `${noAnswer} (${url}: ${cause.code})` : noAnswer);
  }
}

/** Over HTTP, the current protocol version repeats these parts of a message in headers. */
function routingHeaders({ method, params }: Peeked): Record<string, string> {
  const { _meta: meta, name } = params;
  const version = isJsonObject(meta) ? meta["io.modelcontextprotocol/protocolVersion"] : undefined;
  if (typeof version !== "string" || method === undefined) return {};
  return {
    "mcp-protocol-version": encodeURI(version.toWellFormed()),
    "mcp-method": encodeURI(method.toWellFormed()),
    ...(typeof name === "string" && { "mcp-name": `=?base64?${Buffer.from(name).toString("base64")}?=` }),
  };
}
