-- One batch of the hot path, in one transaction. It locks the gate, then capabilities in order, then keys.
--
-- Arrays that share a prefix are the columns of one table: k_ capabilities (sorted), b_ bases, c_ claims and
-- t_ transitions. An index into another of these tables counts from 1.
--
-- It returns the numbers of the claims that it started and of the transitions that it applied, and for each of the
-- others a row that says why not.
CREATE FUNCTION journal.commit_batch(
  now_ms bigint, retention_ms bigint, records_max bigint, record_bytes_max bigint, result_bytes_max bigint,
  k_name text[],
  b_position bigint[], b_hash text[], b_valid_until_ms bigint[], b_caller text[], b_capability integer[],
  b_activation integer[], recovery_names text[], b_concurrency_max integer[], b_owner uuid[],
  b_operation text[],
  c_basis integer[], c_id text[], c_digest text[], c_attempt bigint[], c_issued_at text[], c_deadline text[],
  c_issued_at_ms bigint[], c_deadline_ms bigint[], c_protected_until_ms bigint[], c_kept_input text[],
  c_resent integer[],
  t_basis integer[], t_id text[], t_attempt bigint[], t_move integer[], t_output text[], t_output_digest text[],
  t_note text[],
  -- The rows of the outcome table that this batch needs: where an event takes a started call and an unknown one.
  m_event text[], from_started_names text[], cause_names text[], from_unknown_names text[],
  -- This replica, and its tally as it remembers it.
  writer_id uuid, seen_era bigint, seen_batches bigint
) RETURNS json
LANGUAGE plpgsql
-- A plan made while the tables are small must still look each key up by index once they are large.
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET enable_hashjoin = off
SET enable_mergejoin = off SET enable_bitmapscan = off SET jit = off
AS $$
DECLARE
  capabilities_max CONSTANT integer := 65536;
  -- How far behind the fence a decision may be, if none of the entries between concerns its caller.
  entries_passed_max CONSTANT integer := 64;
  -- A row's fixed columns and its entries in the indexes.
  record_overhead_bytes CONSTANT integer := 480;
  -- The embedded database's driver cannot send an array of a type that is newer than its connection.
  b_recovery CONSTANT journal.recovery[] := recovery_names;
  m_from_started CONSTANT journal.state[] := from_started_names;
  m_cause CONSTANT journal.cause[] := cause_names;
  m_from_unknown CONSTANT journal.state[] := from_unknown_names;
  b_current boolean[];
  host_era bigint;
  host_floor_ms bigint;
  batches_written bigint;
  is_whole boolean;
  k_id integer[];
  k_floor_ms bigint[];
  k_in_flight integer[];
  k integer;
  changed integer[];
  held journal.totals;
  writes boolean := cardinality(t_id) > 0 OR cardinality(c_resent) > 0;
  started integer[] := '{}';
  moved integer[] := '{}';
  new_records integer := 0;
  new_record_bytes bigint := 0;
  new_result_bytes bigint := 0;
  unstarted json;
  unmoved json;
