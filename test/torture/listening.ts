import { approvalOf } from "../../cli/webhooks/webhooks.js";
import { addWebhook, startReceiver } from "../support/receiver.js";
import { until } from "../support/wait.js";
import { outcomeKey, tagOf } from "./history.js";
import { actMsMax, operatingOf } from "./operating.js";
import type { Stage } from "./stage.js";

const name = "listener";

/** Has a webhook write the outcomes that it hears into the history. It answers 500 whenever it `balks`. */
export async function listen(stage: Stage, balks: (id: string) => boolean, isLight = false) {
  const { history, cluster } = stage;
  const heard = (history.heard = new Set<string>());
  history.hearsCompletions = !isLight;
  const receiver = await startReceiver(({ type, data }, response, id) => {
    if (balks(id)) return void response.writeHead(500).end();
    const [request, output] = [data.requestDigest, data.outputDigest ?? ""].map((digest) => tagOf(digest.slice(-6)));
    const state = type.slice("call.".length).replace("declined", "completed");
    // The recorder leaves out compensations, which are calls of the host's own.
    if (data.caller !== "binding operator-compensation")
      heard.add(outcomeKey({ request, output, state, try: data.try }));
    response.end();
  });
  stage.closers.push(receiver.close);
  const target = { secret: receiver.secret, url: await stage.through("gateway to webhook", receiver.url) };
  const types = isLight ? ["call.aborted", "call.compensated", "call.unknown", "call.released"] : ["call"];
  await addWebhook(cluster.operator, name, target, { types });
}

const listed = async ({ cluster }: Stage) =>
  (await cluster.operator.webhooks.listWebhooks({}, { timeoutMs: 5000 })).webhooks;

/** The webhooks' part of the review after a recovery. */
export async function approveWebhooks(stage: Stage) {
  for (const webhook of await until("the webhooks are listed", () => listed(stage), actMsMax))
    await operatingOf(stage).insist(approvalOf(webhook));
}

/** Throws while the host says that it has more to send. */
export async function hasNoBacklog(stage: Stage) {
  const [{ backlog }] = await listed(stage);
  if (backlog.waiting + backlog.unread > 0) throw new Error(JSON.stringify(backlog));
  return true;
}
