import { isLoopback } from "../../core/address.js";
import type { Authenticate } from "../authenticator.js";
import type { ServedCertificate } from "./certificate.js";
import type { AnyEndpoint } from "./endpoint.js";

export interface Listen {
  readonly hostname: string;
  /** Zero picks a free port. */
  readonly port: number;
  readonly tls?: ServedCertificate | undefined;
  /** A mesh encrypts the link, so plain text may leave loopback. */
  readonly meshTls?: boolean | undefined;
}

export interface Listener {
  readonly port: number;
  /** Goes on serving, but ends each connection once it is answered, so that its client looks for another replica. */
  shed(graceMs: number): void;
  /** Takes no new connection, waits for requests under way, and cuts off those left after `graceMs`. */
  close(graceMs: number): Promise<void>;
}

export interface Mount {
  readonly endpoint: AnyEndpoint;
  readonly authenticate: Authenticate;
}

export function checkListen({ hostname, tls, meshTls }: Listen): void {
  if (!tls && !meshTls && !isLoopback(hostname)) {
    throw new Error(`listening on ${hostname} needs a TLS certificate, or a statement that a mesh provides TLS`);
  }
}
