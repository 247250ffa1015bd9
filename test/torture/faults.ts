import { setTimeout as sleep } from "node:timers/promises";
import { Redis } from "ioredis";
import type { CrashPoint } from "../../platform/crash-point.js";
import type { NodeProcess } from "../support/node-process.js";
import type { TcpProxy } from "../support/proxy.js";
import { until } from "../support/wait.js";
import type { DatabasePair } from "./database.js";
import type { Random } from "./random.js";
import type { Stage } from "./stage.js";

/** Faults of one lane take turns, and those of different lanes overlap. */
export interface Lane {
  /** From the beginning of one turn to that of the next. */
  readonly everyMs: readonly [least: number, most: number];
  /** How many calls should complete between two turns. */
  readonly completionsPerTurn?: number;
  /** In a long run, one fault in so many at most is of this lane, because the host spends seconds getting over it. */
  readonly oneIn?: number;
  /** Each fault resolves once it has been undone. */
  readonly faults: Record<string, (random: Random) => Promise<unknown>>;
}

/** How far the journal's clock may run ahead, which is how early it may clean up. */
export const journalLeapMsMax = 12_000;
/** Within the skew that the host is told to allow. */
export const driftMsMax = 1000;
const startMsMax = 180_000;

const roleOf = ({ name }: NodeProcess) => name.split("-")[0]!;

/** As a supervisor does, it starts a process again that found its database away. */
export const revive = (process: NodeProcess) =>
  until(`${process.name} is back`, () => process.start().then(() => true), startMsMax);

function postgresLanes(stage: Stage, pair: DatabasePair): Record<string, Lane> {
  const inTurn = (faults: Lane["faults"]) =>
    Object.fromEntries(
      Object.entries(faults).map(([name, fault]) => [name, (random: Random) => pair.inTurn(() => fault(random))]),
    );
  const moveAddress = (port: number) => stage.linksTo("database").forEach((link) => link.retarget(port));
  const crashes = inTurn({
    "Postgres crashes": () => pair.crash(),
    "Postgres crashes with its last replies lost": async () => {
      stage.linksTo("database").forEach((link) => link.dropReplies());
      await sleep(30);
      await pair.crash();
      stage.linksTo("database").forEach((link) => link.heal());
    },
    "kill -9 of Postgres's log writer": () => pair.killWriter(),
    "Postgres crashes and fails over": () => pair.failOver(moveAddress),
  });
  const troubles = inTurn({
    "Postgres freezes": (random) => pair.freeze("primary", random.between(100, 800)),
    "the standby freezes": (random) => pair.freeze("standby", random.between(100, 800)),
    "the standby crashes": () => pair.crashStandby(),
    "Postgres restarts with no standby, and fails over": () => pair.failOverAfterRestart(moveAddress),
    "the disk is full": (random) => pair.fillDisk(random.between(400, 1200)),
  });
  return {
    crashes: { everyMs: [5000, 10_000], oneIn: 32, faults: crashes },
    troubles: { everyMs: [12_000, 24_000], oneIn: 64, faults: troubles },
  };
}

const crashPoints: Record<string, CrashPoint[]> = {
  admission: ["after-prepare", "after-start", "after-dispatch", "after-outcome"],
  lifecycle: ["after-transition-commit"],
  reconciler: ["after-attempt-claim"],
};

