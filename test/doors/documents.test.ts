import assert from "node:assert/strict";
import { generateKeyPair } from "../../core/identity/signature.js";
import { signProof } from "../../wire/token.js";
import { irreversible } from "../support/scenarios.js";
import { TestHost } from "../support/host.js";
import { until } from "../support/wait.js";
import { bearer, invokeDocument, jsonOf, post, postDocument, statusDocument } from "./support.js";

describe("the document door", () => {
  let host: TestHost;
  let shop, partner, slow, auth, release;
  let dispatched = 0;

  before(async () => {
    host = await TestHost.start();
    const pay = (input) => ({ input, receipt: ++dispatched });
    shop = await host.install(
      { pay: irreversible, slow: irreversible },
      { pay, slow: () => new Promise((done) => (release = done)) },
    );
    [partner, slow] = [await host.partner(shop, "pay"), await host.partner(shop, "slow")];
    auth = await bearer(partner.key, host.id);
  });
  beforeEach(() => (dispatched = 0));
  after(() => host.close());

  const send = (body: string | Buffer, headers = auth) => post(`${host.httpUrl}/v1/invoke`, headers, body);
  const textOf = (request) => JSON.stringify(invokeDocument(request));

  it("runs a call once, and gives the same record as gRPC", async () => {
    const request = partner.request({ text: "zażółć 😀" });
    const reply = await send(textOf(request), { ...auth, "content-type": "application/x-www-form-urlencoded" });
    const { output, outputDigest } = await partner.invoke(request);
    const result = {
      "schema/v": 1,
      "invocation/id": request.invocationId,
      "result/status": "retained",
      output: JSON.parse(output),
      "output/digest": outputDigest,
    };
    assert.deepEqual([reply.status, reply.headers["content-type"]], [200, "application/json"]);
    assert.deepEqual(jsonOf(reply), {
      schema: "package-capability-invoke-result.v1",
      outcome: "completed",
      "request/digest": request.requestDigest,
      ...result,
    });
    const status = jsonOf(await postDocument(host.httpUrl, auth, statusDocument(request)));
    assert.deepEqual(status, { schema: "package-capability-status-result.v1", status: "completed", ...result });
    assert.equal(dispatched, 1);
  });

  it("takes a file as an editor saves it for the same request", async () => {
    const request = partner.request({ b: 1, a: [2] });
    const saved = `\uFEFF${JSON.stringify(invokeDocument(request), null, "\t").replaceAll("\n", "\r\n")}\r\n`;
    const first = await send(saved, { ...auth, "transfer-encoding": "chunked" });
    assert.equal(jsonOf(first)["request/digest"], request.requestDigest);
    assert.deepEqual(await send(textOf(request)), first);
    assert.equal(dispatched, 1);
  });

  it("names the fault of a malformed or oversized document, and starts nothing", async () => {
    const document = invokeDocument(partner.request());
    const text = JSON.stringify(document);
    const huge = Buffer.alloc(8 * 1024 * 1024 + 1, " ");
    const cases: [string | Buffer, RegExp, object?][] = [
      ["", /not valid JSON/],
      [text.slice(0, -1), /not valid JSON/],
      ["[]", /object/],
      [Buffer.from(`\uFEFF${text}`, "utf16le"), /not UTF-8/],
      [JSON.stringify({ ...document, deadline: undefined }), /deadline/],
      [JSON.stringify({ ...document, caller: { kind: "component", ref: "shop" } }), /caller/],
      [text.replace("{", '{"deadline":"x",'), /repeated/],
      [JSON.stringify(statusDocument(partner.request())), /schema|issued-at/],
      [huge, /over 8388608 bytes/],
      [huge, /over 8388608 bytes/, { "transfer-encoding": "chunked" }],
    ];
    for (const [body, cause, headers] of cases) {
      const reply = await send(body, { ...auth, ...headers });
      assert.deepEqual([reply.status, jsonOf(reply).code], [400, "invalid_argument"]);
      assert.match(jsonOf(reply).message, cause);
    }
    const withInput = await postDocument(host.httpUrl, auth, {
      ...statusDocument(partner.request()),
      input: {},
    } as any);
    assert.match(jsonOf(withInput).message, /input/);
    assert.match((await post(`${host.httpUrl}/v1/invoke`, auth, "", { method: "GET" })).body, /POST/);
    assert.equal(dispatched, 0);
  });

  it("refuses input that canonical form would change, wherever else the document is wrong", async () => {
    const text = textOf(partner.request({ n: 1 }));
    for (const [input, detail] of [
      ['{"n":9007199254740993}', /\/n: the integer would change/],
      ['{"a\\r\\nx-evil: é":1,"a\\r\\nx-evil: é":2}', /repeated/],
      ["[".repeat(5000) + "]".repeat(5000), /nested/],
    ] as const) {
      const reply = await send(text.replace('{"n":1}', input));
      assert.equal(jsonOf(reply)["refusal/code"], "invalid-input");
      assert.match(reply.headers["onceward-detail"], detail);
      assert.equal(reply.headers["x-evil"], undefined);
    }
    assert.equal(dispatched, 0);
  });

  it("answers 401 to a token that is missing, forged, expired, too long-lived or for someone else", async () => {
    const [head, claims] = auth.authorization.split(".");
    const otherSignature = (await bearer(generateKeyPair(), host.id)).authorization.split(".")[2];
    const unsigned = Buffer.from('{"alg":"none"}').toString("base64url");
    const cases: [object, RegExp][] = [
      [{}, /needs the header/],
      [{ authorization: "Basic YTpi" }, /needs the header/],
      [{ authorization: "Bearer nonsense" }, /not valid/],
      [{ authorization: `${head}.${claims}.${otherSignature}` }, /signature/],
      [{ authorization: `Bearer ${unsigned}.${claims}.` }, /alg/],
      [await bearer(partner.key, generateKeyPair().did), /aud/],
      [await bearer(partner.key, host.id, Date.now() - 600_000), /exp/],
      [await bearer(partner.key, host.id, Date.now() + 3_600_000), /must expire within/],
      [
        { authorization: `Bearer ${await signProof({ key: partner.key }, host.id, "x", Date.now())}` },
        /another purpose/,
      ],
    ];
    for (const [headers, cause] of cases) {
      const reply = await send(textOf(partner.request()), headers);
      assert.deepEqual(
        [reply.status, jsonOf(reply).code, reply.headers["www-authenticate"]],
        [401, "unauthenticated", "Bearer"],
      );
      assert.match(jsonOf(reply).message, cause);
    }
    assert.equal(dispatched, 0);
  });

  it("tells a conflict's recorded times in headers, with which the caller gets its outcome", async () => {
    const first = await send(textOf(partner.request({ n: 1 }, { id: "reused", issuedAtMs: Date.now() - 5000 })));
    const again = invokeDocument(partner.request({ n: 1 }, { id: "reused" }));
    const conflict = await send(JSON.stringify(again));
    assert.equal(jsonOf(conflict)["refusal/code"], "invocation-id-conflict");
    const { "onceward-recorded-issued-at": issuedAt, "onceward-recorded-deadline": deadline } = conflict.headers;
    assert.deepEqual(await send(JSON.stringify({ ...again, "issued-at": issuedAt, deadline })), first);
    assert.equal(dispatched, 1);
  });

  it("waits for the outcome when a status query prefers that", async () => {
    const request = slow.request();
    const headers = await bearer(slow.key, host.id);
    const ask = async (prefer?: string) =>
      jsonOf(await postDocument(host.httpUrl, { ...headers, ...(prefer && { prefer }) }, statusDocument(request)))
        .status;
    assert.equal(await ask("wait=20"), "not-found");
    const running = slow.invoke(request);
    await until("the provider has the call", () => release);
    const waiting = ask("respond-async, wait=20");
    assert.deepEqual([await ask(), await ask("wait=1")], ["started", "started"]);
    release({});
    assert.equal(await waiting, "completed");
    await running;
  });
});
