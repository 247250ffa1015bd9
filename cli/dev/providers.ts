import { mkdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { PackageSummary } from "../../core/package/summary.js";
import { ProviderService } from "../../wire/gen/onceward/v1/provider_pb.js";
import { dial } from "../../wire/rpc/dial.js";
import type { Admin } from "../admin.js";
import { Failure } from "../failure.js";
import { readService } from "../founding.js";
import { homePath } from "../home.js";
import { storedPackagePath } from "../packages/import.js";
import { providerFilePath, type Placement } from "../packages/providers.js";
import type { Source } from "../packages/source.js";
import { placeLocally } from "./install.js";
import { ProviderProcess } from "./provider-process.js";

const providerPollMs = 50;

/** A revision of the package, and the folder as it was when that was built. */
export interface Version {
  readonly source: Source;
  readonly summary: PackageSummary;
}

/** The processes that provide a package, one for each of its components. */
export class Providers {
  readonly #stop: AbortSignal;
  readonly #running: ProviderProcess[] = [];

  constructor(stop: AbortSignal) {
    this.#stop = stop;
  }

  /** Replaces them with those of an active revision. Throws, with none running, once one has failed that often. */
  async run(admin: Admin, version: Version, failedStartsMax: number): Promise<void> {
    await this.stop();
    for (const placement of await placeLocally(admin, version.summary)) {
      const provider = startProvider(version, placement);
      this.#running.push(provider);
      if (await untilServing(placement, () => provider.exits >= failedStartsMax, this.#stop)) {
        provider.announceExits();
      } else {
        await this.stop();
        throw new Failure("failed", "the provider does not start: see its words above");
      }
    }
  }

  async stop(): Promise<void> {
    await Promise.all(this.#running.splice(0).map((provider) => provider.stop()));
  }
}

function startProvider(
  { source: { folder, manifest }, summary }: Version,
  { componentId }: Placement,
): ProviderProcess {
  const data = homePath("data", componentId);
  mkdirSync(data, { recursive: true, mode: 0o700 });
  return new ProviderProcess(manifest.run ?? [], folder, {
    ONCEWARD_PROVIDER_CREDENTIALS: providerFilePath(componentId),
    ONCEWARD_PACKAGE: storedPackagePath(summary),
    ONCEWARD_DATA: data,
  });
}

/** Asks what admission will ask before its first call, and as admission. */
async function untilServing({ binding }: Placement, hasFailed: () => boolean, stop: AbortSignal): Promise<boolean> {
  const { host, identity } = readService("admission");
  const connection = dial({ address: binding.address, identity, peer: { kind: "provider", host, key: binding.key } });
  const provider = connection.stub(ProviderService);
  try {
    while (!(await provider.describe({}).catch(() => undefined))) {
      if (hasFailed()) return false;
      await sleep(providerPollMs, undefined, { signal: stop });
    }
    return true;
  } finally {
    connection.close();
  }
}
