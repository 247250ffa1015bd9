import { SdkError, SdkErrorCode, type CallToolResult } from "@modelcontextprotocol/client";
import type { Json, JsonObject } from "../../../core/json/value.js";
import { pinOf, wellFormed, type Pin, type ToolDefinition } from "../../../core/mcp/pin.js";
import { fail, ok, type Result } from "../../../core/result.js";
import { causeOf, type Session } from "./session.js";

export interface PinnedTool extends Pin {
  readonly responseBytesMax: number;
}

/** A session, with what it last said of its tools. */
interface Link {
  readonly session: Session;
  readonly calls: Set<Promise<unknown>>;
  tools: ReadonlyMap<string, Result<ToolDefinition>>;
}

/** The host still takes a reply for this long after the deadline, and that settles an `unknown` call. */
const lateReplyMs = 60_000;

/** Sends each call once, and only on a session that has shown the tool to match its pin. */
export class Forwarder {
  readonly #open: () => Promise<Session>;
  readonly #pins: ReadonlyMap<string, PinnedTool>;
  #link: Link | undefined;
  #checking: Promise<ReadonlyMap<string, string>> | undefined;

  /** `pins` is by the capability's name. */
  constructor(open: () => Promise<Session>, pins: ReadonlyMap<string, PinnedTool>) {
    this.#open = open;
    this.#pins = pins;
  }

  /** Asks the server for its tools, and gives the capabilities that must not be called, each with the reason. */
  check(): Promise<ReadonlyMap<string, string>> {
    return (this.#checking ??= this.#findFaults().finally(() => (this.#checking = undefined)));
  }

  async forward(capability: string, input: JsonObject, deadline: Date): Promise<Json> {
    const link = this.#link;
    const pin = this.#pins.get(capability);
    const tool = link?.session.isOpen ? link.tools.get(capability) : undefined;
    // The server changed or left just after the host asked. Throwing would raise a doubt where there is none.
    if (!link || !pin || !tool?.ok) {
      return notice(
        `The call was not sent, and did nothing: ${tool?.ok === false ? tool.error : "the MCP server has gone"}.`,
        true,
      );
    }
    const call = link.session.call(tool.value, input, deadline.getTime() - Date.now() + lateReplyMs);
    link.calls.add(call);
    try {
      return outputOf(await call, pin.responseBytesMax);
    } catch (error) {
      throw new Error(`the MCP server gave no result: ${causeOf(error)}`);
    } finally {
      link.calls.delete(call);
    }
  }

  async close(): Promise<void> {
    await this.#checking;
    await this.#link?.session.close();
  }

  async #findFaults(): Promise<ReadonlyMap<string, string>> {
    try {
      const { tools } = (await this.#refresh()) ?? (await this.#connect());
      return new Map([...tools].flatMap(([name, tool]) => (tool.ok ? [] : [[name, tool.error]])));
    } catch (error) {
      return new Map(
        [...this.#pins.keys()].map((name) => [name, `the MCP server cannot be reached: ${causeOf(error)}`]),
      );
    }
  }

  /** Undefined if there is no session, or it has to be replaced. */
  async #refresh(): Promise<Link | undefined> {
    const link = this.#link;
    if (!link) return undefined;
    try {
      link.tools = this.#match(await link.session.listTools());
      return link;
    } catch (error) {
      // A server that does one thing at a time is only busy.
      if (error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout && link.calls.size > 0) throw error;
      this.#link = undefined;
      void Promise.allSettled(link.calls).then(() => link.session.close());
      return undefined;
    }
  }

  async #connect(): Promise<Link> {
    const session = await this.#open();
    try {
      return (this.#link = { session, calls: new Set(), tools: this.#match(await session.listTools()) });
    } catch (error) {
      await session.close();
      throw error;
    }
  }

  #match(listed: readonly ToolDefinition[]): Link["tools"] {
    const remedy = "the operator can review that with `onceward mcp repin`";
    const judge = ({ name, digest }: Pin): Result<ToolDefinition> => {
      const named = listed.filter((tool) => tool.name === name);
      if (!named[0]) return fail(`the MCP server no longer has the tool ${name}; ${remedy}`);
      if (named.every((tool) => pinOf(tool).digest === digest)) return ok(named[0]);
      return fail(`the MCP server has changed its definition of ${name}; ${remedy}`);
    };
    return new Map([...this.#pins].map(([capability, pin]) => [capability, judge(pin)]));
  }
}

const notice = (text: string, isError: boolean): Json => ({ content: [{ type: "text", text }], isError });

function outputOf({ content, structuredContent, isError = false }: CallToolResult, bytesMax: number): Json {
  const output = wellFormed({ content, structuredContent, isError });
  const bytes = Buffer.byteLength(JSON.stringify(output));
  // That the tool answered is certain, and must not be lost with its words.
  return bytes <= bytesMax
    ? output
    : notice(
        `The tool ran. Its result is left out, because it has ${bytes} bytes and the limit is ${bytesMax}.`,
        isError,
      );
}
