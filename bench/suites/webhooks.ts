import { addWebhook, startReceiver } from "../../test/support/receiver.js";
import { until } from "../../test/support/wait.js";
import { measure } from "../lib/load.js";
import { startOnceward } from "../lib/onceward.js";
import { fullLoad, using, type Suite } from "../lib/suite.js";

const timedMessages = 20_000;

/** What a webhook that hears every outcome costs a host under full load, and how fast it then catches up. */
export const webhooks: Suite = (bench) =>
  using(startOnceward({ layout: "up" }), async (host) => {
    const loaded = async (name: string): Promise<number> =>
      bench.measured(name, await measure(host, await host.door("sdk"), fullLoad(bench))).callsPerSecond;
    const alone = await loaded("no webhook");
    let heard = 0;
    const receiver = await startReceiver((_, response) => response.end(() => heard++));
    await addWebhook(host.cluster.operator, "books", receiver, { types: ["call"] });
    bench.figure({ name: "webhook/none", value: (await loaded("a webhook")) / alone });

    const [goal, beganAtMs] = [heard + timedMessages, performance.now()];
    await until("the backlog yields enough messages", () => heard >= goal, 120_000);
    bench.figure({ name: "webhook-messages-per-s", value: (1000 * timedMessages) / (performance.now() - beganAtMs) });
    receiver.close();
  });
