import { setTimeout as sleep } from "node:timers/promises";
import { measure } from "../lib/load.js";
import { briefRetention, startOnceward } from "../lib/onceward.js";
import { sql } from "../lib/postgres.js";
import { fullLoad, using, type Suite } from "../lib/suite.js";
import { usageOf } from "../lib/usage.js";

const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

/** Full load for a quarter of an hour with a short window, skew and retention: space and memory must level off. */
export const soak: Suite = (bench) =>
  using(startOnceward({ layout: "up", flags: briefRetention }), async (host) => {
    const minutes = bench.quick ? 3 : 15;
    const samples: { databaseMiB: number; memoryMiB: number }[] = [];
    async function sample(isOpen: () => boolean): Promise<void> {
      for (await sleep(10_000); isOpen(); await sleep(10_000)) {
        const [size] = await sql<{ mib: number }>(
          host.databaseUrl,
          "SELECT pg_database_size(current_database()) / 1048576.0::float8 AS mib",
        );
        samples.push({ databaseMiB: size?.mib ?? Number.NaN, memoryMiB: usageOf(host.pids.up ?? 0).rssMiB });
      }
    }
    const load = { ...fullLoad(bench), measureMs: minutes * 60_000 };
    const { bySecond } = bench.measured("soak", await measure(host, await host.door("sdk"), load, sample));

    const callsIn = (minute: number): number => sum(bySecond.slice((minute - 1) * 60, minute * 60));
    bench.figure({ name: "last-minute/first", value: callsIn(minutes) / callsIn(1), atLeast: 0.85 });
    const third = Math.floor(samples.length / 3);
    for (const what of ["databaseMiB", "memoryMiB"] as const) {
      const peaks = [0, 1, 2].map((part) =>
        Math.max(...samples.slice(part * third, (part + 1) * third).map((each) => each[what])),
      );
      peaks.forEach((value, part) => bench.figure({ name: `peak-${what}-in-third-${part + 1}`, value }));
      bench.figure({ name: `${what}-last-third/middle`, value: (peaks[2] ?? 0) / (peaks[1] ?? 0), atMost: 1.1 });
    }
  });