BEGIN
  IF cardinality(c_id) > 0 THEN
    PERFORM pg_advisory_xact_lock_shared(7420, 1);
    now_ms := now_ms + (1000 * extract(epoch FROM clock_timestamp() - statement_timestamp()))::bigint;
    -- A later statement than the lock, so that it sees the change that it may have waited for.
    SELECT h.era, h.floor_ms, h.batches, h.is_whole, (
      SELECT array_agg(
        h.is_whole AND b.valid_until_ms > now_ms
          AND (b.position >= h.fence OR h.fence - b.position = (
            SELECT count(*) FROM authority.log l
            WHERE l.position > b.position AND l.position <= least(h.fence, b.position + entries_passed_max)
              AND (NOT l.fences OR l.only_caller <> b.caller)))
          AND b.hash IS NOT DISTINCT FROM (SELECT l.hash FROM authority.log l WHERE l.position = b.position)
        ORDER BY b.n)
      FROM unnest(b_position, b_hash, b_valid_until_ms, b_caller)
        WITH ORDINALITY b(position, hash, valid_until_ms, caller, n))
    INTO host_era, host_floor_ms, batches_written, is_whole, b_current
    FROM (
      SELECT g.era, g.floor_ms, g.fence, coalesce(t.batches, 0) AS batches,
        g.closed IS NULL AND g.drift IS NULL AND (g.era, coalesce(t.batches, 0)) >= (seen_era, seen_batches) AS is_whole
      FROM authority.gate g LEFT JOIN journal.tallies t ON t.writer = writer_id) h;

    -- A batch of replays and reads takes no row lock, so it has nothing to flush.
    IF NOT writes THEN
      writes := EXISTS (
        SELECT FROM unnest(c_basis, c_id, c_attempt) c(basis, id, attempt)
        WHERE c.attempt > 0 AND b_current[c.basis]
          AND NOT EXISTS (SELECT FROM journal.calls WHERE invocation_id = c.id AND caller = b_caller[c.basis]));
    END IF;
  END IF;

  IF writes THEN
    FOR pass IN 1..2 LOOP
      SELECT array_agg(l.id), array_agg(l.floor_ms), array_agg(l.in_flight) INTO k_id, k_floor_ms, k_in_flight
      FROM unnest(k_name) n(name) LEFT JOIN LATERAL (
        SELECT id, floor_ms, in_flight FROM journal.capabilities WHERE capability_id = n.name FOR NO KEY UPDATE
      ) l ON true;
      EXIT WHEN pass = 2 OR array_position(k_id, NULL) IS NULL;
      INSERT INTO journal.capabilities (capability_id)
      SELECT name FROM unnest(k_name, k_id) n(name, id) WHERE id IS NULL
      LIMIT greatest(0, capabilities_max - (SELECT count(*) FROM journal.capabilities))
      ON CONFLICT DO NOTHING;
    END LOOP;
    -- Not locked, so that capabilities do not wait for each other. Each other journal replica can overshoot by a batch.
    SELECT * INTO held FROM journal.totals;
  END IF;

  IF cardinality(t_id) > 0 THEN
    WITH updated AS (
      UPDATE journal.calls r SET
        (state, cause, unknown_at_ms, settled_at_ms, kept_input, output_digest, output, due_at_ms) = (
          SELECT next.state,
            CASE WHEN next.state = 'unknown' THEN m_cause[t.move] END,
            CASE WHEN next.state = 'unknown' THEN now_ms ELSE r.unknown_at_ms END,
            CASE WHEN next.state <> 'unknown' THEN now_ms END,
            CASE WHEN next.state = 'unknown' THEN r.kept_input END,
            t.output_digest, next.output,
            CASE WHEN next.state = 'unknown' THEN 0
              WHEN next.output IS NOT NULL THEN now_ms + r.result_retention_ms
              ELSE greatest(r.protected_until_ms, now_ms + r.result_retention_ms) END
          FROM (SELECT
            CASE r.state WHEN 'started' THEN m_from_started[t.move] ELSE m_from_unknown[t.move] END,
            -- Cleanup keeps results within their budget. This holds the line if it stops.
            CASE WHEN held.result_bytes < 2 * result_bytes_max THEN t.output END
          ) next(state, output))
      FROM unnest(t_basis, t_id, t_attempt, t_move, t_output, t_output_digest)
        WITH ORDINALITY t(basis, id, attempt, move, output, output_digest, n)
      WHERE r.invocation_id = t.id AND r.caller = b_caller[t.basis]
        AND r.attempt = t.attempt AND r.recovery = b_recovery[t.basis]
        AND CASE r.state WHEN 'started' THEN m_from_started[t.move] WHEN 'unknown' THEN m_from_unknown[t.move] END IS NOT NULL
      RETURNING t.n, t.basis, t.move, r.sequence, r.state, r.unknown_at_ms, octet_length(r.output) AS result_bytes
    ), noted AS (
      INSERT INTO journal.events (call, at_ms, kind, note)
      SELECT sequence, now_ms, m_event[move], coalesce(t_note[n], '') FROM updated
      WHERE state <> 'completed' OR unknown_at_ms IS NOT NULL
    )
    SELECT coalesce(array_agg(n), '{}'), coalesce(sum(result_bytes), 0),
      coalesce(array_agg(b_capability[basis]) FILTER (WHERE state = 'unknown' OR unknown_at_ms IS NULL), '{}')
    INTO moved, new_result_bytes, changed FROM updated;

    -- Leaving `started` frees the slot.
    FOREACH k IN ARRAY changed LOOP k_in_flight[k] := k_in_flight[k] - 1; END LOOP;

    IF cardinality(moved) < cardinality(t_id) THEN
      SELECT json_agg(o) INTO unmoved FROM (
        SELECT t.n, r.* FROM unnest(t_basis, t_id, t_attempt) WITH ORDINALITY t(basis, id, attempt, n)
        JOIN journal.records r ON r."invocationId" = t.id AND r.caller = b_caller[t.basis] AND r.attempt = t.attempt
        WHERE t.n <> ALL (moved)) o;
    END IF;
  END IF;

  IF writes AND cardinality(c_id) > 0 AND held.record_bytes < record_bytes_max THEN
    WITH new AS (
      -- Of two claims on one key the first may start, and the second then finds its record.
      SELECT DISTINCT ON (c.id COLLATE "C", b_caller[c.basis] COLLATE "C") c.*, b_capability[c.basis] AS cap
      FROM unnest(c_basis, c_id, c_digest, c_attempt, c_issued_at, c_deadline, c_issued_at_ms, c_deadline_ms,
        c_protected_until_ms, c_kept_input) WITH ORDINALITY
        c(basis, id, digest, attempt, issued_at, deadline, issued_at_ms, deadline_ms, protected_until_ms, kept_input, n)
      WHERE c.attempt > 0 AND b_current[c.basis] AND c.issued_at_ms > k_floor_ms[b_capability[c.basis]]
        AND c.issued_at_ms > host_floor_ms
        AND NOT EXISTS (SELECT FROM journal.calls WHERE invocation_id = c.id AND caller = b_caller[c.basis])
      ORDER BY c.id COLLATE "C", b_caller[c.basis] COLLATE "C", c.n
    ), admitted AS MATERIALIZED (
      SELECT *, record_overhead_bytes + 2 * (octet_length(id) + octet_length(b_caller[basis]))
        + coalesce(octet_length(kept_input), 0) AS bytes
      FROM (SELECT *, row_number() OVER (PARTITION BY cap ORDER BY n) AS place FROM new) queue
      WHERE k_in_flight[cap] + place <= b_concurrency_max[basis]
      LIMIT greatest(0, records_max - held.records)
    ), inserted AS (
      -- The capability's lock keeps out every rival but one under another capability. The key's constraint stops
      -- that one, and the service runs the batch again.
      INSERT INTO journal.calls (
        attempt, issued_at_ms, deadline_ms, protected_until_ms, result_retention_ms, started_at_ms, due_at_ms, owner,
        capability, activation, recovery, state, bytes, invocation_id, caller, request_digest, issued_at, deadline,
        operation, kept_input)
      SELECT attempt, issued_at_ms, deadline_ms, protected_until_ms, retention_ms, now_ms, deadline_ms, b_owner[basis],
        k_id[cap], b_activation[basis], b_recovery[basis], 'started', bytes, id, b_caller[basis], digest, issued_at,
        deadline, b_operation[basis], kept_input
      FROM admitted
    )
    SELECT coalesce(array_agg(n), '{}'), coalesce(array_agg(cap), '{}'), count(*), coalesce(sum(bytes), 0)
    INTO started, changed, new_records, new_record_bytes FROM admitted;

    FOREACH k IN ARRAY changed LOOP k_in_flight[k] := k_in_flight[k] + 1; END LOOP;
  END IF;

  IF cardinality(c_resent) > 0 THEN
    -- A sender's own start counts whatever the gate says now. Writing it again makes this commit wait for the standby.
    WITH own AS (
      UPDATE journal.calls r SET attempt = r.attempt FROM unnest(c_resent) c(n)
      WHERE r.invocation_id = c_id[c.n] AND r.caller = b_caller[c_basis[c.n]] AND c.n <> ALL (started)
        AND r.attempt = c_attempt[c.n] AND r.owner = b_owner[c_basis[c.n]] AND r.state = 'started'
      RETURNING c.n)
    SELECT started || array_agg(n) INTO started FROM own;
  END IF;

  IF cardinality(started) < cardinality(c_id) THEN
    SELECT json_agg(o) INTO unstarted FROM (
      SELECT c.n,
        CASE WHEN r.attempt = c.attempt AND r.owner = b_owner[c.basis] THEN 'recorded'
          WHEN NOT b_current[c.basis] THEN 'behind'
          WHEN r.state IS NOT NULL THEN 'recorded'
          WHEN c.issued_at_ms <= greatest(nullif(host_floor_ms, 0), (
            SELECT floor_ms FROM journal.capabilities WHERE capability_id = k_name[b_capability[c.basis]]
          )) THEN 'below-floor'
          WHEN c.attempt = 0 THEN 'absent'
          WHEN k_id[b_capability[c.basis]] IS NULL OR held.records + new_records >= records_max
            OR held.record_bytes >= record_bytes_max THEN 'full'
          ELSE 'no-slot' END AS verdict,
        r.request_digest AS "requestDigest", r.activation, r.recovery, r.operation, r.attempt, r.state, r.cause,
        r.issued_at AS "issuedAt", r.deadline, r.output_digest AS "outputDigest",
        CASE WHEN r.due_at_ms > now_ms THEN r.output END AS output,
        -- Nearly always the one asked for, which saves a look-up.
        CASE WHEN r.request_digest = c.digest AND c.issued_at_ms > 0 THEN k_name[b_capability[c.basis]]
          ELSE (SELECT capability_id FROM journal.capabilities WHERE id = r.capability) END AS "capabilityId"
      FROM unnest(c_basis, c_id, c_digest, c_attempt, c_issued_at_ms) WITH ORDINALITY c(basis, id, digest, attempt, issued_at_ms, n)
      LEFT JOIN journal.calls r ON r.invocation_id = c.id AND r.caller = b_caller[c.basis]
      WHERE c.n <> ALL (started)) o;
  END IF;

  IF writes THEN
    WITH slots AS (
      UPDATE journal.capabilities c SET in_flight = n.in_flight FROM unnest(k_id, k_in_flight) n(id, in_flight)
      WHERE c.id = n.id
    ), tallied AS (
      INSERT INTO journal.tallies AS t SELECT writer_id, 1, now() WHERE is_whole AND cardinality(started) > 0
      ON CONFLICT (writer) DO UPDATE SET batches = t.batches + 1, written_at = excluded.written_at)
    UPDATE journal.totals SET records = records + new_records, record_bytes = record_bytes + new_record_bytes,
      result_bytes = result_bytes + new_result_bytes;
  END IF;

  RETURN json_build_object('started', started, 'unstarted', unstarted, 'moved', moved, 'unmoved', unmoved,
    'era', host_era, 'batches', batches_written, 'tallied', is_whole AND cardinality(started) > 0);
END $$;
