import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { create, toBinary } from "@bufbuild/protobuf";
import { generateKeyPair } from "../../core/identity/signature.js";
import { bearer, invokeDocument, post } from "../../test/doors/support.js";
import { emptyItems, filled, framed, mebibyte, pathOf, sendGrpc, times } from "../../test/limits/hostile.js";
import { tempFolder } from "../../test/support/cleanup.js";
import { Cluster } from "../../test/support/cluster.js";
import { until } from "../../test/support/wait.js";
import { AdmissionService, InvokeStreamRequestSchema } from "../../wire/gen/onceward/v1/admission_pb.js";
import type { Suite } from "../lib/suite.js";

const room = mebibyte - 2048;
const list = (make: (at: number) => string, length = room): string => `[${filled(length, make)}]`;
const padded = (item: string): string => item.padEnd(8);

/** Each is checked against a schema that takes anything. */
const texts: Record<string, () => string> = {
  digits: () => list(() => "1"),
  exponents: () => list(() => "1e9"),
  "long-numbers": () => list((at) => `0.${1e15 + at}`),
  escapes: () => list(() => '"\\n"'),
  "empty-objects": () => list(() => padded("{}")),
  "unsorted-objects": () => list(() => '{"b":1,"a":1}'),
  "objects-of-all-shapes": () => list((at) => `{"k${at.toString(36)}":1}`),
  "integer-keys": () => list(() => '{"1000":1}'),
  "one-large-object": () => `{${filled(room, (at) => `"k${((at * 7919) % 1_000_003).toString(36)}":1`)}}`,
  "4MiB-of-brackets": () => "[".repeat(4 * room),
  "4MiB-of-quotes": () => `"${'\\"'.repeat(2 * room)}"`,
  "4MiB-of-lines": () => `${"\n".repeat(4 * room)}[1 1]`,
  "7MiB-of-objects": () => list(() => "{}", 7 * room),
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
  "doubling-refs": [{ allOf: [again, again] }, () => `${"[".repeat(60)}${"]".repeat(60)}`],
};

/** The longest that a costly request keeps a replica from its other callers. It needs Linux. */
export const blocking: Suite = async (bench) => {
  const cluster = await Cluster.start({ replicas: "up", flags: { redisUrl: undefined } });
  try {
    const longestTurnMs = await meter(cluster);
    for (const [name, send] of await costlyRequests(cluster)) {
      await longestTurnMs();
      await send();
      bench.figure({ name: `${name}-longest-turn-ms`, value: await longestTurnMs(), atMost: 100 });
    }
  } finally {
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

async function costlyRequests(cluster: Cluster): Promise<Map<string, () => Promise<unknown>>> {
  await until("the operator is connected", () => cluster.operator.lifecycle.getHost({}));
  const names = ["anything", ...Object.keys(schemas)];
  const files = Object.fromEntries(names.map((name) => [`${name}.json`, schemas[name]?.[0] ?? {}]));
  const budget = { concurrencyMax: 4096 };
  const built = await cluster.install(
    Object.fromEntries(names.map((name) => [name, { input: `${name}.json`, budget }])),
    Object.fromEntries(names.map((name) => [name, () => ({})])),
    { files },
  );
  const partners = new Map<string, Awaited<ReturnType<Cluster["partner"]>>>();
  for (const name of names) {
    const partner = await cluster.partner(built, name);
    // The first call compiles the contract.
    await partner.invoke(partner.request());
    partners.set(name, partner);
  }
  const partnerOf = (name: string) => partners.get(name) as Awaited<ReturnType<Cluster["partner"]>>;
  const call = (name: string, input: string) => partnerOf(name).invoke(partnerOf(name).request(input));
  const stream = async (name: string, message: Uint8Array) => {
    const headers = await bearer(partnerOf(name).key, cluster.id);
    return sendGrpc(cluster.address, pathOf(AdmissionService.method.invokeStream), headers, framed(message));
  };
  const batch = (name: string, inputs: string[], passport?: object) => {
    const calls = inputs.map((input) => ({ ...partnerOf(name).request(input), target: 0, requestDigest: "" }));
    const targets = [partnerOf(name).request({}, passport && { passport }).target];
    return stream(name, toBinary(InvokeStreamRequestSchema, create(InvokeStreamRequestSchema, { targets, calls })));
  };
  const url = `${cluster.members[0]?.httpUrl}/v1/invoke`;
  const document = async (input: string, key = partnerOf("anything").key) => {
    const around = JSON.stringify({ ...invokeDocument(partnerOf("anything").request()), input: undefined });
    return post(url, await bearer(key, cluster.id), `${around.slice(0, -1)},"input":${input}}`);
  };

  const requests = new Map<string, () => Promise<unknown>>();
  for (const [name, text] of Object.entries(texts)) {
    requests.set(`${name}-by-grpc`, () => call("anything", text()));
    requests.set(`${name}-as-document`, () => document(text()));
  }
  for (const [name, [, input]] of Object.entries(schemas)) requests.set(name, () => call(name, input()));
  const unsorted = (length: number): string => list(() => '{"b":1,"a":1}', length);
  const forged = { ...partnerOf("anything").passport, passport_id: "passport:capability:forged" };
  return requests
    .set("batch-of-1MiB-inputs", () =>
      batch(
        "anything",
        times(7, () => unsorted(room)),
      ),
    )
    .set("batch-of-7KiB-inputs", () =>
      batch(
        "anything",
        times(1024, () => unsorted(7000)),
      ),
    )
    .set("batch-of-doubling-refs", () =>
      batch(
        "doubling-refs",
        times(16, () => "[".repeat(60) + "]".repeat(60)),
      ),
    )
    .set("batch-of-forged-passports", () =>
      batch(
        "anything",
        times(1024, () => "{}"),
        forged,
      ),
    )
    .set("4-million-empty-calls", () => stream("anything", emptyItems(2, 4_000_000)))
    .set("1000-new-keys", () => Promise.all(times(1000, () => document("{}", generateKeyPair()))));
}
