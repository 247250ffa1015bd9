import { setTimeout as sleep } from "node:timers/promises";
import type { Action, Decision, ExecutionRequest, Receipt } from "../../core/catalogue/documents.js";
import { openEnvelope, type Envelope } from "../../core/catalogue/envelope.js";
import type { Issue } from "../../core/catalogue/issues.js";
import { requestFrom, toRequestId, type RequestTemplate } from "../../core/catalogue/request.js";
import { parseDidKey, type DidKey } from "../../core/identity/did-key.js";
import { parsePem } from "../../core/identity/signature.js";
import type { Json, JsonObject } from "../../core/json/value.js";
import type { Result } from "../../core/result.js";
import { GatewayService, type GatewayAnswer, type TaggedRequest } from "../../wire/gen/onceward/v1/gateway_pb.js";
import { dial, type Connection } from "../../wire/rpc/dial.js";
import type { Stub } from "../../wire/rpc/endpoint.js";
import { messageOf, NoAnswerError } from "../../wire/rpc/error.js";
import { StreamLink } from "../../wire/rpc/stream-link.js";
import { activeTraceparent } from "../../wire/tracing.js";
import type { Credentials } from "./credentials.js";
import { denied, readAnswer, type ActionResult, type Denied, type Unanswered } from "./gateway-results.js";
import { canonicalInput } from "./input.js";

export interface ActionOptions {
  /** Any string. Calls with one id run once, so derive it from what the call is for. */
  readonly id: string;
  /** `user:NAME`, whom the workload acts for. */
  readonly user?: string | undefined;
  /** `correlation:NAME`. The host keeps only its digest. */
  readonly correlationId?: string | undefined;
  /** How long to keep trying for an outcome. Default: 30 s. */
  readonly timeoutMs?: number | undefined;
}

interface Listing {
  readonly actions: readonly Action[];
  readonly templates: ReadonlyMap<string, RequestTemplate>;
  readonly gatewayKey: DidKey;
}

const defaultTimeoutMs = 30_000;
const pauseMaxMs = 1000;

/** These say that the request was built from a listing that has since changed. */
const outdated: readonly Issue[] = [
  "CATALOGUE_VERSION_STALE_DENIED",
  "CATALOGUE_DIGEST_MISMATCH_DENIED",
  "POLICY_BINDING_MISMATCH_DENIED",
];

function must<T>(result: Result<T>, what: string): T {
  if (result.ok) return result.value;
  throw new Error(`The credentials' ${what} is unusable: ${result.error}.`);
}

/** A tenant's workload, calling the actions of the catalogue. */
export class GatewayClient {
  #connection: Connection;
  #gateway: Stub<typeof GatewayService>;
  readonly #link: StreamLink<
    { request: string; traceparent: string },
    { requests: Pick<TaggedRequest, "tag" | "request" | "traceparent">[] },
    GatewayAnswer
  >;
  #listing: Promise<Listing> | undefined;
  #closed = false;

