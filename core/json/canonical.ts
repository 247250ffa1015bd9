import { hash } from "node:crypto";
import { configure } from "safe-stable-stringify";

/** `sha256:` and 43 base64url characters. */
export type Digest = `sha256:${string}`;

export const isDigest = (text: string): text is Digest => /^sha256:[A-Za-z0-9_-]{43}$/.test(text);

// JCS is JSON.stringify with sorted keys. This library is that, at over twice the speed of those made for JCS.
const sortedText = configure({ strict: true });

/** Only a lone surrogate is written as such an escape. */
const escapedSurrogate = /(?<!\\)(?:\\\\)*\\ud[89a-f]/;

/** The RFC 8785 (JCS) text of plain JSON data. Throws on what JSON cannot hold, such as NaN or a lone surrogate. */
export function canonicalText(value: unknown): string {
  const text = sortedText(value);
  if (text === undefined) throw new TypeError(`${typeof value} is not a JSON value`);
  if (text.includes("\\ud") && escapedSurrogate.test(text)) throw new TypeError("JSON cannot hold a lone surrogate");
  return text;
}

export const digestOfText = (text: string): Digest => `sha256:${hash("sha256", text, "base64url")}`;

export const digestOf = (value: unknown): Digest => digestOfText(canonicalText(value));
