import { measure, runLoad } from "../lib/load.js";
import { startOnceward } from "../lib/onceward.js";
import { fullLoad, using, type Suite } from "../lib/suite.js";

/** A Flow, and a provider with the ledger, beside a plain provider. */
export const features: Suite = (bench) =>
  using(startOnceward({ layout: "up", ledger: true }), async (host) => {
    const plain = bench.measured("plain", await measure(host, await host.door("sdk"), fullLoad(bench)));
    // A Flow runs in the host, so there is no provider to count its effects.
    for (const [name, capability, run] of [
      ["ledger", "book", measure],
      ["flow", "flow", runLoad],
    ] as const) {
      const door = await host.door("sdk", capability);
      const small = bench.measured(name, await run(host, door, fullLoad(bench)));
      bench.figure({ name: `${name}/plain`, value: small.callsPerSecond / plain.callsPerSecond });
      bench.measured(`${name} alone`, await run(host, door, { ...fullLoad(bench), inFlight: 1 }));
      bench.measured(`${name} 100 KiB`, await run(host, door, { ...fullLoad(bench), inFlight: 16, lines: 3300 }));
    }
  });
