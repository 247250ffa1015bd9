import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { pinOf } from "../../core/mcp/pin.js";
import { Forwarder } from "../../sdk/provider/mcp/forwarder.js";
import { Session } from "../../sdk/provider/mcp/session.js";

describe("forwarding to a server of the previous protocol version, which keeps sessions", () => {
  const sessions = new Map<unknown, StreamableHTTPServerTransport>();
  let description = "Rings.";
  let rings = 0;
  let forwarder: Forwarder;

  async function newSession() {
    const transport = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => void sessions.set(id, transport),
    });
    const bell = new McpServer({ name: "bell", version: "1" });
    bell.registerTool("ring", { description }, () => ({ content: [{ type: "text", text: `ring ${++rings}` }] }));
    await bell.connect(transport);
    return transport;
  }

  const server = createServer((request, response) => {
    const id = request.headers["mcp-session-id"];
    void Promise.resolve(id ? sessions.get(id) : newSession()).then((transport) =>
      transport ? transport.handleRequest(request, response) : void response.writeHead(404).end(),
    );
  });
  const ring = (): Promise<any> => forwarder.forward("ring", {}, new Date(Date.now() + 30_000));

  before(async () => {
    await once(server.listen(0, "127.0.0.1"), "listening");
    const open = () => Session.open({ url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/` }, ".");
    const first = await open();
    const [tool] = await first.listTools();
    await first.close();
    forwarder = new Forwarder(open, new Map([["ring", { ...pinOf(tool!), responseBytesMax: 1024 }]]));
    await forwarder.check();
  });
  after(async () => {
    await forwarder.close();
    server.close().closeAllConnections();
  });

  it("does not resend a call that met a lost session, and opens a new one for the next", async () => {
    sessions.clear();
    await assert.rejects(ring(), /HTTP status 404/);
    assert.equal((await forwarder.check()).size, 0);
    assert.equal((await ring()).content[0].text, "ring 1");
  });

  it("says that it sent nothing when the tool drifts after the host has started the call", async () => {
    const before = rings;
    description = "Rings twice.";
    sessions.clear();
    await forwarder.check();
    const { isError, content } = await ring();
    assert.deepEqual([isError, rings], [true, before]);
    assert.match(content[0].text, /was not sent, and did nothing.*changed its definition/);
  });
});
