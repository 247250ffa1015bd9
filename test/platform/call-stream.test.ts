import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, type ServerHttp2Stream } from "node:http2";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep, setImmediate as turn } from "node:timers/promises";
import { generateKeyPair } from "../../core/identity/signature.js";
import { AdmissionService } from "../../wire/gen/onceward/v1/admission_pb.js";
import { CallStream, UnsentError, type CallStreamOptions, type Tagged } from "../../wire/rpc/call-stream.js";
import { dial } from "../../wire/rpc/dial.js";
import { StreamLink } from "../../wire/rpc/stream-link.js";
import { until } from "../support/wait.js";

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

  it("counts one batch at most as written that gRPC could not send to a server which had stopped reading", async () => {
    const server = createServer({ settings: { initialWindowSize: 0 } }).listen(0, "127.0.0.1");
    const streams: ServerHttp2Stream[] = [];
    server.on("stream", (stream) => {
      streams.push(stream.on("error", () => undefined));
      stream.respond({ ":status": 200, "content-type": "application/grpc" });
    });
    await once(server, "listening");
    const key = generateKeyPair();
    const address = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    const connection = dial({ address, identity: { key }, peer: { kind: "host", host: key.did } });
    let batches = 0;
    const link = new StreamLink({
      open: connection.stub(AdmissionService).invokeStream,
      encode: (batch: Tagged<string>[]) => (batches++, { calls: batch.map(({ tag, call }) => ({ tag, input: call })) }),
      sizeOf: () => 0,
      onRetired() {},
    });
    const deliveries = [link.send("{}", Infinity)];
    await until("the first batch has left", () => batches > 0);
    for (let sent = 0; sent < 10; sent++) deliveries.push((await sleep(10), link.send("{}", Infinity)));
    await sleep(10);
    streams[0]!.session!.destroy();
    const kinds = (await Promise.all(deliveries)).map(({ kind }) => kind);
    connection.close();
    server.close();
    assert.deepEqual(kinds, ["no-answer", ...Array(10).fill("unsent")]);
  });
});
