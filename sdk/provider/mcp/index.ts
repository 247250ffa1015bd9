import { join } from "node:path";
import { parseJson } from "../../../core/json/parse.js";
import { describeProblem, type JsonObject } from "../../../core/json/value.js";
import { readPin } from "../../../core/mcp/pin.js";
import { checkUpstream, upstreamFile, type UpstreamServer } from "../../../core/mcp/upstream.js";
import { contractOf, type VerifiedPackage } from "../../../core/package/verify.js";
import { fail } from "../../../core/result.js";
import type { Call } from "../call.js";
import { reportToStderr } from "../report.js";
import { serveProvider, type Provider, type ProviderOptions } from "../serve.js";
import { readPackageFile, readText } from "../settings.js";
import { Forwarder, type PinnedTool } from "./forwarder.js";
import { Session } from "./session.js";

export interface ForwardOptions extends Omit<ProviderOptions, "package" | "ledger" | "withhold"> {
  /** The path of the signed package, which holds the pins. Default: `ONCEWARD_PACKAGE`. */
  readonly package?: string | undefined;
}

/** Provides a package's capabilities by forwarding each call, once, to the MCP server that `folder`'s mcp.json names. */
export async function forwardToMcpServer(folder: string, options: ForwardOptions = {}): Promise<Provider> {
  const signed = readPackageFile(options.package ?? process.env.ONCEWARD_PACKAGE);
  const server = readServer(join(folder, upstreamFile));
  const pins = pinsOf(signed);
  const forwarder = new Forwarder(() => Session.open(server, folder), pins);
  const report = options.onError ?? reportToStderr;

  let reported = new Set<string>();
  const withhold = async (): Promise<ReadonlyMap<string, string>> => {
    const reasons = await forwarder.check();
    const current = new Set(reasons.values());
    for (const reason of current) if (!reported.has(reason)) report(reason);
    reported = current;
    return reasons;
  };
  const handlers = [...pins.keys()].map(
    (name) => [name, (input: JsonObject, call: Call) => forwarder.forward(name, input, call.deadline)] as const,
  );

  try {
    // A server can take longer to start than the host waits for a report.
    await withhold();
    const provider = await serveProvider(Object.fromEntries(handlers), {
      ...options,
      package: signed.summary,
      withhold,
    });
    return { address: provider.address, close: () => provider.close().then(() => forwarder.close()) };
  } catch (error) {
    await forwarder.close();
    throw error;
  }
}

function readServer(path: string): UpstreamServer {
  const parsed = parseJson(readText(`the MCP server's settings (${upstreamFile})`, path));
  const upstream = parsed.ok ? checkUpstream(parsed.value) : fail(describeProblem(parsed.error));
  if (!upstream.ok) throw new Error(`${path}: ${upstream.error}`);
  return upstream.value.server;
}

function pinsOf({ summary, members }: VerifiedPackage): Map<string, PinnedTool> {
  const pins = new Map<string, PinnedTool>();
  for (const capability of summary.capabilities) {
    const pin = readPin(members[contractOf(members, capability).contract["output/schema"].path]);
    if (pin) pins.set(capability.name, { ...pin, responseBytesMax: capability.budget.responseBytesMax });
  }
  return pins;
}
