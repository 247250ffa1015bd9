import assert from "node:assert/strict";
import { createPublicKey, verify } from "node:crypto";
import { approvalOf } from "../../cli/webhooks/webhooks.js";
import { generateKeyPair } from "../../core/identity/signature.js";
import { triesMax, underWayAfter, underWayLimits } from "../../core/webhooks/attempts.js";
import { noticeText } from "../../core/webhooks/notice.js";
import { newSecret } from "../../core/webhooks/target.js";
import { recover, verifyLog } from "../history/scene.js";
import { cutShort, startShop, type Shop } from "../ids/scene.js";
import { httpCaller } from "../plain-http/http-caller.js";
import { apiKeyOf, grant } from "../support/granting.js";
import { sendJson, startApi } from "../support/http-api.js";
import { capabilityOf, Operator } from "../support/operator.js";
import { queryOnce } from "../support/postgres.js";
import { addWebhook, startReceiver } from "../support/receiver.js";
import { describeWithPostgres } from "../support/suites.js";
import { GatewayDesk } from "../support/tenant.js";
import { until } from "../support/wait.js";

describeWithPostgres("webhooks", () => {
  let scene: Shop, operator: Operator, shop, setting: Awaited<ReturnType<typeof startApi>>;
  const closers: (() => unknown)[] = [];

  async function caller(name: string, flags = {}) {
    await grant(scene.host, `partner ${name}`, [capabilityOf(scene.shop, "pay")], flags);
    return httpCaller(scene.host.httpUrl, await apiKeyOf(scene.host, `partner ${name}`));
  }

  /** `answer` gives each attempt's status, or nothing to leave it hanging. */
  async function listen(name: string, terms = {}) {
    const own = { heard: [] as any[], tried: [] as string[], answer: (_body): number | undefined => 200, headers: {} };
    const receiver = await startReceiver((body, response, id) => {
      const status = own.answer(body);
      own.tried.push(id);
      if (status === 200) own.heard.push(body);
      if (status) response.writeHead(status, own.headers).end();
    });
    await addWebhook(operator, name, receiver, { types: ["call", "approval"], ...terms });
    closers.push(receiver.close, () => operator.submit({ kind: "remove-webhook", name }));
    const shown = async () => (await operator.webhooks.listWebhooks({ name })).webhooks[0];
    const showing = (what: string, is: (webhook) => unknown) =>
      until(`${name} ${what}`, () => shown().then((webhook) => is(webhook) && webhook));
    return Object.assign(own, {
      receiver,
      shown,
      showing,
      ids: () => own.heard.map(({ data }) => data.id),
      hears: (id: string) => until(`${name} hears of ${id}`, () => own.heard.find(({ data }) => data.id === id)),
      isDrained: () => showing("is drained", ({ backlog }) => backlog.waiting + backlog.unread === 0),
      retry: () => operator.webhooks.retryWebhook({ name }),
    });
  }

  before(async () => {
    setting = await startApi((_, response) => sendJson(response, 200));
    const approvalWebhook = `${setting.origin.replace("//", "//ann:p%40ss:100%@")}/hook`;
    scene = await startShop({ approvalWebhook, consoleUrl: "https://console.example", clockSkewMs: "0s" });
    ({ operator } = scene.host);
    shop = await caller("shop");
  });
  afterEach(() => Promise.all(closers.splice(0).map((close) => close())));
  after(async () => {
    await scene.host.close();
    setting.close();
  });

  it("hear each event of their types from when they are added, and keep their address out of the log", async () => {
    await shop.post("pay", "before");
    const [all, unknowns] = [await listen("all"), await listen("unknowns", { types: ["call.unknown"] })];
    await shop.post("pay", "paid");
    scene.script.next.push(cutShort);
    await shop.post("pay", "lost", {}, { prefer: "wait=0" });
    await Promise.all([all.isDrained(), unknowns.isDrained()]);
    assert.deepEqual(all.heard.map(({ type, data }) => `${type} ${data.id}`).sort(), [
      "call.completed paid",
      "call.unknown lost",
    ]);
    assert.deepEqual(unknowns.ids(), ["lost"]);
    const log = (await operator.lifecycle.exportLog({})).entries.join();
    assert.ok(!log.includes("hidden-path") && !log.includes(all.receiver.secret));
    await verifyLog(scene.host);
  });

  it("try a message again under one id, show it meanwhile, and hold up no other", async () => {
    const [hook, hanging] = [await listen("picky"), await listen("hanging")];
    hanging.answer = () => undefined;
    hook.answer = ({ data }) => (data.id === "poison" ? 500 : 200);
    await shop.post("pay", "poison");
    const { backlog } = await hook.showing("fails", ({ state }) => state === "failing");
    assert.deepEqual([backlog.waiting, backlog.failed[0].failure], [1, "it answered 500"]);
    await shop.post("pay", "sound");
    await hook.hears("sound");
    hook.answer = () => 200;
    await hook.hears("poison");
    assert.equal(new Set(hook.tried).size, 2);
    assert.equal((await hook.isDrained()).state, "working");
  });

  it("keep a backlog through an outage and a restart, and leave an overloaded receiver alone", async () => {
    const hook = await listen("down");
    Object.assign(hook, { answer: () => 503, headers: { "retry-after": "3600" } });
    await shop.post("pay", "first");
    await hook.showing("fails", ({ state }) => state === "failing");
    await Promise.all(Array.from({ length: 100 }, (_, at) => shop.post("pay", `during-${at}`)));
    await scene.host.restart();
    await hook.showing("has them all", ({ backlog }) => backlog.waiting === 101);
    assert.equal(hook.tried.length, 1);
    hook.answer = () => 200;
    await hook.retry();
    await hook.isDrained();
    assert.equal(new Set(hook.ids()).size, 101);
  });

  it("send a quick receiver more at a time than a new one", async () => {
    const known = await listen("known");
    // One by one, because on a busy machine a crowd of them could take long enough to count as slow.
    for (let made = 0; made < 8; made++)
      await shop.post("pay", `quick-${made}`).then(() => known.hears(`quick-${made}`));
    await known.isDrained();
    const fresh = await listen("fresh");
    known.answer = fresh.answer = () => undefined;
    await Promise.all(Array.from({ length: 100 }, (_, at) => shop.post("pay", `hanging-${at}`)));
    await until("more than the least hang", () => known.tried.length - 8 > underWayLimits.least);
    await fresh.showing("has them all", ({ backlog }) => backlog.waiting === 100);
    assert.equal(fresh.tried.length, underWayLimits.least);
  });

  it("follow no redirect, give up in the end, stop at 410, and go on when told to", async () => {
    const [hook, elsewhere] = [await listen("moved"), await startApi((_, response) => sendJson(response, 200))];
    closers.push(elsewhere.close);
    Object.assign(hook, { answer: () => 307, headers: { location: elsewhere.origin } });
    await shop.post("pay", "moved");
    const { id } = await hook.shown();
    await hook.showing("gives up", ({ backlog }) => {
      const age = "UPDATE journal.webhook_messages SET tries = $2 WHERE webhook = $1 AND tries BETWEEN 1 AND $2";
      void queryOnce(scene.host.databaseUrl!, age, [id, triesMax - 1]);
      return backlog.givenUp === 1;
    });
    assert.deepEqual(elsewhere.received, []);
    hook.answer = () => 410;
    await shop.post("pay", "gone");
    await hook.showing("is gone", ({ state }) => state === "gone");
    hook.answer = () => 200;
    assert.equal((await hook.retry()).messages, 2);
    await Promise.all([hook.hears("moved"), hook.hears("gone")]);
  });

  it("tell a caller of its own calls only, and only while its grant holds", async () => {
    const acme = await caller("acme");
    const hook = await listen("acme", { caller: "partner acme" });
    await shop.post("pay", "not-acme");
    await acme.post("pay", "own");
    const own = await hook.hears("own");
    assert.deepEqual([own.type, own.cursor, own.data.position], ["call.completed", undefined, undefined]);

    async function queueOne(id: string) {
      Object.assign(hook, { answer: () => 503, headers: { "retry-after": "3600" } });
      await acme.post("pay", id);
      await hook.showing("fails", ({ state }) => state === "failing");
      hook.answer = () => 200;
    }
    await queueOne("paused");
    await operator.act({ kind: "enter-safe-mode" });
    await hook.retry();
    await hook.showing("holds it", ({ backlog }) => /grant does not work/.test(backlog.failed[0].failure));
    await operator.act({ kind: "exit-safe-mode" });
    await hook.retry();
    await hook.isDrained();

    await queueOne("revoked");
    await operator.act({ kind: "revoke-grants", caller: "partner acme" });
    await hook.retry();
    await hook.isDrained();
    assert.deepEqual(hook.ids(), ["own", "paused"]);
    await hook.showing("no longer fails", ({ state }) => state === "working");
  });

  it("tell a tenant of its own calls", async () => {
    const desk = new GatewayDesk(scene.host);
    closers.push(() => desk.close());
    await desk.build([capabilityOf(scene.shop, "pay")]);
    const [own, other] = [await desk.tenant(), await desk.tenant()];
    const hook = await listen("tenant", { caller: `binding ${own.tenant}` });
    for (const { client } of [other, own]) await client.call("shop.pay", {}, { id: "order-1" });
    await hook.isDrained();
    assert.deepEqual(
      hook.heard.map(({ type, data }) => [type, data.tenant]),
      [["call.completed", own.tenant]],
    );
  });

  it("give a chat a line with a link, the caller its answer with no name, and the setting its notice", async () => {
    const asker = await caller("asker", { approval: true });
    const [chat, own] = [
      await listen("chat", { isChat: true, types: [] }),
      await listen("asker", { caller: "partner asker" }),
    ];
    await asker.post("pay", "big", { card: "4242" }, { prefer: "wait=0" });
    const { data } = await own.hears("big");
    const link = `https://console.example/approvals/${data.approvalId}`;
    const text = `asker asks to call shop/pay. Answer at ${link}`;
    assert.deepEqual(await until("the chat hears", () => chat.heard[0]), { text });

    const { url, headers, body } = await until("the setting's address hears", () => setting.received[0]);
    assert.deepEqual([url, headers.authorization], ["/hook", `Basic ${btoa("ann:p@ss:100%")}`]);
    const notice = JSON.parse(body);
    assert.deepEqual(
      [notice.event, notice.id, notice.text, notice.link],
      ["approval-requested", data.approvalId, text, link],
    );
    const signed = Buffer.from([headers["webhook-id"], headers["webhook-timestamp"], body].join("."));
    const signature = Buffer.from(String(headers["webhook-signature"]).replace("v1a,", ""), "base64");
    assert.ok(verify(null, signed, createPublicKey(scene.host.founders.services.gateway.privateKey), signature));

    const desk = new GatewayDesk(scene.host);
    closers.push(() => desk.close());
    await desk.tenancy.settleApproval({ id: data.approvalId, approve: true });
    await until("it hears the answer", () => own.heard.find(({ type }) => type === "approval.approved"));
    assert.doesNotMatch(JSON.stringify(own.heard), /operator|console\.example|"4242"/);
  });

  it("are the operator's alone to set, at a safe address and for events that exist", async () => {
    const hook = await listen("guarded");
    const key = generateKeyPair();
    await operator.act({ kind: "enrol-staff", key: key.did, name: "ada", rights: ["view", "revoke", "resolve"] });
    const ada = new Operator(key, scene.host.id, scene.host.address);
    closers.push(() => ada.close());
    const shown = await hook.shown();
    const act = approvalOf(shown);
    assert.match((await ada.submit(act)).rejection, /no right/);
    await assert.rejects(ada.webhooks.getTarget({ digest: shown.targetDigest }), /only the operator may/);
    await assert.rejects(ada.webhooks.storeTarget({}), /only the operator may/);
    const plain = JSON.stringify({ url: "http://hooks.example/", secret: newSecret() });
    await assert.rejects(operator.webhooks.storeTarget({ webhookId: shown.id, target: plain }), /needs https/);
    for (const [change, why] of [
      [{ replaces: undefined }, /already/],
      [{ replaces: 1 }, /has changed/],
      [{ caller: "partner shop" }, /keeps its id and its caller/],
      [{ types: ["call.complete"] }, /call\.completed/],
      [{ name: "twin", replaces: undefined }, /has this id/],
      [{ name: "new", replaces: undefined, caller: "partner nobody" }, /no nobody/],
    ] as const) {
      assert.match((await operator.submit({ ...act, ...change })).rejection, why);
    }
  });

  it("are sent nothing after a recovery, until they are approved again", async () => {
    // Calls only, since a recovery also ends the approvals that earlier tests left.
    const hook = await listen("reviewed", { types: ["call"] });
    await recover(scene.host);
    await (await caller("later")).post("pay", "meanwhile");
    const paused = await hook.showing("has it queued", ({ backlog }) => backlog.waiting === 1);
    assert.deepEqual([paused.state, hook.tried], ["awaiting-review", []]);
    await operator.act(approvalOf(paused));
    await hook.hears("meanwhile");
  });
});

