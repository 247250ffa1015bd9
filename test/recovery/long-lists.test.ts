import assert from "node:assert/strict";
import { TestHost } from "../support/host.js";
import { capabilityOf } from "../support/operator.js";

describe("a list that is too long in bytes for one message", () => {
  let host: TestHost;
  before(async () => (host = await TestHost.start()));
  after(() => host.close());

  it("of unknown calls with much kept input comes in shorter pages, which say that there is more", async () => {
    const input = Object.fromEntries(Array.from({ length: 16 }, (_, at) => [`field${at}`, "€".repeat(1000)]));
    const pay = {
      effects: { row: { class: "irreversible-external", reconcile: false } },
      keep: Object.keys(input).map((name) => `/${name}`),
      budget: { concurrencyMax: 256 },
    };
    const shop = await host.install({ pay }, { pay: () => Promise.reject(new Error("cut short")) });
    const partner = await host.partner(shop, "pay");
    await Promise.all(Array.from({ length: 200 }, () => partner.invoke(partner.request(input))));

    const sequences: number[] = [];
    for (let isCut = true; isCut;) {
      const page = await host.operator.inspection.listCalls({ limit: 1000, beforeSequence: sequences.at(-1) });
      sequences.push(...page.calls.map(({ sequence }) => sequence));
      isCut = page.cutShort;
    }
    assert.deepEqual([sequences.length, new Set(sequences).size], [200, 200]);
  });

  it("of uses with large scopes comes in shorter pages too", async () => {
    const look = capabilityOf(await host.install({ look: {} }, { look: () => ({}) }, { name: "desk" }), "look");
    for (let n = 0; n < 720; n++) await host.operator.approveUse("operator", look, { "/n": n + "€".repeat(4000) });
    const refs = new Set<string>();
    while (refs.size < 720) {
      const { uses } = await host.operator.lifecycle.listUses({ page: { offset: refs.size } });
      assert.ok(uses.length > 0 && uses.every(({ id }) => !refs.has(id)));
      for (const { id } of uses) refs.add(id);
    }
  });
});
