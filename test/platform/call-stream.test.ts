import assert from "node:assert/strict";
import { setImmediate as turn } from "node:timers/promises";
import { CallStream, UnsentError, type CallStreamOptions } from "../../wire/rpc/call-stream.js";
import { StreamLink } from "../../wire/rpc/stream-link.js";

/** Its batches leave only as a test takes them from `requests`, and no answer ever comes. */
function losingLink() {
  const link = { requests: undefined as unknown as AsyncIterator<string[]>, lose() {} };
  const lost = new Promise<never>((_, reject) => (link.lose = () => reject(new Error("the link is cut"))));
  const options: CallStreamOptions<string, string[], { tag: number }> = {
    async open(given) {
      link.requests = given[Symbol.asyncIterator]();
      return { cancel() {}, [Symbol.asyncIterator]: () => ({ next: () => lost }) };
    },
    encode: (batch) => batch.map(({ call }) => call),
    sizeOf: () => 0,
    onRetired() {},
  };
  return Object.assign(link, { options });
}

describe("a batched stream that is lost", () => {
  it("tells the calls that never left from those that may have, and sends none of them later", async () => {
    const link = losingLink();
    const stream = await CallStream.open(link.options);
    const isUnsent = (call: string) => stream.send(call, Infinity).catch((error) => error instanceof UnsentError);

    const written = isUnsent("written");
    assert.deepEqual((await link.requests.next()).value, ["written"]);
    const waiting = isUnsent("waiting");
    await turn();
    link.lose();
    assert.deepEqual(await Promise.all([written, waiting]), [false, true]);
    assert.equal(await isUnsent("late"), true);
    assert.equal((await link.requests.next()).done, true);
  });

  it("leaves a client in doubt only about the calls that left", async () => {
    const link = losingLink();
    const streams = new StreamLink(link.options);
    const written = streams.send("written", Infinity);
    await turn();
    assert.deepEqual((await link.requests.next()).value, ["written"]);
    const waiting = streams.send("waiting", Infinity);
    await turn();
    link.lose();
    assert.deepEqual([(await written).kind, (await waiting).kind], ["no-answer", "unsent"]);
  });
});
