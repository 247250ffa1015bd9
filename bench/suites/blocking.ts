import { randomUUID } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { create, toBinary } from "@bufbuild/protobuf";
import { generateKeyPair } from "../../core/identity/signature.js";
import { canonicalText } from "../../core/json/canonical.js";
import { messageWeightMax } from "../../core/mcp/message.js";
import { bearer, invokeDocument, jsonOf, post } from "../../test/doors/support.js";
import {
  emptyItems,
  filled,
  framed,
  mebibyte,
  pathOf,
  sendGrpc,
  times,
  withMember,
} from "../../test/limits/hostile.js";
import { tempFolder } from "../../test/support/cleanup.js";
import { Cluster } from "../../test/support/cluster.js";
import { capabilityOf } from "../../test/support/operator.js";
import { GatewayDesk } from "../../test/support/tenant.js";
import { until } from "../../test/support/wait.js";
import { AdmissionService, InvokeStreamRequestSchema } from "../../wire/gen/onceward/v1/admission_pb.js";
import type { Suite } from "../lib/suite.js";

const room = mebibyte - 2048;
const list = (make: (at: number) => string, length = room): string => `[${filled(length, make)}]`;
const padded = (item: string): string => item.padEnd(8);
const unsorted = (length: number): string => list(() => '{"b":1,"a":1}', length);
const allShapes = (length = room): string => list((at) => `{"k${at.toString(36)}":1}`, length);
const longShapes = (length = room): string =>
  list((at) => `{${times(100, (nth) => `"k${(100 * at + nth).toString(36)}":1`).join()}}`, length - 1024);
const largeObject = (length = room): string =>
  `{${filled(length, (at) => `"k${((at * 7919) % 1_000_003).toString(36)}":1`)}}`;
const nested = "[".repeat(60) + "]".repeat(60);

/** Each is checked against a schema that takes anything. */
const texts: Record<string, () => string> = {
  digits: () => list(() => "1"),
  exponents: () => list(() => "1e9"),
  "long-numbers": () => list((at) => `0.${1e15 + at}`),
  escapes: () => list(() => '"\\n"'),
  "empty-objects": () => list(() => padded("{}")),
  "unsorted-objects": () => unsorted(room),
  "objects-of-all-shapes": allShapes,
  "long-objects-of-all-shapes": longShapes,
  "integer-keys": () => list(() => '{"1000":1}'),
  "one-large-object": largeObject,
  "one-sorted-object": () => canonicalText(JSON.parse(largeObject())),
  "4MiB-of-brackets": () => "[".repeat(4 * room),
  "4MiB-of-quotes": () => `"${'\\"'.repeat(2 * room)}"`,
  "4MiB-of-lines": () => `${"\n".repeat(4 * room)}[1 1]`,
  "7MiB-of-objects": () => list(() => "{}", 7 * room),
};

/** The gateway takes only objects. */
const denseObjects: Record<string, (length: number) => string> = {
  "unsorted-objects": (length) => `{"all":${unsorted(length)}}`,
  "objects-of-all-shapes": (length) => `{"all":${allShapes(length)}}`,
  "long-objects-of-all-shapes": (length) => `{"all":${longShapes(length)}}`,
  "one-large-object": largeObject,
};

const again = { items: { $ref: "#" } };
const tagged = (at: number) => ({ properties: { [`t${at}`]: { const: 1 } }, required: [`t${at}`] });

