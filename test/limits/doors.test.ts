import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { gzipSync } from "node:zlib";
import { create, toBinary } from "@bufbuild/protobuf";
import { generateKeyPair } from "../../core/identity/signature.js";
import { AdmissionService, InvokeRequestSchema } from "../../wire/gen/onceward/v1/admission_pb.js";
import { GatewayService } from "../../wire/gen/onceward/v1/gateway_pb.js";
import { LifecycleService } from "../../wire/gen/onceward/v1/lifecycle_pb.js";
import { ProviderService } from "../../wire/gen/onceward/v1/provider_pb.js";
import { bearer, invokeDocument, jsonOf, post, viaConnect } from "../doors/support.js";
import { gist } from "../support/caller.js";
import { Cluster } from "../support/cluster.js";
import { apiKeyOf, grant } from "../support/granting.js";
import { capabilityOf } from "../support/operator.js";
import { GatewayDesk } from "../support/tenant.js";
import { until } from "../support/wait.js";
import {
  connectHttp2,
  emptyItems,
  filled,
  framed,
  mebibyte,
  openCall,
  pathOf,
  sendGrpc,
  times,
  withMember,
} from "./hostile.js";

const { invoke, invokeStream, listCapabilities } = AdmissionService.method;
const heapMibMax = 256;
/** The heap's cap does not cover buffers. Without the limits, these tests would have it hold over 1 GiB. */
const residentMibMax = 800;

