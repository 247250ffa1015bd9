import { describeConstraint, type Constraint, type Limits } from "../../core/catalogue/limits.js";
import { parseJson } from "../../core/json/parse.js";
import { isPointer } from "../../core/json/pointer.js";
import { fail, ok, type Result } from "../../core/result.js";
import { duration } from "../../platform/config.js";
import { adminCommand, applied } from "../admin.js";
import { Failure } from "../failure.js";
import { listOption, option, parsedOption, timeOption, yesOption } from "../options.js";
import { findAction, idOf, nameOf, viewCatalogue, viewTenants } from "../tenancy.js";
import { confirm, table } from "../terminal.js";

interface SetFlags {
  readonly require?: string[];
  readonly calls?: Limits["quota"];
  readonly approval?: true;
  readonly approvalUnless?: string[];
  readonly approvalFor: number;
}

export const approvalLifeMs = 3_600_000;

export function parseQuota(text: string): Result<Limits["quota"]> {
  const [, calls, period = ""] = /^(\d+)\/(.+)$/.exec(text) ?? [];
  const periodMs = duration("1s", "366d", "").parse(period);
  return periodMs.ok ? ok({ calls: Number(calls), periodMs: periodMs.value }) : fail("Write it as 100/1h.");
}

function scalarOf(text: string): string | number | boolean | null {
  const parsed = parseJson(text);
  return parsed.ok && (parsed.value === null || typeof parsed.value !== "object") ? parsed.value : text;
}

function parseConstraint(rule: string): Constraint {
  const [, pointer = "", relation, text = ""] = /^(\/[^<>=]*?)\s*(<=|>=|=)\s*(.*)$/s.exec(rule) ?? [];
  const bound = scalarOf(text);
  if (pointer !== "" && isPointer(pointer)) {
    if (relation === "=") return { pointer, oneOf: text.split("|").map(scalarOf) };
    if (typeof bound === "number") return relation === "<=" ? { pointer, atMost: bound } : { pointer, atLeast: bound };
  }
  throw new Failure("usage", `${rule}: write it as '/amount<=100', '/amount>=1' or '/currency=EUR|USD'`);
}

function describeLimits({ constraints, quota, approval }: Limits): string {
  const unless = approval?.unless.map(describeConstraint).join(" and ");
  return [
    ...constraints.map(describeConstraint),
    ...(quota ? [`at most ${quota.calls} calls in ${quota.periodMs / 1000} s`] : []),
    ...(approval ? [unless ? `a person approves unless ${unless}` : "a person approves"] : []),
  ].join("; ");
}

export const set = adminCommand<SetFlags>(
  {
    usage: "set <tenant> <action>",
    about:
      "Limit a tenant's calls of an action. A kind of limit that you give replaces that kind, and the others stay.",
    example:
      "onceward limits set acme refund --require '/amount<=10000' --calls 20/1h --approval-unless '/amount<=500'",
    options: [
      listOption("--require <rule>", "Deny other arguments: '/amount<=100', '/amount>=1' or '/currency=EUR|USD'"),
      parsedOption("--calls <n/time>", "Start at most this many calls in any such period", parseQuota),
      option("--approval", "Every call waits for a person").conflicts("approvalUnless"),
      listOption("--approval-unless <rule>", "A call waits for a person unless it fits all of these"),
      timeOption("--approval-for <time>", "How long a request waits for an answer, and an answer lasts").default(
        approvalLifeMs,
        "1h",
      ),
    ],
  },
  async (admin, flags, tenantName, name) => {
    const tenant = idOf("tenant", tenantName);
    const { actionId } = findAction(await viewCatalogue(admin), name);
    const earlier = (await viewTenants(admin, tenant)).limits.find((held) => held.actionId === actionId)?.limits;
    const unless = flags.approval ? [] : flags.approvalUnless?.map(parseConstraint);
    if (!flags.require && !flags.calls && !unless)
      throw new Failure("usage", "give --require, --calls, --approval or --approval-unless");
    const limits = {
      constraints: flags.require?.map(parseConstraint) ?? earlier?.constraints ?? [],
      quota: flags.calls ?? earlier?.quota,
      approval: unless ? { lifeMs: flags.approvalFor, unless } : earlier?.approval,
    };
    const position = await admin.submit({ kind: "set-limits", tenant, actionId, limits });
    return { json: { position, limits }, lines: [`When ${tenantName} calls ${actionId}: ${describeLimits(limits)}.`] };
  },
);

const clear = adminCommand(
  {
    usage: "clear <tenant> <action>",
    about: "Remove all of a tenant's limits on an action.",
    example: "onceward limits clear acme refund --yes",
    options: [yesOption],
  },
  async (admin, flags, tenantName, name) => {
    const tenant = idOf("tenant", tenantName);
    // Limits outlive their action's place in the catalogue.
    const isLimited = (await viewTenants(admin, tenant)).limits.some(({ actionId }) => actionId === name);
    const actionId = isLimited ? name : findAction(await viewCatalogue(admin), name).actionId;
    await confirm(`Let ${tenantName} call ${actionId} with no limits?`, flags);
    const position = await admin.submit({ kind: "set-limits", tenant, actionId, limits: { constraints: [] } });
    return applied(position, `${tenantName} has no limits on ${actionId}.`);
  },
);

const list = adminCommand(
  { usage: "list [tenant]", about: "List limits.", example: "onceward limits list acme" },
  async (admin, _flags, name?: string) => {
    const json = (await viewTenants(admin, name && idOf("tenant", name))).limits;
    const rows = json.map(({ tenant, actionId, limits }) => [nameOf(tenant), actionId, describeLimits(limits)]);
    return { json, lines: table(["tenant", "action", "limits"], rows, "There are no limits.") };
  },
);

export const group = [set, clear, list];