  constructor({ address, host = "", key, ca, meshTls }: Credentials) {
    const identity = { key: typeof key === "string" ? must(parsePem(key), "key") : key };
    const peer = { kind: "host", host: must(parseDidKey(host), "host") } as const;
    const connect = (): Connection => dial({ address, identity, peer, ca, meshTls });
    this.#connection = connect();
    this.#gateway = this.#connection.stub(GatewayService);
    this.#link = new StreamLink({
      open: (requests) => this.#gateway.decideAndExecuteStream(requests),
      encode: (batch) => ({ requests: batch.map(({ tag, call }) => ({ tag, ...call })) }),
      sizeOf: ({ request }) => request.length,
      // Behind a load balancer, only a new connection leads away from a replica that is shutting down.
      onRetired: (lost) => {
        if (!lost || this.#closed) return;
        this.#connection.close();
        this.#connection = connect();
        this.#gateway = this.#connection.stub(GatewayService);
      },
    });
  }

  /** What this workload may call now. */
  async actions(): Promise<readonly Action[]> {
    return (await this.#list(this.#listing)).actions;
  }

  /** Decides and executes, at most once for each id. It resends where that is safe, and never rejects. */
  async call(actionId: string, input: unknown, options: ActionOptions): Promise<ActionResult> {
    const text = canonicalInput(input);
    if (!text.ok) return denied(["REQUEST_SNAPSHOT_INVALID_DENIED"], text.error);
    const untilMs = Date.now() + (options.timeoutMs ?? defaultTimeoutMs);
    let mayHaveRun = false;
    let stale: Promise<Listing> | undefined;
    for (let attempt = 0; ; attempt++) {
      const listing = this.#list(stale);
      const result = await this.#attempt(listing, actionId, text.value, options, untilMs);
      mayHaveRun ||= result.outcome === "in-doubt" || result.outcome === "in-flight";
      if (
        result.outcome === "denied" &&
        !stale &&
        (!result.envelope || outdated.some((issue) => result.issues.includes(issue)))
      ) {
        stale = listing;
        continue;
      }
      const isOpen =
        result.outcome === "denied"
          ? result.retryable
          : result.outcome === "in-doubt" || result.outcome === "in-flight";
      const pauseMs = Math.min(20 * 2 ** attempt, pauseMaxMs) * (0.5 + Math.random() / 2);
      if (isOpen && !this.#closed && Date.now() + pauseMs < untilMs) await sleep(pauseMs);
      // A denial speaks only for its own attempt.
      else return mayHaveRun && result.outcome === "denied" ? { outcome: "in-doubt", detail: result.detail } : result;
    }
  }

  /** The document that `call` would send, for `decide`. Rejects if the workload may not call the action. */
  async request(actionId: string, input: JsonObject, options: ActionOptions): Promise<ExecutionRequest> {
    const template = (await this.#list(this.#listing)).templates.get(actionId);
    if (!template) throw new Error(`This workload may not call ${actionId}.`);
    return requestOf(template, input, options);
  }

  /** Runs nothing. Rejects if there is no decision. */
  async decide(request: ExecutionRequest): Promise<Envelope<Decision>> {
    const { answer } = await this.#gateway.decide({ request: JSON.stringify(request) });
    if (!answer?.envelope) throw new Error(`The gateway decided nothing: ${answer?.refusal}.`);
    return JSON.parse(answer.envelope) as Envelope<Decision>;
  }

  /** Presents the ticket of an allowed decision. One attempt: after `in-doubt`, present it again or ask `receipt`. */
  execute(decision: Envelope<Decision>, { timeoutMs = defaultTimeoutMs } = {}): Promise<ActionResult> {
    const executing = this.#gateway.execute(
      { envelope: JSON.stringify(decision), traceparent: activeTraceparent() },
      { timeoutMs },
    );
    return executing.then(({ answer }) => readAnswer(answer) ?? unanswered("the answer was empty"), unanswered);
  }

  /** Runs nothing. Undefined does not prove that nothing ran: the record may have aged out. Rejects with no answer. */
  async receipt(id: string): Promise<ActionResult | undefined> {
    const { answer } = await this.#gateway.getReceipt({ requestId: toRequestId(id) });
    if (answer?.refusal) throw new Error(`The gateway read nothing: ${answer.refusal}.`);
    return readAnswer(answer);
  }

  /** Whether this host's gateway signed the envelope, for one that has been stored or passed on. */
  async verify(envelope: Envelope<Decision | Receipt>): Promise<boolean> {
    return openEnvelope((await this.#list(undefined)).gatewayKey, envelope as unknown as Json) !== undefined;
  }

  close(): void {
    this.#closed = true;
    this.#link.close();
    this.#connection.close();
  }

  async #attempt(
    listing: Promise<Listing>,
    actionId: string,
    input: string,
    options: ActionOptions,
    untilMs: number,
  ): Promise<ActionResult> {
    let template: RequestTemplate | undefined;
    try {
      template = (await listing).templates.get(actionId);
    } catch (error) {
      return unsent(error);
    }
    if (!template) return denied(["ACTION_INACTIVE_DENIED"], `this workload may not call ${actionId}`);
    const delivery = await this.#link.send(
      {
        request: JSON.stringify(requestOf(template, JSON.parse(input) as JsonObject, options)),
        traceparent: activeTraceparent(),
      },
      untilMs,
    );
    if (delivery.kind !== "answered") return (delivery.kind === "unsent" ? unsent : unanswered)(delivery.error);
    return readAnswer(delivery.answer) ?? unanswered(delivery.answer.error);
  }

  /** Reads the listing again if it is still `stale`, so that calls which find out together share one read. */
  #list(stale: Promise<Listing> | undefined): Promise<Listing> {
    if (this.#listing && this.#listing !== stale) return this.#listing;
    const listing = this.#gateway.listActions({}).then(({ actions, gatewayKey }): Listing => {
      const templates = actions.map(({ template }) => JSON.parse(template) as RequestTemplate);
      return {
        actions: actions.map(({ action }) => JSON.parse(action) as Action),
        templates: new Map(templates.map((template) => [template.actionId, template])),
        gatewayKey: gatewayKey as DidKey,
      };
    });
    listing.catch(() => {
      if (this.#listing === listing) this.#listing = undefined;
    });
    return (this.#listing = listing);
  }
}

function requestOf(
  template: RequestTemplate,
  input: JsonObject,
  { id, user, correlationId }: ActionOptions,
): ExecutionRequest {
  const request = requestFrom(template, toRequestId(id), input);
  return {
    ...request,
    userIdentity: user ?? request.userIdentity,
    correlationId: correlationId ?? request.correlationId,
  };
}

const unanswered = (error: unknown): Unanswered => ({ outcome: "in-doubt", detail: messageOf(error) });

function unsent(error: unknown): Denied {
  const isRejected =
    error instanceof NoAnswerError && (error.code === "unauthenticated" || error.code === "permission-denied");
  return isRejected
    ? denied(["IDENTITY_MISSING_DENIED"], error.message)
    : denied(["EXECUTOR_UNAVAILABLE_DENIED"], `the gateway did not answer: ${messageOf(error)}`);
}

/** Takes the file that `onceward tenant enrol` wrote, as `readCredentials` gives it. */
export const connectGateway = (credentials: Credentials): GatewayClient => new GatewayClient(credentials);
