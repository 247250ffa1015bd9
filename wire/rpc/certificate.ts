import { X509Certificate } from "node:crypto";
import { createSecureContext } from "node:tls";
import { messageOf } from "./error.js";

/** PEM text. */
export interface Certificate {
  readonly cert: string;
  readonly key: string;
}

/** A certificate that is renewed while it is served. */
export interface ServedCertificate {
  /** The last usable pair. */
  current(): Certificate;
  /** Reads its files again, and throws if they are unusable. */
  reread(): void;
}

/** When the first certificate in this PEM text expires. */
export const expiryOf = (pem: string): number => Date.parse(new X509Certificate(pem).validTo);

/** Polled, because Kubernetes renews a Secret's files by moving a link, which a watch on them misses. */
const rereadMs = 2000;

/** Throws unless `read` gives a certificate and its own key. */
export function renewable(read: () => Certificate): ServedCertificate {
  let current = vetted(read());
  return {
    current: () => current,
    reread() {
      const next = read();
      if (next.cert !== current.cert || next.key !== current.key) current = vetted(next);
    },
  };
}

function vetted({ cert, key }: Certificate): Certificate {
  try {
    if (!cert || !key) throw new Error("one is empty");
    createSecureContext({ cert, key });
    return { cert, key };
  } catch (cause) {
    throw new Error(`the TLS certificate and key are not a pair in PEM (${messageOf(cause)})`);
  }
}

/** Hands on the pair now, and each renewal. While the files are unusable it stays. Gives the function that stops. */
export function followRenewals(
  served: ServedCertificate,
  apply: (certificate: Certificate) => void,
  report: (error: unknown) => void,
): () => void {
  let applied = served.current();
  let failing = false;
  apply(applied);
  const timer = setInterval(() => {
    try {
      served.reread();
      if (served.current() !== applied) apply((applied = served.current()));
      failing = false;
    } catch (error) {
      if (!failing) report(new Error(`the earlier TLS certificate stays in use: ${messageOf(error)}`));
      failing = true;
    }
  }, rereadMs).unref();
  return () => clearInterval(timer);
}
