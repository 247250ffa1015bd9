// A hand-written idempotency table, with prepared statements and no batching.
import { hash } from "node:crypto";
import pg from "pg";
import { ownSettings } from "../lib/child.js";
import { listen, poster } from "../lib/http.js";

const { port, providerPort, databaseUrl } = ownSettings<{ port: number; providerPort: number; databaseUrl: string }>();
const pool = new pg.Pool({ connectionString: databaseUrl, max: 40 });
const provider = poster(`http://127.0.0.1:${providerPort}/`);

await pool.query(`CREATE TABLE IF NOT EXISTS calls (
  key text PRIMARY KEY, input_hash bytea NOT NULL, input json NOT NULL, state text NOT NULL, output text,
  started_at timestamptz NOT NULL DEFAULT now(), finished_at timestamptz)`);
// There is one instance, so whatever is still started was cut off by a crash.
await pool.query("UPDATE calls SET state = 'unknown' WHERE state = 'started'");

const prepared =
  (name: string, text: string) =>
  (...values: unknown[]) =>
    pool.query({ name, text, values });
const begin = prepared("begin", "INSERT INTO calls VALUES ($1, $2, $3, 'started') ON CONFLICT DO NOTHING");
const finish = prepared("finish", "UPDATE calls SET state = $2, output = $3, finished_at = now() WHERE key = $1");
const find = prepared("find", "SELECT input_hash, state, output FROM calls WHERE key = $1");
const unfinished = (state: string) => ({ status: 409, text: JSON.stringify({ state }) });

listen(port, async (key, body) => {
  const input = JSON.stringify(JSON.parse(body));
  const inputHash = hash("sha256", input, "buffer");
  if ((await begin(key, inputHash, input)).rowCount === 0) {
    const [row] = (await find(key)).rows;
    if (!inputHash.equals(row.input_hash)) return { status: 422, text: '{"error":"the key was used for other input"}' };
    return row.state === "done" ? { status: 200, text: row.output } : unfinished(row.state);
  }
  const reply = await provider(input, { "idempotency-key": key }).catch(() => undefined);
  const done = reply?.status === 200 ? reply : undefined;
  await finish(key, done ? "done" : "unknown", done?.text);
  return done ?? unfinished("unknown");
});
