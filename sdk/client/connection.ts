import type { DescService } from "@bufbuild/protobuf";
import { backoffMs, withJitter } from "../../core/backoff.js";
import { dial, type Connection, type DialOptions } from "../../wire/rpc/dial.js";
import type { Stub } from "../../wire/rpc/endpoint.js";
import { Lines } from "./lines.js";
import type { Paused } from "./resend.js";

const pauseFirstMs = 20;
const pauseMaxMs = 1000;

/** A client's way to one of the host's services. It dials on first use. */
export class HostConnection<Service extends DescService> {
  stub: Stub<Service>;
  readonly lines = new Lines();
  readonly #service: Service;
  readonly #options: DialOptions;
  #connection: Connection;
  #closed = false;

  constructor(service: Service, options: DialOptions) {
    this.#service = service;
    this.#options = options;
    this.#connection = dial(options);
    this.stub = this.#connection.stub(service);
  }

  /** Behind a load balancer, only a new connection leads away from a replica that is shutting down. */
  redial(): void {
    if (this.#closed) return;
    this.#connection.close();
    this.#connection = dial(this.#options);
    this.stub = this.#connection.stub(this.#service);
  }

  /** Backs off before another attempt. False if there is no time for one, or the client was closed. */
  async pause(attempt: number, untilMs: number, leastMs = 0, line?: string): Promise<Paused> {
    const pauseMs = leastMs + withJitter(backoffMs(attempt, pauseFirstMs, pauseMaxMs), Math.random());
    if (this.#closed || Date.now() + pauseMs >= untilMs) return false;
    const paused = await this.lines.pause(pauseMs, line);
    return !this.#closed && paused;
  }

  close(): void {
    this.#closed = true;
    this.#connection.close();
  }
}
