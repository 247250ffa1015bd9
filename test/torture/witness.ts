import { closeSync, openSync, readSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { generateKeyPair, toPem } from "../../core/identity/signature.js";
import { startBalancer } from "../support/balancer.js";
import { tempFolder } from "../support/cleanup.js";
import type { Cluster } from "../support/cluster.js";
import { lastingPort, NodeProcess } from "../support/node-process.js";
import { createDatabaseUrl, queryOnce } from "../support/postgres.js";
import { tagOf, type Deed, type History } from "./history.js";

/** What an input can ask of the witness. `mislead` fails, and then answers with another call's evidence. */
export type Script = "plain" | "slow" | "wait" | "fail-before" | "fail-after" | "break-contract" | "mislead";

const unproven = { class: "irreversible-external", reconcile: false };

const capabilities = {
  look: {},
  hold: { effects: { scratch: { class: "ephemeral-revertible", kind: "temporary-root" } } },
  book: { effects: { row: "transactional-withheld" } },
  reserve: { effects: { seat: { class: "compensatable", compensation: "release", reconcile: false } } },
  charge: { effects: { payment: unproven } },
  // The gateway chooses the ids of an agent's calls, so only the kept input says which call a record is.
  mail: { effects: { letter: unproven }, keep: ["/call"] },
  order: { effects: { parcel: unproven }, keep: ["/call"] },
};

export type CapabilityName = keyof typeof capabilities;

const whole = { type: "integer" };
const files = {
  "input.json": {
    type: "object",
    required: ["call", "input", "script"],
    additionalProperties: false,
    properties: { call: whole, input: whole, script: { type: "string" } },
  },
  "output.json": { type: "object", required: ["receipt"], additionalProperties: false, properties: { receipt: whole } },
};

export interface WitnessOptions {
  replicas: number;
  timeoutMs: number;
  /** Puts a link before an address, and gives the link's. */
  through(address: string): Promise<string>;
}

export type Witness = Awaited<ReturnType<typeof prepareWitness>>;

/** Its deeds go to a file, and those that must commit with the ledger to a Postgres of its own that no fault touches. */
export async function prepareWitness(cluster: Cluster, history: History, options: WitnessOptions) {
  const budget = { concurrencyMax: 4096, timeoutMs: options.timeoutMs };
  const declared = Object.fromEntries(Object.entries(capabilities).map(([name, own]) => [name, { ...own, budget }]));
  const revision = (version: number) => cluster.build(declared, { name: "witness", version: `${version}`, files });
  const built = revision(1);

  const folder = tempFolder();
  const program = fileURLToPath(new URL("witness-program.js", import.meta.url));
  const ports = await Promise.all(Array.from({ length: options.replicas }, lastingPort));
  const processes = ports.map((port, at) => new NodeProcess(`witness-${at}`, port, [program, folder, `${port}`], {}));
  const balancer = await startBalancer(processes);
  const key = generateKeyPair();
  const address = await options.through(balancer.address);
  const databaseUrl = (await createDatabaseUrl())!;
  await queryOnce(databaseUrl, "CREATE TABLE deeds (line text NOT NULL)");
  const settings = { credentials: { host: cluster.id, key: toPem(key), address }, summary: built.summary, databaseUrl };
  writeFileSync(join(folder, "settings.json"), JSON.stringify(settings), { mode: 0o600 });

  function take(line: string) {
    const [call, kind, input, request, receipt, atMs] = line.split(" ");
    history.deeds.add({
      call: Number(call),
      kind: kind as Deed["kind"],
      input: Number(input),
      request: tagOf(request!),
      receipt: Number(receipt),
      at: Number(atMs) - history.beganAtMs,
    });
  }

  const file = openSync(join(folder, "deeds"), "a+");
  const buffer = Buffer.alloc(2 ** 20);
  let position = 0;
  /** Adds to the history what the file has gained. */
  function readDeeds() {
    for (;;) {
      const text = buffer.toString("latin1", 0, readSync(file, buffer, { position }));
      const end = text.lastIndexOf("\n");
      if (end < 0) return;
      text.slice(0, end).split("\n").forEach(take);
      position += end + 1;
    }
  }

  return {
    built,
    revision,
    key,
    components: { witness: { key: key.did, address } },
    processes,
    readDeeds,
    async readAllDeeds() {
      readDeeds();
      for (const { line } of await queryOnce(databaseUrl, "DELETE FROM deeds RETURNING line")) take(line);
    },
    /** Lets a call go on that was told to `wait`. */
    release: (call: number) => writeFileSync(join(folder, `release-${call}`), ""),
    async close() {
      await Promise.all([...processes.map((each) => each.kill()), balancer.close()]);
      closeSync(file);
    },
  };
}
