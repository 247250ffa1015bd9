import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { packagePath } from "../../platform/package-path.js";
import { tempFolder } from "../../test/support/cleanup.js";
import { command, serving } from "../lib/command.js";
import { Latencies, timeRuns } from "../lib/latencies.js";
import type { Suite } from "../lib/suite.js";

/** The command line as a user meets it: each time is the median of whole processes. */
export const commands: Suite = async (bench) => {
  const [home, folder] = [join(tempFolder(), "home"), tempFolder()];
  cpSync(packagePath("examples/echo"), folder, { recursive: true });
  const large = join(folder, "large.json");
  writeFileSync(
    large,
    JSON.stringify({ rows: Array.from({ length: 20_000 }, (_, at) => ({ at, text: "x".repeat(24) })) }),
  );
  async function time(name: string, words: string[], atMost?: number): Promise<void> {
    bench.figure({ name: `${name}-ms`, value: (await timeRuns(9, () => command(home, words))).percentile(50), atMost });
  }

  const stop = await serving(home, ["dev", folder, "--port", "0"]);
  await time("help", ["--help"], 100);
  await time("invoke", ["invoke", "echo", "--input", join(folder, "input.json")], 300);
  await time("invoke-900-KiB", ["invoke", "echo", "--input", large]);
  await time("package-build", ["package", "build", folder]);
  await time("package-build-16-capabilities", ["package", "build", largePackage()]);
  await time("calls-list", ["calls", "list"]);
  await stop();

  const starts = new Latencies();
  for (let run = 0; run < 5; run++) await (await starts.time(() => serving(home, ["up", "--port", "0"])))();
  bench.figure({ name: "up-on-an-existing-folder-ms", value: starts.percentile(50), atMost: 1500 });
};

/** Each capability has schemas of its own, with 200 members. */
function largePackage(): string {
  const folder = tempFolder();
  const write = (path: string, value: object): void => writeFileSync(join(folder, path), JSON.stringify(value));
  const names = Array.from({ length: 16 }, (_, at) => `read-${at}`);
  mkdirSync(join(folder, "schemas"));
  for (const file of names.flatMap((name) => [`${name}.input`, `${name}.output`])) {
    const members = Array.from({ length: 200 }, (_, at) => [`${file}.${at}`, { type: "string", maxLength: at + 1 }]);
    write(`schemas/${file}.json`, { type: "object", properties: Object.fromEntries(members) });
  }
  const capabilities = names.map((name) => [name, { description: "Reads.", scope: "peer", effects: "read-only" }]);
  write("onceward.json", { name: "large", description: "Many.", capabilities: Object.fromEntries(capabilities) });
  return folder;
}
