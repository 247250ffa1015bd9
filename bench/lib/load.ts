import type { Door } from "../drivers/door.js";
import { forkProcess, kill, nextMessage } from "./child.js";
import { usageOf } from "./usage.js";

export interface Window {
  readonly warmUpMs: number;
  readonly measureMs: number;
}

export interface Load extends Window {
  /** `replay` and `status` cycle over 256 completed keys, and check that each answer is the first one. */
  readonly mode: "new" | "replay" | "status";
  readonly inFlight: number;
}

export interface LoadSettings extends Load {
  readonly door: Door;
}

export interface Tally {
  readonly calls: number;
  readonly callsPerSecond: number;
  readonly p50Ms: number;
  readonly p99Ms: number;
  /** New calls that completed, in the warm-up too. */
  readonly effects: number;
  readonly errors: number;
  readonly firstError?: string | undefined;
}

export interface Measurement extends Tally {
  /** By process, the load generator included. */
  readonly cpuUsPerCall: Readonly<Record<string, number>>;
  readonly rssMiB: Readonly<Record<string, number>>;
}

/** A running system under test. */
export interface System {
  readonly pids: Readonly<Record<string, number>>;
  /** How often the effect has run, by the provider's own count. */
  effects(): Promise<number>;
  close(): Promise<void>;
}

/** Runs a closed loop from a process of its own. Throws on any wrong answer, or if the counts of effects differ. */
export async function measure(system: System, door: Door, load: Load): Promise<Measurement> {
  const effectsBefore = await system.effects();
  const child = forkProcess("load", { ...load, door } satisfies LoadSettings);
  const pids = Object.entries({ ...system.pids, load: child.pid ?? 0 });
  const sample = async () => {
    await nextMessage(child);
    return pids.map(([, pid]) => usageOf(pid));
  };
  const [opened, closed] = [await sample(), await sample()];
  child.send("report");
  const tally = await nextMessage<Tally>(child);
  await kill(child);

  if (tally.errors > 0) throw new Error(`${door.kind}: ${tally.errors} wrong answers, the first: ${tally.firstError}`);
  const effects = (await system.effects()) - effectsBefore;
  if (effects !== tally.effects) throw new Error(`${door.kind}: ${tally.effects} calls had ${effects} effects`);
  const byProcess = (value: (at: number) => number) => Object.fromEntries(pids.map(([name], at) => [name, value(at)]));
  return {
    ...tally,
    cpuUsPerCall: byProcess((at) => (1000 * ((closed[at]?.cpuMs ?? 0) - (opened[at]?.cpuMs ?? 0))) / tally.calls),
    rssMiB: byProcess((at) => closed[at]?.rssMiB ?? 0),
  };
}
