import type { ActBody, CallRef } from "../../core/authority/act.js";
import type { TerminalState } from "../../core/invocation/outcome.js";
import type { CallEffect } from "../../wire/gen/onceward/v1/lifecycle_pb.js";
import { adminCommand, type Admin } from "../admin.js";
import { callOptions, findCall, findCalls, inspectionOf, plainId, type CallFlags, type CallView } from "../calls.js";
import type { Report } from "../command.js";
import { Failure } from "../failure.js";
import { limitOption, option, yesOption } from "../options.js";
import { confirm, fields, pairsText, showProgress, table, timeText } from "../terminal.js";

const callsPerActMax = 1000;

const stateText = ({ state, queued }: CallView): string => (queued ? `${state} (queued)` : state);

const list = adminCommand<CallFlags & { readonly limit: number; readonly retired?: true }>(
  {
    usage: "list [id]",
    about: "List calls, newest first. An id is the caller's own.",
    example: "onceward calls list --queued",
    options: [
      option("--state <state>", "Only those in this state").choices([
        "started",
        "unknown",
        "completed",
        "aborted",
        "compensated",
      ]),
      ...callOptions,
      option("--retired", "The last few whose records have been cleaned up"),
      limitOption,
    ],
  },
  async (admin, flags, id?: string) => {
    const calls = await findCalls(admin, flags, id, flags.limit);
    const rows = calls.map((call) => [
      call.startedAt,
      call.id,
      call.capability,
      call.callerName,
      stateText(call),
      pairsText(call.keptInput),
    ]);
    return {
      json: calls,
      lines: table(["started", "id", "capability", "caller", "state", "kept input"], rows, "No such call."),
    };
  },
);

const show = adminCommand<CallFlags>(
  {
    usage: "show <id>",
    about: "Show a call's timeline and evidence.",
    example: "onceward calls show order-17",
    options: callOptions,
  },
  async (admin, flags, id) => {
    const call = await findCall(admin, flags, id);
    const { events } = await inspectionOf(admin).getTimeline({ key: refOf(call) });
    const timeline = events.map(({ atMs, kind, note }) => ({ at: timeText(atMs), kind, note }));
    const lines = [
      { tone: "bold", text: `${call.id}: ${stateText(call)}` } as const,
      ...fields({
        Capability: `${call.capability} (${call.recovery})`,
        Caller: call.callerName,
        Cause: call.cause,
        "Kept input": pairsText(call.keptInput),
        Attempts: call.attempts > 0 && String(call.attempts),
        "Next attempt": call.nextAttemptAt,
      }),
      "",
      ...timeline.map(({ at, kind, note }) => `${at}  ${kind}${note && `: ${note}`}`),
    ];
    return { json: { ...call, timeline }, lines };
  },
);

interface ChoiceFlags extends CallFlags {
  readonly all?: true;
  readonly reason: string;
}

const reasonOption = option("--reason <text>", "Why, for the authority log").makeOptionMandatory();
const choiceOptions = [option("--all", "Every unknown call that the filters match"), ...callOptions, reasonOption];

const refOf = ({ caller, invocationId }: CallRef): CallRef => ({ caller, invocationId });

async function chosenCalls(admin: Admin, flags: ChoiceFlags, id: string | undefined): Promise<CallView[]> {
  if (id !== undefined && !flags.all) return [await findCall(admin, flags, id)];
  if (!flags.all) throw new Failure("usage", "name a call by its id, or add --all with the filters that you want");
  const calls = await findCalls(admin, { ...flags, state: "unknown" }, id, Number.POSITIVE_INFINITY);
  if (calls.length === 0) throw new Failure("usage", "no unknown call matches", "onceward calls list --state unknown");
  return calls;
}

const countText = (calls: readonly CallView[]): string =>
  calls.length === 1 ? `the call ${calls[0]?.id}` : `${calls.length} calls`;

async function actOn(
  admin: Admin,
  calls: readonly CallView[],
  act: (refs: CallRef[]) => ActBody,
  done: string,
): Promise<Report> {
  const effects: CallEffect[] = [];
  for (let from = 0; from < calls.length; from += callsPerActMax) {
    showProgress(`${from} of ${calls.length} calls are ${done}…`);
    effects.push(...(await admin.apply(act(calls.slice(from, from + callsPerActMax).map(refOf)))).calls);
  }
  const blocked = effects.filter(({ obstacle }) => obstacle);
  const count = effects.length - blocked.length;
  return {
    json: effects.map(({ caller, invocationId, state, obstacle }) => ({
      caller,
      invocationId,
      state,
      obstacle: obstacle || undefined,
    })),
    lines: [
      ...blocked.map(({ invocationId, obstacle }) => `${plainId(invocationId)}: ${obstacle}.`),
      `${count} ${count === 1 ? "call is" : "calls are"} ${done}.`,
    ],
    exit: blocked.length > 0 || effects.length < calls.length ? "unsettled" : "ok",
  };
}

const resolve = adminCommand<ChoiceFlags & { readonly to: TerminalState }>(
  {
    usage: "resolve [id]",
    about: "Say for good what became of unknown calls, once you have found out. It runs nothing.",
    example: 'onceward calls resolve order-17 --to completed --reason "on the bank statement"',
    options: [
      option("--to <state>", "What you found").choices(["completed", "aborted", "compensated"]).makeOptionMandatory(),
      ...choiceOptions,
      yesOption,
    ],
  },
  async (admin, flags, id?: string) => {
    const { to: state, reason } = flags;
    const chosen = await chosenCalls(admin, flags, id);
    await confirm(`Record ${countText(chosen)} as ${state}, for good?`, flags);
    return actOn(admin, chosen, (calls) => ({ kind: "resolve", calls, state, reason }), state);
  },
);

const reconcile = adminCommand<ChoiceFlags>(
  {
    usage: "reconcile [id]",
    about: "Ask the provider about unknown calls again, in a new round of attempts.",
    example: 'onceward calls reconcile --all --capability refund --reason "its database is back"',
    options: choiceOptions,
  },
  async (admin, flags, id?: string) =>
    actOn(
      admin,
      await chosenCalls(admin, flags, id),
      (calls) => ({ kind: "reconcile-again", calls, reason: flags.reason }),
      "due an attempt",
    ),
);

const compensate = adminCommand<ChoiceFlags>(
  {
    usage: "compensate <id>",
    about: "Run the compensation that an unknown call's package declares. Asking again does not run it again.",
    example: 'onceward calls compensate order-17 --reason "the customer cancelled"',
    options: [...callOptions, reasonOption, yesOption],
  },
  async (admin, flags, id) => {
    const call = await findCall(admin, flags, id);
    await confirm(`Undo ${countText([call])}?`, flags);
    return actOn(admin, [call], () => ({ kind: "compensate", call: refOf(call), reason: flags.reason }), "compensated");
  },
);

export const group = [list, show, resolve, reconcile, compensate];
