import { createRequire } from "node:module";
import { resolve } from "node:path";
import {
  Client,
  SdkHttpError,
  StreamableHTTPClientTransport,
  type CallToolResult,
  type Tool,
  type Transport,
} from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import type { JsonObject } from "../../../core/json/value.js";
import { definitionOf, type ToolDefinition } from "../../../core/mcp/pin.js";
import type { UpstreamServer } from "../../../core/mcp/upstream.js";
import { messageOf } from "../../../wire/rpc/error.js";

const { version } = createRequire(import.meta.url)("onceward/package.json") as { version: string };

/** Some older servers never answer the question of which protocol versions they speak. */
const probeTimeoutMs = 10_000;
const listTimeoutMs = 10_000;

/** One connection to an existing MCP server, and for a stdio server one run of its process. It never reconnects. */
export class Session {
  readonly #client: Client;

  /** `folder` is the package's. */
  static async open(server: UpstreamServer, folder: string): Promise<Session> {
    const client = new Client(
      { name: "onceward", version },
      {
        versionNegotiation: { mode: "auto", probe: { timeoutMs: probeTimeoutMs } },
        // Otherwise the client would answer the server's request for input by sending the call again.
        inputRequired: { autoFulfill: false },
      },
    );
    try {
      await client.connect(transportTo(server, folder));
    } catch (error) {
      await client.close();
      throw error;
    }
    return new Session(client);
  }

  private constructor(client: Client) {
    this.#client = client;
  }

  /** False once it is known that nothing can be sent. */
  get isOpen(): boolean {
    return this.#client.transport !== undefined;
  }

  async listTools(): Promise<ToolDefinition[]> {
    const { tools } = await this.#client.listTools(undefined, { cacheMode: "bypass", timeout: listTimeoutMs });
    return tools.map(definitionOf);
  }

  /** Sends the call once. A rejection says nothing of whether the tool ran. */
  call({ name, inputSchema }: ToolDefinition, input: JsonObject, timeoutMs: number): Promise<CallToolResult> {
    // With no definition, the client resends after a header mismatch. The host checks the output, so it need not.
    const toolDefinition = { name, inputSchema } as Tool;
    return this.#client.callTool({ name, arguments: input }, { toolDefinition, timeout: timeoutMs });
  }

  close(): Promise<void> {
    return this.#client.close();
  }
}

function transportTo(server: UpstreamServer, folder: string): Transport {
  if ("url" in server) {
    const headers = Object.entries(server.headers ?? {}).map(([name, variable]) => [name, headerIn(variable)]);
    return new StreamableHTTPClientTransport(new URL(server.url), {
      requestInit: { headers: Object.fromEntries(headers) },
    });
  }
  const [command, ...args] = server.command;
  // Beyond these the server inherits only the likes of PATH and HOME, and so none of the provider's settings.
  const env = Object.fromEntries((server.env ?? []).map((variable) => [variable, valueOf(variable)]));
  return new StdioClientTransport({ command, args, env, cwd: resolve(folder, server.cwd ?? ".") });
}

function valueOf(variable: string): string {
  const value = process.env[variable];
  if (value === undefined) throw new Error(`the environment variable ${variable} is not set`);
  return value;
}

/** Checked here, because fetch would quote the value in its error. */
function headerIn(variable: string): string {
  const value = valueOf(variable).trim();
  if (/[^ -~]/.test(value)) throw new Error(`${variable} holds a character that a header cannot`);
  return value;
}

/** A server's own words can quote the request or its credentials, so they are left out. */
export function causeOf(error: unknown): string {
  if (error instanceof SdkHttpError) return `it answered with HTTP status ${error.status}`;
  const { code, cause } = error as { code?: unknown; cause?: { code?: unknown } };
  if (typeof code === "number") return `it answered with the JSON-RPC error ${code}`;
  return typeof cause?.code === "string" ? cause.code : messageOf(error);
}
