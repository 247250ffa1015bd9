import { cpus, totalmem } from "node:os";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import type { Measurement } from "./lib/load.js";
import type { Bench, Ratio, Suite } from "./lib/suite.js";
import { authority } from "./suites/authority.js";
import { behaviour } from "./suites/behaviour.js";
import { blocking } from "./suites/blocking.js";
import { commands } from "./suites/commands.js";
import { doors } from "./suites/doors.js";
import { features } from "./suites/features.js";
import { growth } from "./suites/growth.js";
import { headline } from "./suites/headline.js";
import { history } from "./suites/history.js";
import { outages } from "./suites/outages.js";
import { payloads } from "./suites/payloads.js";
import { pressure } from "./suites/pressure.js";
import { backlog, recovery } from "./suites/recovery.js";
import { sharing } from "./suites/sharing.js";
import { sizing } from "./suites/sizing.js";
import { soak } from "./suites/soak.js";
import { webhooks } from "./suites/webhooks.js";

const suites: Readonly<Record<string, Suite>> = {
  headline,
  payloads,
  doors,
  pressure,
  growth,
  history,
  webhooks,
  authority,
  recovery,
  backlog,
  outages,
  features,
  commands,
  sharing,
  sizing,
  blocking,
  behaviour,
  soak,
};
/** The soak takes a quarter of an hour, so it runs only when it is named. */
const usual = Object.keys(suites).filter((name) => name !== "soak");

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    quick: { type: "boolean", default: false },
    json: { type: "boolean", default: false },
    chart: { type: "string" },
  },
});
const names = positionals.length > 0 ? positionals : flags.quick ? ["headline"] : usual;
const unknown = names.find((name) => !suites[name]);
if (unknown !== undefined) {
  console.error(`There is no suite called ${unknown}.`);
  console.error(`usage: npm run bench -- [--quick] [--json] [--chart FILE] [${Object.keys(suites).join("|")}]...`);
  process.exit(2);
}

const measurements: Record<string, Measurement> = {};
const observations: Record<string, string> = {};
const figures: (Ratio & { readonly met: boolean })[] = [];
/** Progress goes to standard error when standard output is for JSON. */
const say = flags.json ? console.error : console.log;

const bench: Bench = {
  quick: flags.quick,
  chartFile: flags.chart && resolve(process.env.INIT_CWD ?? "", flags.chart),
  window: flags.quick ? { warmUpMs: 2000, measureMs: 4000 } : { warmUpMs: 3000, measureMs: 5000 },
  rounds: flags.quick ? 1 : 5,
  measured(name, measurement) {
    const { callsPerSecond, p50Ms, p99Ms, cpuUsPerCall } = (measurements[name] = measurement);
    const cpu = Object.entries(cpuUsPerCall).map(([process, us]) => `${process} ${us.toFixed(0)}`);
    const rate = Math.round(callsPerSecond).toLocaleString("en").padStart(7);
    const latency = `p50 ${p50Ms.toFixed(1).padStart(5)} ms  p99 ${p99Ms.toFixed(1).padStart(5)} ms`;
    say(`${name.padEnd(22)}${rate} calls/s  ${latency}  CPU µs a call: ${cpu.join(", ")}`);
    return measurement;
  },
  observed(name, words) {
    say(`${name}: ${(observations[name] = words)}`);
  },
  figure(figure) {
    const { name, value, atLeast = -Infinity, atMost = Infinity } = figure;
    const met = value >= atLeast && value <= atMost;
    figures.push({ ...figure, met });
    say(`${name}: ${value.toFixed(2)}`);
    if (!met) say(`  misses the goal of ${value > atMost ? `at most ${atMost}` : `at least ${atLeast}`}`);
  },
};

for (const name of names) {
  say(`# ${name}`);
  await suites[name]?.(bench);
}

const machine = {
  cpu: cpus()[0]?.model,
  cores: cpus().length,
  memoryGiB: Math.round(totalmem() / 2 ** 30),
  node: process.version,
};
if (flags.json) console.log(JSON.stringify({ machine, measurements, figures, observations }, undefined, 2));
process.exit();
