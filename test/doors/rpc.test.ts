import assert from "node:assert/strict";
import { PassThrough } from "node:stream";
import { createClient } from "@connectrpc/connect";
import { createConnectTransport, createGrpcTransport, createGrpcWebTransport } from "@connectrpc/connect-node";
import { generateKeyPair } from "../../core/identity/signature.js";
import { decodeAnswer } from "../../wire/answer.js";
import { AdmissionService } from "../../wire/gen/onceward/v1/admission_pb.js";
import { LifecycleService } from "../../wire/gen/onceward/v1/lifecycle_pb.js";
import { certifyService, signToken, tokenLifeMs } from "../../wire/token.js";
import { irreversible } from "../support/scenarios.js";
import { gist } from "../support/caller.js";
import { certifiedServices, TestHost } from "../support/host.js";
import { until } from "../support/wait.js";
import { bearer, jsonOf, post, viaConnect, viaGrpc } from "./support.js";

describe("the RPC doors", () => {
  let host: TestHost;
  let partner, headers, release;
  let dispatched = 0;

  before(async () => {
    host = await TestHost.start();
    const pay = ({ hold }) => (dispatched++, hold ? new Promise((done) => (release = done)) : { receipt: dispatched });
    partner = await host.partner(await host.install({ pay: irreversible }, { pay }), "pay");
    headers = await bearer(partner.key, host.id);
  });
  beforeEach(() => (dispatched = 0));
  after(() => host.close());

  const grpc = () => createGrpcTransport({ baseUrl: host.address, idleConnectionTimeoutMs: 100 });
  const transports = {
    "Connect JSON": () => createConnectTransport({ baseUrl: host.httpUrl, httpVersion: "1.1", useBinaryFormat: false }),
    "gRPC-Web": () => createGrpcWebTransport({ baseUrl: host.httpUrl, httpVersion: "1.1" }),
    gRPC: grpc,
  };

  for (const [name, transport] of Object.entries(transports)) {
    it(`serve a generated client over ${name}, from the one journal`, async () => {
      const client = createClient(AdmissionService, transport());
      const request = partner.request();
      const answer = decodeAnswer((await client.invoke(request, { headers })).answer);
      assert.deepEqual([gist(answer), answer], ["completed", await partner.invoke(request)]);
      assert.deepEqual(decodeAnswer((await client.status(request, { headers })).answer), answer);
      await assert.rejects(client.invoke(partner.request()), /unauthenticated/);
      await assert.rejects(client.invoke({}, { headers }), /invalid_argument.*no target/);
      await assert.rejects(
        client.invoke(partner.request("x".repeat(8 * 1024 * 1024)), { headers }),
        /resource_exhausted/,
      );
      assert.equal(dispatched, 1);
    });
  }

  it("refuse a misspelt member in Connect JSON, and do not drop it", async () => {
    const { requestDigest: _, target, ...call } = partner.request();
    const body = JSON.stringify({ ...call, target: { ...target, useReff: "x" } });
    const json = { ...headers, "content-type": "application/json" };
    const reply = await post(`${host.httpUrl}/onceward.v1.AdmissionService/Invoke`, json, body);
    assert.deepEqual([reply.status, dispatched], [400, 0]);
    assert.match(jsonOf(reply).message, /useReff/);
  });

  it("keep internal methods for the services that each lists", async () => {
    const { journal, lifecycle } = await certifiedServices(host.founders);
    const key = generateKeyPair();
    const foreign = { key, certificate: await certifyService(generateKeyPair(), "lifecycle", key.did) };
    const codeFor = async (identity, method) => {
      const authorization = `Bearer ${await signToken(identity, host.id, Date.now())}`;
      const { code } = jsonOf(await viaConnect(host.httpUrl, { authorization }, method, {}));
      return [code, (await viaGrpc(host.address, { authorization }, method, {})).headers["grpc-status"]];
    };
    const { compensate } = AdmissionService.method;
    const denied = ["permission_denied", "7"];
    for (const method of [compensate, LifecycleService.method.readLog, LifecycleService.method.getPackage]) {
      assert.deepEqual(await codeFor({ key: host.founders.operator }, method), denied);
      assert.deepEqual(await codeFor({ key: lifecycle.key }, method), denied);
      assert.deepEqual(await codeFor(foreign, method), ["unauthenticated", "16"]);
      assert.deepEqual(await codeFor({ key, certificate: lifecycle.certificate }, method), ["unauthenticated", "16"]);
    }
    assert.deepEqual(await codeFor(journal, compensate), denied);
    assert.deepEqual(await codeFor(lifecycle, compensate), ["failed_precondition", "9"]);
  });

  describe("on a stream", () => {
    function open(auth = headers) {
      const batches = new PassThrough({ objectMode: true });
      const answers = new Map<number, string>();
      const ended = (async () => {
        for await (const batch of createClient(AdmissionService, grpc()).invokeStream(batches, { headers: auth })) {
          for (const { tag, answer } of batch.answers) answers.set(tag, gist(decodeAnswer(answer)));
        }
      })();
      const send = (...calls: object[]) => batches.write({ targets: [partner.request().target], calls });
      return { send, answers, ended, end: () => batches.end() };
    }
    const call = (tag: number, request = partner.request()) => ({ ...request, tag, target: 0, requestDigest: "" });

    it("answer each call and status query by its tag, and one bad call spoils no other", async () => {
      const stream = open();
      const request = partner.request();
      stream.send(call(7, request), call(8, partner.request("{")));
      await until("both are answered", () => stream.answers.size === 2);
      stream.send({ ...call(9, request), input: "", requestDigest: request.requestDigest });
      stream.end();
      await stream.ended;
      assert.deepEqual(Object.fromEntries(stream.answers), { 7: "completed", 8: "invalid-input", 9: "completed" });
      assert.equal(dispatched, 1);
    });

    it("start none of a malformed batch, and still answer the batch before it", async () => {
      const malformed: [object[], RegExp][] = [
        [[{ ...call(3), target: 1 }], /no target/],
        [[{ ...call(3), requestDigest: partner.request().requestDigest }], /carries no input/],
        [Array.from({ length: 1024 }, (_, at) => call(3 + at)), /1024 calls at most/],
      ];
      for (const [calls, cause] of malformed) {
        const stream = open();
        stream.send(call(1));
        stream.send(call(2), ...calls);
        await assert.rejects(stream.ended, cause);
        assert.deepEqual([...stream.answers], [[1, "completed"]]);
      }
      assert.equal(dispatched, malformed.length);
    });

    it("take no call once its token has expired, and answer those already started", async () => {
      const expiresAtMs = Date.now() + 4000;
      const stream = open(await bearer(partner.key, host.id, expiresAtMs - tokenLifeMs));
      stream.send(call(1, partner.request({ hold: true })));
      await until("the token has expired", () => dispatched === 1 && Date.now() > expiresAtMs);
      const late = partner.request();
      stream.send(call(2, late));
      assert.equal(gist(await partner.status(late)), "not-found");
      release({});
      await stream.ended.finally(stream.end);
      assert.deepEqual([[...stream.answers], dispatched], [[[1, "completed"]], 1]);
    });
  });
});
