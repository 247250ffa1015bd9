import { fail, ok, type Result } from "./result.js";

export interface Address {
  readonly secure: boolean;
  /** An IPv6 address is in brackets. */
  readonly hostname: string;
  readonly port: number;
}

export const isLoopback = (hostname: string): boolean => /^(?:localhost|127(?:\.\d{1,3}){3}|\[?::1\]?)$/.test(hostname);

/** Plain text is for loopback, unless a mesh encrypts the link. */
export const plainTextFault = ({ protocol, hostname, origin }: URL, meshTls = false): string | undefined =>
  protocol === "https:" || meshTls || isLoopback(hostname)
    ? undefined
    : `${origin} is not on loopback, so it needs https://, or a statement that a mesh provides TLS`;

export function parseAddress(text: string, meshTls: boolean): Result<Address> {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !["http:", "https:"].includes(url.protocol) || url.href !== `${url.origin}/`) {
    return fail(`"${text}" is not an address such as https://host.example:7421`);
  }
  const fault = plainTextFault(url, meshTls);
  if (fault) return fail(fault);
  const secure = url.protocol === "https:";
  return ok({ secure, hostname: url.hostname, port: Number(url.port || (secure ? 443 : 80)) });
}
