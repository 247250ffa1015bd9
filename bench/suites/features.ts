import type { Door } from "../drivers/door.js";
import { measure, runLoad } from "../lib/load.js";
import { gatewayDoors, startOnceward } from "../lib/onceward.js";
import { fullLoad, using, type Suite } from "../lib/suite.js";

/** Each kind of capability and each door, with a small input and a large one, beside a plain provider behind the SDK. */
export const features: Suite = (bench) =>
  using(startOnceward({ layout: "up", ledger: true }), async (host) => {
    const paths: [name: string, door: Door, run?: typeof measure][] = [
      ["plain", await host.door("sdk")],
      ["ledger", await host.door("sdk", "book")],
      // A Flow runs in the host, so there is no provider to count its effects.
      ["flow", await host.door("sdk", "flow"), runLoad],
      ["flow by documents", await host.door("documents", "flow"), runLoad],
      ["documents", await host.door("documents")],
      ["grpc", await host.door("grpc")],
      ["connect", await host.door("connect")],
      ...(await gatewayDoors(host)).map((door): [string, Door] => [door.kind, door]),
    ];
    const sizes = { small: fullLoad(bench), "50 KiB": { ...fullLoad(bench), inFlight: 16, lines: 1650 } };
    for (const [size, load] of Object.entries(sizes)) {
      let plainRate: number | undefined;
      for (const [name, door, run = measure] of paths) {
        const { callsPerSecond } = bench.measured(`${name}, ${size}`, await run(host, door, load));
        if (plainRate) bench.figure({ name: `${name}/plain, ${size}`, value: callsPerSecond / plainRate });
        plainRate ??= callsPerSecond;
      }
    }
  });
