import {
  createMcpHandler,
  isLegacyRequest,
  ProtocolError,
  ProtocolErrorCode,
  Server,
  WebStandardStreamableHTTPServerTransport,
  type CallToolResult,
  type ListToolsResult,
  type ServerOptions,
} from "@modelcontextprotocol/server";
import type { JsonObject } from "../../../core/json/value.js";
import { statusToolName } from "../../../core/mcp/names.js";
import { version } from "../../../platform/version.js";
import type { Agent } from "../broker-api.js";
import type { AgentTools } from "./tools.js";

/** One message from an agent whose token is good. */
export interface Exchange {
  readonly agent: Agent;
  /** From the strict parser. */
  readonly message: JsonObject;
  readonly headers: Readonly<Record<string, string>>;
  /** Set when the answer tells of a call that may have started. */
  tellsOfCall?: boolean;
}

const options: ServerOptions = {
  capabilities: { tools: {} },
  // A list is one agent's, and consent can end at any moment.
  cacheHints: { "tools/list": { cacheScope: "private", ttlMs: 0 } },
  instructions:
    "A call of one of these tools takes effect at most once. After a timeout or a lost connection, make exactly the " +
    "same call again: you get the first one's outcome. When an outcome is unknown, do not try again with a new key or " +
    `other arguments: ask ${statusToolName}, and tell the user.`,
};

/** Answers in the protocol version that each message uses. Nothing is kept between them, so any replica will do. */
export function speakMcp(
  tools: AgentTools,
  report: (error: unknown) => void,
): (exchange: Exchange) => Promise<Response> {
  const exchanges = new WeakMap<Request | object, Exchange>();
  const current = createMcpHandler(
    ({ requestInfo = {} }) => serverFor(exchanges.get(requestInfo) as Exchange, tools, report),
    {
      legacy: "reject",
    },
  );
  return async (exchange) => {
    const request = new Request("http://localhost/mcp", { method: "POST", headers: exchange.headers });
    const parsed = { parsedBody: exchange.message };
    if (!(await isLegacyRequest(request, exchange.message))) {
      exchanges.set(request, exchange);
      return current.fetch(request, parsed);
    }
    // The library's own fallback answers with an event stream, which costs more and would carry one event.
    const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
    await serverFor(exchange, tools, report).connect(transport);
    return transport.handleRequest(request, parsed);
  };
}

function serverFor(exchange: Exchange, tools: AgentTools, report: (error: unknown) => void): Server {
  const { agent, message } = exchange;
  const server = new Server({ name: "onceward", version }, options);
  server.setRequestHandler("tools/list", async () => {
    try {
      return { tools: await tools.list(agent) } as ListToolsResult;
    } catch (error) {
      report(error);
      throw new ProtocolError(ProtocolErrorCode.InternalError, "The tools cannot be listed just now. Try again.");
    }
  });
  server.setRequestHandler("tools/call", async ({ params: { name } }) => {
    // The library's copy of the arguments would lack one that is named __proto__.
    const { arguments: given = {} } = message["params"] as { arguments?: JsonObject };
    const result = await tools.call(agent, name, given);
    const outcome = result?.structuredContent["outcome"] ?? "refused";
    exchange.tellsOfCall = outcome !== "refused" && outcome !== "not-found";
    if (result) return result as unknown as CallToolResult;
    const words = "You have no tool of that name now, so this attempt started nothing. List the tools again.";
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, words);
  });
  return server;
}
