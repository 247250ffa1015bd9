import assert from "node:assert/strict";
import { once } from "node:events";
import http from "node:http";
import http2 from "node:http2";
import { irreversible } from "../support/scenarios.js";
import { gist } from "../support/caller.js";
import { TestHost } from "../support/host.js";
import { until } from "../support/wait.js";

describe("a replica that is draining", () => {
  it("ends kept connections at both ports, and still answers the call that it has started", async () => {
    const host = await TestHost.start({ drainMs: "50s" });
    let release: ((output: object) => void) | undefined;
    const built = await host.install(
      { pay: irreversible },
      { pay: () => new Promise((resolve) => (release = resolve)) },
    );
    const partner = await host.partner(built, "pay");
    const agent = new http.Agent({ keepAlive: true });
    const connectionHeader = async () => {
      const [response] = await once(http.get(`${host.httpUrl}/v1/invoke`, { agent }), "response");
      return response.resume().headers.connection;
    };
    const session = http2.connect(host.address).on("error", () => undefined);
    await once(session, "remoteSettings");
    const answer = partner.invoke(partner.request());
    await until("the provider has the call", () => release !== undefined);
    assert.equal(await connectionHeader(), "keep-alive");

    const closing = host.close();
    try {
      assert.equal(await connectionHeader(), "close");
      await until("the gRPC connection is told to go away", () => session.closed || session.destroyed);
    } finally {
      release!({});
      session.destroy();
    }
    assert.equal(gist(await answer), "completed");
    await closing;
  });

  it("waits for a compensation that it has started", async () => {
    const host = await TestHost.start({ drainMs: "50s" });
    let release: ((output: object) => void) | undefined;
    const effects = { seat: { class: "compensatable", compensation: "cancel" } };
    const book = {
      execute: () => Promise.reject(new Error("cut short")),
      compensate: { cancel: () => new Promise((resolve) => (release = resolve)) },
    };
    const partner = await host.partner(await host.install({ book: { effects } }, { book }), "book");
    assert.equal(gist(await partner.invoke(partner.request({}, { id: "lost" }))), "unknown");
    host.clockOffsetMs += 91_000;
    const { key } = (await host.operator.inspect("lost"))!;
    const undoing = host.operator.submit({ kind: "compensate", call: key, reason: "undo it" });
    await until("the provider has the compensation", () => release !== undefined);

    const closing = host.close();
    try {
      await until("the replica is busy", async () => gist(await host.caller().invoke(partner.request())) === "busy");
    } finally {
      release!({});
    }
    assert.equal((await undoing).calls[0]!.state, "compensated");
    await closing;
  });
});
