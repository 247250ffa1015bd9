import { lastingPort } from "../../test/support/node-process.js";
import { forkProcess } from "../lib/child.js";
import { benchPostgres } from "../lib/postgres.js";
import { readyPeer, type Peer } from "./peer.js";

/** The step runs in the workflow's own process, which is DBOS's fastest. */
export async function startDbos(): Promise<Peer> {
  const [postgres, port] = [await benchPostgres(), await lastingPort()];
  const handler = forkProcess("dbos-handler", { port, databaseUrl: postgres.url });
  return readyPeer({ url: `http://127.0.0.1:${port}/`, processes: { handler }, effectful: handler, postgres });
}

/** What a team would write by hand: insert, call the provider, update. */
export async function startTable(): Promise<Peer> {
  const [postgres, port, providerPort] = [await benchPostgres(), await lastingPort(), await lastingPort()];
  const provider = forkProcess("table-provider", { port: providerPort });
  const handler = forkProcess("table-handler", { port, providerPort, databaseUrl: postgres.url });
  return readyPeer({
    url: `http://127.0.0.1:${port}/`,
    processes: { handler, provider },
    effectful: provider,
    postgres,
  });
}
