import { mkdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { PackageSummary } from "../../core/package/summary.js";
import type { Result } from "../../core/result.js";
import { ProviderService } from "../../wire/gen/onceward/v1/provider_pb.js";
import { dial } from "../../wire/rpc/dial.js";
import { withAdmin } from "../admin.js";
import { show, type Definition } from "../command.js";
import { readyBanner } from "../dev/banner.js";
import { activateRevision, approveUses, placeLocally, type Obstacle } from "../dev/install.js";
import { ProviderProcess } from "../dev/provider-process.js";
import { Failure } from "../failure.js";
import { readService } from "../founding.js";
import { homePath } from "../home.js";
import { configOf, hostOptions, startWholeHost, stoppable, untilStopped, type HostFlags } from "../hosting.js";
import { loadPackage, storedPackagePath } from "../packages/import.js";
import { httpOptions, type PlanFlags } from "../packages/plan.js";
import { providerFilePath, type Placement } from "../packages/providers.js";
import { buildSource, calledPackages, readSource, type Source } from "../packages/source.js";
import { note } from "../terminal.js";

const operatorPollMs = 1000;
const providerPollMs = 50;
const failedStartsMax = 3;

export const dev: Definition<HostFlags & Pick<PlanFlags, "origin" | "secretHeader">> = {
  usage: "dev <dir>",
  about:
    "Run a host, then build, sign and activate the package in the folder, run its provider and approve your use of it. " +
    "Run again, it keeps its data and upgrades the package if that has changed. Its log level is warn by default.",
  example: "onceward dev examples/refunds --port 0",
  options: [...httpOptions, ...hostOptions],
  async run(flags, folder) {
    const config = configOf(flags, { ONCEWARD_LOG_LEVEL: "warn", ...process.env });
    const source = readSource(folder);
    // A mistake in the package is reported before the host takes its time to start.
    if (calledPackages(source).length === 0) buildSource(source, []);
    const { running, stop } = await stoppable(() => startWholeHost(config));
    const providers: ProviderProcess[] = [];
    try {
      await withAdmin("operator", async (admin) => {
        const choices = { origin: flags.origin, secretHeader: flags.secretHeader };
        const summary = await pastObstacles(stop, async () =>
          activateRevision(admin, await loadPackage(admin, folder), folder, choices),
        );
        for (const placement of await placeLocally(admin, summary)) {
          providers.push(runProvider(source, summary, placement));
          await untilServing(placement, providers.at(-1) as ProviderProcess, stop);
        }
        await pastObstacles(stop, () => approveUses(admin, summary));
        show(readyBanner(running, source, summary), flags.json);
      });
      await untilStopped(stop);
    } catch (error) {
      if (!stop.aborted) throw error;
    } finally {
      await running.close();
      await Promise.all(providers.map((provider) => provider.stop()));
    }
  },
};

/** The host stays up meanwhile, because the remedy needs it. */
async function pastObstacles<T>(stop: AbortSignal, attempt: () => Promise<Result<T, Obstacle>>): Promise<T> {
  for (let told = ""; ; await sleep(operatorPollMs, undefined, { signal: stop })) {
    const result = await attempt();
    if (result.ok) return result.value;
    const { cause, remedy } = result.error;
    if (cause !== told) note({ tone: "yellow", text: `The host is up, but ${cause}.` }, `Waiting for: ${remedy}`);
    told = cause;
  }
}

function runProvider(
  { folder, manifest }: Source,
  summary: PackageSummary,
  { componentId }: Placement,
): ProviderProcess {
  if (manifest.run === undefined)
    throw new Failure("usage", `${folder}: the manifest needs "run", the provider's file`);
  const data = homePath("data", componentId);
  mkdirSync(data, { recursive: true, mode: 0o700 });
  return new ProviderProcess(manifest.run, folder, {
    ONCEWARD_PROVIDER_CREDENTIALS: providerFilePath(componentId),
    ONCEWARD_PACKAGE: storedPackagePath(summary),
    ONCEWARD_DATA: data,
  });
}

/** Asks what admission will ask before its first call, and as admission. */
async function untilServing({ binding }: Placement, provider: ProviderProcess, stop: AbortSignal): Promise<void> {
  const { host, identity } = readService("admission");
  const connection = dial({ address: binding.address, identity, peer: { kind: "provider", host, key: binding.key } });
  try {
    while (
      !(await connection
        .stub(ProviderService)
        .describe({})
        .catch(() => undefined))
    ) {
      if (provider.exits >= failedStartsMax)
        throw new Failure("failed", "the provider does not start: see its words above");
      await sleep(providerPollMs, undefined, { signal: stop });
    }
  } finally {
    connection.close();
  }
}
