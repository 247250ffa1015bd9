import type { HttpGrant } from "../authority/plan.js";
import { fail, ok, type Result } from "../result.js";
import { headerNameFault, isHeaderValue } from "./http-headers.js";
import type { HttpRequest } from "./http-request.js";

export type SecretSource = (name: string) => string | undefined;

/** A secret kept in a file usually ends in a line break. */
const readSecret = (secrets: SecretSource, name: string): string => secrets(name)?.trim() ?? "";

/** Adds the secret headers of the request's own origin, and of no other. */
export function withSecrets(request: HttpRequest, grant: HttpGrant, secrets: SecretSource): Result<HttpRequest> {
  const headers = { ...request.headers };
  for (const [name, { secret, prefix = "" }] of Object.entries(grant.origins[request.origin]?.headers ?? {})) {
    const fault = headerNameFault(name);
    if (fault) return fail(fault);
    if (Object.hasOwn(request.headers, name)) return fail(`the operator sets the ${name} header for this origin`);
    const value = readSecret(secrets, secret);
    if (value === "") return fail(`the secret ${secret} is not set on this host`);
    if (!isHeaderValue(prefix + value)) return fail(`the secret ${secret} is not printable ASCII on one line`);
    headers[name] = prefix + value;
  }
  return ok({ ...request, headers });
}

/** Every secret of the grant: what went to one origin can come back from another. */
export const secretValues = (grant: HttpGrant, secrets: SecretSource): string[] =>
  Object.values(grant.origins)
    .flatMap(({ headers = {} }) => Object.values(headers))
    .map(({ secret }) => readSecret(secrets, secret))
    .filter((value) => value !== "");
