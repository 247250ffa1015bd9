import assert from "node:assert/strict";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { TestHost } from "../support/host.js";
import { queryOnce } from "../support/postgres.js";
import { GatewayDesk } from "../support/tenant.js";

describe("an agent's calls that have no key", () => {
  let host: TestHost;
  let desk: GatewayDesk;
  let acme;
  let client: Client;
  let runs: number;
  async function call(name: string, amount: number, idempotencyKey?: string) {
    const tool = (await client.listTools()).tools.find((listed) => listed.name.endsWith(name));
    await client.callTool({ name: tool?.name ?? name, arguments: { amount, idempotencyKey } });
    return runs;
  }

  before(async () => {
    host = await TestHost.start();
    const run = ({ amount }) => (++runs && amount === 13 ? [] : {});
    const refund = { effects: { row: { class: "irreversible-external", reconcile: false } } };
    const built = await host.install({ refund, look: {} }, { refund: run, look: run });
    desk = new GatewayDesk(host);
    await desk.build([...built.summary.capabilities]);
  });
  beforeEach(async () => {
    [runs, host.clockOffsetMs] = [0, 0];
    acme = await desk.tenant();
    const requestInit = { headers: { authorization: `Bearer ${await acme.agentToken()}` } };
    client = new Client({ name: "test", version: "1" });
    await client.connect(new StreamableHTTPClientTransport(new URL("/mcp", host.httpUrl), { requestInit }));
  });
  afterEach(() => client.close());
  after(() => {
    desk.close();
    return host.close();
  });

  it("run once for ten minutes after the outcome, and for as long as it is unknown", async () => {
    await Promise.all([call("refund", 1), call("refund", 1), call("refund", 13)]);
    host.clockOffsetMs = 540_000;
    assert.equal(await call("refund", 1), 2);
    host.clockOffsetMs = 3_600_000;
    assert.deepEqual([await call("refund", 13), await call("refund", 1), await call("refund", 1)], [2, 3, 3]);
  });

  it("are taken for an identical call that had a key", async () => {
    assert.deepEqual([await call("refund", 1, "one"), await call("refund", 13, "two")], [1, 2]);
    assert.deepEqual([await call("refund", 1), await call("refund", 13)], [2, 2]);
    host.clockOffsetMs = 3_600_000;
    assert.deepEqual([await call("refund", 13), await call("refund", 1)], [2, 3]);
    assert.deepEqual([await call("refund", 2, "one"), await call("refund", 2)], [3, 4]);
  });

  it("run once though the journal's clock was an hour behind at the outcome", async function () {
    if (!host.databaseUrl) this.skip();
    assert.equal(await call("refund", 1), 1);
    await queryOnce(host.databaseUrl, "UPDATE journal.calls SET settled_at_ms = settled_at_ms - 3600000");
    assert.equal(await call("refund", 1), 1);
  });

  it("run every time if they only read", async () => {
    assert.deepEqual([await call("look", 1), await call("look", 1)], [1, 2]);
  });

  it("find their approval again", async () => {
    await acme.limit("shop.refund", { approval: { lifeMs: 3_600_000, unless: [] } });
    assert.deepEqual([await call("refund", 1), await call("refund", 1)], [0, 0]);
    const { approvals } = await desk.tenancy.listApprovals({});
    assert.equal(approvals.length, 1);
    await desk.tenancy.settleApproval({ id: approvals[0].id, approve: true });
    assert.deepEqual([await call("refund", 1), await call("refund", 1)], [1, 1]);
  });
});
