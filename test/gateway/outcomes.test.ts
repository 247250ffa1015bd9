import assert from "node:assert/strict";
import { connectAgent, entryFor } from "../mcp/clients.js";
import { TestHost } from "../support/host.js";
import { GatewayDesk, verdictOf } from "../support/tenant.js";

describe("a tenant's call whose effect was undone", () => {
  it("is not reported as done, to a program or to an agent", async () => {
    const host = await TestHost.start();
    const desk = new GatewayDesk(host);
    try {
      const effects = { row: { class: "compensatable", compensation: "undo", reconcile: false } };
      const pay = { execute: () => Promise.reject(new Error("the link broke")), compensate: { undo: () => ({}) } };
      await desk.build([...(await host.install({ pay: { effects } }, { pay })).summary.capabilities]);
      const acme = await desk.tenant();
      const agent = await connectAgent(entryFor("HTTP", `${host.httpUrl}/mcp`, await acme.agentToken()));
      assert.equal(verdictOf(await acme.client.call("shop.pay", {}, { id: "one" })), "ambiguous");
      const { requestId } = await agent.call("shop__pay");
      host.clockOffsetMs = 300_000;
      for (const id of ["one", requestId.slice("request:".length)]) {
        const { key } = (await host.operator.inspect(id))!;
        await host.operator.act({ kind: "resolve", calls: [key], state: "compensated", reason: "paid back by hand" });
      }

      assert.equal(verdictOf(await acme.client.receipt("one")), "compensated");
      const { outcome, text } = await agent.call("onceward-status", { requestId });
      await agent.close();
      assert.deepEqual([outcome, text.includes("undone")], ["compensated", true]);
    } finally {
      desk.close();
      await host.close();
    }
  });
});
