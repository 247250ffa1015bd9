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
  /** Makes each input this many order lines longer, of about 32 bytes each. */
  readonly lines?: number;
  /** The host may refuse calls as busy until their deadline. */
  readonly overloads?: boolean;
}

export interface LoadSettings extends Load {
  readonly door: Door;
}

export interface Tally {
  readonly calls: number;
  readonly callsPerSecond: number;
  readonly p50Ms: number;
  readonly p99Ms: number;
  /** Calls completed in each second of the window. */
  readonly bySecond: readonly number[];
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

/** Runs a closed loop from a process of its own, and `meanwhile` during its window. Throws on any wrong answer. */
export async function runLoad(
  system: Pick<System, "pids">,
  door: Door,
  load: Load,
  meanwhile?: (isOpen: () => boolean) => Promise<void>,
): Promise<Measurement> {
  const child = forkProcess("load", { ...load, door } satisfies LoadSettings);
  const pids = Object.entries({ ...system.pids, load: child.pid ?? 0 });
  const sample = async () => {
    await nextMessage(child);
    return pids.map(([, pid]) => usageOf(pid));
  };
  const opened = await sample();
  let isOpen = true;
  const [closed] = await Promise.all([sample().finally(() => (isOpen = false)), meanwhile?.(() => isOpen)]);
  child.send("report");
  const tally = await nextMessage<Tally>(child);
  await kill(child);

  if (tally.errors > 0) throw new Error(`${door.kind}: ${tally.errors} wrong answers, the first: ${tally.firstError}`);
  const byProcess = (value: (at: number) => number) => Object.fromEntries(pids.map(([name], at) => [name, value(at)]));
  return {
    ...tally,
    cpuUsPerCall: byProcess((at) => (1000 * ((closed[at]?.cpuMs ?? 0) - (opened[at]?.cpuMs ?? 0))) / tally.calls),
    rssMiB: byProcess((at) => closed[at]?.rssMiB ?? 0),
  };
}

/** As `runLoad`, and throws unless the provider counted exactly one effect for each completed call. */
export async function measure(
  system: System,
  ...rest: [Door, Load, Parameters<typeof runLoad>[3]?]
): Promise<Measurement> {
  const before = await system.effects();
  const measurement = await runLoad(system, ...rest);
  const effects = (await system.effects()) - before;
  if (effects !== measurement.effects) throw new Error(`${measurement.effects} calls had ${effects} effects`);
  return measurement;
}
