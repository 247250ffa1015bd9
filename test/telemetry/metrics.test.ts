import assert from "node:assert/strict";
import { dayMs } from "../../core/authority/snapshot.js";
import { capabilityLabeller } from "../../platform/telemetry/capability-label.js";
import { gist } from "../support/caller.js";
import { TestHost } from "../support/host.js";
import { lastingPort } from "../support/node-process.js";
import { capabilityOf } from "../support/operator.js";
import { GatewayDesk } from "../support/tenant.js";
import { until } from "../support/wait.js";

describe("metrics and probes", () => {
  let host: TestHost;
  let monitor: string;
  let shop;
  let release: ((output: object) => void) | undefined;
  const scrape = async () => (await fetch(`${monitor}/metrics`)).text();
  const valuesOf = (text: string, ...series: string[]) =>
    series.map((name) =>
      Number(
        text
          .split("\n")
          .find((line) => line.startsWith(`onceward_${name} `))
          ?.split(" ")
          .at(-1),
      ),
    );

  before(async () => {
    const monitorPort = String(await lastingPort());
    monitor = `http://127.0.0.1:${monitorPort}`;
    host = await TestHost.start({ monitorPort, drainMs: "50s" });
    shop = await host.install(
      { look: {}, hold: {}, pay: { effects: { row: { class: "irreversible-external", reconcile: false } } } },
      {
        look: (input) => input,
        hold: () => new Promise((resolve) => (release = resolve)),
        pay: () => Promise.reject(new Error("4242-payload")),
      },
    );
  });
  after(() => host.close());

  it("counts calls, dispatches, refusals and what is unknown, under no name that a caller chose", async () => {
    const [looker, payer] = [
      await host.holder(shop, "look", {}, 3 * dayMs),
      await host.holder(shop, "pay", {}, 20 * dayMs),
    ];
    const request = looker.request({ card: "4242-payload" });
    const answers = [
      await looker.invoke(request),
      await looker.invoke(request),
      await looker.invoke({ ...request, input: "{}" }),
      await host.caller().invoke({ ...request, target: { ...request.target, capabilityId: "4242-payload" } }),
      await payer.invoke(payer.request()),
    ];
    assert.deepEqual(answers.map(gist), ["completed", "completed", "invocation-id-conflict", "unavailable", "unknown"]);

    host.clockOffsetMs = 5000;
    const text = await scrape();
    const name = shop.summary.name;
    const expected = {
      'calls_total{outcome="completed"}': 2,
      'calls_total{outcome="refused"}': 2,
      'calls_total{outcome="unknown"}': 1,
      'calls_total{outcome="no-answer"}': 0,
      'refusals_total{cause="invocation-id-conflict"}': 1,
      [`dispatches_total{capability="${name}/look",outcome="completed"}`]: 1,
      [`unknown_calls{capability="${name}/pay"}`]: 1,
      call_duration_seconds_count: 5,
      'journal_used{resource="records"}': 2,
      'grants_expiring{kind="use",within="1d"}': 0,
      'grants_expiring{kind="use",within="7d"}': 1,
      ready: 1,
    };
    assert.deepEqual(valuesOf(text, ...Object.keys(expected)), Object.values(expected));
    const [age, items, position] = valuesOf(
      text,
      `unknown_age_seconds{capability="${name}/pay"}`,
      "journal_batch_size_sum",
      "snapshot_position",
    );
    assert.ok(age! >= 5 && items! >= 6 && position! >= 4, text);
    assert.doesNotMatch(text, /4242-payload|did:key/);
  });

  it("counts the gateway's answers and denials, and its tenants' grants that end soon", async () => {
    const desk = new GatewayDesk(host);
    try {
      await desk.build([capabilityOf(shop, "look")]);
      const [acme, unauthorized] = [await desk.tenant(), await desk.tenant({ authorized: false })];
      const action = `${shop.summary.name}.look`;
      await acme.client.call(action, {}, { id: "first" });
      await unauthorized.client.decide(await acme.client.request(action, {}, { id: "second" }));
      const text = await scrape();
      assert.deepEqual(
        valuesOf(text, 'gateway_answers_total{outcome="EXECUTED"}', 'gateway_answers_total{outcome="DENY"}'),
        [1, 1],
      );
      assert.match(text, /^onceward_gateway_denials_total\{issue="\w+_DENIED"\} 1$/m);
      const expiring = ["authorization", "policy", "credential"].map(
        (kind) => `grants_expiring{kind="${kind}",within="7d"}`,
      );
      assert.deepEqual(valuesOf(text, ...expiring), [1, 2, 2]);
    } finally {
      desk.close();
    }
  });

  it("bounds the capabilities that it names", () => {
    const labelOf = capabilityLabeller();
    assert.equal(new Set(Array.from({ length: 1000 }, (_, at) => labelOf(`capability-${at}`))).size, 201);
  });

  it("serves none of it on the callers' port", async () => {
    for (const path of ["metrics", "readyz"]) assert.equal((await fetch(`${host.httpUrl}/${path}`)).status, 404);
  });

  it("is alive and not ready while it drains", async () => {
    const holder = await host.holder(shop, "hold");
    const held = holder.invoke(holder.request());
    await until("the call is held", () => release);
    const restarting = host.restart();
    assert.equal(await (await fetch(`${monitor}/readyz`)).text(), "stopping\n");
    assert.equal((await fetch(`${monitor}/livez`)).status, 200);
    release!({});
    assert.equal(gist(await held), "completed");
    await restarting;
  });
});
