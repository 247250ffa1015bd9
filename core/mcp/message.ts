import { isJsonObject, type Json, type JsonObject } from "../json/value.js";

/** Twice the largest input, because a sender may escape what canonical text does not. */
export const messageBytesMax = 2 * 1024 * 1024;

/** As `findExcess` weighs text. The protocol's library cannot pause, and no model writes nearly so much structure. */
export const messageWeightMax = 128 * 1024;

export const rpcErrors = { parse: -32_700, request: -32_600, method: -32_601, server: -32_000 } as const;

export type MessageId = string | number;

export interface Peeked {
  readonly id?: MessageId;
  readonly method?: string;
  readonly params: JsonObject;
}

/** As much as can be made out of a message, to route it or to refuse it. Never act on its arguments. */
export function peekMessage(text: string): Peeked {
  let message: Json;
  try {
    message = JSON.parse(text) as Json;
  } catch {
    return { params: {} };
  }
  const { id, method, params } = isJsonObject(message) ? message : ({} as JsonObject);
  return {
    ...((typeof id === "string" || typeof id === "number") && { id }),
    ...(typeof method === "string" && { method }),
    params: isJsonObject(params) ? params : {},
  };
}

export const errorText = (id: MessageId | null, code: number, message: string): string =>
  JSON.stringify({ jsonrpc: "2.0", id, error: { code, message } });