describe("a host whose memory is capped", function () {
  this.timeout(120_000);
  let cluster: Cluster, desk: GatewayDesk, built, partner, tenant, httpUrl: string, known, stranger, plain;
  let slowClients: Record<string, Promise<unknown>>;

  const grpc = (method, headers: object, message: Buffer) =>
    sendGrpc(cluster.address, pathOf(method), headers, framed(message));
  const documentWith = (input: string) => withMember(invokeDocument(partner.request()), "input", input);
  const socketTo = (url: string) => connect(Number(new URL(url).port), "127.0.0.1").on("error", () => undefined);
  const closed = (socket) => new Promise((resolve) => socket.on("close", resolve));
  const head = (headers: Record<string, unknown>, line = "POST /v1/invoke HTTP/1.1") =>
    [line, ...Object.entries(headers).map(([name, value]) => `${name}: ${String(value)}`), "", ""].join("\r\n");

  before(async () => {
    cluster = await Cluster.start({ replicas: "up", flags: { redisUrl: undefined } });
    const [host] = cluster.members;
    host!.env.NODE_OPTIONS = `--max-old-space-size=${heapMibMax}`;
    await host!.restart();
    await until("the operator is connected", () => cluster.operator.lifecycle.getHost({}));
    httpUrl = host!.httpUrl;
    const answer = async ({ pad = 0, pauseMs = 0 }) => {
      await new Promise((resolve) => setTimeout(resolve, pauseMs));
      return { pad: "x".repeat(pad) };
    };
    built = await cluster.install(
      { run: { budget: { concurrencyMax: 4096, timeoutMs: 60_000 } }, small: { budget: { requestBytesMax: 1000 } } },
      { run: answer, small: answer },
    );
    partner = await cluster.partner(built, "run");
    [known, stranger] = [await bearer(partner.key, cluster.id), await bearer(generateKeyPair(), cluster.id)];
    await until("calls complete", async () => gist(await partner.invoke(partner.request())) === "completed");
    await grant(cluster, "partner acme", [capabilityOf(built, "run")]);
    plain = { authorization: `Bearer ${await apiKeyOf(cluster, "partner acme")}` };
    desk = new GatewayDesk(cluster);
    await desk.build([capabilityOf(built, "run")]);
    tenant = await desk.tenant();
  });
  afterEach(async () => {
    assert.ok(cluster.members[0]!.serving, cluster.members[0]!.output);
    assert.equal(gist(await partner.invoke(partner.request())), "completed");
    if (process.platform !== "linux") return;
    const [, peakKib] = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${cluster.members[0]!.pid}/status`, "utf8"))!;
    assert.ok(Number(peakKib) / 1024 < residentMibMax, `it has held ${peakKib} KiB`);
  });
  after(async () => {
    desk?.close();
    await cluster?.close();
  });

  it("makes the oldest unfinished requests give way, on both ports, and serves a large call meanwhile", async () => {
    const part = Buffer.alloc(7 * mebibyte);
    const session = connectHttp2(cluster.address);
    const sockets = times(70, () => socketTo(httpUrl));
    const told: string[] = [];
    for (const socket of sockets) {
      const { stream, ended } = openCall(session, pathOf(invoke));
      void ended.then((status) => told.push(status));
      stream.write(framed(Buffer.alloc(0), 8 * mebibyte));
      await Promise.race([new Promise((resolve) => stream.write(part, resolve)), ended]);
      socket.on("data", (data) => told.push(String(data)));
      socket.write(head({ host: "a", ...stranger, "content-length": 8 * mebibyte }));
      await new Promise((resolve) => socket.write(part, resolve));
    }
    assert.equal(gist(await partner.invoke(partner.request({ text: "x".repeat(1_000_000) }))), "completed");
    for (const refusal of [/^8 the server holds too many unfinished requests/, /^HTTP\/1.1 429/])
      await until(`one is told ${refusal}`, () => told.some((words) => refusal.test(words)));
    session.destroy();
    for (const socket of sockets) socket.destroy();
  });

  // They wait out their time while the tests below run, and the last one looks at what became of them.
  it("serves others while slow clients hang on", async () => {
    const saying = (url: string, text: string) => {
      const socket = socketTo(url).resume();
      socket.write(text);
      return socket;
    };
    const saidTo = async (socket, words: RegExp) => assert.match(String(await once(socket, "data")), words);
    const trickle = saying(httpUrl, head({ host: "a", ...stranger, "content-length": 1000 }));
    const dripping = setInterval(() => trickle.write(" "), 500);

    const deaf = socketTo(httpUrl).pause();
    for (const request of times(24, () => partner.request({ pad: 1_000_000 }))) {
      const body = JSON.stringify(invokeDocument(request));
      deaf.write(head({ host: "a", ...known, "content-length": body.length }) + body);
    }
    // Only a write can tell a socket that does not read that it was closed. Blank lines before a request are ignored.
    const probing = setInterval(() => deaf.write("\r\n"), 500);

    const session = connectHttp2(cluster.address);
    const sending = (method, headers: object, bytes: Buffer) => {
      const call = openCall(session, pathOf(method), headers);
      call.stream.write(bytes);
      return call;
    };
    const half = framed(Buffer.alloc(10), 100);
    const large = toBinary(InvokeRequestSchema, create(InvokeRequestSchema, partner.request({ pad: 1_000_000 })));
    const unread = sending(invoke, known, framed(large)).stream.end();
    const leftOpen = sending(invokeStream, {}, Buffer.alloc(0)).stream;
    const reset = (stream) => until("it is reset", () => stream.closed, 100_000);
    const patient = partner.invoke(partner.request({ pauseMs: 23_000 }, { timeoutMs: 60_000 }));
    slowClients = {
      silent: closed(saying(httpUrl, "")),
      "half of its headers": closed(saying(httpUrl, "POST /v1/invoke HTTP/1.1\r\n")),
      "half of a plain call's body": saidTo(
        saying(httpUrl, `${head({ host: "a", ...plain, "content-length": 9 }, "POST /v1/calls/run HTTP/1.1")}{`),
        /^HTTP\/1.1 429[^]*too slowly/,
      ),
      "a trickling body": closed(trickle).finally(() => clearInterval(dripping)),
      "unread answers": closed(deaf).finally(() => clearInterval(probing)),
      "no gRPC message": sending(invoke, {}, Buffer.alloc(0)).ended.then((end) => assert.match(end, /^4 .*slowly/)),
      "half a gRPC message": sending(invoke, {}, half).ended.then((end) => assert.match(end, /^4 .*slowly/)),
      "half a batch": sending(invokeStream, stranger, half).ended,
      "an unread gRPC answer": reset(unread),
      "a refused stream left open": reset(leftOpen),
      "a caller who only waits for a slow call": patient.then((answer) => assert.equal(gist(answer), "completed")),
    };
    void Promise.allSettled(Object.values(slowClients)).then(() => session.destroy());
    assert.equal(gist(await partner.invoke(partner.request())), "completed");
  });

  it("outlives requests that make its libraries throw", async () => {
    const line = `POST ${pathOf(invoke)}`;
    for (const text of [head({}, `${line} HTTP/1.0`), head({ host: "a b[" }, `${line} HTTP/1.1`)]) {
      const socket = socketTo(httpUrl);
      socket.write(text);
      assert.match(String(await once(socket, "data")), /^HTTP\/1.1 415/);
      socket.destroy();
    }
    const part = (text: string) => Buffer.from(text).toString("base64url");
    const token = `${part('{"alg":"EdDSA","crit":["\\ud800"]}')}.${part(JSON.stringify({ iss: cluster.id }))}.AA`;
    assert.match(await grpc(invoke, { authorization: `Bearer ${token}` }, Buffer.alloc(0)), /^16 /);
  });

  const run = (key: string, body: string) =>
    head(
      { ...plain, host: "a", "idempotency-key": key, "content-length": body.length },
      "POST /v1/calls/run HTTP/1.1",
    ) + body;

  it("answers 128 requests that are sent ahead on one connection, and closes one that has more", async () => {
    const socket = socketTo(httpUrl);
    let received = "";
    socket.on("data", (chunk) => (received += chunk));
    const sendAhead = (count: number) =>
      socket.write(head({ host: "a" }, "GET /v1/openapi.json HTTP/1.1").repeat(count));
    for (const total of [128, 256]) {
      sendAhead(128);
      await until("each is answered", () => received.split("HTTP/1.1 401").length - 1 === total);
    }
    const closing = closed(socket);
    socket.write(run("ahead", '{"pauseMs":2000}'));
    sendAhead(128);
    await closing;
    assert.doesNotMatch(received, /HTTP\/1.1 200/);
  });

  it("starts a request that was sent ahead only when the one before it has been answered", async () => {
    const socket = socketTo(httpUrl);
    let received = "";
    socket.on("data", (chunk) => (received += chunk));
    // Side by side, the read would find the call absent or still running.
    socket.write(
      run("in-turn", '{"pauseMs":300}') + head({ ...plain, host: "a" }, "GET /v1/calls/run/in-turn HTTP/1.1"),
    );
    const statuses = () => [...received.matchAll(/HTTP\/1.1 (\d+)/g)].map(([, status]) => status);
    await until("both are answered", () => statuses().length === 2);
    assert.deepEqual(statuses(), ["200", "200"]);
    socket.destroy();
  });

  it("reads a long body that is sent ahead at once, so that it cannot time out behind a slow call", async () => {
    const socket = socketTo(httpUrl);
    socket.write(run("slow-ahead", '{"pauseMs":4000}') + run("long-behind", "{}".padEnd(200_000)));
    const isFound = async () => (await fetch(`${httpUrl}/v1/calls/run/long-behind`, { headers: plain })).status === 200;
    await until("the second has run", isFound);
    assert.equal(socket.bytesRead, 0, "it had waited for the first");
    socket.destroy();
  });

  it("asks for a token before it reads an HTTP body", async () => {
    for (const path of ["/v1/invoke", "/v1/calls/run", "/mcp", pathOf(invoke)]) {
      const socket = socketTo(httpUrl);
      const headers = { host: "a", "content-type": "application/json", "content-length": 1000 };
      socket.write(head(headers, `POST ${path} HTTP/1.1`));
      assert.match(String(await once(socket, "data")), /^HTTP\/1.1 401/, path);
      socket.destroy();
    }
  });

  it("refuses millions of empty items, at any depth and in any encoding", async () => {
    const tooMany = /32768 fields at most/;
    assert.match(await grpc(invokeStream, stranger, emptyItems(2, 4_000_000)), tooMany);
    assert.match(await grpc(listCapabilities, stranger, emptyItems(1, 4_000_000)), tooMany);
    assert.match(await grpc(GatewayService.method.decideAndExecuteStream, stranger, emptyItems(1, 4_000_000)), tooMany);
    const target = Buffer.concat([Buffer.of(0x0a, 0x80, 0x80, 0x80, 0x02), emptyItems(9, 2 * mebibyte)]);
    assert.match(await grpc(invoke, stranger, target), tooMany);
    assert.match(
      await grpc(AdmissionService.method.compensate, stranger, emptyItems(1, 4_000_000)),
      /^7 only the host's/,
    );
    const provider = [built.provider.address, pathOf(ProviderService.method.channel)] as const;
    const toProvider = await bearer(generateKeyPair(), built.provider.key.did);
    assert.match(await sendGrpc(...provider, toProvider, framed(emptyItems(2, 4_000_000))), /^7 only the host's/);

    const bodies = {
      "application/proto": emptyItems(1, 4_000_000),
      "application/grpc-web+proto": framed(emptyItems(1, 4_000_000)),
      "application/json": `{"passports":[${filled(7 * mebibyte, () => '""')}]}`,
    };
    for (const [type, body] of Object.entries(bodies)) {
      const reply = await post(httpUrl + pathOf(listCapabilities), { ...stranger, "content-type": type }, body);
      assert.match(decodeURI(reply.body), tooMany, type);
    }
  });

  it("refuses compression, a message over 8 MiB, a long batch and a flood of reflection", async () => {
    const bomb = framed(gzipSync(Buffer.alloc(8 * mebibyte))).fill(1, 0, 1);
    const bombs = Buffer.concat(times(200, () => bomb));
    assert.match(await sendGrpc(cluster.address, pathOf(invoke), { "grpc-encoding": "gzip" }, bombs), /^12 .*compress/);
    const headers = { ...stranger, "content-type": "application/proto", "content-encoding": "gzip" };
    assert.equal((await post(httpUrl + pathOf(invoke), headers, bomb.subarray(5))).status, 501);
    assert.equal((await post(`${httpUrl}/v1/calls/run`, plain, Buffer.alloc(8 * mebibyte + 1))).status, 413);
    assert.match(await grpc(invoke, stranger, Buffer.alloc(8 * mebibyte + 1)), /^8 .*larger than max/);
    assert.match(await grpc(invokeStream, stranger, emptyItems(2, 1025)), /1024 calls at most/);
    const reflection = "/grpc.reflection.v1.ServerReflection/ServerReflectionInfo";
    assert.match(
      await sendGrpc(cluster.address, reflection, {}, framed(emptyItems(7, 1_000_000))),
      /8192 bytes at most/,
    );
  });

  it("refuses JSON that is too long, too dense or too deep, through every door", async () => {
    const agent = { authorization: `Bearer ${await tenant.agentToken()}`, "content-type": "application/json" };
    const workload = await bearer(tenant.key, cluster.id);
    const cases: [text: string, cause: RegExp, toAgent?: RegExp][] = [
      [`[${filled(1.5 * mebibyte, () => "{}")}]`, /more than 131072 objects and arrays/, /more than 131072 characters/],
      [`[${filled(1.5 * mebibyte, () => "1")}]`, /more than 1114112 characters/, /more than 131072 characters/],
      [`${"[".repeat(300)}${"]".repeat(300)}`, /more than 256 levels/],
      [`"${"x".repeat(5 * mebibyte)}"`, /more than 4259840 characters/, /over 2097152 bytes/],
    ];
    for (const [text, cause, toAgent = cause] of cases) {
      const answer = await partner.invoke(partner.request(text));
      assert.equal(gist(answer), "invalid-input");
      assert.match(answer.detail, new RegExp(`${cause.source}|more than 1048576 bytes`));
      const { body, headers } = await post(`${httpUrl}/v1/invoke`, known, documentWith(text));
      assert.match(body + headers["onceward-detail"], cause);
      const problem = jsonOf(await post(`${httpUrl}/v1/calls/run`, plain, text));
      assert.deepEqual([problem.status, problem.detail], [400, answer.detail]);
      assert.match((await post(`${httpUrl}/mcp`, agent, text)).body, toAgent);
      assert.match((await viaConnect(httpUrl, workload, GatewayService.method.decide, { request: text })).body, cause);
      const act = await viaConnect(httpUrl, stranger, LifecycleService.method.submit, { act: text });
      assert.match(jsonOf(act).rejection, /at most 16384 bytes|more than 256 levels/);
    }
  });

  it("leaves a long input unread if it is a stranger's or cannot fit, and takes a batch of those that can", async () => {
    const unparsable = `[${filled(200_000, () => "1")}`;
    const small = await cluster.partner(built, "small");
    assert.match((await small.invoke(small.request(unparsable))).detail, /more than 1000 bytes/);
    assert.equal(gist(await small.invoke(small.request(`{${" ".repeat(200_000)}}`))), "completed");
    assert.equal(gist(await cluster.caller().invoke(partner.request(unparsable))), "unavailable");
    const client = partner.sdk();
    const rows = times(40_000, (at) => ({ b: at, a: "x" }));
    const results = await Promise.all(times(8, (at) => client.call("run", { rows }, { id: `rows-${at}` })));
    assert.deepEqual(new Set(results.map(gist)), new Set(["completed"]));
  });

  it("takes 1 MiB of objects whose names are all different, or are large indices, also through the gateway", async () => {
    for (const make of [(at: number) => `{"k${at.toString(36)}":1}`, () => '{"1000":1}']) {
      const input = { all: JSON.parse(`[${filled(mebibyte - 100, make)}]`) };
      assert.equal(gist(await partner.invoke(partner.request(input))), "completed");
      const { client } = tenant;
      const decided = await client.decide(await client.request("shop.run", input, { id: make(0) }));
      assert.equal((await client.execute(decided)).outcome, "executed");
    }
  });

  it("gives a tenant a long response under its digest, at once and when it asks again", async () => {
    const first = await tenant.client.call("shop.run", { pad: 100_000 }, { id: "long" });
    const again = await tenant.client.call("shop.run", { pad: 100_000 }, { id: "long" });
    for (const { response } of [first, again]) assert.deepEqual(response, { pad: "x".repeat(100_000) });
  });

  it("serves a crowd of new callers among as many with forged passports", async () => {
    const { operator } = cluster;
    const keys = times(1000, generateKeyPair);
    const passports = keys.map(({ did }) => operator.signPassport(did, capabilityOf(built, "run")));
    const issued = passports.filter((_, at) => at % 2 === 0).map((passport) => ({ passport }));
    await operator.act({ kind: "issue-passports", passports: issued });
    const answers = keys.map(async (key, at) => {
      const passport = at % 2 === 0 ? passports[at] : { ...passports[at], signature: passports[0]!.signature };
      const document = JSON.stringify(invokeDocument(partner.request({}, { passport, timeoutMs: 60_000 })));
      return jsonOf(await post(`${httpUrl}/v1/invoke`, await bearer(key, cluster.id), document)).outcome;
    });
    assert.deepEqual(
      await Promise.all(answers),
      keys.map((_, at) => (at % 2 === 0 ? "completed" : "refused")),
    );
  });

  it("has dropped every slow client by now", async () => {
    const waiting = new Set(Object.keys(slowClients));
    const ending = Object.entries(slowClients).map(([name, ended]) => ended.finally(() => waiting.delete(name)));
    await until("all have ended", () => assert.deepEqual([...waiting], []) ?? true, 60_000);
    await Promise.all(ending);
  });
});
