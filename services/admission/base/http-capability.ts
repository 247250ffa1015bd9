import type { HttpGrant } from "../../../core/authority/plan.js";
import { followRedirect, parseHttpRequest, type HttpRequest } from "../../../core/base/http-request.js";
import { presentResponse } from "../../../core/base/http-response.js";
import { secretValues, withSecrets, type SecretSource } from "../../../core/base/http-secrets.js";
import type { Json } from "../../../core/json/value.js";
import { fail, type Result } from "../../../core/result.js";
import { HttpTransport } from "./http-transport.js";

const redirectsMax = 5;

export class HttpCapability {
  readonly #transport = new HttpTransport();
  readonly #secrets: SecretSource;

  constructor(secrets: SecretSource) {
    this.#secrets = secrets;
  }

  /** A redirect that is not followed is the result. */
  async request(input: Json, grant: HttpGrant, signal: AbortSignal): Promise<Result<Json>> {
    const origins = Object.keys(grant.origins);
    const parsed = parseHttpRequest(input, origins);
    if (!parsed.ok) return parsed;
    // Each secret is read once, so that one rotated meanwhile is still the one redacted.
    const read = new Map<string, string | undefined>();
    const secrets: SecretSource = (name) => (read.has(name) ? read : read.set(name, this.#secrets(name))).get(name);

    let request: HttpRequest = parsed.value;
    for (let redirects = 0; redirects <= redirectsMax; redirects++) {
      const complete = withSecrets(request, grant, secrets);
      if (!complete.ok) return complete;
      const response = await this.#transport.send(complete.value, signal);
      if (!response.ok) return response;
      const { status, headers } = response.value;
      const next = followRedirect(request, { status, location: headers.location }, origins);
      if (!next) return presentResponse(response.value, secretValues(grant, secrets));
      request = next;
    }
    return fail(`the server redirected more than ${redirectsMax} times`);
  }

  close(): void {
    this.#transport.close();
  }
}
