import type { ChildProcess } from "node:child_process";
import { randomUUID } from "node:crypto";
import { until } from "../../test/support/wait.js";
import type { Door } from "../drivers/door.js";
import { driverFor } from "../drivers/index.js";
import { crashAndFork, kill } from "../lib/child.js";
import { askEffects } from "../lib/counted-effect.js";
import type { System } from "../lib/load.js";
import { makeInput } from "../lib/workload.js";

/** Takes a POST of JSON with an `idempotency-key` header, and answers 200 with the effect's result. */
export interface Peer extends System {
  readonly door: Extract<Door, { kind: "peer" }>;
  /** Kills the process that runs the effect, and starts it again. */
  crash(): Promise<void>;
}

/** Temporal's worker bundles its workflow each time that it starts. */
export const startMsMax = 180_000;

interface Parts {
  readonly url: string;
  readonly processes: Readonly<Record<string, ChildProcess>>;
  /** The one of them that runs the effect. */
  readonly effectful: ChildProcess;
  readonly postgres?: { readonly pid: number; crash(): Promise<void> };
}

/** Resolves once a call has gone through. */
export async function readyPeer({ url, processes, effectful, postgres }: Parts): Promise<Peer> {
  const door = { kind: "peer", url } as const;
  await until("the peer completes a call", () => driverFor(door)(makeInput(randomUUID())), startMsMax);
  let running = effectful;
  return {
    door,
    pids: {
      ...Object.fromEntries(Object.entries(processes).map(([name, { pid }]) => [name, pid ?? 0])),
      ...(postgres && { postgres: postgres.pid }),
    },
    effects: () => askEffects(running),
    crash: async () => void (running = await crashAndFork(running)),
    async close() {
      await Promise.all([...Object.values(processes), running].map(kill));
      await postgres?.crash();
    },
  };
}