const schemas: Record<string, [schema: object, input: () => string]> = {
  "date-time-branches": [{ anyOf: times(50, () => ({ format: "date-time" })) }, () => `"${"t".repeat(room)}"`],
  "many-tag-names": [{ items: { anyOf: times(300, tagged) } }, () => list(() => '{"t299":1}')],
  "all-of-integer-keys": [
    { items: { allOf: times(200, () => ({ minProperties: 1 })) } },
    () => list(() => '{"1000":1}'),
  ],
  "unique-objects": [{ uniqueItems: true }, () => list((at) => `{"a":${at}}`)],
  "large-automaton": [{ pattern: "a[ab]{900}c" }, () => `"${"ab".repeat(1400)}"`],
  "doubling-refs": [{ allOf: [again, again] }, () => nested],
  "large-map": [{ additionalProperties: { type: "number" }, propertyNames: { maxLength: 8 } }, largeObject],
  "all-of-a-large-object": [{ allOf: times(50, () => ({ minProperties: 1 })) }, largeObject],
  "unique-large-object": [{ uniqueItems: true }, () => `[1,${largeObject()}]`],
};

const members = (count: number, schemaOf: (at: number) => object) => ({
  properties: Object.fromEntries(times(count, (at) => [`m${at}`, schemaOf(at)])),
});

/** Each is met for the first time by the measured call, which compiles it. */
const uncompiled: Record<string, object> = {
  "compiling-500-members": members(500, (at) => ({ type: "string", maxLength: at })),
  "compiling-500-objects": members(500, (at) => members(1, () => ({ minimum: at }))),
  "compiling-300-patterns": members(300, (at) => ({ pattern: `^a${at}[a-z]{40}$` })),
  "compiling-500-way-all-of": { allOf: times(500, (minimum) => ({ minimum })) },
};

/** The longest that a costly request keeps a replica from its other callers. It needs Linux. */
export const blocking: Suite = async (bench) => {
  const cluster = await Cluster.start({ replicas: "up", flags: { redisUrl: undefined } });
  const desk = new GatewayDesk(cluster);
  try {
    const longestTurnMs = await meter(cluster);
    const { built, partnerOf } = await install(cluster);
    await desk.build([capabilityOf(built, "anything")]);
    const requests = [
      ...singleCalls(cluster, partnerOf),
      ...batches(cluster, partnerOf),
      ...(await gatewayCalls(cluster, desk)),
    ];
    for (const [name, send] of requests) {
      await longestTurnMs();
      await send();
      bench.figure({ name: `${name}-longest-turn-ms`, value: await longestTurnMs(), atMost: 100 });
    }
  } finally {
    desk.close();
    await cluster.close();
  }
};

async function meter({ members: [host] }: Cluster): Promise<() => Promise<number>> {
  if (!host) throw new Error("the cluster has no process");
  const file = join(tempFolder(), "turn");
  const preload = new URL("../processes/turn-meter.js", import.meta.url).href;
  host.env = { ...host.env, NODE_OPTIONS: `--import=${preload}`, BENCH_TURN_FILE: file };
  await host.restart();
  return async () => {
    writeFileSync(file, "");
    process.kill(host.pid ?? Number.NaN, "SIGUSR2");
    return Number(await until("the meter answers", () => readFileSync(file, "utf8")));
  };
}

type Requests = [name: string, send: () => Promise<unknown>][];
type Partner = Awaited<ReturnType<Cluster["partner"]>>;

/** A capability for each schema, and `anything`, which also answers with its input. */
async function install(cluster: Cluster) {
  await until("the operator is connected", () => cluster.operator.lifecycle.getHost({}));
  const names = ["anything", ...Object.keys(schemas), ...Object.keys(uncompiled)];
  const files = Object.fromEntries(names.map((name) => [`${name}.json`, schemas[name]?.[0] ?? uncompiled[name] ?? {}]));
  const budget = { concurrencyMax: 4096 };
  const built = await cluster.install(
    Object.fromEntries(names.map((name) => [name, { input: `${name}.json`, budget }])),
    { ...Object.fromEntries(names.map((name) => [name, () => ({})])), anything: (input: unknown) => ({ input }) },
    { files },
  );
  const partners = new Map<string, Partner>();
  for (const name of names) {
    const partner = await cluster.partner(built, name);
    // The first call compiles the contract.
    if (!uncompiled[name]) await partner.invoke(partner.request());
    partners.set(name, partner);
  }
  return { built, partnerOf: (name: string) => partners.get(name) as Partner };
}

