import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import { connect, type AddressInfo, type Socket } from "node:net";
import { HttpConnections } from "../../wire/rpc/http-connections.js";
import { intakeLimits } from "../../wire/rpc/intake.js";
import { until } from "../support/wait.js";

describe("requests that are sent ahead on HTTP connections", () => {
  const closers: (() => unknown)[] = [];
  afterEach(() => closers.splice(0).forEach((close) => close()));

  /** Gives connections that the server has accepted, and its own ends of them. */
  async function serve(count: number, answer: RequestListener, onRequest = () => undefined) {
    const connections = new HttpConnections(answer);
    const accepted: Socket[] = [];
    const server = createServer((request, response) => (onRequest(), connections.receive(request, response)));
    server.on("connection", (socket) => (connections.add(socket), accepted.push(socket)));
    await once(server.listen(0, "127.0.0.1"), "listening");
    const { port } = server.address() as AddressInfo;
    const clients = Array.from({ length: count }, () => connect(port, "127.0.0.1").on("error", () => undefined));
    closers.push(() => [server.close(), ...[...clients, ...accepted].map((socket) => socket.destroy())]);
    await until("all are accepted", () => accepted.length === count);
    return { clients, accepted };
  }

  it("are read over many turns of the event loop if they come in a burst, and are all answered", async () => {
    let [inTurn, most, answered] = [0, 0, 0];
    const count = () => {
      if (inTurn++ === 0) setImmediate(() => (inTurn = 0));
      most = Math.max(most, inTurn);
      return undefined;
    };
    const { clients } = await serve(20, (_, response) => response.end(() => answered++), count);
    for (const client of clients) client.resume().write("GET / HTTP/1.1\r\nhost: a\r\n\r\n".repeat(100));
    await until("each is answered", () => answered === 2000);
    assert.ok(most <= 500, `${most} were read in one turn`);
  });

  it("count against the process's memory with their headers, and some connections give way", async () => {
    const request = `GET / HTTP/1.1\r\nhost: a\r\npadding: ${"x".repeat(16_000)}\r\n\r\n`;
    const count = Math.ceil(intakeLimits.heldBytesMax / request.length / 100);
    const { clients, accepted } = await serve(count, () => undefined);
    for (const client of clients) client.write(request.repeat(100));
    const isRead = (socket: Socket) => socket.destroyed || socket.bytesRead === 100 * request.length;
    await until("all have been read", () => accepted.every(isRead));
    const dropped = accepted.filter(({ destroyed }) => destroyed).length;
    assert.ok(dropped > 0 && dropped < count / 2, `${dropped} of ${count} were dropped`);
  });
});
