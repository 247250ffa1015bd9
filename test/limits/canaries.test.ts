import assert from "node:assert/strict";
import pg from "pg";
import { generateKeyPair, toPem } from "../../core/identity/signature.js";
import { AdmissionService } from "../../wire/gen/onceward/v1/admission_pb.js";
import { GatewayService } from "../../wire/gen/onceward/v1/gateway_pb.js";
import { LifecycleService } from "../../wire/gen/onceward/v1/lifecycle_pb.js";
import { bearer, invokeDocument, post, postDocument, viaConnect, viaGrpc, viaGrpcWeb } from "../doors/support.js";
import { sendJson, startApi } from "../support/http-api.js";
import { gist } from "../support/caller.js";
import { Cluster } from "../support/cluster.js";
import { capabilityOf } from "../support/operator.js";
import { GatewayDesk, verdictOf } from "../support/tenant.js";
import { until } from "../support/wait.js";
import { framed, pathOf, sendGrpc } from "./hostile.js";

const payload = "canary-in-a-payload";
const secret = "canary-in-a-secret";
const { invoke } = AdmissionService.method;

describe("canary values, sent through every door into every kind of failure", function () {
  this.timeout(120_000);
  let cluster: Cluster, desk: GatewayDesk, api, sql: pg.Client;
  const canaries = [payload, secret];
  /** Every answer, none of which is a call's output. */
  const told: unknown[] = [];
  const outcomes = new Set<string>();
  let log = "";
  let draining: NodeJS.Timeout;

  function assertClean(where: string, text: string, sought = canaries) {
    for (const canary of sought) {
      const at = Math.max(text.indexOf(canary), text.indexOf(Buffer.from(canary).toString("hex")));
      assert.equal(at, -1, `${where} holds a canary: ${text.slice(Math.max(0, at - 300), at + 100)}`);
    }
  }
  async function tokenOf(...given: Parameters<typeof bearer>) {
    const headers = await bearer(...given);
    canaries.push(headers.authorization.split(".")[2]!);
    return headers;
  }
  function drainLog() {
    const [host] = cluster.members;
    [log, host!.output] = [log + host!.output, ""];
  }

  const behaviours = {
    fine: () => ({}),
    throws: () => Promise.reject({ request: payload }),
    breaks: () => ({ leaked: payload }),
    floods: () => ({ leaked: payload.repeat(100) }),
    hangs: () => new Promise(() => {}),
  };
  const inputs = [
    ...Object.keys(behaviours).map((does) => ({ does, text: payload })),
    { does: payload },
    { does: "fine", text: [payload] },
    { does: "fine", text: payload.repeat(1000) },
  ];
  const unreadable = [`{"text":"${payload}"`, `${payload}`, `{"text":"${payload}","text":1}`, `["${payload}\\ud800"]`];

  async function install() {
    const budget = { timeoutMs: 3000, requestBytesMax: 4096, responseBytesMax: 1024, concurrencyMax: 64 };
    const effects = { row: "irreversible-external" };
    const properties = { does: { enum: Object.keys(behaviours) }, text: { type: "string" } };
    const input = { method: "POST", path: "/{to}", params: { to: "${input.does}" }, query: { q: "${input.text}" } };
    const steps = [
      { call: "http.request", input: { ...input, body: { $eval: "input" } }, as: "reply" },
      { if: "input.does == 'breaks'", let: { missing: { $eval: "reply[input.text].a" } } },
      { if: "input.does == 'floods'", let: { sum: { $eval: "fromNow(input.text)" } } },
    ];
    const files = {
      "input.json": { type: "object", properties },
      "output.json": { type: "object", properties: { leaked: { type: "integer" } } },
      "flow.json": { steps, output: {} },
    };
    const headers = { authorization: { secret: "API_KEY", prefix: "Bearer " } };
    return cluster.install(
      { run: { effects, budget }, relay: { effects, budget: { ...budget, timeoutMs: 30_000 }, flow: "flow.json" } },
      { run: ({ does }: any) => behaviours[does]() },
      { files },
      { base: { "http.request": { origins: { [api.origin]: { headers } } } } },
    );
  }

  async function throughAdmission(built, name: string) {
    const { httpUrl } = cluster.members[0]!;
    const partner = await cluster.partner(built, name);
    const holder = await cluster.holder(built, name, { "/does": "fine" });
    const headers = await tokenOf(partner.key, cluster.id);
    const client = partner.sdk();
    const sent = inputs.flatMap((input, at) => [
      postDocument(httpUrl, headers, invokeDocument(partner.request(input))),
      viaConnect(httpUrl, headers, invoke, partner.request(input)),
      viaGrpcWeb(httpUrl, headers, invoke, partner.request(input)),
      holder.invoke(holder.request(input)),
      partner.invoke(partner.request(input, { id: "shared" })),
      partner.invoke(partner.request(input, { issuedAtMs: 0 })),
      cluster.caller().invoke(partner.request(input)),
      client.call(name, input, { id: `sdk-${at}`, waitMs: 0 }),
    ]);
    for (const text of unreadable) sent.push(partner.invoke(partner.request(text)));
    for (const text of unreadable) sent.push(holder.invoke(holder.request({}, { passport: text })));
    for (const answer of await Promise.all(sent)) {
      told.push(answer);
      outcomes.add(gist(answer));
    }
    return partner;
  }

  async function throughGateway(built) {
    const { httpUrl } = cluster.members[0]!;
    await desk.build([capabilityOf(built, "run")]);
    const tenant = await desk.tenant();
    const token = await tenant.agentToken();
    canaries.push(token);
    const accept = "application/json, text/event-stream";
    const mcp = (text: string, shown = token) =>
      post(`${httpUrl}/mcp`, { authorization: `Bearer ${shown}`, "content-type": "application/json", accept }, text);
    const call = (input: unknown) =>
      JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "shop__run", arguments: input } });
    const results = await Promise.all(
      inputs.map((input, at) => tenant.client.call("shop.run", input, { id: `call-${at}` })),
    );
    for (const result of results) outcomes.add(verdictOf(result));
    const workload = await tokenOf(tenant.key, cluster.id);
    const others = [
      ...[...inputs.map(call), call(payload), ...unreadable].map((text) => mcp(text)),
      mcp(call({}), secret),
      ...unreadable.map((request) => viaConnect(httpUrl, workload, GatewayService.method.decide, { request })),
    ];
    told.push(results, await Promise.all(others));
  }

  async function throughTransports() {
    const { httpUrl } = cluster.members[0]!;
    const stranger = generateKeyPair();
    const good = await tokenOf(stranger, cluster.id);
    const bad = [
      await tokenOf(stranger, cluster.id, 0),
      await tokenOf(stranger, stranger.did),
      { authorization: `Bearer ${secret}` },
      { authorization: `Bearer ${secret}é` },
      { authorization: `Basic ${secret}` },
    ];
    for (const headers of bad) {
      told.push(
        await post(`${httpUrl}/v1/invoke`, headers, payload),
        await viaGrpc(cluster.address, headers, invoke, {}),
      );
    }
    const json = { ...good, "content-type": "application/json" };
    for (const text of [...unreadable, `{"input":{"text":"${payload}"}}`, `{"target":"${payload}"}`]) {
      for (const path of ["/v1/invoke", "/v1/status", pathOf(invoke)])
        told.push(await post(httpUrl + path, json, text));
      told.push(await sendGrpc(cluster.address, pathOf(invoke), good, framed(Buffer.from(text))));
      told.push(await viaConnect(httpUrl, good, LifecycleService.method.submit, { act: text }));
    }
  }

  before(async () => {
    cluster = await Cluster.start({ replicas: "up", flags: { logLevel: "debug" } });
    const [host] = cluster.members;
    host!.env.ONCEWARD_SECRET_API_KEY = secret;
    await host!.restart();
    draining = setInterval(drainLog, 5);
    await until("the operator is connected", () => cluster.operator.lifecycle.getHost({}));
    const { operator, services } = cluster.founders;
    canaries.push(...[operator, ...Object.values(services)].map((key) => toPem(key).split("\n")[1]!));
    sql = new pg.Client(cluster.databaseUrl);
    await sql.connect();
    desk = new GatewayDesk(cluster);
    api = await startApi(({ url, headers, body }, response) => {
      if (/^\/(throws|hangs)/.test(url)) response.destroy();
      else sendJson(response, 500, { seen: headers.authorization, body });
    });

    const built = await install();
    const partner = await throughAdmission(built, "run");
    await throughAdmission(built, "relay");
    await throughGateway(built);
    await throughTransports();

    // The database's own errors quote the row that it refused.
    await sql.query("ALTER TABLE journal.calls ADD CONSTRAINT closed CHECK (false) NOT VALID");
    const refusedByDatabase = partner.invoke(partner.request(inputs[0], { timeoutMs: 2000 })).catch(String);
    await until("the failure is logged", () => log.includes("check constraint"));
    await sql.query("ALTER TABLE journal.calls DROP CONSTRAINT closed");
    told.push(await refusedByDatabase);
    await built.provider.close();
    told.push(await partner.invoke(partner.request(inputs[0])));
    await until("refusals are stored", async () => (await sql.query("SELECT FROM journal.refusals")).rowCount);
    await host!.stop();
    drainLog();
  });
  after(async () => {
    clearInterval(draining);
    api?.close();
    desk?.close();
    await sql?.end();
    await cluster?.close();
  });

  it("did reach each outcome, and the API that the secret is for", () => {
    const wanted =
      "completed unknown invalid-input invocation-id-conflict stale-request unavailable executed ambiguous";
    for (const outcome of wanted.split(" ")) assert.ok(outcomes.has(outcome), `${outcome} in ${[...outcomes].join()}`);
    assert.ok(
      api.received.some(({ headers, body }) => headers.authorization.includes(secret) && body.includes(payload)),
    );
  });

  it("are in no line of the log, at the debug level", () => assertClean("the log", log));

  it("are in no refusal and no error", () => assertClean("an answer", JSON.stringify(told)));

  it("are in no table of the journal or the authority log, but for a payload in the gateway's evidence", async () => {
    const { rows: tables } = await sql.query(
      "SELECT format('%I.%I', schemaname, tablename) AS name FROM pg_tables WHERE schemaname IN ('journal', 'authority')",
    );
    assert.ok(tables.length > 10);
    for (const { name } of tables) {
      const [{ text }] = (await sql.query(`SELECT string_agg(t::text, '\n') AS text FROM ${name} t`)).rows;
      // An allowed decision is evidence of what was allowed, so its ticket holds the request.
      assertClean(
        name,
        text ?? "",
        name === "journal.evidence" ? canaries.filter((each) => each !== payload) : canaries,
      );
    }
  });
});