describe("an approval's notice", () => {
  it("keeps a token's subject from being a mention or a link", () => {
    const waiting = { callerName: "staff", tenant: "", approvalId: "a".repeat(64), actionId: "shop/pay" };
    assert.equal(
      noticeText({ ...waiting, workload: "`<!channel>\n@here" }, undefined),
      "`\uFFFD\uFFFD!channel\uFFFD\uFFFD@here of staff` asks to call shop/pay. See it with: onceward approvals show aaaaaaaaaaaa",
    );
  });
});

describe("the messages that a webhook may have under way", () => {
  it("grow only with prompt deliveries, halve for a slow or overloaded receiver, and stay within their limits", () => {
    const after = (allowed: number, webhooks = 1) => [
      underWayAfter(allowed, "delivered", 10, webhooks),
      underWayAfter(allowed, "failed", 10, webhooks),
      underWayAfter(allowed, "delivered", 2000, webhooks),
      underWayAfter(allowed, "overloaded", 10, webhooks),
    ];
    assert.deepEqual(after(32), [33, 32, 32, 32]);
    assert.deepEqual(after(256), [256, 256, 128, 128]);
    assert.deepEqual(after(256, 10), [102, 102, 102, 102]);
    assert.deepEqual(after(256, 256), [32, 32, 32, 32]);
  });
});
