import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { tempFolder } from "../../test/support/cleanup.js";
import { until } from "../../test/support/wait.js";
import { effectLogVariable, loggedRuns, stallPrefix } from "../lib/counted-effect.js";
import { poster } from "../lib/http.js";
import { startOnceward } from "../lib/onceward.js";
import type { Bench, Suite } from "../lib/suite.js";
import { makeInput, type Payment, type Receipt } from "../lib/workload.js";
import { startDbos, startTable } from "../peers/on-postgres.js";
import { startMsMax, type Peer } from "../peers/peer.js";
import { startRestate } from "../peers/restate.js";
import { hasTemporal, startTemporal, temporalRemedy } from "../peers/temporal.js";

/** How long the caller stays silent after the crash, to see whether the system repeats the effect by itself. */
const silenceMs = 20_000;

interface Subject {
  /** The input's id is the key. Gives the receipt, or else what the caller was told. */
  call(input: Payment): Promise<Receipt | string>;
  crash(): Promise<void>;
  close(): Promise<void>;
}

async function overHttp(starting: Promise<Peer>): Promise<Subject> {
  const peer = await starting;
  const post = poster(peer.door.url);
  return {
    ...peer,
    async call(input) {
      const { status, text } = await post(JSON.stringify(input), { "idempotency-key": input.id });
      return status === 200 ? (JSON.parse(text) as Receipt) : `${status} ${text.slice(0, 120)}`;
    },
  };
}

async function onceward(victim: "provider" | "host"): Promise<Subject> {
  const host = await startOnceward({ layout: "up" });
  const { key, passport } = await host.door("sdk");
  const client = host.cluster.client({ key, passports: [passport] });
  return {
    async call(input) {
      const result = await client.call<Receipt>("pay", input, { id: input.id, waitMs: 0 });
      if (result.outcome === "completed" && result.output) return result.output;
      return result.outcome === "refused" ? `refused, ${result.code}` : result.outcome;
    },
    async crash() {
      if (victim === "provider") return host.crash();
      await Promise.all(host.cluster.members.map((member) => member.kill()));
      await host.cluster.revive();
    },
    close: () => host.close(),
  };
}

const usual = {
  onceward: () => onceward("provider"),
  "onceward, host killed": () => onceward("host"),
  table: () => overHttp(startTable()),
  restate: () => overHttp(startRestate()),
  "restate, one attempt": () => overHttp(startRestate({ retries: false })),
  dbos: () => overHttp(startDbos()),
};

const temporal = {
  temporal: () => overHttp(startTemporal()),
  "temporal, one attempt": () => overHttp(startTemporal({ retries: false })),
};

/** What each system does with a reused key, and when the process that runs the effect is killed in the middle of it. */
export const behaviour: Suite = async (bench) => {
  const log = (process.env[effectLogVariable] = join(tempFolder(), "effects"));
  writeFileSync(log, "");
  if (!hasTemporal()) bench.observed("temporal", `left out: ${temporalRemedy}`);
  const subjects = new Map<string, Subject>();
  try {
    for (const [name, start] of Object.entries({ ...usual, ...(hasTemporal() && temporal) })) {
      const subject = await start();
      subjects.set(name, subject);
      await reuseKey(bench, name, subject, log);
    }
    // Nothing is timed, so their silences may overlap.
    const crashes: Promise<void>[] = [];
    for (const [name, subject] of subjects) {
      const input = await crashDuringEffect(subject, log);
      crashes.push(sleep(silenceMs).then(() => retry(bench, name, subject, input, log)));
    }
    await Promise.all(crashes);
  } finally {
    delete process.env[effectLogVariable];
    for (const subject of subjects.values()) await subject.close();
  }
};

async function reuseKey(bench: Bench, name: string, subject: Subject, log: string): Promise<void> {
  const id = randomUUID();
  const first = await subject.call(makeInput(id, { amount: 1 }));
  if (typeof first === "string") throw new Error(`${name} did not complete a plain call: ${first}`);
  const second = await subject.call(makeInput(id, { amount: 2 }));
  const verdict =
    typeof second === "string"
      ? second
      : second.receipt === first.receipt
        ? "the first input's result"
        : "a new result";
  bench.observed(`${name}, key reused`, `${loggedRuns(log, id)} effect(s); the caller gets ${verdict}`);
}

async function crashDuringEffect(subject: Subject, log: string): Promise<Payment> {
  const input = makeInput(stallPrefix + randomUUID());
  subject.call(input).catch(() => undefined);
  await until("the effect has run", () => loggedRuns(log, input.id) > 0);
  await subject.crash();
  const completes = async () => typeof (await subject.call(makeInput(randomUUID()))) === "object";
  await until("calls complete again", completes, startMsMax);
  return input;
}

async function retry(bench: Bench, name: string, subject: Subject, input: Payment, log: string): Promise<void> {
  const before = loggedRuns(log, input.id);
  const answer = await subject.call(input);
  // A repeat that the retry set off might not be over when it is answered.
  await sleep(1000);
  const effects = `${loggedRuns(log, input.id)} effect(s), ${before} of them before the retry`;
  bench.observed(`${name}, crash`, `${effects}; the retry gets ${typeof answer === "string" ? answer : "a result"}`);
}
