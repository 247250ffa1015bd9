import { setTimeout as sleep } from "node:timers/promises";
import { serviceNames } from "../../core/identity/service.js";
import { startLoad } from "../support/load.js";
import { queryOnce } from "../support/postgres.js";
import { until } from "../support/wait.js";
import { approverOf } from "./approving.js";
import type { Counts } from "./checker/counts.js";
import { check } from "./checker/index.js";
import { assembleCompany, type Company } from "./company.js";
import { DatabasePair } from "./database.js";
import { attempt, newCall } from "./doors.js";
import { faultLanesOf, journalLeapMsMax, revive, type Lane } from "./faults.js";
import { governingOf } from "./governing.js";
import type { History } from "./history.js";
import { hasNoBacklog, listen } from "./listening.js";
import { Random } from "./random.js";
import { resolverOf } from "./resolving.js";
import { loseHistory } from "./restoring.js";
import { Stage } from "./stage.js";
import { trafficOf } from "./traffic.js";

export interface TortureOptions {
  seed: number;
  seconds: number;
  /** It goes on past `seconds` until it has made this many calls. */
  calls?: number;
  /** It goes on past `seconds` until it has injected this many faults. */
  faults?: number;
  /** It goes on past `seconds` until it has injected each kind of fault. */
  everyFault?: boolean;
  /** The webhook asks for no `call.completed`, whose messages cost about as much as their calls. */
  lightWebhook?: boolean;
  /** It stops then, whatever it has yet to do or reach. */
  secondsMax?: number;
  /** Hears of each fault and act as it begins. */
  onEvent?: (line: string) => void;
}

// Short, so that cleanup retires records all through the run.
const retentionMs = 25_000;
const flags = {
  replayWindowMs: "22s",
  clockSkewMs: "3s",
  recordRetentionMs: `${retentionMs}ms`,
  resultRetentionMs: `${retentionMs}ms`,
  evidenceBudgetBytes: "16MiB",
  leaseMs: "2s",
  synchronousStandby: "true",
};
const timeoutMs = 4000;
export const recoveryMsMax = 90_000;
const hearingMsMax = 180_000;

const idKeptMs = retentionMs - journalLeapMsMax;

const grantedDoors = ["peer", "holder", "same-package", "other-component", "unary", "gateway", "mcp", "http"];
const prefixed = (prefix: string, names: string[]) => names.map((name) => `${prefix} ${name}`);
const reached = [
  ...prefixed("answer", [
    "completed",
    "aborted",
    "started",
    "unknown",
    "refused",
    "over-limit",
    "conflict",
    "not-found",
    "no-answer",
  ]),
  ...prefixed("journal", ["completed", "aborted", "stopped", "compensated", "unknown", "released", "retired"]),
  ...prefixed("banned", [
    "peer",
    "holder",
    "same-package",
    "other-component",
    "tenant",
    "agent",
    "client",
    "stranger",
    "forger",
  ]),
  ...grantedDoors.flatMap((door) => [`door ${door} completed`, `stub ${door} completed`, `stub ${door} conflict`]),
  ...prefixed("course", [
    "accepted, and completed later",
    "tried again after a release",
    "tried again after an abort",
    "a try went on after the next had started",
    "restored between two tries",
    "forgotten in a restore, and repeated against its entry in a ledger",
    "sent again after a person's no",
    "started after a person's answer",
  ]),
  "door mcp-keyless completed",
  "door rationed completed",
  "doubt sent",
];
/** Timing decides what a run reaches, so it may go on for this long to reach the rest. */
const overtimeMsMax = 240_000;

// On a slow machine the faults would leave the host no time to do anything that they could break. So a lane puts off its
// next turn until some calls have completed.
const usualCompletionsPerTurn = 500;
const postponementMsMax = 20_000;

const faultsPerAct = 16;

/**
 * Runs each lane's turns in its seeded order. `counts` begins with a zero for each. Lanes that are ahead of
 * `callsPerTurn` wait together, so their turns still overlap.
 */
