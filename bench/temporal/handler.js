// A Temporal workflow of one activity, whose workflow id is the key. It is JavaScript, because the type check must
// pass without Temporal's packages.
import { fileURLToPath } from "node:url";
import { Client, WorkflowExecutionAlreadyStartedError } from "@temporalio/client";
import { DefaultLogger, NativeConnection, Runtime, Worker } from "@temporalio/worker";
import { until } from "../../test/support/wait.js";
import { ownSettings } from "../lib/child.js";
import { countedEffect } from "../lib/counted-effect.js";
import { listen } from "../lib/http.js";

const { port, address, retries } = ownSettings();
const taskQueue = "payments";
const effect = countedEffect();

Runtime.install({ logger: new DefaultLogger("ERROR") });
const connection = await until("Temporal answers", () => NativeConnection.connect({ address }));
const workflowsPath = fileURLToPath(new URL("workflow.js", import.meta.url));
const activities = { effect: async (input) => effect(input) };
const worker = await Worker.create({ connection, taskQueue, workflowsPath, activities });
const { workflow } = new Client({ connection });

listen(port, async (workflowId, body) => {
  // Under the default policy, the id of a finished workflow would simply run again.
  const options = { workflowId, taskQueue, workflowIdReusePolicy: "REJECT_DUPLICATE" };
  try {
    await workflow.start("pay", { ...options, args: [JSON.parse(body), retries] });
  } catch (error) {
    if (!(error instanceof WorkflowExecutionAlreadyStartedError)) throw error;
  }
  return { status: 200, text: JSON.stringify(await workflow.getHandle(workflowId).result()) };
});
await worker.run();
