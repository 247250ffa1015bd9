// A DBOS workflow of one step, whose workflow id is the key.
import { DBOS } from "@dbos-inc/dbos-sdk";
import { ownSettings } from "../lib/child.js";
import { countedEffect } from "../lib/counted-effect.js";
import { listen } from "../lib/http.js";
import type { Payment } from "../lib/workload.js";

const { port, databaseUrl } = ownSettings<{ port: number; databaseUrl: string }>();
const effect = countedEffect();
const workflow = (input: Payment) => DBOS.runStep(async () => effect(input), { name: "effect" });
const call = DBOS.registerWorkflow(workflow, { name: "call" });

DBOS.setConfig({
  name: "bench",
  systemDatabaseUrl: databaseUrl,
  systemDatabasePoolSize: 20,
  enableOTLP: false,
  tracingEnabled: false,
  logLevel: "error",
});
await DBOS.launch();

listen(port, async (key, body) => {
  const handle = await DBOS.startWorkflow(call, { workflowID: key })(JSON.parse(body));
  return { status: 200, text: JSON.stringify(await handle.getResult()) };
});
