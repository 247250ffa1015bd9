import { once } from "node:events";
import { connect, createServer, type AddressInfo, type Socket } from "node:net";

export interface Backend {
  readonly port: number;
  readonly serving: boolean;
}

export interface Balancer {
  readonly address: string;
  close(): Promise<void>;
}

/**
 * One loopback address for several replicas, as a Kubernetes service gives: each new connection goes to a replica
 * that is serving, and stays there. They take turns, unless one is `preferred`.
 */
export async function startBalancer(backends: readonly Backend[], preferred?: Backend): Promise<Balancer> {
  const sockets = new Set<Socket>();
  let turn = 0;
  const server = createServer({ noDelay: true }, (client) => {
    const serving = backends.filter((backend) => backend.serving);
    const chosen = preferred?.serving ? preferred : serving[turn++ % serving.length];
    if (!chosen) return void client.on("error", () => undefined).resetAndDestroy();
    const target = connect({ host: "127.0.0.1", port: chosen.port, noDelay: true });
    for (const [from, to] of [
      [client, target],
      [target, client],
    ] as const) {
      sockets.add(from);
      from.on("error", () => to.destroy()).on("close", () => sockets.delete(from));
      from.pipe(to);
    }
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return {
    address: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async close() {
      for (const socket of sockets) socket.destroy();
      await once(server.close(), "close");
    },
  };
}
