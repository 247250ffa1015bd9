import { parseJson } from "../json/parse.js";
import type { Json } from "../json/value.js";
import { fail, ok, type Result } from "../result.js";
import { createRedactor, redactJson } from "./redact.js";

export interface HttpResponse {
  readonly status: number;
  /** Names are in lower case. */
  readonly headers: Readonly<Record<string, string>>;
  /** Already decompressed. */
  readonly body: Buffer;
}

/** A cookie is a credential that the secret bought. The others describe bytes that the package never sees. */
const withheldHeaders = ["set-cookie", "content-encoding", "transfer-encoding", "connection", "keep-alive"];

/** The output of `http.request`: `{status, headers, body}`, with no secret in it. */
export function presentResponse(response: HttpResponse, secrets: readonly string[]): Result<Json> {
  const redact = createRedactor(secrets);
  const body = decodeBody(response, redact);
  if (!body.ok) return fail(`the server answered ${response.status}, but ${body.error}`);
  const headers = Object.entries(response.headers).filter(([name]) => !withheldHeaders.includes(name));
  return ok({
    status: response.status,
    headers: redactJson(Object.fromEntries(headers), redact),
    body: redactJson(body.value, redact),
  });
}

function decodeBody({ headers, body }: HttpResponse, redact: (text: string) => string): Result<Json> {
  if (body.length === 0) return ok(null);
  const type = headers["content-type"] ?? "";
  const isJson = /^application\/(?:[\w.-]+\+)?json\s*(?:;|$)/i.test(type);
  const charset = /;\s*charset="?([\w-]+)/i.exec(type)?.[1] ?? "utf-8";
  // Read as UTF-16, the bytes of a secret would pass for other characters.
  const bytes = isJson ? body : Buffer.from(redact(body.toString("latin1")), "latin1");
  let text: string;
  try {
    text = new TextDecoder(isJson ? "utf-8" : charset, { fatal: isJson }).decode(bytes);
  } catch {
    return fail("its body cannot be read as text");
  }
  if (!isJson) return ok(text);
  const parsed = parseJson(text);
  // The problem itself can quote the body.
  return parsed.ok ? parsed : fail("its JSON is malformed, repeats a key or has a number that would change");
}
