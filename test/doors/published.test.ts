import assert from "node:assert/strict";
import { irreversible } from "../support/scenarios.js";
import { makeRequest } from "../support/caller.js";
import { TestHost } from "../support/host.js";
import { capabilityOf } from "../support/operator.js";
import { describeReference, publishedChecker } from "../support/reference.js";
import { until } from "../support/wait.js";
import { bearer, invokeDocument, jsonOf, postDocument, statusDocument } from "./support.js";

describeReference("what a host emits for a local call", () => {
  const assertAccepted = publishedChecker();
  let host: TestHost;
  let shop, operator, release;

  before(async () => {
    host = await TestHost.start({ resultSizeMaxBytes: "1KiB" });
    const act = ({ step }) => {
      if (step === "throw") throw new Error("no");
      if (step === "hold") return new Promise((done) => (release = done));
      return step === "invalid" ? [] : { text: step === "large" ? "x".repeat(2000) : "" };
    };
    const capabilities = {
      pay: { effects: { hold: { class: "compensatable", compensation: "release" } }, budget: { concurrencyMax: 1 } },
      look: {},
      temp: { effects: { timer: { class: "ephemeral-revertible", kind: "timer" } } },
      flow: { ...irreversible, flow: "flow.json" },
      inner: { scope: "package" },
    };
    const pay = { execute: act, compensate: { release: () => ({}) } };
    const handlers = { pay, look: act, inner: act, temp: { execute: act, dispose: { timer: () => undefined } } };
    shop = await host.install(capabilities, handlers, { files: { "flow.json": { steps: [], output: 1 } } });
    for (const name of ["pay", "look", "temp", "flow"])
      await host.operator.approveUse("operator", capabilityOf(shop, name));
    operator = await bearer(host.founders.operator, host.id);
  });
  after(() => host.close());

  const requestFor = (name: string, input: unknown = {}, options = {}) =>
    makeRequest(capabilityOf(shop, name), input, { issuedAtMs: host.now(), ...options });

  /** Both the request and its answer must be accepted. Gives the answer's gist. */
  async function exchange(document, headers = operator) {
    assertAccepted(document);
    const answer = jsonOf(await postDocument(host.httpUrl, headers, document));
    assertAccepted(answer);
    const { outcome, state, cause, diagnostic, "result/status": result, "refusal/code": code } = answer;
    return [code?.split("/")[1] ?? outcome ?? state, cause ?? result ?? diagnostic?.cause].filter(Boolean).join(" ");
  }
  const invoke = (request, headers?) => exchange(invokeDocument(request), headers);
  const status = (request) => exchange(statusDocument(request));

  it("is accepted by the published schemas, in every state of a call", async () => {
    for (const [name, step, expected] of [
      ["pay", "small", "completed retained"],
      ["pay", "throw", "unknown no-outcome"],
      ["pay", "invalid", "unknown output-contract-violation"],
      ["temp", "throw", "unknown pending-disposal"],
      ["look", "throw", "aborted"],
    ] as const) {
      const request = requestFor(name, { step });
      assert.deepEqual(
        [await status(request), await invoke(request), await status(request)],
        ["not-found", expected, expected],
      );
    }
    const large = requestFor("pay", { step: "large" });
    await invoke(large);
    assert.deepEqual([await invoke(large), await status(large)], Array(2).fill("completed unavailable"));

    const held = requestFor("pay", { step: "hold" });
    const running = invoke(held);
    await until("the provider has the call", () => release);
    assert.deepEqual([await invoke(held), await status(held)], ["started", "started"]);
    assert.equal(await invoke(requestFor("pay")), "capacity-exhausted capacity-exhausted");
    release({});
    await running;

    const undone = requestFor("pay", { step: "throw" }, { id: "undone" });
    await invoke(undone);
    host.clockOffsetMs = 100_000;
    const { key } = (await host.operator.inspect("undone"))!;
    await host.operator.act({ kind: "resolve", calls: [key], state: "compensated", reason: "released by hand" });
    assert.deepEqual([await invoke(undone), await status(undone)], ["compensated", "compensated"]);
  });

  it("is accepted by the published schemas, for refusals with and without a diagnostic", async () => {
    const useRef = await host.operator.approveUse("operator", capabilityOf(shop, "look"), { "/a": 1 });
    await invoke(requestFor("pay", {}, { id: "taken" }));
    const conflicting = requestFor("pay", { other: 1 }, { id: "taken" });
    const gists = [
      await invoke(requestFor("pay", [])),
      await invoke(requestFor("pay", {}, { issuedAtMs: 0 })),
      await invoke(requestFor("pay", {}, { timeoutMs: -1 })),
      await invoke(requestFor("inner")),
      await invoke(requestFor("look", {}, { useRef })),
      await invoke(conflicting),
      await status(conflicting),
      await invoke(requestFor("pay", []), await bearer(shop.provider.key, host.id)),
    ];
    assert.deepEqual(gists, [
      "invalid-input request-invalid",
      "stale-request request-stale",
      "deadline-exceeded deadline-elapsed",
      "out-of-scope request-invalid",
      "grant-missing use-scope-mismatch",
      "invocation-id-conflict invocation-conflict",
      "invocation-id-conflict invocation-conflict",
      "invalid-input",
    ]);
  });

  it("is accepted by the published schemas, for a provider's evidence and a Flow's receipt", async () => {
    for (const [name, kind] of [
      ["pay", "evidence"],
      ["flow", "flow-receipt"],
    ] as const) {
      await invoke(requestFor(name, { step: "throw" }, { id: kind }));
      const { note } = await until(`the ${kind} is noted`, async () =>
        (await host.operator.inspect(kind))!.events.find((event) => event.kind === kind),
      );
      assertAccepted(JSON.parse(note));
    }
  });

  it("is accepted by the published schemas, for contracts, declarations and component contracts", async () => {
    const { capabilities, members } = JSON.parse(shop.text);
    for (const { declaration } of capabilities) {
      assertAccepted(declaration);
      assertAccepted(members[declaration["component-contract"].path]);
    }
    const { contract } = await host.caller(host.founders.operator).admission.getContract(requestFor("pay"));
    assertAccepted(JSON.parse(contract));
  });
});
