import type { Approval } from "../../wire/gen/onceward/v1/requests_pb.js";
import { adminCommand, type Admin, type AdminFlags } from "../admin.js";
import type { Definition } from "../command.js";
import { Failure } from "../failure.js";
import { yesOption } from "../options.js";
import { nameOf, tenancyOf } from "../tenancy.js";
import { confirm, fields, jsonLines, note, table, timeText } from "../terminal.js";

const shortId = ({ id }: Approval): string => id.slice(0, 12);

const toJson = ({ id, tenant, workload, requestId, actionId, state, answeredBy, ...more }: Approval) => ({
  id,
  tenant,
  workload,
  requestId,
  actionId,
  state,
  answeredBy: answeredBy || undefined,
  expiresAt: timeText(more.expiresAtMs),
  arguments: more.arguments ? (JSON.parse(more.arguments) as unknown) : undefined,
});

function describe(approval: Approval): string[] {
  const { tenant, workload, actionId, requestId, state, answeredBy, expiresAt, arguments: given } = toJson(approval);
  const caller = `${nameOf(workload)} of ${nameOf(tenant)}`;
  const about = {
    Caller: caller,
    Action: actionId,
    Request: requestId,
    State: state,
    By: answeredBy,
    Expires: expiresAt,
  };
  return [...fields(about), ...jsonLines(given)];
}

async function findApproval(admin: Admin, name: string): Promise<Approval> {
  const [approval, rival] = name === "" ? [] : (await tenancyOf(admin).listApprovals({ name })).approvals;
  if (!approval) throw new Failure("usage", `no open approval goes by ${name}`, "onceward approvals list");
  if (rival) throw new Failure("usage", `${name} could be ${shortId(approval)} or ${shortId(rival)}`);
  return approval;
}

const list = adminCommand(
  {
    usage: "list",
    about: "List the requests that wait for a person, or have their answer.",
    example: "onceward approvals list",
  },
  async (admin) => {
    const { approvals } = await tenancyOf(admin).listApprovals({});
    const rows = approvals.map((approval) => {
      const { tenant, workload, actionId, state, expiresAtMs } = approval;
      return [shortId(approval), nameOf(tenant), nameOf(workload), actionId, state, timeText(expiresAtMs)];
    });
    const headings = ["id", "tenant", "workload", "action", "state", "expires"];
    return { json: approvals.map(toJson), lines: table(headings, rows, "Nothing waits for approval.") };
  },
);

const show = adminCommand(
  {
    usage: "show <id>",
    about: "Show a request and its arguments. Its own id will do too.",
    example: "onceward approvals show 3f9a",
  },
  async (admin, _flags, name) => {
    const approval = await findApproval(admin, name);
    return { json: toJson(approval), lines: describe(approval) };
  },
);

const answer = (verb: "approve" | "deny", about: string, done: string): Definition<AdminFlags> =>
  adminCommand(
    { usage: `${verb} <id>`, about, example: `onceward approvals ${verb} 3f9a`, options: [yesOption] },
    async (admin, flags, name) => {
      const approval = await findApproval(admin, name);
      if (!flags.yes) note(...describe(approval));
      await confirm(`Do you ${verb} this request?`, flags);
      await tenancyOf(admin).settleApproval({ id: approval.id, approve: verb === "approve" });
      return { json: { id: approval.id, state: verb === "approve" ? "approved" : "refused" }, lines: [done] };
    },
  );

export const group = [
  list,
  show,
  answer("approve", "Let exactly this request run, once.", "Approved. It runs when its caller sends it again."),
  answer("deny", "Refuse a request, or take back an approval that is not yet spent.", "Refused."),
];