function processLanes({ processes, history }: Stage): Record<string, Lane> {
  const roles = [...new Set(processes.map(roleOf))];
  const forEachRole = (verb: string, fault: (process: NodeProcess, random: Random) => Promise<unknown>) =>
    Object.fromEntries(
      roles.map((role) => [
        `${verb} ${role}`,
        (random: Random) => fault(random.pick(processes.filter((each) => roleOf(each) === role)), random),
      ]),
    );

  async function kill(victim: NodeProcess, random: Random) {
    if (!victim.pid) history.lapses.push(`${victim.name} ended by itself:\n${victim.output}`);
    await history.during(roleOf(victim) === "admission" ? history.crashes : [], () => end(victim, random));
    await revive(victim);
  }

  async function end(victim: NodeProcess, random: Random) {
    const points = crashPoints[roleOf(victim)];
    if (points && random.oneIn(2)) {
      victim.send({ point: random.pick(points), signal: "SIGKILL" });
      // It may have no work that leads there, and is then killed wherever it is.
      await until("it reaches the crash point", () => !victim.pid, 1500).catch(() => undefined);
    }
    await victim.kill();
  }

  async function freeze(victim: NodeProcess, random: Random) {
    // Now and then past its lease and its calls' deadlines.
    const isLong = roleOf(victim) === "admission" && random.oneIn(4);
    victim.freeze();
    await sleep(isLong ? 4500 : random.between(100, 1000));
    victim.thaw();
  }

  // A provider that is far behind, or a reconciler far ahead, is outside what the promises assume.
  const hourMs = 3_600_000;
  const leapsMs: Record<string, number[]> = {
    journal: [journalLeapMsMax, journalLeapMsMax, -10_000, -hourMs],
    reconciler: [-10_000, -hourMs],
    witness: [10_000, hourMs],
  };
  async function jump(victim: NodeProcess, random: Random) {
    const leaps = leapsMs[roleOf(victim)] ?? [10_000, -10_000, hourMs, -hourMs];
    victim.send({ clockOffsetMs: random.oneIn(3) ? random.between(-driftMsMax, driftMsMax) : random.pick(leaps) });
    // The journal cleans up once a second.
    await sleep(roleOf(victim) === "journal" ? 1500 : random.between(100, 600));
    victim.send({ clockOffsetMs: 0 });
  }

  return {
    kills: { everyMs: [4000, 9000], oneIn: 20, faults: forEachRole("kill -9 of", kill) },
    freezes: { everyMs: [3000, 7000], faults: forEachRole("freeze of", freeze) },
    clocks: { everyMs: [2000, 5000], faults: forEachRole("clock jump of", jump) },
  };
}

function linkLane({ links }: Stage): Lane {
  /** By name, so that the seed decides. One that is not in use is passed over. */
  const names = [...links.keys()].sort();
  const onLink = (harm: (link: TcpProxy, random: Random) => void) => async (random: Random) => {
    const [from, forMs] = [random.between(0, names.length - 1), random.between(100, 700)];
    const candidates = [...names.slice(from), ...names.slice(0, from)].map((name) => links.get(name)!);
    const link = candidates.find((each) => each.links > 0) ?? candidates[0]!;
    harm(link, random);
    await sleep(forMs);
    link.heal();
  };
  const faults = {
    "a link is cut": onLink((link) => link.cut()),
    "a link is down": onLink((link) => [link.refuse(), link.cut()]),
    "a link is slow": onLink((link, random) => link.delay(random.between(5, 100))),
    "a link drops replies": onLink((link) => link.dropReplies()),
  };
  return { everyMs: [1000, 2500], faults };
}

function redisLane({ cluster }: Stage, forgedDigests: string[]): Lane {
  const server = cluster.redis!;
  async function tamper(work: (redis: Redis) => Promise<unknown>) {
    const redis = new Redis(server.url);
    await work(redis).finally(() => redis.disconnect());
  }

  /** Vouches for the forged passports with a real entry's value, spoils the real ones, and warns of no transition. */
  async function falsify(redis: Redis) {
    const keys = await redis.keys("onceward:*");
    const genuine = (keys[0] && (await redis.get(keys[0]))) || "1";
    for (const key of keys) await redis.set(key, "false");
    for (const digest of forgedDigests) await redis.set(`onceward:${cluster.id}:verified:${digest}`, genuine);
    await redis.publish(`onceward:${cluster.id}:transition`, "raised");
  }

  const faults: Lane["faults"] = {
    async "Redis is down"(random) {
      await server.stop();
      await sleep(random.between(200, 1500));
      await server.restart();
    },
    async "Redis freezes"(random) {
      server.freeze();
      await sleep(random.between(200, 1500));
      server.thaw();
    },
    "Redis is flushed": () => tamper((redis) => redis.flushall()),
    "Redis has false entries": () => tamper(falsify),
  };
  return { everyMs: [2000, 4000], faults };
}

export const faultLanesOf = (stage: Stage, pair: DatabasePair, forgedDigests: string[]): Record<string, Lane> => ({
  ...postgresLanes(stage, pair),
  ...processLanes(stage),
  links: linkLane(stage),
  redis: redisLane(stage, forgedDigests),
});