function singleCalls(cluster: Cluster, partnerOf: (name: string) => Partner): Requests {
  const call = (name: string, input: string) => partnerOf(name).invoke(partnerOf(name).request(input));
  const url = `${cluster.members[0]?.httpUrl}/v1/invoke`;
  const document = async (input: string, key = partnerOf("anything").key) =>
    post(
      url,
      await bearer(key, cluster.id),
      withMember(invokeDocument(partnerOf("anything").request()), "input", input),
    );
  return [
    ...Object.entries(texts).flatMap(([name, text]): Requests => [
      [`${name}-by-grpc`, () => call("anything", text())],
      [`${name}-as-document`, () => document(text())],
    ]),
    ...Object.entries(schemas).map(([name, [, input]]): Requests[number] => [name, () => call(name, input())]),
    ...Object.keys(uncompiled).map((name): Requests[number] => [name, () => call(name, "{}")]),
    ["1000-new-keys", () => Promise.all(times(1000, () => document("{}", generateKeyPair())))],
  ];
}

function batches(cluster: Cluster, partnerOf: (name: string) => Partner): Requests {
  const stream = async (name: string, message: Uint8Array) => {
    const headers = await bearer(partnerOf(name).key, cluster.id);
    return sendGrpc(cluster.address, pathOf(AdmissionService.method.invokeStream), headers, framed(message));
  };
  const batch = (name: string, count: number, input: string, passport?: object) => {
    const calls = times(count, () => ({ ...partnerOf(name).request(input), target: 0, requestDigest: "" }));
    const targets = [partnerOf(name).request({}, passport && { passport }).target];
    return stream(name, toBinary(InvokeStreamRequestSchema, create(InvokeStreamRequestSchema, { targets, calls })));
  };
  const forged = { ...partnerOf("anything").passport, passport_id: "passport:capability:forged" };
  return [
    ["batch-of-1MiB-inputs", () => batch("anything", 7, unsorted(room))],
    ["batch-of-7KiB-inputs", () => batch("anything", 1024, unsorted(7000))],
    ["batch-of-doubling-refs", () => batch("doubling-refs", 16, nested)],
    ["batch-of-forged-passports", () => batch("anything", 1024, "{}", forged)],
    ["4-million-empty-calls", () => stream("anything", emptyItems(2, 4_000_000))],
  ];
}

async function gatewayCalls(cluster: Cluster, desk: GatewayDesk): Promise<Requests> {
  const tenant = await desk.tenant();
  const headers = {
    authorization: `Bearer ${await tenant.agentToken()}`,
    "content-type": "application/json",
    accept: "application/json, text/event-stream",
  };
  const asTenant = async (input: string) => {
    const { outcome } = await tenant.client.call("shop.anything", JSON.parse(input), { id: randomUUID() });
    if (outcome !== "executed") throw new Error(`a tenant's call was ${outcome}`);
  };
  const asAgent = async (input: string) => {
    const params = withMember({ name: "shop__anything" }, "arguments", input);
    const message = withMember({ jsonrpc: "2.0", id: 1, method: "tools/call" }, "params", params);
    const { outcome } = jsonOf(await post(`${cluster.members[0]?.httpUrl}/mcp`, headers, message)).result
      .structuredContent;
    if (outcome !== "completed") throw new Error(`an agent's call was ${outcome}`);
  };
  // The first calls compile the action's schemas, and load the protocol.
  await Promise.all([asTenant("{}"), asAgent("{}")]);
  return Object.entries(denseObjects).flatMap(([name, text]): Requests => [
    [`${name}-by-gateway`, () => asTenant(text(room))],
    [`${name}-by-mcp`, () => asAgent(text(messageWeightMax - 2048))],
  ]);
}
