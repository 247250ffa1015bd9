import type { IncomingMessage, OutgoingHttpHeaders, RequestListener, ServerResponse } from "node:http";
import { isLoopback } from "../../../core/address.js";
import { findExcess } from "../../../core/json/bulk.js";
import { parsingBounded } from "../../../core/json/parse.js";
import { describeProblem, isJsonObject } from "../../../core/json/value.js";
import { errorText, messageBytesMax, messageWeightMax, peekMessage, rpcErrors } from "../../../core/mcp/message.js";
import type { Logger } from "../../../platform/log.js";
import { inTurns } from "../../../wire/pace.js";
import { messageOf, RpcError } from "../../../wire/rpc/error.js";
import { BodyTooLarge, readBytes, textOf } from "../../../wire/rpc/read-body.js";
import type { Agent, AgentBroker } from "../broker-api.js";
import type { Exchange } from "./protocol.js";
import { AgentTools } from "./tools.js";

interface Reply {
  readonly status: number;
  readonly body: string;
  readonly headers?: OutgoingHttpHeaders;
}

/** For one agent on one replica. */
const requestsInFlightMax = 1024;

const protocolHeaders = ["accept", "content-type", "mcp-protocol-version", "mcp-method", "mcp-name"];

const refusal = (status: number, words: string, headers: OutgoingHttpHeaders = {}): Reply => ({
  status,
  headers,
  body: errorText(null, rpcErrors.server, words),
});

const tokenMissing = refusal(401, "Send the agent's token as a bearer token.", { "www-authenticate": "Bearer" });
const tokenInvalid = refusal(401, "The token is unknown, revoked or expired.", {
  "www-authenticate": 'Bearer error="invalid_token"',
});

/** MCP over Streamable HTTP, for `/mcp`. */
export function mcpDoor(broker: AgentBroker, log: Pick<Logger, "warn">): RequestListener {
  const report = (error: unknown): void => log.warn({ cause: messageOf(error) }, "an agent's request got no answer");
  const inFlight = new Map<string, number>();
  // The library takes long to load, and most hosts never meet an agent.
  let speaking: Promise<(exchange: Exchange) => Promise<Response>> | undefined;

  async function answer(request: IncomingMessage): Promise<Reply> {
    if (!isLocalOrigin(request.headers.origin)) return refusal(403, "A web page may not call this endpoint.");
    const [, token] = /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? "") ?? [];
    if (token === undefined) return tokenMissing;
    const agent = await broker.authenticate(token);
    if (!agent) return tokenInvalid;
    if (request.method !== "POST") return refusal(405, "Send messages with POST.", { allow: "POST" });

    const { credential } = agent;
    const others = inFlight.get(credential) ?? 0;
    if (others >= requestsInFlightMax)
      return refusal(429, "You have too many requests under way.", { "retry-after": "1" });
    inFlight.set(credential, others + 1);
    try {
      return await converse(agent, token, request);
    } finally {
      const left = (inFlight.get(credential) ?? 1) - 1;
      if (left > 0) inFlight.set(credential, left);
      else inFlight.delete(credential);
    }
  }

  async function converse(agent: Agent, token: string, request: IncomingMessage): Promise<Reply> {
    const read = await readMessage(request);
    if ("status" in read) return read;
    speaking ??= import("./protocol.js").then(({ speakMcp }) => speakMcp(new AgentTools(broker, report), report));
    const exchange: Exchange = { agent, ...read };
    const response = await (await speaking)(exchange);
    // Answering may be how this replica heard of the revocation. Work that has started still answers its caller.
    if (!exchange.tellsOfCall && !(await broker.authenticate(token))) return tokenInvalid;
    return { status: response.status, body: await response.text() };
  }

  return (request, response) => {
    answer(request).then(
      (reply) => send(response, reply),
      (error: unknown) => {
        report(error);
        send(response, refusal(503, "The gateway cannot answer just now. Send exactly the same request again."));
      },
    );
  };
}

/** Only browsers send an origin. One that is not this machine's may have rebound its name to reach us. */
const isLocalOrigin = (origin: string | undefined): boolean =>
  origin === undefined || (URL.canParse(origin) && isLoopback(new URL(origin).hostname));

async function readMessage(request: IncomingMessage): Promise<Reply | Omit<Exchange, "agent">> {
  try {
    return await readBytes(request, messageBytesMax, (body) => parseMessage(textOf(body), request));
  } catch (error) {
    const cause = messageOf(error);
    const isCrowded = error instanceof RpcError && error.code === "resource-exhausted";
    const status = error instanceof BodyTooLarge ? 413 : 400;
    return refusal(isCrowded ? 429 : status, `Nothing was started: ${cause}.`);
  }
}

async function parseMessage(text: string, request: IncomingMessage): Promise<Reply | Omit<Exchange, "agent">> {
  const excess = findExcess(text, messageWeightMax);
  if (excess) return refusal(413, `Nothing was started: ${excess.message}.`);
  const reject = (status: number, code: number, words: string): Reply => ({
    status,
    body: errorText(peekMessage(text).id ?? null, code, words),
  });
  const parsed = await inTurns(text.length, parsingBounded(text));
  if (!parsed.ok) return reject(400, rpcErrors.parse, `Nothing was started: ${describeProblem(parsed.error)}.`);
  const message = parsed.value;
  if (!isJsonObject(message)) return reject(400, rpcErrors.request, "Send one JSON-RPC message in each request.");
  // There is nothing to announce, and the library would hold the stream open all the same.
  if (message["method"] === "subscriptions/listen") return reject(404, rpcErrors.method, "Method not found");
  const headers: Record<string, string> = {};
  for (const name of protocolHeaders) {
    const value = request.headers[name];
    if (typeof value === "string") headers[name] = value;
  }
  return { message, headers };
}

function send(response: ServerResponse, { status, body, headers }: Reply): void {
  const content = { ...(body && { "content-type": "application/json" }), "content-length": Buffer.byteLength(body) };
  response.writeHead(status, { ...content, "cache-control": "no-store", ...headers }).end(body);
}