function startLanes(
  lanes: Record<string, Lane>,
  { seed, onEvent }: TortureOptions,
  history: History,
  callsPerTurn: number,
) {
  const { now } = history;
  const counts: Counts = {};
  const total = () => Object.values(counts).reduce((sum, count) => sum + count);
  const stopping = new AbortController();
  const running = Promise.all(
    Object.entries(lanes).map(
      async ([lane, { everyMs, faults, oneIn = 1, completionsPerTurn = usualCompletionsPerTurn }]) => {
        for (const name of Object.keys(faults)) counts[name] = 0;
        const random = new Random(seed, lane);
        const names = random.deal(Object.keys(faults));
        for (let beganAt = now(), turns = 0; ; turns++) {
          const [dueAt, completions] = [beganAt + random.between(...everyMs), history.completions + completionsPerTurn];
          const isDue = () => now() >= dueAt + (history.completions < completions ? postponementMsMax : 0);
          const isAhead = () => Math.max(total(), turns * oneIn) * callsPerTurn > history.calls;
          while ((!isDue() || isAhead()) && !stopping.signal.aborted) await sleep(50);
          if (stopping.signal.aborted) return;
          const name = names.next().value;
          beganAt = now();
          onEvent?.(
            `${(beganAt / 1000).toFixed(1)} s, ${history.calls} calls, ${history.completions} completed: ${name}`,
          );
          await faults[name]!(random);
          counts[name]++;
        }
      },
    ),
  );
  running.catch(() => stopping.abort());
  return {
    counts,
    total,
    hasFailed: () => stopping.signal.aborted,
    hasDoneEach: () => Object.values(counts).every(Boolean),
    stop: () => (stopping.abort(), running),
  };
}

const explain = ({ message, cause }: any) => (cause ? `${message}. ${cause.message}` : message);

/** With no help but the operator's usual round, every door must work again, and every call must come to an end. */
async function awaitRecovery(stage: Stage, company: Company) {
  const { history, processes, options } = stage;
  const beganAt = history.now();
  const within = (what: string, condition: () => Promise<unknown>) =>
    until(what, condition, beganAt + recoveryMsMax - history.now()).catch((error) =>
      history.lapses.push(explain(error)),
    );

  for (const process of processes.filter(({ pid }) => !pid)) {
    history.lapses.push(`${process.name} ended by itself:\n${process.output}`);
    await revive(process);
  }
  const { peer, holder, own, neighbour, client, tenant, agent } = company;
  const serving = [peer, holder, own, neighbour, client, tenant, agent, { doors: holder.unaryDoors }].flatMap(
    ({ doors }) =>
      doors.map((door) => {
        const capability = ["gateway", "mcp"].includes(door.name) ? "order" : "charge";
        return within(
          `${door.name} completes a call`,
          async () => (await attempt(history, door, newCall(history, capability))) === "completed",
        );
      }),
  );
  await Promise.all(serving);
  const servingMs = history.now() - beganAt;

  // A clock that was an hour ahead can give a call a deadline then, and nobody may abort it earlier.
  const unresolved = `SELECT * FROM journal.calls
    WHERE state IN ('started', 'unknown') AND greatest(deadline_ms, accepted_until_ms) < $1 LIMIT 3`;
  async function isSettled() {
    const left = await queryOnce(options.databaseUrl(), unresolved, [Date.now() + 60_000]);
    if (left.length > 0) throw new Error(`These have not: ${JSON.stringify(left)}`);
    return true;
  }
  await within("every call has ended", () => sleep(250).then(isSettled));
  const settledMs = history.now() - beganAt;
  await within(
    "cleanup has run",
    async () => (await queryOnce(options.databaseUrl(), "SELECT FROM journal.history LIMIT 1")).length,
  );
  return { servingMs, settledMs };
}

/** Reads the journal's writes at a moment when the webhook has been sent all of them, and has heard of no later one. */
async function awaitHearing(stage: Stage) {
  const { history, recorder } = stage;
  async function isLevel() {
    await sleep(250);
    const heard = history.heard!.size;
    await hasNoBacklog(stage);
    await recorder.read();
    return (await hasNoBacklog(stage)) && history.heard!.size === heard;
  }
  // A long run can leave a long backlog, so the time is up only if nothing new has been heard in it.
  for (;;) {
    const heard = history.heard!.size;
    try {
      await until("the webhook has no backlog", isLevel, hearingMsMax);
      return;
    } catch (error) {
      if (history.heard!.size === heard) return void history.lapses.push(explain(error));
    }
  }
}

