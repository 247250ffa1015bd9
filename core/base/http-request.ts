import { isJsonObject, type Json } from "../json/value.js";
import { fail, ok, type Result } from "../result.js";
import { headerNameFault, isHeaderValue } from "./http-headers.js";
import {
  buildPath,
  encodeFields,
  httpMethods,
  isHttpMethod,
  isReadMethod,
  scalarText,
  type HttpMethod,
} from "./http-target.js";

export const httpRequestMembers = ["method", "origin", "path", "params", "query", "headers", "body", "form"];
export const httpBodyBytesMax = 2 * 1024 * 1024;
const targetBytesMax = 8192;
const headerBytesMax = 16_384;

/** A request that is safe to send as it stands. It holds no secret yet. */
export interface HttpRequest {
  readonly method: HttpMethod;
  readonly origin: string;
  /** The encoded path and query. */
  readonly target: string;
  /** Names are in lower case. */
  readonly headers: Readonly<Record<string, string>>;
  readonly body: string | undefined;
}

interface Content {
  readonly type: string;
  readonly text: string;
}

/** Checks and encodes the input of `http.request`. An error never quotes a value. */
export function parseHttpRequest(input: Json, approvedOrigins: readonly string[]): Result<HttpRequest> {
  if (!isJsonObject(input) || Object.keys(input).some((name) => !httpRequestMembers.includes(name))) {
    return fail(`a request is an object with no members but ${httpRequestMembers.join(", ")}`);
  }
  const { method, path = "/", params = {}, query = {} } = input;
  if (!isHttpMethod(method)) return fail(`"method" must be one of ${httpMethods.join(", ")}`);
  const origin = chooseOrigin(input.origin, approvedOrigins);
  if (!origin.ok) return origin;
  const target = buildTarget(path, params, query);
  if (!target.ok) return target;
  const headers = parseHeaders(input.headers ?? {});
  if (!headers.ok) return headers;
  const content = encodeContent(input.body, input.form);
  if (!content.ok) return content;
  if (content.value && isReadMethod(method)) return fail(`a ${method} request has no body`);
  return ok({
    method,
    origin: origin.value,
    target: target.value,
    headers: { ...(content.value && { "content-type": content.value.type }), ...headers.value },
    body: content.value?.text,
  });
}

/** The request that a redirect asks for, if it repeats no effect and stays on an approved origin. */
export function followRedirect(
  request: HttpRequest,
  { status, location }: { readonly status: number; readonly location: string | undefined },
  approvedOrigins: readonly string[],
): HttpRequest | undefined {
  if (!isReadMethod(request.method) || ![301, 302, 303, 307, 308].includes(status) || !location) return undefined;
  const url = URL.parse(location, request.origin + request.target);
  if (!url || !/^https?:$/.test(url.protocol) || !approvedOrigins.includes(url.origin)) return undefined;
  const headers = url.origin === request.origin ? request.headers : {};
  return { ...request, origin: url.origin, target: url.pathname + url.search, headers };
}

function chooseOrigin(origin: Json | undefined, approved: readonly string[]): Result<string> {
  if (origin === undefined && approved.length > 1) return fail('several origins are approved, so name one in "origin"');
  const chosen = approved.find((candidate) => origin === undefined || candidate === origin);
  return chosen === undefined ? fail("the origin is not approved for this package") : ok(chosen);
}

function buildTarget(pattern: Json, params: Json, query: Json): Result<string> {
  const path = buildPath(pattern, params);
  if (!path.ok) return path;
  const search = encodeFields(query);
  if (search === undefined) return fail(fieldsFault("query"));
  const target = search === "" ? path.value : `${path.value}?${search}`;
  return target.length > targetBytesMax ? fail(`the path and query exceed ${targetBytesMax} bytes`) : ok(target);
}

const fieldsFault = (member: string): string =>
  `"${member}" must be an object of strings, numbers, booleans or arrays of them`;

function parseHeaders(given: Json): Result<Record<string, string>> {
  if (!isJsonObject(given)) return fail('"headers" must be an object');
  const headers = new Map<string, string>();
  let bytes = 0;
  for (const [name, value] of Object.entries(given)) {
    const fault = headerNameFault(name);
    if (fault) return fail(fault);
    if (value === null) continue;
    const text = scalarText(value);
    if (text === undefined || !isHeaderValue(text)) return fail("a header's value must be printable ASCII on one line");
    if (headers.has(name.toLowerCase())) return fail("two headers have the same name");
    bytes += name.length + text.length;
    if (bytes > headerBytesMax) return fail(`the headers exceed ${headerBytesMax} bytes`);
    headers.set(name.toLowerCase(), text);
  }
  return ok(Object.fromEntries(headers));
}

function encodeContent(body: Json | undefined, form: Json | undefined): Result<Content | undefined> {
  if (body === undefined && form === undefined) return ok(undefined);
  if (body !== undefined && form !== undefined) return fail('a request has a "body" or a "form", not both');
  const text = form === undefined ? JSON.stringify(body) : encodeFields(form);
  if (text === undefined) return fail(fieldsFault("form"));
  if (Buffer.byteLength(text) > httpBodyBytesMax) return fail(`the request's body exceeds ${httpBodyBytesMax} bytes`);
  return ok({ type: form === undefined ? "application/json" : "application/x-www-form-urlencoded", text });
}
