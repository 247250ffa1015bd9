import { hash } from "node:crypto";
import canonicalize from "canonicalize";

/** `sha256:` and 43 base64url characters. */
export type Digest = `sha256:${string}`;

export const isDigest = (text: string): text is Digest => /^sha256:[A-Za-z0-9_-]{43}$/.test(text);

/** The RFC 8785 (JCS) text of plain JSON data. Throws on what JSON cannot hold, such as NaN or a lone surrogate. */
export function canonicalText(value: unknown): string {
  const text = canonicalize(value);
  if (text === undefined) throw new TypeError(`${typeof value} is not a JSON value`);
  return text;
}

export const digestOfText = (text: string): Digest => `sha256:${hash("sha256", text, "base64url")}`;

export const digestOf = (value: unknown): Digest => digestOfText(canonicalText(value));