async function storm(stage: Stage, pair: DatabasePair, options: TortureOptions) {
  const { history, witness } = stage;
  const { seed, seconds, calls = 0, faults: faultsMin = 0, everyFault = false, secondsMax = Infinity } = options;
  const random = new Random(seed, "traffic");
  const balking = new Random(seed, "webhook");
  await listen(stage, () => balking.oneIn(50), options.lightWebhook);
  const company = await assembleCompany(stage, random);

  // Each is expected to fail while a fault lasts.
  const chores = [stage.recorder.read, resolverOf(stage), approverOf(stage, company), async () => witness.readDeeds()];
  const upkeep = startLoad(chores.length, (lane) => Promise.allSettled([chores[lane]!(), sleep(1000)]));
  stage.closers.push(() => upkeep.stop());

  let isOver = false;
  const steps = trafficOf(history, company, random, () => isOver, calls > 0);
  const beganAt = history.now();
  const traffic = startLoad(steps.length, (lane) => steps[lane]!());
  // A restore takes turns with the other acts, so that it loses only the one that the operator knows to repeat.
  const changes = {
    ...governingOf(stage, company),
    "restore a backup, and recover": () => loseHistory(stage, company, pair),
  };
  // Left to themselves, the faults would reach their number long before the calls, and slow those down.
  const callsPerFault = faultsMin > 0 ? calls / faultsMin : 0;
  const acts = startLanes(
    { acts: { everyMs: [1000, 3000], faults: changes, completionsPerTurn: 50 } },
    options,
    history,
    faultsPerAct * callsPerFault,
  );
  const faults = startLanes(
    faultLanesOf(stage, pair, company.strangers.forgedDigests),
    options,
    history,
    callsPerFault,
  );
  const isEnough = () =>
    history.now() >= beganAt + seconds * 1000 &&
    history.calls >= calls &&
    faults.total() >= faultsMin &&
    acts.hasDoneEach() &&
    (!everyFault || faults.hasDoneEach());
  const mustStop = () => acts.hasFailed() || faults.hasFailed() || history.now() >= beganAt + secondsMax * 1000;
  while (!isEnough() && !mustStop()) await sleep(100);
  for (const overtimeAt = history.now(); !mustStop() && history.now() < overtimeAt + overtimeMsMax; await sleep(5000)) {
    const missing = check(history, { idKeptMs, reached }).violations.filter(({ rule }) => rule === "never reached");
    if (missing.length === 0) break;
    options.onEvent?.(`Not reached yet: ${missing.map(({ detail }) => detail).join("; ")}`);
  }
  isOver = true;
  options.onEvent?.("The faults and the load stop.");
  if (history.calls < calls || faults.total() < faultsMin) history.lapses.push("The run stopped short of its numbers.");

  const stormMs = history.now() - beganAt;
  // An act that is never accepted, or a fault that is never undone, fails the run, and what came before it is still worth checking.
  const stopped = [acts, faults].map((lanes) => lanes.stop().catch((error) => history.lapses.push(explain(error))));
  await Promise.all([...stopped, traffic.stop()]);
  const recovery = await awaitRecovery(stage, company);
  await upkeep.stop();
  await awaitHearing(stage);
  await witness.readAllDeeds();
  return { stormMs, ...recovery, faults: faults.counts, acts: acts.counts };
}

export async function torture(options: TortureOptions) {
  const pair = new DatabasePair();
  const replicas = Object.fromEntries(serviceNames.map((name) => [name, 2]));
  const stage = new Stage({ replicas, flags, witnesses: 2, timeoutMs, databaseUrl: () => pair.url });
  stage.closers.push(() => pair.close());
  let run: Awaited<ReturnType<typeof storm>>;
  try {
    await pair.start();
    await stage.start();
    run = await storm(stage, pair, options);
  } finally {
    await stage.close();
  }
  const verdict = check(stage.history, { idKeptMs, reached });
  return {
    seed: options.seed,
    calls: stage.history.calls,
    heard: stage.history.heard!.size,
    disk: pair.disk.kind,
    ...run,
    ...verdict,
  };
}

export type Report = Awaited<ReturnType<typeof torture>>;
