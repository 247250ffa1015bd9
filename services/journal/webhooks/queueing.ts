import { wants } from "../../../core/webhooks/webhook.js";
import type { Database } from "../../../platform/database/database.js";
import type { ReadEventsResponse } from "../../../wire/gen/onceward/v1/events_pb.js";
import type { Subscription } from "../../../wire/gen/onceward/v1/webhooks_pb.js";
import { RpcError } from "../../../wire/rpc/error.js";
import { readEvents } from "../events.js";

/** Past this, a webhook's events wait in the feed, where they cost nothing. */
export const queuedMax = 10_000;

const pageEvents = 1000;
const pagesAtOnceMax = 8;

const noteFull = `
  UPDATE journal.webhooks w SET full_until = now() + interval '2 s' WHERE id = ANY ($1) AND EXISTS (
    SELECT FROM journal.webhook_messages WHERE webhook = w.id AND due_at IS NOT NULL OFFSET ${queuedMax - 1})
  RETURNING id`;

// Of replicas that have read the same page, only the one that moves the cursor queues its events.
const queuePage = `
  WITH moved AS (
    UPDATE journal.webhooks SET cursor = $3, missed_until_ms = greatest(missed_until_ms, $4) WHERE id = ANY (ARRAY(
      SELECT id FROM journal.webhooks WHERE id = ANY ($1) AND cursor = $2 FOR UPDATE SKIP LOCKED))
    RETURNING id)
  INSERT INTO journal.webhook_messages (webhook, cursor, type, at_ms)
  SELECT * FROM json_to_recordset($5::json) m(webhook text, cursor text, type text, "atMs" bigint)
  WHERE webhook IN (SELECT id FROM moved)`;

/** Queues a page of new events for each webhook. Those that are equally far share a read. True if more are waiting. */
export async function queueEvents(database: Database, subscriptions: readonly Subscription[]): Promise<boolean> {
  const groups = await database.query<{ cursor: string; ids: string[] }>(
    `SELECT cursor, array_agg(id) AS ids FROM journal.webhooks
     WHERE id = ANY ($1) AND (full_until IS NULL OR full_until < now())
     GROUP BY cursor ORDER BY random() LIMIT ${pagesAtOnceMax}`,
    [subscriptions.map(({ id }) => id)],
  );
  let hasMore = false;
  for (const { cursor, ids } of groups) {
    const members = subscriptions.filter(({ id }) => ids.includes(id));
    if (await queueAfter(database, cursor, members)) hasMore = true;
  }
  return hasMore;
}

async function queueAfter(database: Database, cursor: string, members: readonly Subscription[]): Promise<boolean> {
  const { page, missedUntilMs } = await pageAfter(database, cursor);
  if (page.cursor === cursor) return false;
  const wanted = members.map((member) => ({
    id: member.id,
    events: page.events.filter((each) => wants(member, each)),
  }));
  const growing = wanted.filter(({ events }) => events.length > 0).map(({ id }) => id);
  const full = growing.length > 0 ? await database.query<{ id: string }>(noteFull, [growing]) : [];
  const moving = wanted.filter(({ id }) => !full.some((other) => other.id === id));
  const messages = moving.flatMap(({ id: webhook, events }) =>
    events.map((event) => ({ webhook, cursor: event.cursor, type: event.type, atMs: event.atMs })),
  );
  const ids = moving.map(({ id }) => id);
  await database.query(queuePage, [ids, cursor, page.cursor, missedUntilMs, JSON.stringify(messages)]);
  return moving.length > 0 && page.events.length === pageEvents;
}

/** A webhook that has fallen behind the host's history goes on with the oldest event that is kept. */
export async function pageAfter(
  database: Database,
  after: string,
  limit = pageEvents,
): Promise<{ page: ReadEventsResponse; missedUntilMs: number }> {
  try {
    return { page: await readEvents(database, { after, limit }), missedUntilMs: 0 };
  } catch (error) {
    if (!(error instanceof RpcError) || error.code !== "failed-precondition") throw error;
    const page = await readEvents(database, { limit });
    return { page, missedUntilMs: page.droppedUntilMs };
  }
}
