import { isNearlyFull } from "../../core/invocation/capacity.js";
import type { CapabilityHealth } from "../../wire/gen/onceward/v1/inspection_pb.js";
import { adminCommand } from "../admin.js";
import { callerName, inspectionOf, plainId, plainMessage } from "../calls.js";
import { listGrants, shortName } from "../grants.js";
import { limitOption, option } from "../options.js";
import { fields, table, timeText, type Line } from "../terminal.js";

const mebibytes = (bytes: number): string => `${Math.ceil(bytes / 2 ** 20).toLocaleString("en")} MiB`;

export const healthTable = (capabilities: readonly CapabilityHealth[]): Line[] =>
  table(
    ["capability", "started", "unknown", "queued", "oldest unknown", "provider"],
    capabilities.map(({ capabilityId, started, unknown, queued, oldestUnknownAtMs, degraded }) => [
      shortName(capabilityId),
      ...[started, unknown, queued].map(String),
      oldestUnknownAtMs ? timeText(oldestUnknownAtMs) : "",
      degraded && `degraded: ${degraded}`,
    ]),
    "No call is unresolved, and no provider is degraded.",
  );

export const health = adminCommand(
  {
    usage: "health",
    about: "Show the journal's capacity, and what needs attention.",
    example: "onceward health --watch",
    watchable: true,
  },
  async (admin) => {
    const report = await inspectionOf(admin).getHealth({});
    const { records, recordsMax, recordBytes, recordBytesMax, resultBytes, resultBytesMax, capabilities } = report;
    const warning = "The journal is nearly full, and will then answer busy. Raise --records-max or --record-budget.";
    const closed = (await admin.lifecycle.getHost({})).history?.closed;
    const lines: Line[] = [
      ...(closed ? [{ tone: "red", text: `No call is served: ${closed}. Run: onceward recover` } as const] : []),
      ...fields({
        Records: `${records.toLocaleString("en")} of ${recordsMax.toLocaleString("en")}`,
        "Their size": `${mebibytes(recordBytes)} of ${mebibytes(recordBytesMax)}`,
        Results: `${mebibytes(resultBytes)} of ${mebibytes(resultBytesMax)}`,
      }),
      ...(isNearlyFull(report) ? [{ tone: "yellow", text: warning } as const] : []),
      "",
      ...healthTable(capabilities),
    ];
    return { json: { ...(plainMessage(report) as object), closed: closed || undefined }, lines };
  },
);

export interface RefusalView {
  readonly at: string;
  readonly caller: string;
  readonly callerName: string;
  readonly capability: string;
  readonly id: string;
  readonly code: string;
  readonly detail: string;
  readonly count: number;
}

export const refusals = adminCommand<{ readonly caller?: string; readonly limit: number }>(
  {
    usage: "refusals",
    about: "List recent refusals with their precise causes, which a partner is not told.",
    example: "onceward refusals --caller acme",
    watchable: true,
    options: [option("--caller <name>", "Only those of this partner, service or key"), limitOption],
  },
  async (admin, { caller: name, limit }) => {
    const grants = name
      ? [...(await listGrants(admin, "passport", { name })), ...(await listGrants(admin, "use", { name }))]
      : [];
    const holder = grants.at(-1)?.holder ?? name;
    const found = await inspectionOf(admin).listRefusals({
      caller: holder === "operator" ? admin.key.did : holder,
      limit,
    });
    const names = new Map<string, string>([[admin.key.did, "you"]]);
    const json: RefusalView[] = [];
    for (const { atMs, caller, capabilityId, invocationId, code, detail, count } of found.refusals) {
      if (!names.has(caller)) {
        const asPeer = await callerName(admin, `node node:${caller}`);
        names.set(caller, asPeer === caller ? await callerName(admin, `binding ${caller}`) : asPeer);
      }
      const who = { caller, callerName: names.get(caller) ?? caller };
      json.push({
        at: timeText(atMs),
        ...who,
        capability: shortName(capabilityId),
        id: plainId(invocationId),
        code,
        detail,
        count,
      });
    }
    const rows = json.map(({ at, callerName, capability, code, count, detail }) => [
      at,
      callerName,
      capability,
      code,
      String(count),
      detail,
    ]);
    return {
      json,
      lines: table(["last", "caller", "capability", "refusal", "times", "cause"], rows, "No recent refusal."),
    };
  },
);
