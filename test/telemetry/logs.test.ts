import assert from "node:assert/strict";
import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { mock } from "node:test";
import { TestHost } from "../support/host.js";

describe("a host's log", () => {
  // Newer versions of Node warn of a negative timer, in a line that is not JSON.
  it("gets no warning from Node when a call's deadline passes while its start is written", async () => {
    const host = await TestHost.start();
    const holder = await host.holder(await host.install({ look: {} }, { look: () => ({}) }), "look");
    const passDeadline = (point: unknown) => {
      if (point === "after-start") host.clockOffsetMs = 120_000;
    };
    const timers = mock.method(globalThis, "setTimeout");
    subscribe("onceward:crash-point", passDeadline);
    try {
      await holder.invoke(holder.request());
      assert.notEqual(host.clockOffsetMs, 0);
      const delaysMs = timers.mock.calls.map(({ arguments: [, delayMs = 0] }) => delayMs);
      assert.ok(Math.min(...delaysMs) >= 0);
    } finally {
      unsubscribe("onceward:crash-point", passDeadline);
      timers.mock.restore();
      await host.close();
    }
  });
});
