import { addWebhook, startReceiver } from "../../test/support/receiver.js";
import { until } from "../../test/support/wait.js";
import { measure } from "../lib/load.js";
import { startOnceward } from "../lib/onceward.js";
import { fullLoad, using, type Suite } from "../lib/suite.js";

/** What a webhook that hears every outcome costs a host under full load, and how many messages it gets until it is level. */
export const webhooks: Suite = (bench) =>
  using(startOnceward({ layout: "up" }), async (host) => {
    const { operator } = host.cluster;
    const loaded = async (name: string): Promise<number> =>
      bench.measured(name, await measure(host, await host.door("sdk"), fullLoad(bench))).callsPerSecond;
    const alone = await loaded("no webhook");
    const heardAtMs: number[] = [];
    const receiver = await startReceiver((_, response) => response.end(() => heardAtMs.push(performance.now())));
    await addWebhook(operator, "books", receiver, { types: ["call"] });
    bench.figure({ name: "webhook/none", value: (await loaded("a webhook")) / alone });

    await until("the webhook has no backlog", async () => {
      const backlog = (await operator.webhooks.listWebhooks({})).webhooks[0]?.backlog;
      return backlog?.waiting === 0 && backlog.unread === 0;
    });
    const tookMs = Number(heardAtMs.at(-1)) - Number(heardAtMs[0]);
    bench.observed("webhook", `it heard ${heardAtMs.length} outcomes in ${(tookMs / 1000).toFixed(1)} s`);
    bench.figure({ name: "webhook-messages-per-s", value: (1000 * heardAtMs.length) / tookMs });
    receiver.close();
  });
