import assert from "node:assert/strict";
import { digestOf } from "../../core/json/canonical.js";
import { gist, makeRequest, type RawCaller } from "../support/caller.js";
import { TestHost } from "../support/host.js";
import { capabilityOf } from "../support/operator.js";

describe("a caller of the host's own whose every grant has ended", () => {
  let host: TestHost;
  let own;
  let others;
  const install = (name: string) => host.install({ look: {} }, { look: () => ({}) }, { name });
  const revoke = ({ summary }) => host.operator.act({ kind: "revoke-package", packageDigest: summary.digest });

  before(async () => {
    host = await TestHost.start();
    own = await install("own");
    const [live, revoked] = [await install("live"), await install("revoked")];
    await revoke(revoked);
    others = [live, revoked, host.build({ look: {} }, { name: "absent" })].map((built) => capabilityOf(built, "look"));
    others.push({ ...others[0], contract: { digest: digestOf("another") } });
  });
  after(() => host.close());

  /** The different things that it is told about the other packages' capabilities. */
  async function toldTo(caller: RawCaller) {
    const requests = others.map((capability) => makeRequest(capability, {}));
    const answers = await Promise.all(requests.flatMap((request) => [caller.invoke(request), caller.status(request)]));
    return new Set(answers.map((answer) => JSON.stringify(answer)));
  }

  it("learns why its own use ended, and nothing of what else is installed", async () => {
    const holder = await host.holder(own, "look");
    assert.ok((await toldTo(holder)).size > 1, "a holder of a live use gets each precise cause");
    await host.operator.act({ kind: "cancel-use", ref: holder.ref });
    assert.equal((await toldTo(holder)).size, 1);
    assert.equal(gist(await holder.invoke(holder.request())), "grant-revoked-or-expired");
  });

  it("learns nothing of other packages if it is the component of one that was revoked", async () => {
    const retired = await install("retired");
    const component = host.caller(retired.provider.key);
    await revoke(retired);
    assert.equal((await toldTo(component)).size, 1);
  });
});
