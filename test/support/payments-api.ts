import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

export interface ChargeRequest {
  readonly amount: number;
  /** `drop` closes the connection, and `hang` never answers. */
  readonly fault?: "drop-before-charge" | "drop-after-charge" | "hang-before-charge" | "hang-after-charge";
}

export interface Charge {
  readonly charge: string;
  readonly key: string;
  readonly amount: number;
}

export interface PaymentsApi {
  readonly url: string;
  /** Every charge made. The API never deduplicates, so a second request shows. */
  readonly charges: readonly Charge[];
  /** While this is set, lookups get status 503. */
  lookupsFail: boolean;
  close(): Promise<void>;
}

/** A stand-in on loopback. `POST /charges` takes an `Idempotency-Key`, by which `GET /charges/KEY` finds the charge. */
export async function startPaymentsApi(): Promise<PaymentsApi> {
  const charges: Charge[] = [];
  const send = (response: ServerResponse, status: number, body: object = {}) =>
    void response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));

  async function charge(request: IncomingMessage, response: ServerResponse) {
    const key = request.headers["idempotency-key"];
    if (typeof key !== "string") return send(response, 400);
    const { amount, fault } = (await json(request)) as ChargeRequest;
    const made = { charge: `charge-${charges.length + 1}`, key, amount };
    if (!fault?.endsWith("before-charge")) charges.push(made);
    if (fault === undefined) send(response, 201, made);
    else if (fault.startsWith("drop")) response.destroy();
  }

  const server = createServer((request, response) => {
    if (request.method === "POST" && request.url === "/charges") {
      return void charge(request, response).catch(() => send(response, 400));
    }
    if (api.lookupsFail) return send(response, 503);
    const found = charges.find(({ key }) => request.url === `/charges/${encodeURIComponent(key)}`);
    send(response, found ? 200 : 404, found);
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const api: PaymentsApi = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    charges,
    lookupsFail: false,
    async close() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
  return api;
}

export async function postCharge(url: string, key: string, body: ChargeRequest, signal?: AbortSignal): Promise<Charge> {
  const headers = { "idempotency-key": key };
  const response = await fetch(`${url}/charges`, { method: "POST", headers, body: JSON.stringify(body), signal });
  if (!response.ok) throw new Error(`the payments API answered ${response.status}`);
  return (await response.json()) as Charge;
}

export async function findCharge(url: string, key: string, signal?: AbortSignal): Promise<Charge | undefined> {
  const response = await fetch(`${url}/charges/${encodeURIComponent(key)}`, { signal });
  const body = await response.json();
  if (response.status === 404) return undefined;
  if (!response.ok) throw new Error(`the payments API answered ${response.status}`);
  return body as Charge;
}
