// One host's provider that calls another host as a peer. It reports each of that host's answers as its output.
import { connect } from "onceward/client";
import { serveProvider } from "onceward/provider";

const { credentials, summary, upstream } = JSON.parse(process.env.RELAY_SETTINGS);

async function withPassport(passport, ask) {
  const client = connect({ ...upstream, passports: [passport], unavailableRetryMs: 0 });
  return ask(client).finally(() => client.close());
}

await serveProvider(
  {
    forward: ({ passport, name, input, timeoutMs }, call) =>
      withPassport(passport, (client) => client.call(name, input, { id: call.key, timeoutMs, waitMs: 0 })),
    ask: ({ passport, handle, waitMs }) => withPassport(passport, (client) => client.status(handle, { waitMs })),
  },
  { credentials, package: summary },
);
process.stdout.write("ready\n");
