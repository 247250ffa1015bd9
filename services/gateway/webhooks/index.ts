import { setTimeout as sleep } from "node:timers/promises";
import { Agent } from "undici";
import {
  askedPauseMs,
  underWayAfter,
  underWayLimits,
  verdictOn,
  waitAfter,
  type Verdict,
} from "../../../core/webhooks/attempts.js";
import { repeat, type Repeating } from "../../../platform/repeat.js";
import type { ServiceContext } from "../../../platform/service.js";
import { Counts } from "../../../platform/telemetry/counts.js";
import type { Event } from "../../../wire/gen/onceward/v1/events_pb.js";
import { DeliveryService, type Delivery, type DeliveryReport } from "../../../wire/gen/onceward/v1/webhooks_pb.js";
import type { Stub } from "../../../wire/rpc/endpoint.js";
import type { Gateway } from "../replica.js";
import { post } from "./post.js";
import { Receivers } from "./receivers.js";

const lookIntervalMs = 250;
const keepIntervalMs = 60_000;
/** Attempts that end within this time of each other are reported together. */
const gatherMs = 5;
const stopWaitMs = 1000;

type Report = Omit<DeliveryReport, "$typeName">;

interface Attempted {
  readonly verdict: Verdict;
  readonly failure: string;
  readonly pauseMs?: number;
}

/** Sends each webhook its messages, at least once. The journal holds the queues, so any replica can take over. */
export class WebhookSender {
  readonly #gateway: Gateway;
  readonly #journal: Stub<typeof DeliveryService>;
  readonly #receivers: Receivers;
  readonly #agent = new Agent();
  readonly #counts = new Counts(["delivered", "failed", "overloaded", "gone", "held", "dropped"] satisfies Verdict[]);
  /** Each attempt, with its webhook's id. */
  readonly #underWay = new Map<Promise<void>, string>();
  /** By webhook: how many attempts it may have under way. */
  #allowed = new Map<string, number>();
  readonly #reports: Report[] = [];
  readonly #keeping: Repeating;
  readonly #sending: Repeating;

  constructor(gateway: Gateway, context: ServiceContext) {
    this.#gateway = gateway;
    this.#journal = context.stub("journal", DeliveryService);
    this.#receivers = new Receivers(gateway, context.config, this.#journal);
    context.meter?.collect(() => ({ webhook_attempts_total: this.#counts.samples() }));
    this.#keeping = repeat("keeping the webhooks' queues", keepIntervalMs, gateway.log, () => this.#keep());
    this.#sending = repeat("sending to webhooks", lookIntervalMs, gateway.log, () => this.#round());
  }

  /** What is not reported by the end goes again. */
  async stop(): Promise<void> {
    await Promise.all([this.#keeping.stop(), this.#sending.stop()]);
    await Promise.race([Promise.all(this.#underWay.keys()), sleep(stopWaitMs, undefined, { ref: false })]);
    const reports = this.#reports.splice(0);
    if (reports.length > 0)
      await this.#journal.exchangeMessages({ reports }, { timeoutMs: stopWaitMs }).catch(() => undefined);
    await this.#agent.destroy();
  }

  async #keep(): Promise<void> {
    const { authority } = this.#gateway;
    await authority.catchUp();
    // A closed host's snapshot may lack webhooks that its database has.
    if (authority.snapshot.closed) return;
    const targetDigests = Array.from(authority.snapshot.webhooks.values(), ({ targetDigest }) => targetDigest);
    await this.#journal.keepWebhooks({ ids: this.#receivers.list().map(({ id }) => id), targetDigests });
  }

  async #round(): Promise<boolean> {
    const receivers = this.#receivers.list();
    if (receivers.length + this.#reports.length === 0) return false;
    if (this.#underWay.size > 0) await sleep(gatherMs);
    this.#allowed = new Map(receivers.map(({ id }) => [id, this.#allowedFor(id)]));
    const rooms = new Map(this.#allowed);
    for (const id of this.#underWay.values()) rooms.set(id, Math.max((rooms.get(id) ?? 0) - 1, 0));
    const subscriptions = receivers.map(({ isPaused, ...receiver }) => ({
      ...receiver,
      room: isPaused ? 0 : rooms.get(receiver.id),
    }));
    const reports = [...this.#reports];
    const { deliveries, more } = await this.#journal.exchangeMessages({ subscriptions, reports });
    this.#reports.splice(0, reports.length);
    if (deliveries.length > 0) {
      // So that nothing is taken for a caller, or for a webhook, once its revocation has returned.
      const caughtUp = this.#gateway.authority.catchUp();
      for (const delivery of deliveries) this.#start(delivery, caughtUp);
      await caughtUp;
    }
    return more;
  }

  #allowedFor(webhookId: string): number {
    return this.#allowed.get(webhookId) ?? underWayLimits.least;
  }

  #start(delivery: Delivery, caughtUp: Promise<void>): void {
    const { webhookId, event, tries } = delivery;
    const beganAtMs = performance.now();
    const attempt = caughtUp
      .then(() => this.#attempt(delivery))
      .catch((): Attempted => ({ verdict: "held", failure: "the gateway could not reach the rest of the host" }))
      .then(({ verdict, failure, pauseMs = 0 }) => {
        const failed = verdict === "held" ? tries : tries + 1;
        const waitMs = waitAfter(verdict, failed, Math.random());
        const cursor = event?.cursor ?? "";
        this.#reports.push({ webhookId, cursor, verdict, failure, tries: failed, waitMs, pauseMs });
        this.#counts.add(verdict);
        const tookMs = performance.now() - beganAtMs;
        this.#allowed.set(webhookId, underWayAfter(this.#allowedFor(webhookId), verdict, tookMs, this.#allowed.size));
        this.#underWay.delete(attempt);
        this.#sending.wake();
      });
    this.#underWay.set(attempt, webhookId);
  }

  async #attempt({ webhookId, event }: Delivery): Promise<Attempted> {
    const message = await this.#receivers.messageTo(webhookId, event as Event);
    if ("verdict" in message) return message;
    const { status, retryAfter, gist } = await post(this.#agent, message);
    return { verdict: verdictOn(status), failure: gist, pauseMs: askedPauseMs(retryAfter, this.#gateway.now()) };
  }
}
