import assert from "node:assert/strict";
import { generateKeyPair, type KeyPair } from "../../core/identity/signature.js";
import { createAuthenticator } from "../../wire/authenticator.js";
import { ProviderService } from "../../wire/gen/onceward/v1/provider_pb.js";
import { serveGrpc } from "../../wire/rpc/serve-grpc.js";
import { signProof } from "../../wire/token.js";
import { irreversible, tryCall } from "../support/scenarios.js";
import { gist } from "../support/caller.js";
import { TestHost } from "../support/host.js";
import { capabilityOf } from "../support/operator.js";
import { startProxy } from "../support/proxy.js";
import { freePort, until } from "../support/wait.js";

describe("a provider written without the SDK", () => {
  let host: TestHost;
  let count = 0;
  const closers: (() => unknown)[] = [];
  before(async () => (host = await TestHost.start()));
  after(async () => {
    await host.close();
    for (const close of closers) await close();
  });

  /** Activates a package whose provider is still to be served, behind a proxy that shows the host's links. */
  async function place() {
    const built = host.build({ pay: irreversible }, { name: `shop-${++count}` });
    const [key, port] = [generateKeyPair(), await freePort()];
    const proxy = await startProxy(port);
    closers.push(() => proxy.close());
    const binding = { key: key.did, address: `http://127.0.0.1:${proxy.port}` };
    await host.operator.activate(built, { components: { [built.summary.name]: binding } });
    const { id, contract } = capabilityOf(built, "pay");
    const offer = { capabilityId: id, contractDigest: contract.digest as string };

    /** It serves only `Describe` and `Execute`. With `proves`, it has another key than the plan's, or none. */
    async function serve({ offers = [offer], proves = key as KeyPair | null } = {}) {
      const inputs: string[] = [];
      const handlers = {
        describe: () => ({ offers, channel: false }),
        execute: ({ call }) => (inputs.push(call.input), { reply: { output: call.input } }),
      };
      const verify = createAuthenticator({ identity: { key }, host: host.id });
      const authenticate = async (header) => {
        const { caller } = await verify(header);
        const token = header.slice("Bearer ".length);
        return { caller, proof: proves ? await signProof({ key: proves }, caller.key, token, Date.now()) : undefined };
      };
      const endpoint = {
        service: ProviderService,
        access: { describe: ["admission"], execute: ["admission"] },
        handlers,
      } as const;
      const listener = await serveGrpc({ hostname: "127.0.0.1", port }, [{ endpoint, authenticate }], () => undefined);
      closers.push(() => listener.close(0));
      return { inputs, close: () => listener.close(0) };
    }
    return { serve, offer, proxy, holder: await host.holder(built, "pay") };
  }

  it("may serve only unary Execute, and gets canonical input, once", async () => {
    const { serve, holder } = await place();
    const { inputs } = await serve();
    const request = holder.request('{ "b": 1.0, "a": 2 }');
    for (const _ of [1, 2]) assert.equal((await holder.invoke(request)).output, '{"a":2,"b":1}');
    assert.deepEqual(inputs, ['{"a":2,"b":1}']);
  });

  it("gets no input unless it proves the key in the plan", async () => {
    for (const proves of [null, generateKeyPair()]) {
      const { serve, holder } = await place();
      const { inputs } = await serve({ proves });
      const answer = await holder.invoke(holder.request());
      assert.deepEqual([gist(answer), inputs], ["provider-unavailable", []]);
      assert.match(answer.detail, /did not prove/);
    }
  });

  it("gets no input by taking the address of one that had proved its key", async () => {
    const { serve, holder, proxy } = await place();
    const genuine = await serve();
    assert.equal(await tryCall(holder), "completed");
    await genuine.close();
    await until("the link is gone", () => proxy.links === 0);
    const { inputs } = await serve({ proves: generateKeyPair() });
    // Time for a transport to reconnect by itself, which leaves nothing to wait for when all is well.
    await until("the host has reconnected", () => proxy.links > 0, 1500).catch(() => undefined);
    await host.operator.inspection.getHealth({});
    assert.deepEqual([await tryCall(holder), inputs], ["provider-unavailable", []]);
  });

  it("may report only registered identifiers and its own package's, and gets no work that it does not offer", async () => {
    const foreign = capabilityOf(host.build({ pay: {} }, { name: "foreign" }), "pay").id;
    const cases: [(offer) => object[], RegExp][] = [
      [(offer) => [offer, { capabilityId: "log.write" }], /completed/],
      [(offer) => [offer, { capabilityId: foreign }], /neither registered nor its own/],
      [(offer) => [offer, { capabilityId: "shell.run" }], /neither registered nor its own/],
      [(offer) => [offer, { capabilityId: "~derived" }], /unusable identifier/],
      [(offer) => [{ ...offer, contractDigest: "sha256:other" }], /does not offer this capability under this contract/],
    ];
    for (const [report, expected] of cases) {
      const { serve, holder, offer } = await place();
      const { inputs } = await serve({ offers: report(offer) as any });
      const answer = await holder.invoke(holder.request());
      assert.match(answer.detail ?? answer.outcome, expected);
      assert.equal(inputs.length, answer.outcome === "completed" ? 1 : 0);
    }
  });
});
