SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE SCHEMA authority;
CREATE SCHEMA journal;
CREATE TYPE journal.cause AS ENUM (
    'no-outcome',
    'output-contract-violation',
    'pending-disposal'
);
CREATE TYPE journal.recovery AS ENUM (
    'read-only',
    'ephemeral-revertible',
    'transactional-withheld',
    'compensatable',
    'irreversible-external'
);
CREATE TYPE journal.state AS ENUM (
    'started',
    'unknown',
    'completed',
    'aborted',
    'compensated'
);
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE authority.log (
    "position" bigint NOT NULL,
    hash text NOT NULL,
    recorded_at_ms bigint NOT NULL,
    fences boolean NOT NULL,
    signer text NOT NULL,
    act_id text NOT NULL,
    act_digest text NOT NULL,
    act text NOT NULL,
    changes text NOT NULL
);
CREATE FUNCTION authority.append(entry authority.log, previous_hash text, decided_era bigint, new_floor_ms bigint, package_digest text, package_bundle text) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
BEGIN
  -- Before the lock, because a package can be megabytes.
  IF package_digest IS NOT NULL THEN
    INSERT INTO authority.packages VALUES (package_digest, package_bundle) ON CONFLICT DO NOTHING;
  END IF;
  PERFORM pg_advisory_xact_lock(7420, 1);
  UPDATE authority.head
  SET position = entry.position, fence = CASE WHEN entry.fences THEN entry.position ELSE fence END,
    (origin, timeline) = (SELECT origin, timeline FROM authority.lineage)
  WHERE head.position = entry.position - 1 AND era = decided_era AND (SELECT drift FROM authority.gate) IS NULL
    AND (head.position = 0 OR EXISTS (
      SELECT FROM authority.log WHERE log.position = head.position AND log.hash = previous_hash));
  IF NOT FOUND THEN
    RETURN false;
  END IF;
  INSERT INTO authority.log VALUES (entry.*);
  IF new_floor_ms IS NOT NULL THEN
    UPDATE authority.head SET closed = NULL, era = authority.era_after(era), floor_ms = greatest(floor_ms, new_floor_ms);
  END IF;
  RETURN true;
END
$$;
CREATE FUNCTION authority.close(cause text, seen_era bigint) RETURNS void
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
BEGIN
  PERFORM pg_advisory_xact_lock(7420, 1);
  UPDATE authority.head h
  SET closed = coalesce(h.closed, (SELECT drift FROM authority.gate WHERE drift = 'restored'), cause),
    era = authority.era_after(seen_era), (origin, timeline) = (SELECT origin, timeline FROM authority.lineage)
  WHERE h.era <= seen_era;
END
$$;
CREATE FUNCTION authority.era_after(era bigint) RETURNS bigint
    LANGUAGE sql
    RETURN GREATEST((era + 1), (((1000)::numeric * EXTRACT(epoch FROM clock_timestamp())))::bigint);
CREATE FUNCTION journal.append_evidence(now_ms bigint, tenants text[], texts text[]) RETURNS void
    LANGUAGE plpgsql
    SET jit TO 'off'
    AS $$
BEGIN
  INSERT INTO journal.evidence (tenant, at_ms, lines)
  SELECT tenant, now_ms, lines FROM unnest(tenants, texts) e(tenant, lines);
  INSERT INTO journal.evidence_shares AS s
  SELECT tenant, octet_length(lines) FROM unnest(tenants, texts) e(tenant, lines) ORDER BY tenant COLLATE "C"
  ON CONFLICT (tenant) DO UPDATE SET bytes = s.bytes + excluded.bytes;
END $$;
CREATE FUNCTION journal.clean_up(now_ms bigint, result_bytes_max bigint, batch integer) RETURNS boolean
    LANGUAGE plpgsql
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    AS $$
DECLARE
  retired_per_capability_max CONSTANT integer := 32;
  retired_max CONSTANT integer := 8192;
  due tid[];
  k_id integer[];
  k_floor_ms bigint[];
  gone_records bigint;
  gone_record_bytes bigint;
  gone_result_bytes bigint;
  excess_bytes bigint;
  dropped integer;
  dropped_bytes bigint;
BEGIN
  -- Nothing else writes to a terminal record, so with one pass at a time the row addresses below hold still.
  IF NOT pg_try_advisory_xact_lock(7420, 2) THEN RETURN false; END IF;
  due := ARRAY(
    (SELECT ctid FROM journal.calls WHERE journal.stage(state, output) = 2 AND due_at_ms <= now_ms
      ORDER BY due_at_ms LIMIT batch)
    UNION ALL
    (SELECT ctid FROM journal.calls WHERE journal.stage(state, output) = 3 AND due_at_ms <= now_ms
      ORDER BY due_at_ms LIMIT batch));
  WITH gone AS (
    DELETE FROM journal.calls
    WHERE ctid = ANY (due) AND protected_until_ms <= now_ms AND settled_at_ms + result_retention_ms <= now_ms
    RETURNING sequence, capability, caller, invocation_id, request_digest, activation, state, started_at_ms,
      settled_at_ms, issued_at_ms, bytes, octet_length(output) AS result_bytes
  ), timelines AS (
    DELETE FROM journal.events WHERE call = ANY (ARRAY(SELECT sequence FROM gone))
  ), tail AS (
    INSERT INTO journal.retired
    SELECT sequence, capability, caller, invocation_id, request_digest, activation, state, started_at_ms, settled_at_ms
    FROM (SELECT *, row_number() OVER (PARTITION BY capability ORDER BY sequence DESC) AS place FROM gone) latest
    WHERE place <= retired_per_capability_max
  )
  SELECT array_agg(capability), array_agg(floor_ms), coalesce(sum(records), 0), coalesce(sum(bytes), 0),
    coalesce(sum(result_bytes), 0)
  INTO k_id, k_floor_ms, gone_records, gone_record_bytes, gone_result_bytes
  FROM (
    SELECT capability, max(issued_at_ms) AS floor_ms, count(*) AS records, sum(bytes) AS bytes,
      sum(result_bytes) AS result_bytes
    FROM gone GROUP BY capability) each_capability;
  excess_bytes := (SELECT result_bytes FROM journal.totals) - gone_result_bytes - result_bytes_max;
  WITH earliest AS (
    SELECT address, due_at_ms, bytes, sum(bytes) OVER (ORDER BY due_at_ms ROWS UNBOUNDED PRECEDING) - bytes AS before
    FROM (
      SELECT ctid AS address, due_at_ms, octet_length(output) AS bytes FROM journal.calls
      WHERE journal.stage(state, output) = 2
        AND due_at_ms <= CASE WHEN excess_bytes > 0 THEN journal.never() ELSE now_ms END
      ORDER BY due_at_ms LIMIT batch) retained
  ), chosen AS (
    SELECT address, bytes FROM earliest WHERE due_at_ms <= now_ms OR before < excess_bytes
  ), emptied AS (
    UPDATE journal.calls
    SET output = NULL, due_at_ms = greatest(protected_until_ms, settled_at_ms + result_retention_ms)
    WHERE ctid = ANY (ARRAY(SELECT address FROM chosen))
  )
  SELECT count(*), coalesce(sum(bytes), 0) INTO dropped, dropped_bytes FROM chosen;
  IF gone_records > 0 THEN
    DELETE FROM journal.retired WHERE sequence = ANY (ARRAY(
      SELECT old.sequence FROM unnest(k_id) k(id), LATERAL (
        SELECT sequence FROM journal.retired WHERE capability = k.id ORDER BY sequence DESC
        OFFSET retired_per_capability_max) old));
    DELETE FROM journal.retired
    WHERE sequence <= (SELECT sequence FROM journal.retired ORDER BY sequence DESC OFFSET retired_max LIMIT 1);
    -- A start holds this lock from reading the floor until it commits, so it sees either the record or the new floor.
    -- Taking the lock last keeps starts waiting only for the commit.
    PERFORM FROM journal.capabilities WHERE id = ANY (k_id) ORDER BY capability_id FOR NO KEY UPDATE;
    UPDATE journal.capabilities c SET floor_ms = greatest(c.floor_ms, k.floor_ms)
    FROM unnest(k_id, k_floor_ms) k(id, floor_ms) WHERE c.id = k.id;
  END IF;
  IF gone_records > 0 OR dropped > 0 THEN
    UPDATE journal.totals SET records = records - gone_records, record_bytes = record_bytes - gone_record_bytes,
      result_bytes = result_bytes - gone_result_bytes - dropped_bytes;
  END IF;
  RETURN cardinality(due) >= batch OR dropped = batch;
END $$;
CREATE FUNCTION journal.clean_up_evidence(now_ms bigint, retention_ms bigint, bytes_max bigint) RETURNS boolean
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    AS $$
DECLARE
  batch CONSTANT integer := 256;
  due bigint[];
  largest text COLLATE "C";
  excess_bytes bigint;
BEGIN
  IF NOT pg_try_advisory_xact_lock(7420, 4) THEN RETURN false; END IF;
  due := ARRAY(
    SELECT ordinal FROM (SELECT ordinal, at_ms FROM journal.evidence ORDER BY ordinal LIMIT batch) oldest
    WHERE at_ms + retention_ms <= now_ms);
  IF cardinality(due) < batch THEN
    SELECT tenant, least(sum(bytes) OVER () - bytes_max, bytes - bytes_max / count(*) OVER ()) INTO largest, excess_bytes
    FROM journal.evidence_shares ORDER BY bytes DESC LIMIT 1;
  END IF;
  IF excess_bytes > 0 THEN
    due := due || ARRAY(
      SELECT ordinal FROM (
        SELECT ordinal, sum(bytes) OVER (ORDER BY ordinal) - bytes AS before FROM (
          SELECT ordinal, octet_length(lines) AS bytes FROM journal.evidence WHERE tenant = largest
          ORDER BY ordinal LIMIT batch) oldest) counted
      WHERE before < excess_bytes);
  END IF;
  IF cardinality(due) = 0 THEN RETURN false; END IF;
  WITH gone AS (DELETE FROM journal.evidence WHERE ordinal = ANY (due) RETURNING tenant, octet_length(lines) AS bytes)
  INSERT INTO journal.evidence_shares AS s SELECT tenant, -sum(bytes) FROM gone GROUP BY tenant ORDER BY tenant
  ON CONFLICT (tenant) DO UPDATE SET bytes = s.bytes + excluded.bytes;
  DELETE FROM journal.evidence_shares WHERE bytes = 0;
  RETURN cardinality(due) >= batch OR excess_bytes > 0;
END $$;
CREATE FUNCTION journal.clean_up_requests(now_ms bigint, batch integer) RETURNS boolean
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    AS $$
DECLARE
  more boolean;
  done integer;
BEGIN
  IF NOT pg_try_advisory_xact_lock(7420, 3) THEN RETURN false; END IF;
  DELETE FROM journal.reservations WHERE ctid = ANY (ARRAY(
    SELECT ctid FROM journal.reservations r WHERE NOT EXISTS (
      SELECT FROM journal.live_reservations WHERE invocation_id = r.invocation_id AND caller = r.caller)
    LIMIT batch FOR UPDATE SKIP LOCKED));
  DELETE FROM journal.approvals WHERE ctid = ANY (ARRAY(
    SELECT ctid FROM journal.approvals WHERE expires_at_ms <= now_ms LIMIT batch FOR UPDATE SKIP LOCKED));
  DELETE FROM journal.approvals WHERE ctid = ANY (ARRAY(
    SELECT ctid FROM journal.approvals WHERE opened_at_ms <= (SELECT floor_ms FROM authority.head)
    LIMIT batch FOR UPDATE SKIP LOCKED));
  DELETE FROM journal.spends WHERE ctid = ANY (ARRAY(
    SELECT ctid FROM journal.spends WHERE lapses_at_ms <= now_ms LIMIT batch FOR UPDATE SKIP LOCKED));
  GET DIAGNOSTICS done = ROW_COUNT;
  more := done = batch;
  WITH due AS MATERIALIZED (
    SELECT digest,
      EXISTS (SELECT FROM journal.calls c WHERE c.invocation_id = t.invocation_id AND c.caller = t.caller
        AND (c.settled_at_ms IS NULL OR c.settled_at_ms + journal.twin_window_ms() > now_ms))
      OR EXISTS (SELECT FROM journal.approvals a WHERE a.caller = t.caller AND a.invocation_id = t.invocation_id)
      OR EXISTS (SELECT FROM journal.reservations r WHERE r.invocation_id = t.invocation_id AND r.caller = t.caller)
      AS needed
    FROM journal.twins t WHERE due_at_ms <= now_ms LIMIT batch FOR UPDATE SKIP LOCKED
  ), kept AS (
    UPDATE journal.twins SET due_at_ms = now_ms + journal.twin_window_ms()
    WHERE digest = ANY (ARRAY(SELECT digest FROM due WHERE needed))
  ), gone AS (
    DELETE FROM journal.twins WHERE digest = ANY (ARRAY(SELECT digest FROM due WHERE NOT needed))
  )
  SELECT more OR count(*) = batch INTO more FROM due;
  RETURN more;
END $$;
CREATE FUNCTION journal.commit_batch(now_ms bigint, retention_ms bigint, records_max bigint, record_bytes_max bigint, result_bytes_max bigint, k_name text[], b_position bigint[], b_hash text[], b_valid_until_ms bigint[], b_caller text[], b_capability integer[], b_activation integer[], recovery_names text[], b_concurrency_max integer[], b_owner uuid[], b_operation text[], c_basis integer[], c_id text[], c_digest text[], c_attempt bigint[], c_issued_at text[], c_deadline text[], c_issued_at_ms bigint[], c_deadline_ms bigint[], c_protected_until_ms bigint[], c_kept_input text[], c_resent integer[], t_basis integer[], t_id text[], t_attempt bigint[], t_move integer[], t_output text[], t_output_digest text[], t_note text[], m_event text[], from_started_names text[], cause_names text[], from_unknown_names text[], writer_id uuid, seen_era bigint, seen_batches bigint) RETURNS json
    LANGUAGE plpgsql
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_seqscan TO 'off'
    SET enable_hashjoin TO 'off'
    SET enable_mergejoin TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    AS $$
DECLARE
  capabilities_max CONSTANT integer := 65536;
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
        h.is_whole AND b.position >= h.fence AND b.valid_until_ms > now_ms
          AND b.hash IS NOT DISTINCT FROM (SELECT l.hash FROM authority.log l WHERE l.position = b.position)
        ORDER BY b.n)
      FROM unnest(b_position, b_hash, b_valid_until_ms) WITH ORDINALITY b(position, hash, valid_until_ms, n))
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
CREATE FUNCTION journal.drop_mark() RETURNS trigger
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
BEGIN
  DELETE FROM journal.marks WHERE invocation_id = OLD.invocation_id AND caller = OLD.caller;
  RETURN NULL;
END $$;
CREATE TABLE journal.spends (
    quota text NOT NULL COLLATE pg_catalog."C",
    ordinal bigint NOT NULL,
    lapses_at_ms bigint NOT NULL
);
CREATE FUNCTION journal.last_spend(name text) RETURNS bigint
    LANGUAGE sql STABLE
    RETURN COALESCE((SELECT spends.ordinal FROM journal.spends WHERE (spends.quota = last_spend.name) ORDER BY spends.ordinal DESC LIMIT 1), (0)::bigint);
CREATE FUNCTION journal.lock_tenants(callers text[]) RETURNS void
    LANGUAGE plpgsql
    AS $$
DECLARE
  share integer;
BEGIN
  FOR share IN SELECT DISTINCT hashtext(caller) & 63 FROM unnest(callers) caller ORDER BY 1 LOOP
    PERFORM pg_advisory_xact_lock(7421, share);
  END LOOP;
END $$;
CREATE FUNCTION journal.name_twins(now_ms bigint, digests text[], callers text[], ids text[], deduplicates boolean[]) RETURNS json
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET enable_hashjoin TO 'off'
    SET enable_mergejoin TO 'off'
    SET jit TO 'off'
    AS $$
DECLARE
  latest_marks_max CONSTANT integer := 256;
  n integer;
  named text;
BEGIN
  -- In order, so that two batches cannot deadlock.
  FOR n IN SELECT d.n FROM unnest(digests) WITH ORDINALITY d(digest, n) ORDER BY d.digest COLLATE "C" LOOP
    -- The earlier call may have had a key. One that is unresolved goes first.
    SELECT m.invocation_id INTO named
    FROM (SELECT * FROM journal.marks WHERE twin = digests[n] ORDER BY at_ms DESC LIMIT latest_marks_max) m
    JOIN journal.calls c ON c.invocation_id = m.invocation_id AND c.caller = m.caller
    WHERE deduplicates[n] AND (c.settled_at_ms IS NULL OR c.settled_at_ms + journal.twin_window_ms() > now_ms)
    ORDER BY c.settled_at_ms DESC NULLS FIRST LIMIT 1;
    IF FOUND THEN
      ids[n] := named;
      CONTINUE;
    END IF;
    INSERT INTO journal.twins AS t VALUES (digests[n], ids[n], callers[n], now_ms + journal.twin_window_ms())
    ON CONFLICT (digest) DO UPDATE SET due_at_ms = excluded.due_at_ms, invocation_id = CASE WHEN EXISTS (
      SELECT FROM journal.calls c WHERE c.invocation_id = t.invocation_id AND c.caller = t.caller
        AND (NOT deduplicates[n] OR c.settled_at_ms + journal.twin_window_ms() <= now_ms)
    ) THEN excluded.invocation_id ELSE t.invocation_id END
    RETURNING invocation_id INTO named;
    ids[n] := named;
  END LOOP;
  RETURN to_json(ids);
END $$;
CREATE FUNCTION journal.never() RETURNS bigint
    LANGUAGE sql IMMUTABLE
    RETURN '9000000000000000'::bigint;
CREATE FUNCTION journal.refuse_change() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
  RAISE EXCEPTION 'a call that is % cannot become %', OLD.state, NEW.state;
END $$;
CREATE FUNCTION journal.release(callers text[], ids text[], tokens text[]) RETURNS void
    LANGUAGE plpgsql
    AS $$
BEGIN
  PERFORM journal.lock_tenants(callers);
  DELETE FROM journal.reservations r USING unnest(callers, ids, tokens) i(caller, id, token)
  WHERE r.invocation_id = i.id AND r.caller = i.caller AND r.token = i.token;
END $$;
CREATE FUNCTION journal.reserve(now_ms bigint, callers text[], items json) RETURNS json
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
DECLARE
  pending_per_tenant_max CONSTANT integer := 256;
  item record;
  asked journal.approvals;
  result text;
  results json[] := '{}';
BEGIN
  PERFORM journal.lock_tenants(callers);
  FOR item IN SELECT * FROM json_to_recordset(items)
    AS i(caller text, id text, token text, owner uuid, "lifeMs" integer, position bigint, approval json)
  LOOP
    asked := NULL;
    result := CASE
      -- The mark passes the gate itself. This only keeps a revoked request from an executor and from the approvers.
      WHEN (SELECT item.position < fence OR closed IS NOT NULL FROM authority.head) THEN 'behind'
      WHEN EXISTS (SELECT FROM journal.calls WHERE invocation_id = item.id AND caller = item.caller) THEN 'taken'
      WHEN EXISTS (SELECT FROM journal.live_reservations WHERE invocation_id = item.id AND caller = item.caller)
        THEN 'in-flight' END;
    IF result IS NULL AND item.approval IS NOT NULL THEN
      DELETE FROM journal.approvals WHERE id = item.approval->>'id'
        AND (expires_at_ms <= now_ms OR opened_at_ms <= (SELECT floor_ms FROM authority.head));
      SELECT * INTO asked FROM journal.approvals WHERE id = item.approval->>'id';
      IF FOUND THEN
        result := nullif(asked.state, 'approved');
      ELSIF pending_per_tenant_max <= (
        SELECT count(*) FROM journal.approvals WHERE caller = item.caller AND state = 'pending' AND expires_at_ms > now_ms
      ) THEN
        result := 'crowded';
      ELSE
        INSERT INTO journal.approvals
        SELECT a.id, item.caller, item.id, a.tenant, a.workload, a."requestId", a."actionId", a.arguments, 'pending',
          a."lifeMs", now_ms, now_ms + a."lifeMs"
        FROM json_to_record(item.approval)
          AS a(id text, tenant text, workload text, "requestId" text, "actionId" text, arguments text, "lifeMs" bigint)
        RETURNING * INTO asked;
        result := 'opened';
      END IF;
    END IF;
    IF result IS NULL THEN
      INSERT INTO journal.reservations
      VALUES (item.id, item.caller, item.token, item.owner, clock_timestamp() + item."lifeMs" * interval '1 millisecond')
      ON CONFLICT (invocation_id, caller)
      DO UPDATE SET token = excluded.token, owner = excluded.owner, expires_at = excluded.expires_at;
    END IF;
    results := results || json_build_object(
      'result', coalesce(result, 'reserved'), 'approvalExpiresAtMs', coalesce(asked.expires_at_ms, 0));
  END LOOP;
  RETURN to_json(results);
END $$;
CREATE FUNCTION journal.screen_marks(now_ms bigint, attempts bigint[], m_claim integer[], m_caller text[], m_id text[], m_token text[], m_approval text[], m_quota text[], m_calls integer[]) RETURNS bigint[]
    LANGUAGE plpgsql
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_seqscan TO 'off'
    SET enable_hashjoin TO 'off'
    SET enable_mergejoin TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    AS $$
DECLARE
  stopped record;
BEGIN
  PERFORM pg_advisory_xact_lock_shared(7420, 1);
  PERFORM journal.lock_tenants(m_caller);
  now_ms := now_ms + (1000 * extract(epoch FROM clock_timestamp() - statement_timestamp()))::bigint;
  FOR stopped IN
    WITH checked AS MATERIALIZED (
      SELECT m.*, CASE
        WHEN m.token <> coalesce(
          (SELECT token FROM journal.live_reservations WHERE invocation_id = m.id AND caller = m.caller), '') THEN -1
        WHEN m.approval <> '' AND (
          SELECT state FROM journal.approvals WHERE id = m.approval AND expires_at_ms > now_ms
            -- One from before a recovery may have been spent, or taken back.
            AND opened_at_ms > (SELECT floor_ms FROM authority.head)
        ) IS DISTINCT FROM 'approved' THEN -2 END AS fault
      FROM unnest(m_claim, m_caller, m_id, m_token, m_approval, m_quota, m_calls)
        m(claim, caller, id, token, approval, quota, calls)
    ), new AS MATERIALIZED (
      -- A record outranks every fault, and a resent mark must still find its own.
      SELECT * FROM checked c WHERE (fault IS NOT NULL OR quota <> '')
        AND NOT EXISTS (SELECT FROM journal.calls WHERE invocation_id = c.id AND caller = c.caller)
    )
    SELECT claim, fault FROM new WHERE fault IS NOT NULL
    UNION ALL
    SELECT claim, -3 FROM (
      -- Copies of one request take one place.
      SELECT *, dense_rank() OVER (PARTITION BY quota ORDER BY id) AS place FROM new WHERE fault IS NULL) q
    WHERE place > calls OR now_ms < (
      SELECT lapses_at_ms FROM journal.spends s WHERE s.quota = q.quota
        AND s.ordinal = (SELECT journal.last_spend(q.quota) + q.place - q.calls))
  LOOP
    attempts[stopped.claim] := stopped.fault;
  END LOOP;
  RETURN attempts;
END $$;
CREATE FUNCTION journal.spend_marks(committed json, now_ms bigint, m_claim integer[], m_caller text[], m_id text[], m_token text[], m_approval text[], m_quota text[], m_period_ms bigint[], m_echoes text[], m_twin text[]) RETURNS json
    LANGUAGE plpgsql
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_seqscan TO 'off'
    SET enable_hashjoin TO 'off'
    SET enable_mergejoin TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    AS $$
DECLARE
  started CONSTANT integer[] := ARRAY(SELECT json_array_elements_text(committed->'started')::integer);
BEGIN
  now_ms := now_ms + (1000 * extract(epoch FROM clock_timestamp() - statement_timestamp()))::bigint;
  WITH new AS MATERIALIZED (
    SELECT * FROM unnest(m_claim, m_caller, m_id, m_token, m_approval, m_quota, m_period_ms, m_echoes, m_twin)
      m(claim, caller, id, token, approval, quota, period_ms, echoes, twin)
    -- A resent mark has spent already.
    WHERE claim = ANY (started) AND NOT EXISTS (SELECT FROM journal.marks WHERE invocation_id = m.id AND caller = m.caller)
  ), marked AS (
    INSERT INTO journal.marks SELECT id, caller, echoes, now_ms, nullif(twin, '') FROM new ON CONFLICT DO NOTHING
  ), unreserved AS (
    DELETE FROM journal.reservations r USING new
    WHERE new.token <> '' AND r.invocation_id = new.id AND r.caller = new.caller
  ), approved AS (
    DELETE FROM journal.approvals a USING new WHERE new.approval <> '' AND a.id = new.approval
  )
  INSERT INTO journal.spends
  SELECT quota, journal.last_spend(quota) + row_number() OVER (PARTITION BY quota), now_ms + period_ms
  FROM new WHERE quota <> '';
  RETURN committed;
END $$;
CREATE FUNCTION journal.stage(state journal.state, output text) RETURNS integer
    LANGUAGE sql IMMUTABLE
    RETURN CASE WHEN (output IS NOT NULL) THEN 2 WHEN (state = 'started'::journal.state) THEN 0 WHEN (state = 'unknown'::journal.state) THEN 1 ELSE 3 END;
CREATE FUNCTION journal.twin_window_ms() RETURNS bigint
    LANGUAGE sql IMMUTABLE
    RETURN 600000;
CREATE TABLE authority.birthmark (
    made_at timestamp with time zone
);
CREATE TABLE authority.head (
    "position" bigint NOT NULL,
    fence bigint NOT NULL,
    origin text,
    timeline text,
    closed text,
    era bigint DEFAULT 0 NOT NULL,
    floor_ms bigint DEFAULT 0 NOT NULL,
    CONSTRAINT head_check CHECK ((fence <= "position"))
);
CREATE VIEW authority.lineage AS
 SELECT concat_ws(' '::text, ( SELECT pg_control_system.system_identifier
           FROM pg_control_system() pg_control_system(pg_control_version, catalog_version_no, system_identifier, pg_control_last_modified)), ( SELECT pg_database.oid
           FROM pg_database
          WHERE (pg_database.datname = current_database())), ( SELECT string_agg((birthmark.xmin)::text, ' '::text) AS string_agg
           FROM authority.birthmark)) AS origin,
    "left"(pg_walfile_name(pg_current_wal_insert_lsn()), 8) AS timeline;
CREATE VIEW authority.gate AS
 SELECT h."position",
    h.fence,
    h.closed,
    h.era,
    h.floor_ms,
        CASE
            WHEN (h.origin <> l.origin) THEN 'restored'::text
            WHEN (h.timeline <> l.timeline) THEN 'new-timeline'::text
            ELSE NULL::text
        END AS drift
   FROM authority.head h,
    authority.lineage l;
CREATE TABLE authority.migrations (
    version integer NOT NULL,
    file text NOT NULL,
    applied_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE authority.packages (
    digest text NOT NULL,
    bundle text NOT NULL
);
CREATE TABLE journal.approvals (
    id text NOT NULL COLLATE pg_catalog."C",
    caller text NOT NULL COLLATE pg_catalog."C",
    invocation_id text NOT NULL COLLATE pg_catalog."C",
    tenant text NOT NULL,
    workload text NOT NULL,
    request_id text NOT NULL,
    action_id text NOT NULL,
    arguments text NOT NULL,
    state text NOT NULL,
    life_ms bigint NOT NULL,
    opened_at_ms bigint NOT NULL,
    expires_at_ms bigint NOT NULL,
    answered_by text,
    CONSTRAINT approvals_state_check CHECK ((state = ANY (ARRAY['pending'::text, 'approved'::text, 'refused'::text])))
);
CREATE TABLE journal.calls (
    sequence bigint NOT NULL,
    attempt bigint NOT NULL,
    issued_at_ms bigint NOT NULL,
    deadline_ms bigint NOT NULL,
    protected_until_ms bigint NOT NULL,
    result_retention_ms bigint NOT NULL,
    started_at_ms bigint NOT NULL,
    unknown_at_ms bigint,
    settled_at_ms bigint,
    due_at_ms bigint NOT NULL,
    owner uuid NOT NULL,
    capability integer NOT NULL,
    activation integer NOT NULL,
    recovery journal.recovery NOT NULL,
    state journal.state NOT NULL,
    cause journal.cause,
    bytes integer NOT NULL,
    attempts smallint DEFAULT 0 NOT NULL,
    fenced boolean DEFAULT false NOT NULL,
    invocation_id text NOT NULL COLLATE pg_catalog."C",
    caller text NOT NULL COLLATE pg_catalog."C",
    request_digest text NOT NULL,
    issued_at text NOT NULL,
    deadline text NOT NULL,
    operation text,
    kept_input text,
    output_digest text,
    output text
)
WITH (autovacuum_vacuum_scale_factor='0.05', autovacuum_vacuum_cost_delay='0');
ALTER TABLE ONLY journal.calls ALTER COLUMN output SET STORAGE EXTERNAL;
ALTER TABLE journal.calls ALTER COLUMN sequence ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME journal.calls_sequence_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE journal.capabilities (
    id integer NOT NULL,
    capability_id text NOT NULL COLLATE pg_catalog."C",
    floor_ms bigint DEFAULT 0 NOT NULL,
    in_flight integer DEFAULT 0 NOT NULL,
    degraded text,
    degraded_at_ms bigint,
    CONSTRAINT capabilities_in_flight_check CHECK ((in_flight >= 0))
)
WITH (fillfactor='30');
ALTER TABLE journal.capabilities ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME journal.capabilities_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE journal.events (
    call bigint NOT NULL,
    ordinal bigint NOT NULL,
    at_ms bigint NOT NULL,
    kind text NOT NULL,
    note text NOT NULL
);
ALTER TABLE journal.events ALTER COLUMN ordinal ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME journal.events_ordinal_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE journal.evidence (
    ordinal bigint NOT NULL,
    tenant text NOT NULL COLLATE pg_catalog."C",
    at_ms bigint NOT NULL,
    lines text NOT NULL
);
ALTER TABLE ONLY journal.evidence ALTER COLUMN lines SET STORAGE EXTERNAL;
ALTER TABLE journal.evidence ALTER COLUMN ordinal ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME journal.evidence_ordinal_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE journal.evidence_shares (
    tenant text NOT NULL COLLATE pg_catalog."C",
    bytes bigint NOT NULL
);
CREATE TABLE journal.leases (
    owner uuid NOT NULL,
    expires_at timestamp with time zone NOT NULL
);
CREATE TABLE journal.reservations (
    invocation_id text NOT NULL COLLATE pg_catalog."C",
    caller text NOT NULL COLLATE pg_catalog."C",
    token text NOT NULL,
    owner uuid NOT NULL,
    expires_at timestamp with time zone NOT NULL
);
CREATE VIEW journal.live_reservations AS
 SELECT r.invocation_id,
    r.caller,
    r.token,
    r.owner,
    r.expires_at
   FROM journal.reservations r
  WHERE ((r.expires_at > clock_timestamp()) AND (EXISTS ( SELECT
           FROM journal.leases l
          WHERE ((l.owner = r.owner) AND (l.expires_at > clock_timestamp())))));
CREATE TABLE journal.marks (
    invocation_id text NOT NULL COLLATE pg_catalog."C",
    caller text NOT NULL COLLATE pg_catalog."C",
    echoes text NOT NULL,
    at_ms bigint NOT NULL,
    twin text COLLATE pg_catalog."C"
);
CREATE TABLE journal.migrations (
    version integer NOT NULL,
    file text NOT NULL,
    applied_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE VIEW journal.records AS
 SELECT c.caller,
    c.invocation_id AS "invocationId",
    c.request_digest AS "requestDigest",
    ( SELECT capabilities.capability_id
           FROM journal.capabilities
          WHERE (capabilities.id = c.capability)) AS "capabilityId",
    c.activation,
    c.recovery,
    c.operation,
    c.attempt,
    c.state,
    c.cause,
    c.issued_at AS "issuedAt",
    c.deadline,
    c.deadline_ms AS "deadlineMs",
    c.output_digest AS "outputDigest",
    c.kept_input AS "keptInput",
    c.fenced,
    c.sequence,
    c.started_at_ms AS "startedAtMs",
    c.settled_at_ms AS "settledAtMs",
    c.protected_until_ms AS "protectedUntilMs",
    c.attempts,
    c.capability,
    c.owner,
    c.due_at_ms,
    journal.stage(c.state, c.output) AS stage
   FROM journal.calls c;
CREATE TABLE journal.refusals (
    ordinal bigint NOT NULL,
    caller text NOT NULL,
    refusal json NOT NULL
);
ALTER TABLE journal.refusals ALTER COLUMN ordinal ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME journal.refusals_ordinal_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE journal.retired (
    sequence bigint NOT NULL,
    capability integer NOT NULL,
    caller text NOT NULL,
    invocation_id text NOT NULL,
    request_digest text NOT NULL,
    activation integer NOT NULL,
    state journal.state NOT NULL,
    started_at_ms bigint NOT NULL,
    settled_at_ms bigint NOT NULL
);
CREATE TABLE journal.tallies (
    writer uuid NOT NULL,
    batches bigint NOT NULL,
    written_at timestamp with time zone NOT NULL
)
WITH (fillfactor='30');
CREATE TABLE journal.totals (
    records bigint NOT NULL,
    record_bytes bigint NOT NULL,
    result_bytes bigint NOT NULL
);
CREATE TABLE journal.twins (
    digest text NOT NULL COLLATE pg_catalog."C",
    invocation_id text NOT NULL COLLATE pg_catalog."C",
    caller text NOT NULL COLLATE pg_catalog."C",
    due_at_ms bigint NOT NULL
);
COPY authority.birthmark (made_at) FROM stdin;
2027-01-02 10:55:53.293463+00
\.
COPY authority.head ("position", fence, origin, timeline, closed, era, floor_ms) FROM stdin;
34	34	7726162322534694650 16384 726	00000001	\N	1798887360230	4102790402237
\.
COPY authority.log ("position", hash, recorded_at_ms, fences, signer, act_id, act_digest, act, changes) FROM stdin;
1	sha256:DEgH6qEqURdiO3tXpRorQy91neZp8_eGt90l73b4CRY	1798887354800	t	did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e	0e501aa1-5299-46fb-8db8-9e7cf32a5487	sha256:OUbxTFz0BqYzJgmgKegQlLJmzgstGP87dIenAS5uBVo	{"body":{"binding":{"node":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","operator":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV","signature":{"alg":"ed25519","value":"x8hRYGHMptsUtO7si6HlsD_6c_6R81DZs2Awj5qXr9b0Gs60ZaAm_4hmimxgX_30GOXNSL3FvC9W5O5UGRvGAw"}},"kind":"genesis","recovery":"did:key:z6MknV9mN7auEPqSnGVmdfW1dHMPfVUJxyoLDpw6PyKaBVi8","services":{"admission":"did:key:z6MkikJUjt3cSKyDTdB7TZpd5syfHZXtJ4u9r4oStKgMiwSS","gateway":"did:key:z6Mku2QsK46JzTtjDxZziBieu2ZHsPYWhxkuCVEusHsnUAL7","journal":"did:key:z6MkfNTxVwbor7tDiC6Kv5Lf2hNLhmzgaUV9E7jrcwGBKnaV","lifecycle":"did:key:z6MkhFcKuRw7EGtrCAD3wqLjSZHM5iWkaGCNodvgExgkLDqm","reconciler":"did:key:z6MkutUvw53r9UvPmfYcZhq3hej1ovC8hCnRS6yPqQpMLLdB"}},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"0e501aa1-5299-46fb-8db8-9e7cf32a5487","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"J7Hn-9BjOOuQsN9Ojfgm9ZHmyssuS6sCK7f_uVVWQR9d6DVSUlqezaA4wHLIqlVc4El2SectJoTcRtvu6GTqDQ"},"signedAtMs":0,"signer":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e"}	[{"key":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","kind":"role","role":{"kind":"node"}},{"key":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV","kind":"role","role":{"kind":"operator"}},{"key":"did:key:z6MknV9mN7auEPqSnGVmdfW1dHMPfVUJxyoLDpw6PyKaBVi8","kind":"role","role":{"kind":"recovery"}},{"key":"did:key:z6MkikJUjt3cSKyDTdB7TZpd5syfHZXtJ4u9r4oStKgMiwSS","kind":"role","role":{"kind":"service","service":"admission"}},{"key":"did:key:z6MkfNTxVwbor7tDiC6Kv5Lf2hNLhmzgaUV9E7jrcwGBKnaV","kind":"role","role":{"kind":"service","service":"journal"}},{"key":"did:key:z6MkhFcKuRw7EGtrCAD3wqLjSZHM5iWkaGCNodvgExgkLDqm","kind":"role","role":{"kind":"service","service":"lifecycle"}},{"key":"did:key:z6MkutUvw53r9UvPmfYcZhq3hej1ovC8hCnRS6yPqQpMLLdB","kind":"role","role":{"kind":"service","service":"reconciler"}},{"key":"did:key:z6Mku2QsK46JzTtjDxZziBieu2ZHsPYWhxkuCVEusHsnUAL7","kind":"role","role":{"kind":"service","service":"gateway"}},{"host":{"node":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","services":{"admission":"did:key:z6MkikJUjt3cSKyDTdB7TZpd5syfHZXtJ4u9r4oStKgMiwSS","gateway":"did:key:z6Mku2QsK46JzTtjDxZziBieu2ZHsPYWhxkuCVEusHsnUAL7","journal":"did:key:z6MkfNTxVwbor7tDiC6Kv5Lf2hNLhmzgaUV9E7jrcwGBKnaV","lifecycle":"did:key:z6MkhFcKuRw7EGtrCAD3wqLjSZHM5iWkaGCNodvgExgkLDqm","reconciler":"did:key:z6MkutUvw53r9UvPmfYcZhq3hej1ovC8hCnRS6yPqQpMLLdB"}},"kind":"host"},{"key":"did:key:z6MknV9mN7auEPqSnGVmdfW1dHMPfVUJxyoLDpw6PyKaBVi8","kind":"recovery"},{"key":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV","kind":"operator"}]
2	sha256:ZDg7ViAjP8cQLa9aNQ61yIzhlnbAzLezNkhtjrkNKjA	4102444800827	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	06822ad2-a1a1-49fe-b962-2d8707189d09	sha256:p_dC1KusXLaXy7RytkB5u6IKiNlr_p8HSeGUvUyk4uc	{"body":{"key":"did:key:z6MkhEX5NQwVVw9qWAUNno5hrhNPS8xAaMQ3YQye1NSZqVkd","kind":"trust-signer","name":"author"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"06822ad2-a1a1-49fe-b962-2d8707189d09","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"48QpG_muZTuL6SaIDTRrlkuNZlHd8F1QqVyACkfla44GrkeU7UZT_zUcpeki2RqFXc85xczoxV7rPmfY7XQuBw"},"signedAtMs":4102444800741,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6MkhEX5NQwVVw9qWAUNno5hrhNPS8xAaMQ3YQye1NSZqVkd","kind":"role","role":{"kind":"signer"}},{"kind":"signer","signer":{"key":"did:key:z6MkhEX5NQwVVw9qWAUNno5hrhNPS8xAaMQ3YQye1NSZqVkd","name":"author","trusted":true}}]
3	sha256:eL16RRm4OPREPbjIHn2aPZBlTwJPudi8tNLMU8dJ12A	4102444800872	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	e847257e-c590-4bf8-81b1-b6644231e3fa	sha256:9I43Hu77jLydFBigikqD7pUd--1hgdRuBU_yT2qmnyQ	{"body":{"kind":"import-package","packageDigest":"sha256:d1617bc9318640219ed74f3f73815781559df8ead3a1b2e76220cdaa637a3179"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"e847257e-c590-4bf8-81b1-b6644231e3fa","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"w7ShInM7XndSphH2i5UpVbScu2mvIyigFwcYRIEc0b5frvuEjqWortUznZpChnnpeH3oKYSLQZRQgb3iFYu_Dw"},"signedAtMs":4102444800849,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"kind":"imported","summary":{"capabilities":[{"budget":{"concurrencyMax":64,"requestBytesMax":1048576,"responseBytesMax":1048576,"timeoutMs":30000},"componentId":"shop","contract":{"digest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","path":"contracts/pay.contract.json"},"description":"","effects":{"row":{"class":"compensatable","compensation/operation":"undo","scope":"external"}},"id":"pay@peer-pkg:did:key:z6MkhEX5NQwVVw9qWAUNno5hrhNPS8xAaMQ3YQye1NSZqVkd/shop","keptInput":["/do"],"name":"pay","recovery":"compensatable","replayWindowMs":3600000,"requiredBase":[],"scope":"peer"}],"components":[{"id":"shop","kind":"channel","requires":[]}],"description":"","digest":"sha256:d1617bc9318640219ed74f3f73815781559df8ead3a1b2e76220cdaa637a3179","name":"shop","signer":"did:key:z6MkhEX5NQwVVw9qWAUNno5hrhNPS8xAaMQ3YQye1NSZqVkd","version":"1"}}]
4	sha256:NZHpG9Gw-cVt8udv49Lj3RKgY2ZRRCPbosBZRqOp0ME	4102444800950	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	ed1917fb-f6c9-4222-babd-5ab9f9f6f732	sha256:KyeiLO7s4ZV5nWApP4GYIaClfzPDyjpBVo4CCi7JfZI	{"body":{"kind":"activate","plan":{"base":{},"components":{"shop":{"address":"http://127.0.0.1:31658","key":"did:key:z6MksXYSd6MzSuHcusMHmHct3HoRxTKP27LUSfqMUXkkf1fJ"}},"edges":[],"expectedGeneration":0,"packageDigest":"sha256:d1617bc9318640219ed74f3f73815781559df8ead3a1b2e76220cdaa637a3179","reapprove":[]}},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"ed1917fb-f6c9-4222-babd-5ab9f9f6f732","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"M98oQeX0aUt3nZkf4K1PGA81Qd2xEPr_vmkV6YqBoIoKAaSB1QJZZblEQAV476ggC3NEId88toNQg9SXEPqpDw"},"signedAtMs":4102444800931,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"activation":{"base":{},"componentKeys":{"shop":"did:key:z6MksXYSd6MzSuHcusMHmHct3HoRxTKP27LUSfqMUXkkf1fJ"},"edges":[],"generation":1,"planPosition":4},"kind":"activated","packageDigest":"sha256:d1617bc9318640219ed74f3f73815781559df8ead3a1b2e76220cdaa637a3179"},{"key":"did:key:z6MksXYSd6MzSuHcusMHmHct3HoRxTKP27LUSfqMUXkkf1fJ","kind":"role","role":{"componentId":"shop","kind":"component","package":"did:key:z6MkhEX5NQwVVw9qWAUNno5hrhNPS8xAaMQ3YQye1NSZqVkd/shop"}},{"binding":{"address":"http://127.0.0.1:31658","key":"did:key:z6MksXYSd6MzSuHcusMHmHct3HoRxTKP27LUSfqMUXkkf1fJ"},"kind":"component","named":"did:key:z6MksXYSd6MzSuHcusMHmHct3HoRxTKP27LUSfqMUXkkf1fJ"}]
5	sha256:-eakXYpHalgZSFtG20aR8J-PuxsLJkaHr-2f_hnQb0g	4102444800977	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	0edb79c7-0aee-4ac1-9cbb-101d137b96bc	sha256:bWwkvgIPtGaER053wz6aazuVzYQKJZb0tD7vh7nOsPY	{"body":{"kind":"issue-passports","passports":[{"passport":{"capability_id":"pay@peer-pkg:did:key:z6MkhEX5NQwVVw9qWAUNno5hrhNPS8xAaMQ3YQye1NSZqVkd/shop","expires_at":"2100-01-31T00:00:00.955Z","issued_at":"2100-01-01T00:00:00.955Z","issuer/node_id":"node:did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","issuer/participant_id":"participant:did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV","node_id":"node:did:key:z6MkjgsChPGqdfhPmegpgtR4xy2WuPiBiFbZW43H9gZyPxAY","passport_id":"passport:capability:37c115e9-0c5d-4d64-9aa3-40cfcfe186d1","revocation_ref":null,"schema":"capability-passport.v1","scope":{"contract/digest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s"},"signature":{"alg":"ed25519","value":"_2fbeh_pOuI30rG62xk9qj49nCHKMDbnC39m78jItwMRcbd2GJEDowVI-7U6gMrkEZqGqYblm4X44cGw0B17Bw"}}}]},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"0edb79c7-0aee-4ac1-9cbb-101d137b96bc","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"hmuiN0xiXaOenGL_mvxn6FZhmBdzf6ciYkGb8S6CxZkh7mI5CmkZ_-wtCwMXvUHOK5881rFESnGz31xyRvulAA"},"signedAtMs":4102444800956,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6MkjgsChPGqdfhPmegpgtR4xy2WuPiBiFbZW43H9gZyPxAY","kind":"role","role":{"kind":"peer"}},{"kind":"passport","passport":{"capabilityId":"pay@peer-pkg:did:key:z6MkhEX5NQwVVw9qWAUNno5hrhNPS8xAaMQ3YQye1NSZqVkd/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","digest":"sha256:Y7lTrtBrPesJPn9D28B0cDyiBeBNbe8fmsQ6PGbp8xc","expiresAtMs":4105036800955,"holder":"did:key:z6MkjgsChPGqdfhPmegpgtR4xy2WuPiBiFbZW43H9gZyPxAY","id":"passport:capability:37c115e9-0c5d-4d64-9aa3-40cfcfe186d1"}}]
6	sha256:YvzxfYwUCUW99ZkvPCwYCEfT6HORggcq8l0ml_Hmw58	4102444801252	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	50d1f98e-9b82-47ee-b59c-fe8220a6a044	sha256:aQxUGpxJ0XgJeCeT1_ZeCMsP_HJrm_T6Emmy1JsHwYE	{"body":{"kind":"issue-passports","passports":[{"passport":{"capability_id":"pay@peer-pkg:did:key:z6MkhEX5NQwVVw9qWAUNno5hrhNPS8xAaMQ3YQye1NSZqVkd/shop","expires_at":"2100-01-01T00:01:01.229Z","issued_at":"2100-01-01T00:00:01.229Z","issuer/node_id":"node:did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","issuer/participant_id":"participant:did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV","node_id":"node:did:key:z6MkfuNPRbBjyPEYpXUvE6WsdYAfxBengcBuHkyAUTeHNWNu","passport_id":"passport:capability:9cd84a36-380b-44f8-a026-8848ef08d204","revocation_ref":null,"schema":"capability-passport.v1","scope":{"contract/digest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s"},"signature":{"alg":"ed25519","value":"lXbjM1NX87ezVrXD-L6aEfOq1VocrMgaJPmBgkCYVJVXX7rLzMmtYlG0JkEhpxVMEr8Z2KpiDMpYIzkKjE9fCQ"}}}]},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"50d1f98e-9b82-47ee-b59c-fe8220a6a044","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"rYacvrGeY8ojWe-_q1GYRONLVlwBv8Um9x-xJfWvKO8KhLqhXNcGIXC0R5RcsSlSCyC9nECjhDajHKGXFenyBA"},"signedAtMs":4102444801229,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6MkfuNPRbBjyPEYpXUvE6WsdYAfxBengcBuHkyAUTeHNWNu","kind":"role","role":{"kind":"peer"}},{"kind":"passport","passport":{"capabilityId":"pay@peer-pkg:did:key:z6MkhEX5NQwVVw9qWAUNno5hrhNPS8xAaMQ3YQye1NSZqVkd/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","digest":"sha256:oEZpC2OH-mIYPumWr1ngoocYCHwabMUBl99GTQUI_oE","expiresAtMs":4102444861229,"holder":"did:key:z6MkfuNPRbBjyPEYpXUvE6WsdYAfxBengcBuHkyAUTeHNWNu","id":"passport:capability:9cd84a36-380b-44f8-a026-8848ef08d204"}}]
7	sha256:T97PSMnhK_IiSUTiTnUAeuH9TsiKSKrNfnaYid8b-ts	4102444801320	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	cc1dbef9-8278-4f49-8daf-0f28b95d6e8f	sha256:BnXppr9wJ3NfGN2iIVKBFouNByQEjR-L7Q2zYYgLH0A	{"body":{"capabilityId":"pay@peer-pkg:did:key:z6MkhEX5NQwVVw9qWAUNno5hrhNPS8xAaMQ3YQye1NSZqVkd/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","expiresAtMs":4102444861265,"holder":"did:key:z6MkkiaJDWNKaqNihGcfy9BEqpxTYXNk6eCa92Uk8HRKEvtR","kind":"approve-use","scope":{}},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"cc1dbef9-8278-4f49-8daf-0f28b95d6e8f","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"f_D3auXElII5iYueNN5QHlJahVEnykaoTFsTYbdNFq4ZSQoDaC8oENkXYR8ybqrsKSJPEAETl-jLe1Sjugy9Cg"},"signedAtMs":4102444801265,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6MkkiaJDWNKaqNihGcfy9BEqpxTYXNk6eCa92Uk8HRKEvtR","kind":"role","role":{"kind":"holder"}},{"kind":"use","use":{"capabilityId":"pay@peer-pkg:did:key:z6MkhEX5NQwVVw9qWAUNno5hrhNPS8xAaMQ3YQye1NSZqVkd/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","expiresAtMs":4102444861265,"generation":1,"holder":"did:key:z6MkkiaJDWNKaqNihGcfy9BEqpxTYXNk6eCa92Uk8HRKEvtR","position":7,"ref":"package-capability-use:N_xzPIAMRe4wcqhfTE43ZXV_3dT-37Ukr_1A_-Ip06E","scope":{},"signedAtMs":4102444801265}}]
8	sha256:OmaB5pXH__1XdD3ipCDYtke10q1StkXosszyAAhEW90	4102790401882	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	cceb9fb2-7e46-4dbe-9738-cc2dfb09ff88	sha256:cXqPqgLGYoMWYE1jDgO7CrHIjxEnid3Ur3-EkMFxMBw	{"body":{"key":"did:key:z6MkeyoAVfrgyDJeftDdAUHXktZUUUmVj9WrSgMiz112xqDW","kind":"enrol-staff","name":"sam","rights":["view"]},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"cceb9fb2-7e46-4dbe-9738-cc2dfb09ff88","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"AIdOaUKl-SGVahv8Nh4LPh_JY4BmSyyGKVJNeRhC_2LPKhQA27fxlMjszuGOyf3Et1SmFFet742-CMdHeuo4CQ"},"signedAtMs":4102790401872,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6MkeyoAVfrgyDJeftDdAUHXktZUUUmVj9WrSgMiz112xqDW","kind":"role","role":{"kind":"staff"}},{"kind":"staff","staff":{"key":"did:key:z6MkeyoAVfrgyDJeftDdAUHXktZUUUmVj9WrSgMiz112xqDW","name":"sam","rights":["view"]}}]
9	sha256:Q_fZgwuE5NKvcMvhXieRx5aUi0Z1yZlIQXkIDPxKow8	4102790401919	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	d48be962-fdc3-4268-8d11-3e070198a86b	sha256:1NlssvKey_qjGDlzuvuK0L5Wg3k9XBz-9lobjWcjzX4	{"body":{"key":"did:key:z6MkvtK9iLgimzQirr9Z23irbaQ3qvo26e5oCPLCmLxGKj4t","kind":"enrol-staff","name":"former","rights":["view"]},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"d48be962-fdc3-4268-8d11-3e070198a86b","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"x2Wb_kBptyEMQR9pYnTMl2DlrGuV_W_xS31mGRkXuJIILbBa9-FVY8dJx6WR-p0IRkdKgG3hvwOdjhvWhIooCQ"},"signedAtMs":4102790401897,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6MkvtK9iLgimzQirr9Z23irbaQ3qvo26e5oCPLCmLxGKj4t","kind":"role","role":{"kind":"staff"}},{"kind":"staff","staff":{"key":"did:key:z6MkvtK9iLgimzQirr9Z23irbaQ3qvo26e5oCPLCmLxGKj4t","name":"former","rights":["view"]}}]
10	sha256:BbUxo93qBudaLEoOQ5N5q7yII7YNUPdiWxMQsftef64	4102790401940	t	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	d1272580-3f77-4bdd-bcb2-e6687f34cf85	sha256:9EEBJDg65TanyyX6su9Hg45p4Ps5LMySSdfgSwSSs4Q	{"body":{"key":"did:key:z6MkvtK9iLgimzQirr9Z23irbaQ3qvo26e5oCPLCmLxGKj4t","kind":"remove-staff"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"d1272580-3f77-4bdd-bcb2-e6687f34cf85","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"yizmb_NIJhTK8VRZtgl3g0IoKD0Oaa8SI5u1uxbvUpNVN5DGrygXjvoYpUXOnxQ9fXK0NOJIsb10vtbmNG8qCw"},"signedAtMs":4102790401927,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6MkvtK9iLgimzQirr9Z23irbaQ3qvo26e5oCPLCmLxGKj4t","kind":"staff-removed"}]
11	sha256:NjKZtFCL8mtnorLgDkUSKuFqujC1ob77697P7M88dX4	4102790401965	t	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	0993f8c7-c7ea-44d2-93ef-9182d34ea83a	sha256:xy5Qskem7fzbZamFGHry7vrmm9pRoRuA8ORZm5E2sK8	{"body":{"kind":"enter-safe-mode"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"0993f8c7-c7ea-44d2-93ef-9182d34ea83a","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"xC-6YeU-HIWOwHBOAjK2ZcSnrltTHIfUu8hIL9793AhzSVIUJ6BV85GYWK4_gDGOAjiUTvpka2uINwtaAjLXAg"},"signedAtMs":4102790401952,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"kind":"safe-mode","on":true}]
12	sha256:RD2-oN0x7gveetrs-izxWvfAz-EEfTKBNrHG3KL0eOg	4102790401983	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	d8a47da8-c6ec-4f3e-a240-58752d4f6a91	sha256:WYfQU-b1CyvmJWmZ3_cbCaein0YqOnQBu2okZQs9vUc	{"body":{"kind":"exit-safe-mode"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"d8a47da8-c6ec-4f3e-a240-58752d4f6a91","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"YBOekn_mVz7VFQLj0izWn-KC8iHa18P9pNeMIMFuQ9MQDDj0IUjf6ummz1i2IcFxP7_flGR-ay5hczmyGiDrDA"},"signedAtMs":4102790401972,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"kind":"safe-mode","on":false}]
13	sha256:IlW_iXmlb7N2nronHkjA_BlC8MX4fplFHMRijxCoXSg	4102790402034	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	5dfb626b-2ae5-4ca1-8d66-4ca4401ee553	sha256:pQiae3uO8Ixw2dh0HjqBGBxHv__FBxJ-9qrJyJ9JBzU	{"body":{"kind":"import-package","packageDigest":"sha256:45310e6be94a574b0c0d73ea637c13d24787a4b460e53a316f815b2925390ca9"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"5dfb626b-2ae5-4ca1-8d66-4ca4401ee553","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"1JOY9AaF2Gadq7uqcZKdFBeUiUVgVm-JFxvEShiND6Lxw4DKL8jWz1GuhqPGswFRFLkIwqEA7ss73Kxgyl-qDw"},"signedAtMs":4102790401998,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"kind":"imported","summary":{"capabilities":[{"budget":{"concurrencyMax":64,"requestBytesMax":1048576,"responseBytesMax":1048576,"timeoutMs":30000},"componentId":"ended","contract":{"digest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","path":"contracts/look.contract.json"},"description":"","effects":{},"id":"look@peer-pkg:did:key:z6MkhEX5NQwVVw9qWAUNno5hrhNPS8xAaMQ3YQye1NSZqVkd/ended","keptInput":[],"name":"look","recovery":"read-only","replayWindowMs":3600000,"requiredBase":[],"scope":"peer"}],"components":[{"id":"ended","kind":"channel","requires":[]}],"description":"","digest":"sha256:45310e6be94a574b0c0d73ea637c13d24787a4b460e53a316f815b2925390ca9","name":"ended","signer":"did:key:z6MkhEX5NQwVVw9qWAUNno5hrhNPS8xAaMQ3YQye1NSZqVkd","version":"1"}}]
14	sha256:Iinv5mHu536JP4PtukuCHYL6_MGUhrTEVGkhjTg95mM	4102790402067	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	b2745b8e-f0cd-4140-bdfd-5912ab1d0e2d	sha256:wKpAyTQrBf3sjZ1vyl3Qvonfxn1xlSHlQsi2LEfp9Ik	{"body":{"kind":"activate","plan":{"base":{},"components":{"ended":{"address":"http://127.0.0.1:23520","key":"did:key:z6Mkgf8FS2nwLkb5ZsTGzRguEBPAeiq7nYRCc5Yosup2XwQU"}},"edges":[],"expectedGeneration":0,"packageDigest":"sha256:45310e6be94a574b0c0d73ea637c13d24787a4b460e53a316f815b2925390ca9","reapprove":[]}},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"b2745b8e-f0cd-4140-bdfd-5912ab1d0e2d","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"1NPzXbEkpqgcXExsLnNRaFbHQq4iMTLPDIE8JLYGr_6kWz9G0gmZAR_iCcKjnC1CVO-Tc5ZUJgqEf3QQ6WDcCw"},"signedAtMs":4102790402055,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"activation":{"base":{},"componentKeys":{"ended":"did:key:z6Mkgf8FS2nwLkb5ZsTGzRguEBPAeiq7nYRCc5Yosup2XwQU"},"edges":[],"generation":1,"planPosition":14},"kind":"activated","packageDigest":"sha256:45310e6be94a574b0c0d73ea637c13d24787a4b460e53a316f815b2925390ca9"},{"key":"did:key:z6Mkgf8FS2nwLkb5ZsTGzRguEBPAeiq7nYRCc5Yosup2XwQU","kind":"role","role":{"componentId":"ended","kind":"component","package":"did:key:z6MkhEX5NQwVVw9qWAUNno5hrhNPS8xAaMQ3YQye1NSZqVkd/ended"}},{"binding":{"address":"http://127.0.0.1:23520","key":"did:key:z6Mkgf8FS2nwLkb5ZsTGzRguEBPAeiq7nYRCc5Yosup2XwQU"},"kind":"component","named":"did:key:z6Mkgf8FS2nwLkb5ZsTGzRguEBPAeiq7nYRCc5Yosup2XwQU"}]
15	sha256:JRgXhxIwTuM1yDfizd7AIwC9jjsEvKIuQpzQjvsGuaQ	4102790402096	t	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	f81773ca-3d35-4b82-82a5-3698423c2bb5	sha256:AuXGmytlpXe4207FYYaHZtNxSjio-JlLSCCRKjdf7Qc	{"body":{"kind":"deactivate","package":"did:key:z6MkhEX5NQwVVw9qWAUNno5hrhNPS8xAaMQ3YQye1NSZqVkd/ended"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"f81773ca-3d35-4b82-82a5-3698423c2bb5","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"rAroB-KaUkrlrQmjFeEhS_ktYI4DWZnorPdICJcbJRJKxA1dT3Q3jResFkVD6iSQtzxOQG6Obb0Z16QeAQyuCA"},"signedAtMs":4102790402083,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"kind":"deactivated","package":"did:key:z6MkhEX5NQwVVw9qWAUNno5hrhNPS8xAaMQ3YQye1NSZqVkd/ended"}]
16	sha256:h50PBUl6GTIARxoi7XXQ7IuoFunubMWFIGj-fcppEho	4102790402112	t	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	2dceba8a-b83d-49fb-aa29-579add060953	sha256:BAhO7F6FLBZ1DsQeqQJcd7VAsPRUfpfiwrFJlpKhG9Y	{"body":{"kind":"revoke-package","packageDigest":"sha256:45310e6be94a574b0c0d73ea637c13d24787a4b460e53a316f815b2925390ca9"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"2dceba8a-b83d-49fb-aa29-579add060953","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"EyUNeZRzUnBSkCZLtVA4hcoW5rFe9fX812uN8KotA8VTGKBT8iY4tpN-J9TNxkuoUWORRqT3EewtacWMvOu-Ag"},"signedAtMs":4102790402102,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"kind":"deactivated","package":"did:key:z6MkhEX5NQwVVw9qWAUNno5hrhNPS8xAaMQ3YQye1NSZqVkd/ended"},{"kind":"revoked","packageDigest":"sha256:45310e6be94a574b0c0d73ea637c13d24787a4b460e53a316f815b2925390ca9","tombstones":["look@peer-pkg:did:key:z6MkhEX5NQwVVw9qWAUNno5hrhNPS8xAaMQ3YQye1NSZqVkd/ended"]}]
17	sha256:ICPh7NiQYzR2vkpUfYKGFRks02PweMKXeqV6kSz57x8	4102790402149	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	be593be5-9ccf-4fdc-a79b-277dfc06eb34	sha256:NNaCZsUpvEAdosY5skl3V7pz8vHWt_wCQxK9b6_1oG4	{"body":{"capabilityId":"pay@peer-pkg:did:key:z6MkhEX5NQwVVw9qWAUNno5hrhNPS8xAaMQ3YQye1NSZqVkd/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","expiresAtMs":4102963202125,"holder":"did:key:z6MkuQNH9qRqPaQ3dtwiR1y3D6St2jGqLZiHoqbRRHQpST57","kind":"approve-use","scope":{}},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"be593be5-9ccf-4fdc-a79b-277dfc06eb34","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"qlKZs30et_AQK0z7mR-lwVcXKollNEGiMXL6p4wfgBbauTiRUDtLVpdiBnLa45-18f_TIk3vRMf_-SGE7Q2tAg"},"signedAtMs":4102790402125,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6MkuQNH9qRqPaQ3dtwiR1y3D6St2jGqLZiHoqbRRHQpST57","kind":"role","role":{"kind":"holder"}},{"kind":"use-forgotten","ref":"package-capability-use:N_xzPIAMRe4wcqhfTE43ZXV_3dT-37Ukr_1A_-Ip06E"},{"capabilityId":"pay@peer-pkg:did:key:z6MkhEX5NQwVVw9qWAUNno5hrhNPS8xAaMQ3YQye1NSZqVkd/shop","kind":"approval-floor","signedAtMs":4102444801265},{"kind":"use","use":{"capabilityId":"pay@peer-pkg:did:key:z6MkhEX5NQwVVw9qWAUNno5hrhNPS8xAaMQ3YQye1NSZqVkd/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","expiresAtMs":4102963202125,"generation":1,"holder":"did:key:z6MkuQNH9qRqPaQ3dtwiR1y3D6St2jGqLZiHoqbRRHQpST57","position":17,"ref":"package-capability-use:1xDJ9bTqzA2vPcwBKl5awVe_DP3Q9GIeOhtS8zASaGI","scope":{},"signedAtMs":4102790402125}}]
18	sha256:RmYDySOGwUKa3q11ArObvKo_mLOYHff-GNckFWdLKKM	4102790402183	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	73416c09-c3f6-4fbc-aa91-0e63d96ceeac	sha256:ikcjQCzmQ__eVhJt35CswHO5a78MlVmAIxL1WCyZL6c	{"body":{"capabilityId":"pay@peer-pkg:did:key:z6MkhEX5NQwVVw9qWAUNno5hrhNPS8xAaMQ3YQye1NSZqVkd/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","expiresAtMs":4102963202161,"holder":"did:key:z6MkfoH4tAdhrLkcQUPrnoen6MZffFXvaDbUW8ukJhN86JDL","kind":"approve-use","scope":{}},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"73416c09-c3f6-4fbc-aa91-0e63d96ceeac","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"o-GNh5Vaz8_wkj80BxThfIYeLkytFrQgwLp_pUUZWxo9eBEs8zGfgrpHXiGTES-cZLzb7fP9melUB42N-TI_CA"},"signedAtMs":4102790402161,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6MkfoH4tAdhrLkcQUPrnoen6MZffFXvaDbUW8ukJhN86JDL","kind":"role","role":{"kind":"holder"}},{"kind":"use","use":{"capabilityId":"pay@peer-pkg:did:key:z6MkhEX5NQwVVw9qWAUNno5hrhNPS8xAaMQ3YQye1NSZqVkd/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","expiresAtMs":4102963202161,"generation":1,"holder":"did:key:z6MkfoH4tAdhrLkcQUPrnoen6MZffFXvaDbUW8ukJhN86JDL","position":18,"ref":"package-capability-use:UgVtxV9W9h_AvMo_MJnplMw7nNEIfwGyZVrW61oUGt4","scope":{},"signedAtMs":4102790402161}}]
19	sha256:zzX86nVbabKU8G3mcmy1qFnAKVms_BzvM-da0SnJgMI	4102790402204	t	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	018eb1b4-f1f0-4aca-923b-aee7869a768a	sha256:Egf9sY7ur8lF9qEHIjZ618PdQDyafqcSRN5Gjm8Zu_A	{"body":{"kind":"cancel-use","ref":"package-capability-use:UgVtxV9W9h_AvMo_MJnplMw7nNEIfwGyZVrW61oUGt4"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"018eb1b4-f1f0-4aca-923b-aee7869a768a","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"qncc4vl0756V_hBFK6oSJWz_To_Xh_GmOAAl2XBL-gpOpiRo8jG5_wmnpydkzfe1PeHOizToPT9Lp6FdMyLNBQ"},"signedAtMs":4102790402193,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"kind":"use","use":{"capabilityId":"pay@peer-pkg:did:key:z6MkhEX5NQwVVw9qWAUNno5hrhNPS8xAaMQ3YQye1NSZqVkd/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","expiresAtMs":4102963202161,"generation":1,"holder":"did:key:z6MkfoH4tAdhrLkcQUPrnoen6MZffFXvaDbUW8ukJhN86JDL","position":18,"ref":"package-capability-use:UgVtxV9W9h_AvMo_MJnplMw7nNEIfwGyZVrW61oUGt4","scope":{},"signedAtMs":4102790402193,"withdrawal":{"atMs":4102790402204,"kind":"cancelled"}}}]
20	sha256:jbaPvF6lfxkUxmZxKspjMamdimJVZgI3solg-gA9L8Y	4102790402237	t	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	f384bc4b-b832-4f44-b43a-f8951639fec2	sha256:m6eHR43rLzwjYRd1u1Z-c5yvxlP1Zh4mwG-x4p9uxuQ	{"body":{"clockSkewMs":0,"era":0,"kind":"recover-history"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"f384bc4b-b832-4f44-b43a-f8951639fec2","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"6Uo2IEkKIWAs248MsEVZKE7bMSRbtc75F55Gw2I7f93pw2StHWVp8UQkjzYoIVnpQhBKRm_yMx0LsWm2dw6EDg"},"signedAtMs":4102790402228,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"floorMs":4102790402237,"kind":"reopened","signedAtMs":4102790402228}]
22	sha256:F2QLcMsqOhF3f7qHtBRoXK52xD1xfM2Uobn-K_my5DU	4102790402346	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	261cef20-3889-4a23-9462-c06d23d0295e	sha256:xi-lrgTWNPMX-BmvehdugxEg25lvM6l92nmhjxvtwzE	{"body":{"kind":"issue-passports","passports":[{"passport":{"capability_id":"pay@peer-pkg:did:key:z6MkhEX5NQwVVw9qWAUNno5hrhNPS8xAaMQ3YQye1NSZqVkd/shop","expires_at":"2100-01-07T00:00:02.328Z","issued_at":"2100-01-05T00:00:02.328Z","issuer/node_id":"node:did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","issuer/participant_id":"participant:did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV","node_id":"node:did:key:z6MkqxjSePMVF39WtAHCH9f6iv7AoiBCigk3dYD4An3vVwKw","passport_id":"passport:capability:70ca8693-5826-4f6a-bbb7-7202707cb16b","revocation_ref":null,"schema":"capability-passport.v1","scope":{"contract/digest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s"},"signature":{"alg":"ed25519","value":"cb1KL_xWHFH9dOzjf5HJgPOKipy78GIgbZvFGvFm8lstzHFFMO1zyN_Fp_OquoovFnz5R4qvHEcE8Ka08eduBg"}}}]},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"261cef20-3889-4a23-9462-c06d23d0295e","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"nglgU9MDqahWfgThr7eD31jV7R8ot5tBbraFeEwZ_FUz9nCxN53-KlNN39r9XdzxFoTg52PMSxeL0auw3E40CQ"},"signedAtMs":4102790402328,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6MkqxjSePMVF39WtAHCH9f6iv7AoiBCigk3dYD4An3vVwKw","kind":"role","role":{"kind":"peer"}},{"kind":"passport","passport":{"capabilityId":"pay@peer-pkg:did:key:z6MkhEX5NQwVVw9qWAUNno5hrhNPS8xAaMQ3YQye1NSZqVkd/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","digest":"sha256:lwyUY97zVzu2CsfL8TD5eRTl6HNEVe1cWAIlrjokkvY","expiresAtMs":4102963202328,"holder":"did:key:z6MkqxjSePMVF39WtAHCH9f6iv7AoiBCigk3dYD4An3vVwKw","id":"passport:capability:70ca8693-5826-4f6a-bbb7-7202707cb16b"}}]
23	sha256:--343eM7zSt2hlFfJINyXnFTwK7Cpn4LDqfxIRAUz4A	4102790402376	t	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	ff61c4dd-0d90-4cad-9d81-f5db76eae292	sha256:w6cGMZhGc-HZSg2GbzBDeqtGyv9teLNx3oJRsT-Rusw	{"body":{"id":"passport:capability:70ca8693-5826-4f6a-bbb7-7202707cb16b","kind":"revoke-passport"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"ff61c4dd-0d90-4cad-9d81-f5db76eae292","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"Ctk-k5bzjWnBn80VxuPJ_hSsIBy2rrHWL-3hd5K647y7S--ty-LNVaRcjn7TK4Q07-Wh1vMQ5nGgiQb9hPzJAQ"},"signedAtMs":4102790402361,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"id":"passport:capability:70ca8693-5826-4f6a-bbb7-7202707cb16b","kind":"passport-revoked"}]
25	sha256:63d_W_fZ0Ol_IIJMjaMNnW53R7FmzTGK_yfrnV_JgxU	4102790444974	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	abc1125f-8648-43b2-82f1-4aabafb9c6d9	sha256:ZkhRhnueyBXvZgvIcJv_F0XRMIzBrBtz_dm6ADF8OwA	{"body":{"calls":[{"caller":"node node:did:key:z6MkjgsChPGqdfhPmegpgtR4xy2WuPiBiFbZW43H9gZyPxAY","invocationId":"package-invocation:compensated"}],"kind":"resolve","reason":"checked","state":"compensated"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"abc1125f-8648-43b2-82f1-4aabafb9c6d9","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"iNGsP2dnN7QVkIglObmVffoFBljkxgEbBRBgtOIeSm056IeL_okRdqwn1hYrTAXURhh0O-zexQbauMKlJ4rrAg"},"signedAtMs":4102790444967,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[]
26	sha256:MmGl7ADJIPoqB3csHAxAfzni0rK7pkz42wWBHY0LRco	4102790445046	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	8f07f349-d439-451d-b355-ff913e46bb60	sha256:bwdoOTO1UyniC5soD_QdRG4-n3NPSVtFe3Lq-DOFW_w	{"body":{"capabilityId":"pay@peer-pkg:did:key:z6MkhEX5NQwVVw9qWAUNno5hrhNPS8xAaMQ3YQye1NSZqVkd/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","expiresAtMs":4102963245037,"holder":"gateway","kind":"approve-use","scope":{}},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"8f07f349-d439-451d-b355-ff913e46bb60","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"fEog2Ps7Rjvw-4qK3jYXAO2Fksg28-XwPUdsLFBakw2sWlBspXBwBrLcYRli6yQnKxyQ0Gc8xY0oi1sqTH5UDA"},"signedAtMs":4102790445037,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"kind":"use","use":{"capabilityId":"pay@peer-pkg:did:key:z6MkhEX5NQwVVw9qWAUNno5hrhNPS8xAaMQ3YQye1NSZqVkd/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","expiresAtMs":4102963245037,"generation":1,"holder":"gateway","position":26,"ref":"package-capability-use:VCPbTQUjXrIU-X5ZJFnRPz5BQeeleI3HQWHp6lIwhJM","scope":{},"signedAtMs":4102790445037}}]
27	sha256:O8t_cGQvJhFJTWM85ZsNbBysJqDf595MO_Zi2r2_EAo	4102790445094	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	271fafc8-68e4-4e39-b2ad-e021b4c290dd	sha256:PdmLL8FN4NYerlK7BpMBmoL2AhYPQeLMIyHbI7CL7h0	{"body":{"id":"maintainer:ada","key":"did:key:z6MkoYGnyzCqYeyckCUJdLzQ4UqsDUuXcXCk4NpESCdc2qph","kind":"trust-maintainer"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"271fafc8-68e4-4e39-b2ad-e021b4c290dd","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"ulX_OmLqSY-LzCIChdEGranD4zlNj0BV62Oj2AlvDlmRbrWafs1bT_JdMWWVaIsZvLp3ARR6KWuWYtldog7gDA"},"signedAtMs":4102790445081,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6MkoYGnyzCqYeyckCUJdLzQ4UqsDUuXcXCk4NpESCdc2qph","kind":"role","role":{"kind":"maintainer"}},{"change":{"key":"did:key:z6MkoYGnyzCqYeyckCUJdLzQ4UqsDUuXcXCk4NpESCdc2qph","of":"maintainer","value":{"id":"maintainer:ada","key":"did:key:z6MkoYGnyzCqYeyckCUJdLzQ4UqsDUuXcXCk4NpESCdc2qph"}},"kind":"tenancy"}]
21	sha256:n2ZhjuMIorYvSviG7YBCOw794L-NszcZkIOOatytY1U	4102790402302	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	fefd1a22-c5bf-4a36-a5a2-dff76f992119	sha256:h3OXHsZAg_WWKZiAoXse1QPfhdusWGxGbUTten96QMI	{"body":{"kept":["passport:capability:37c115e9-0c5d-4d64-9aa3-40cfcfe186d1"],"kind":"reissue-grants","passports":[],"reviewed":["did:key:z6MkhEX5NQwVVw9qWAUNno5hrhNPS8xAaMQ3YQye1NSZqVkd/shop"],"staff":[],"uses":["package-capability-use:1xDJ9bTqzA2vPcwBKl5awVe_DP3Q9GIeOhtS8zASaGI"]},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"fefd1a22-c5bf-4a36-a5a2-dff76f992119","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"9j2LqGWK5dgP0E1zT6840ptQKHzGZwH_HENvUxq0oAFqKfsDosMDo6tegEr9zbKfz_2J9kSz33jKz6GvEI8DAg"},"signedAtMs":4102790402284,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"id":"passport:capability:9cd84a36-380b-44f8-a026-8848ef08d204","kind":"passport-forgotten"},{"contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","generation":1,"kind":"use-reapproved","ref":"package-capability-use:1xDJ9bTqzA2vPcwBKl5awVe_DP3Q9GIeOhtS8zASaGI"},{"id":"passport:capability:37c115e9-0c5d-4d64-9aa3-40cfcfe186d1","kind":"passport-kept"},{"kind":"reviewed","subject":"did:key:z6MkhEX5NQwVVw9qWAUNno5hrhNPS8xAaMQ3YQye1NSZqVkd/shop"}]
24	sha256:hi8y8sCoLZOWwg3-id-OKqmtrBQuflSs2y-US84Q6JA	4102790423842	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	0d96680b-6e3f-4c00-97a6-f81f4e778335	sha256:vXC7YWVWhdkgoKcOqrr3H47hrQ-cYxlLt7eCrCXR-Es	{"body":{"calls":[{"caller":"binding package-capability-use:1xDJ9bTqzA2vPcwBKl5awVe_DP3Q9GIeOhtS8zASaGI","invocationId":"package-invocation:aborted"}],"kind":"resolve","reason":"checked","state":"aborted"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"0d96680b-6e3f-4c00-97a6-f81f4e778335","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"AQN1vukcxIEd_TF3dAHFXa2cHyYrYIItVcNAuGMIWENtW7gVpvbXSV_kQxg67c5SATstT2WOn8QxjPBrOrlnBw"},"signedAtMs":4102790423809,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[]
28	sha256:vvzgNs1VMHwC1vKLqpne1zls6YhHhEmfq2D1_-cHvzc	4102790445129	t	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	24f36719-97af-429c-83d0-805d147db6fc	sha256:N7dMWEz8N73G8_o4zlNFhR6UE5dUrmEQFfrSOgE_5L4	{"body":{"backings":[{"actionId":"shop.pay","capabilityId":"pay@peer-pkg:did:key:z6MkhEX5NQwVVw9qWAUNno5hrhNPS8xAaMQ3YQye1NSZqVkd/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","prepares":false}],"catalogue":{"actions":[{"actionId":"shop.pay","activationState":"INACTIVE","description":"","digest":"253e425eae35c4bd301a7cc19b91c52dde52ade8063bbfbe586ccb87f92dba01","evidenceContract":{"allowedSinkTypes":["JOURNAL"],"correlationMode":"SHA256_SANITIZED","receiptSchemaVersion":"chimpmaera.security/capability-broker-receipt/v1","required":true},"limitations":["CATALOGUE_ADMISSION_DOES_NOT_ESTABLISH_SAFETY"],"requestSchema":{"type":"object"},"resource":"pay@peer-pkg:did:key:z6MkhEX5NQwVVw9qWAUNno5hrhNPS8xAaMQ3YQye1NSZqVkd/shop","resourceBounds":{"maxExecutionMs":30000,"maxInvocations":1,"maxRequestBytes":1048576,"maxResponseBytes":1048576},"responseSchema":{"type":"object"},"schemaVersion":"chimpmaera.security/capability-action/v1","version":"1.0.0"}],"activationDefault":"INACTIVE","catalogueId":"onceward/package-capabilities","digest":"5558fd167e1a0e3066e75ce7ae960d6f9654eaf075be78fe07fb19dd0caae327","schemaVersion":"chimpmaera.security/capability-catalogue/v1","version":"1.0.0"},"kind":"admit-catalogue"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"24f36719-97af-429c-83d0-805d147db6fc","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"-onaCNktJSdtCkAcOo7kkvGxxc8IiT4KQRpGZpr27OkHhgv9wYH9TXyoqB3fmiJ2xk2HRxIY7Go1nMK7SJW3BQ"},"signedAtMs":4102790445107,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"change":{"admitted":{"backings":[{"actionId":"shop.pay","capabilityId":"pay@peer-pkg:did:key:z6MkhEX5NQwVVw9qWAUNno5hrhNPS8xAaMQ3YQye1NSZqVkd/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","prepares":false}],"catalogue":{"actions":[{"actionId":"shop.pay","activationState":"INACTIVE","description":"","digest":"253e425eae35c4bd301a7cc19b91c52dde52ade8063bbfbe586ccb87f92dba01","evidenceContract":{"allowedSinkTypes":["JOURNAL"],"correlationMode":"SHA256_SANITIZED","receiptSchemaVersion":"chimpmaera.security/capability-broker-receipt/v1","required":true},"limitations":["CATALOGUE_ADMISSION_DOES_NOT_ESTABLISH_SAFETY"],"requestSchema":{"type":"object"},"resource":"pay@peer-pkg:did:key:z6MkhEX5NQwVVw9qWAUNno5hrhNPS8xAaMQ3YQye1NSZqVkd/shop","resourceBounds":{"maxExecutionMs":30000,"maxInvocations":1,"maxRequestBytes":1048576,"maxResponseBytes":1048576},"responseSchema":{"type":"object"},"schemaVersion":"chimpmaera.security/capability-action/v1","version":"1.0.0"}],"activationDefault":"INACTIVE","catalogueId":"onceward/package-capabilities","digest":"5558fd167e1a0e3066e75ce7ae960d6f9654eaf075be78fe07fb19dd0caae327","schemaVersion":"chimpmaera.security/capability-catalogue/v1","version":"1.0.0"}},"of":"catalogue"},"kind":"tenancy"}]
29	sha256:t3D7h3doCdXZOt2d_foOMMQEhQWDQU-_7u7HuaELsDw	4102790445188	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	8e7ed230-77f1-4a3e-9870-3645bcdb3a41	sha256:cAgp24qoPemccMFGXWwH-neBCetrf82i_a54e2Z5psQ	{"body":{"kind":"bind-policy","policy":{"actionIds":["shop.pay"],"digest":"e77486f010d5ccc9191090df16dc2ce4d40ec855548b2c76971e616881df39a6","expiresAt":"2100-01-06T00:00:45Z","maintainerIds":["maintainer:ada"],"policyId":"policy:c5e51ffb-cda0-4708-81c8-82776439b342","schemaVersion":"chimpmaera.security/capability-policy-binding/v1","tenant":"tenant:c5e51ffb-cda0-4708-81c8-82776439b342","validFrom":"2100-01-05T00:00:44Z","version":"1.0.0"}},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"8e7ed230-77f1-4a3e-9870-3645bcdb3a41","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"21Wss_cUsgGf6m2X-1SxKDpglI9-KESoAouBalU3v7NjoWE8oXlp7oHwNTEo41tLYrch5HSEd-ssK27NIMJ7Bw"},"signedAtMs":4102790445172,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"change":{"key":"tenant:c5e51ffb-cda0-4708-81c8-82776439b342","of":"policy","value":{"actionIds":["shop.pay"],"digest":"e77486f010d5ccc9191090df16dc2ce4d40ec855548b2c76971e616881df39a6","expiresAt":"2100-01-06T00:00:45Z","maintainerIds":["maintainer:ada"],"policyId":"policy:c5e51ffb-cda0-4708-81c8-82776439b342","schemaVersion":"chimpmaera.security/capability-policy-binding/v1","tenant":"tenant:c5e51ffb-cda0-4708-81c8-82776439b342","validFrom":"2100-01-05T00:00:44Z","version":"1.0.0"}},"kind":"tenancy"}]
30	sha256:tsyzESWsPg7UqXdG39GD1iwwod59RpxALXTaVrNSxPg	4102790445218	f	did:key:z6MkoYGnyzCqYeyckCUJdLzQ4UqsDUuXcXCk4NpESCdc2qph	53cc806f-9c66-4c5c-ac4f-7c66bc5afe09	sha256:GcxUQKGYVJ-AWfkfPZiuOJNC-KDz8QxGhPfgCd-crzo	{"body":{"authorizations":[{"actionDigest":"253e425eae35c4bd301a7cc19b91c52dde52ade8063bbfbe586ccb87f92dba01","actionId":"shop.pay","actionVersion":"1.0.0","activationId":"activation:adc48512-5cba-491e-8eee-60d7f4630e35","activationState":"ACTIVE","authorizedAt":"2100-01-05T00:00:44Z","catalogueDigest":"5558fd167e1a0e3066e75ce7ae960d6f9654eaf075be78fe07fb19dd0caae327","catalogueVersion":"1.0.0","digest":"a37b9ac290f23ae706f019525013e736a3e5c47ec44010208c3bdd478bec389d","expiresAt":"2100-01-06T00:00:45Z","maintainerId":"maintainer:ada","schemaVersion":"chimpmaera.security/capability-activation/v1","tenant":"tenant:c5e51ffb-cda0-4708-81c8-82776439b342"}],"kind":"authorize-actions"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"53cc806f-9c66-4c5c-ac4f-7c66bc5afe09","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"xyHxB7lIMoiKZ_CNDZUAZzpAkRCAyQ3o544O9Y3CBLeg90b7-_IKUde1NmTLleyCyvnoeeJ-_yCBTwTvE6TgDg"},"signedAtMs":4102790445208,"signer":"did:key:z6MkoYGnyzCqYeyckCUJdLzQ4UqsDUuXcXCk4NpESCdc2qph"}	[{"change":{"key":"tenant:c5e51ffb-cda0-4708-81c8-82776439b342 shop.pay","of":"authorization","value":{"actionDigest":"253e425eae35c4bd301a7cc19b91c52dde52ade8063bbfbe586ccb87f92dba01","actionId":"shop.pay","actionVersion":"1.0.0","activationId":"activation:adc48512-5cba-491e-8eee-60d7f4630e35","activationState":"ACTIVE","authorizedAt":"2100-01-05T00:00:44Z","catalogueDigest":"5558fd167e1a0e3066e75ce7ae960d6f9654eaf075be78fe07fb19dd0caae327","catalogueVersion":"1.0.0","digest":"a37b9ac290f23ae706f019525013e736a3e5c47ec44010208c3bdd478bec389d","expiresAt":"2100-01-06T00:00:45Z","maintainerId":"maintainer:ada","schemaVersion":"chimpmaera.security/capability-activation/v1","tenant":"tenant:c5e51ffb-cda0-4708-81c8-82776439b342"}},"kind":"tenancy"}]
31	sha256:KlnERTwQTUXnvaKcp8U08DGrRib39pOro0xn4l9aPvs	4102790445290	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	45d7cab4-f7d1-4738-9369-9ed745c160fb	sha256:PCzA4Ngvjxx-UUTFuPpgzExFoAnleBrA_6MfuakRcJQ	{"body":{"expiresAtMs":4102876845172,"key":"did:key:z6MkegiGyikpz9EtkzZz3uHRyBuKtaXG8SrVUzkaj5r17Y9E","kind":"enrol-workload","tenant":"tenant:c5e51ffb-cda0-4708-81c8-82776439b342","workload":"workload:app"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"45d7cab4-f7d1-4738-9369-9ed745c160fb","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"Ii99FCdOqoRfzl5qk8rd1275gE4vPH5bUVi-VIvgxrDmvXkZSiKSYPPcxst0tv8LjKaL16otTEXKSGsumyGGCg"},"signedAtMs":4102790445251,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6MkegiGyikpz9EtkzZz3uHRyBuKtaXG8SrVUzkaj5r17Y9E","kind":"role","role":{"kind":"workload","tenant":"tenant:c5e51ffb-cda0-4708-81c8-82776439b342","workload":"workload:app"}},{"change":{"key":"did:key:z6MkegiGyikpz9EtkzZz3uHRyBuKtaXG8SrVUzkaj5r17Y9E","of":"credential","value":{"credential":"did:key:z6MkegiGyikpz9EtkzZz3uHRyBuKtaXG8SrVUzkaj5r17Y9E","expiresAtMs":4102876845172,"kind":"key","tenant":"tenant:c5e51ffb-cda0-4708-81c8-82776439b342","workload":"workload:app"}},"kind":"tenancy"}]
32	sha256:xv8ndqLMEj-JSU03bWZxAU3H_X1EUs41jRyf1GqU_K4	4102790445330	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	87cfdec3-9ec6-4458-94ca-70c680505bc8	sha256:J9c8iBtFGAudTXlL4tSvhlcF4KWoYR9BovCFGGnQ2Pc	{"body":{"expiresAtMs":4102876845304,"key":"did:key:z6MkgAsmfLwBWjTPLpgjftyyeoGGBp5S2nhoiPeiupLEQ3kV","kind":"enrol-workload","tenant":"tenant:c5e51ffb-cda0-4708-81c8-82776439b342","workload":"workload:till"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"87cfdec3-9ec6-4458-94ca-70c680505bc8","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"FqYDX7Kn4lsfQ2u4fO0r_c454WdGNk57zrojmZ4zc__j1RJB4-Tpcs8_yub1HRW2UnlEGtOtFyW2Qu7XOMNxAw"},"signedAtMs":4102790445304,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6MkgAsmfLwBWjTPLpgjftyyeoGGBp5S2nhoiPeiupLEQ3kV","kind":"role","role":{"kind":"workload","tenant":"tenant:c5e51ffb-cda0-4708-81c8-82776439b342","workload":"workload:till"}},{"change":{"key":"did:key:z6MkgAsmfLwBWjTPLpgjftyyeoGGBp5S2nhoiPeiupLEQ3kV","of":"credential","value":{"credential":"did:key:z6MkgAsmfLwBWjTPLpgjftyyeoGGBp5S2nhoiPeiupLEQ3kV","expiresAtMs":4102876845304,"kind":"key","tenant":"tenant:c5e51ffb-cda0-4708-81c8-82776439b342","workload":"workload:till"}},"kind":"tenancy"}]
33	sha256:VKuHSQP4xDGGRMdIGaYccv9sE2-HhhCupngtPOvx0iE	4102790445354	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	f5cf82f4-3e21-427c-87f2-0ca97845bb76	sha256:JkhJHHQkbtqL0IQ_rMz04htJQhTY_WQicKxAvg_bIAw	{"body":{"expiresAtMs":4102876845172,"kind":"issue-agent-token","tenant":"tenant:c5e51ffb-cda0-4708-81c8-82776439b342","tokenDigest":"sha256:G8hf7CIVRgJFIgoGe1j0Zx8UOTcrRB5-v7kc06bQYxU","workload":"workload:agent"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"f5cf82f4-3e21-427c-87f2-0ca97845bb76","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"3ZdvRyOY6gtoD0ChuNnrq5d0SKBb6zH9Gthy0k8aFCeOrFXONEFLCDjIxglM2uVLi8S5q0XGhItt3qAi2dGdCw"},"signedAtMs":4102790445337,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"change":{"key":"sha256:G8hf7CIVRgJFIgoGe1j0Zx8UOTcrRB5-v7kc06bQYxU","of":"credential","value":{"credential":"sha256:G8hf7CIVRgJFIgoGe1j0Zx8UOTcrRB5-v7kc06bQYxU","expiresAtMs":4102876845172,"kind":"token","tenant":"tenant:c5e51ffb-cda0-4708-81c8-82776439b342","workload":"workload:agent"}},"kind":"tenancy"}]
34	sha256:z_VQKZpzsrDkHpL-LJEA1r2Lfz37WZCGNJxp-7j5tK8	4102790445387	t	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	190de37e-9a95-4ffb-ba74-1b63c4d043ca	sha256:Ep2C2RsdFWAUhXrAdR_SWDFtlFSvX8mR5DUsswlPosc	{"body":{"actionId":"shop.pay","kind":"set-limits","limits":{"approval":{"lifeMs":86400000,"unless":[{"atMost":10,"pointer":"/amount"}]},"constraints":[],"quota":{"calls":9,"periodMs":86400000}},"tenant":"tenant:c5e51ffb-cda0-4708-81c8-82776439b342"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"190de37e-9a95-4ffb-ba74-1b63c4d043ca","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"TAbzdTmEPS1IUtzsqHLzQi9vQ30dInuDzQNg-fITzPycayEDtN2SfImc7-LmxFmAQ2cODTWQqsNW16AEVkFwCA"},"signedAtMs":4102790445364,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"change":{"key":"tenant:c5e51ffb-cda0-4708-81c8-82776439b342 shop.pay","of":"limits","value":{"actionId":"shop.pay","limits":{"approval":{"lifeMs":86400000,"unless":[{"atMost":10,"pointer":"/amount"}]},"constraints":[],"quota":{"calls":9,"periodMs":86400000}},"tenant":"tenant:c5e51ffb-cda0-4708-81c8-82776439b342"}},"kind":"tenancy"}]
\.
COPY authority.migrations (version, file, applied_at) FROM stdin;
1	001-authority.sql	2027-01-02 10:55:53.293463+00
\.
COPY authority.packages (digest, bundle) FROM stdin;
sha256:d1617bc9318640219ed74f3f73815781559df8ead3a1b2e76220cdaa637a3179	{"capabilities":[{"declaration":{"budget":{"concurrency-max":64,"request/bytes-max":1048576,"response/bytes-max":1048576,"timeout-ms":30000},"capability/id":"pay@peer-pkg:did:key:z6MkhEX5NQwVVw9qWAUNno5hrhNPS8xAaMQ3YQye1NSZqVkd/shop","capability/scope":"peer","component-contract":{"digest":"sha256:AL-YdFoZApJObWoAnw3_gq8C94qnYoWWL7YpPzblYEA","path":"contracts/pay.component.json"},"contract":{"digest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","path":"contracts/pay.contract.json"},"effect/refs":["row"],"provider":{"component/id":"shop","execution/kind":"channel"},"replay/window-ms":3600000,"requires/capabilities":[],"schema":"package-capability-declaration.v1","schema/v":1},"description":"","keep":["/do"]}],"description":"","digest":"sha256:d1617bc9318640219ed74f3f73815781559df8ead3a1b2e76220cdaa637a3179","members":{"contracts/pay.component.json":{"component/id":"shop","effects":{"row":{"class":"compensatable","compensation/operation":"undo","scope":"external"}},"provides":[{"capability/ref":"pay@peer-pkg:did:key:z6MkhEX5NQwVVw9qWAUNno5hrhNPS8xAaMQ3YQye1NSZqVkd/shop","contract/digest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s"}],"requires":[],"schema":"middleware-component-contract.v1"},"contracts/pay.contract.json":{"input/schema":{"digest":"sha256:oseZJio848Ge9c3Zg789ErQ6s8QmInCRuQnctwVHOMA","path":"input.json"},"output/schema":{"digest":"sha256:oseZJio848Ge9c3Zg789ErQ6s8QmInCRuQnctwVHOMA","path":"output.json"},"schema":"package-capability-contract.v1","schema/dialect":"https://json-schema.org/draft/2020-12/schema","schema/v":1},"input.json":{"type":"object"},"output.json":{"type":"object"}},"name":"shop","schema":"onceward-package.v1","schema/v":1,"signature":{"alg":"ed25519","value":"h6G6NrC4f7yT826wu8F6ZXrqQhudODBcWMWiN-3IKGLPMcipDrw70ZQm0ZEjPif3FXMVn-Jpo4KKztH29YOkAg"},"signer":"did:key:z6MkhEX5NQwVVw9qWAUNno5hrhNPS8xAaMQ3YQye1NSZqVkd","version":"1"}
sha256:45310e6be94a574b0c0d73ea637c13d24787a4b460e53a316f815b2925390ca9	{"capabilities":[{"declaration":{"budget":{"concurrency-max":64,"request/bytes-max":1048576,"response/bytes-max":1048576,"timeout-ms":30000},"capability/id":"look@peer-pkg:did:key:z6MkhEX5NQwVVw9qWAUNno5hrhNPS8xAaMQ3YQye1NSZqVkd/ended","capability/scope":"peer","component-contract":{"digest":"sha256:94nTiORuJgItfDkObB-OA_eLtCcAJuyyVJESy3xHGi0","path":"contracts/look.component.json"},"contract":{"digest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","path":"contracts/look.contract.json"},"effect/refs":[],"provider":{"component/id":"ended","execution/kind":"channel"},"replay/window-ms":3600000,"requires/capabilities":[],"schema":"package-capability-declaration.v1","schema/v":1},"description":"","keep":[]}],"description":"","digest":"sha256:45310e6be94a574b0c0d73ea637c13d24787a4b460e53a316f815b2925390ca9","members":{"contracts/look.component.json":{"component/id":"ended","effects":{},"provides":[{"capability/ref":"look@peer-pkg:did:key:z6MkhEX5NQwVVw9qWAUNno5hrhNPS8xAaMQ3YQye1NSZqVkd/ended","contract/digest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s"}],"requires":[],"schema":"middleware-component-contract.v1"},"contracts/look.contract.json":{"input/schema":{"digest":"sha256:oseZJio848Ge9c3Zg789ErQ6s8QmInCRuQnctwVHOMA","path":"input.json"},"output/schema":{"digest":"sha256:oseZJio848Ge9c3Zg789ErQ6s8QmInCRuQnctwVHOMA","path":"output.json"},"schema":"package-capability-contract.v1","schema/dialect":"https://json-schema.org/draft/2020-12/schema","schema/v":1},"input.json":{"type":"object"},"output.json":{"type":"object"}},"name":"ended","schema":"onceward-package.v1","schema/v":1,"signature":{"alg":"ed25519","value":"LBWgr_J1_mGrGVuWz7blExEM8-1H5DFux0umYCO78to8PaQGNhF5wYK9gGoFRyi7jSIHcOUwilBXc1VrPiyPDQ"},"signer":"did:key:z6MkhEX5NQwVVw9qWAUNno5hrhNPS8xAaMQ3YQye1NSZqVkd","version":"1"}
\.
COPY journal.approvals (id, caller, invocation_id, tenant, workload, request_id, action_id, arguments, state, life_ms, opened_at_ms, expires_at_ms, answered_by) FROM stdin;
85aadd5a2c13c704b00c698671e064a6409489e7b451269871d70e257ababf1f	binding tenant:c5e51ffb-cda0-4708-81c8-82776439b342	package-invocation:large	tenant:c5e51ffb-cda0-4708-81c8-82776439b342	workload:till	request:large	shop.pay	{"amount":50}	pending	86400000	4102790445626	4102876845626	\N
\.
COPY journal.calls (sequence, attempt, issued_at_ms, deadline_ms, protected_until_ms, result_retention_ms, started_at_ms, unknown_at_ms, settled_at_ms, due_at_ms, owner, capability, activation, recovery, state, cause, bytes, attempts, fenced, invocation_id, caller, request_digest, issued_at, deadline, operation, kept_input, output_digest, output) FROM stdin;
2	137174851371830	4102790402436	4102790422436	4102876802448	86400000	4102790402448	\N	4102790402457	4102876802457	9e9f683e-26d1-49e5-bebd-ea4b895c16b9	1	4	compensatable	completed	\N	670	0	f	package-invocation:completed	node node:did:key:z6MkjgsChPGqdfhPmegpgtR4xy2WuPiBiFbZW43H9gZyPxAY	sha256:mioqOQaN6v_OoXpYqbQH3X-Blyll-sjoHRW8q_52bI8	2100-01-05T00:00:02.436Z	2100-01-05T00:00:22.436Z	\N	\N	sha256:Pg2r3nuk7AysfoKtmzdLLFV45dki5jtQ5aEd9o3C9xU	{"large":9007199254740991,"text":"\\u0000 é 🙂"}
3	137174851371832	4102790402508	4102790422508	4102876802553	86400000	4102790402554	4102790402566	\N	9000000000000000	9e9f683e-26d1-49e5-bebd-ea4b895c16b9	1	4	compensatable	unknown	no-outcome	678	1	f	package-invocation:unknown	node node:did:key:z6MkjgsChPGqdfhPmegpgtR4xy2WuPiBiFbZW43H9gZyPxAY	sha256:2eDCQwfx0UjFDhApGa2W186_hTGd567OONjeanJcJMU	2100-01-05T00:00:02.508Z	2100-01-05T00:00:22.508Z	\N	{"/do":"fail"}	\N	\N
4	137174851371834	4102790402640	4102790422640	4102876802706	86400000	4102790402707	4102790402742	4102790423853	4102876823853	9e9f683e-26d1-49e5-bebd-ea4b895c16b9	1	4	compensatable	aborted	\N	694	1	f	package-invocation:aborted	binding package-capability-use:1xDJ9bTqzA2vPcwBKl5awVe_DP3Q9GIeOhtS8zASaGI	sha256:wWyBKcGUPygXc_zfZ0Rz9EBEyFD_k5PXurdGqnqa18E	2100-01-05T00:00:02.640Z	2100-01-05T00:00:22.640Z	\N	\N	\N	\N
5	137174851371835	4102790423894	4102790443894	4102876823912	86400000	4102790423912	4102790423925	4102790444984	4102876844984	9e9f683e-26d1-49e5-bebd-ea4b895c16b9	1	4	compensatable	compensated	\N	686	1	f	package-invocation:compensated	node node:did:key:z6MkjgsChPGqdfhPmegpgtR4xy2WuPiBiFbZW43H9gZyPxAY	sha256:2DlRdB3uALpZRsXCMbzPMumlpZL6DqpKejSkFJp2FZE	2100-01-05T00:00:23.894Z	2100-01-05T00:00:43.894Z	\N	\N	\N	\N
6	137174851371836	4102790445507	4102790475507	4102876845507	86400000	4102790445521	\N	4102790445572	4102876845572	9e9f683e-26d1-49e5-bebd-ea4b895c16b9	1	4	compensatable	completed	\N	632	0	f	package-invocation:small	binding tenant:c5e51ffb-cda0-4708-81c8-82776439b342	sha256:PW9gMIL3J6Y08zJ22_mROv-FiJg2dQQrWe2UcSGi3uM	2100-01-05T00:00:45.507Z	2100-01-05T00:01:15.507Z	\N	\N	sha256:foTL8PenySwDcFhmXWYVL464WAqyU05SyHe8zOucx78	{"amount":5}
7	137174851371837	4102790445770	4102790475770	4102876845781	86400000	4102790445781	\N	\N	4102790475770	9e9f683e-26d1-49e5-bebd-ea4b895c16b9	1	4	compensatable	started	\N	736	0	f	package-invocation:7196f83e-af0f-41cc-80e4-cd1d13d25353	node node:did:key:z6MkjgsChPGqdfhPmegpgtR4xy2WuPiBiFbZW43H9gZyPxAY	sha256:mSVkSKoN4jsciAnN8AVlD9K_CmSosYmuWuSZtlZYo4A	2100-01-05T00:00:45.770Z	2100-01-05T00:01:15.770Z	\N	{"/do":"hang"}	\N	\N
\.
COPY journal.capabilities (id, capability_id, floor_ms, in_flight, degraded, degraded_at_ms) FROM stdin;
1	pay@peer-pkg:did:key:z6MkhEX5NQwVVw9qWAUNno5hrhNPS8xAaMQ3YQye1NSZqVkd/shop	4102444801017	1	\N	\N
\.
COPY journal.events (call, ordinal, at_ms, kind, note) FROM stdin;
3	1	4102790402566	no-outcome	the provider gave no outcome: told to fail
3	2	4102790402611	queued	no reconciliation operation covers this call
4	3	4102790402742	no-outcome	the provider gave no outcome: told to fail
4	4	4102790423774	queued	no reconciliation operation covers this call
4	5	4102790423853	resolved-aborted	checked (signed by did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV, at position 24 of the authority log)
5	6	4102790423925	no-outcome	the provider gave no outcome: told to fail
5	7	4102790444949	queued	no reconciliation operation covers this call
5	8	4102790444984	resolved-compensated	checked (signed by did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV, at position 25 of the authority log)
\.
COPY journal.evidence (ordinal, tenant, at_ms, lines) FROM stdin;
1	tenant:c5e51ffb-cda0-4708-81c8-82776439b342	4102790445585	{"decision":{"decisionDigest":"37ea4af79f409872623038c5e52f1c8ac295471a55461c583af766ba0bbcdd75","schemaVersion":"chimpmaera.security/capability-gateway-decision/v1","stage":"GATEWAY","outcome":"ALLOW","catalogueVersion":"1.0.0","catalogueDigest":"5558fd167e1a0e3066e75ce7ae960d6f9654eaf075be78fe07fb19dd0caae327","actionId":"shop.pay","actionVersion":"1.0.0","actionDigest":"253e425eae35c4bd301a7cc19b91c52dde52ade8063bbfbe586ccb87f92dba01","correlationDigest":"3ed92bd06207fdf7bf793ad46a93468fc4f0717572f85cd3268ef11a68d38c58","requestDigest":"7e84cbf0f7a7c92c037058665d66152f8eb8580ab2534e52c877bccceb9cc7bf","ticket":{"activationDigest":"a37b9ac290f23ae706f019525013e736a3e5c47ec44010208c3bdd478bec389d","policyId":"policy:c5e51ffb-cda0-4708-81c8-82776439b342","policyVersion":"1.0.0","policyDigest":"e77486f010d5ccc9191090df16dc2ce4d40ec855548b2c76971e616881df39a6","tenant":"tenant:c5e51ffb-cda0-4708-81c8-82776439b342","correlationDigest":"3ed92bd06207fdf7bf793ad46a93468fc4f0717572f85cd3268ef11a68d38c58","requestId":"request:small","requestDigest":"7e84cbf0f7a7c92c037058665d66152f8eb8580ab2534e52c877bccceb9cc7bf","evidenceSink":{"type":"JOURNAL","sinkId":"evidence:journal"},"request":{"amount":5},"catalogueVersion":"1.0.0","catalogueDigest":"5558fd167e1a0e3066e75ce7ae960d6f9654eaf075be78fe07fb19dd0caae327","actionId":"shop.pay","actionVersion":"1.0.0","actionDigest":"253e425eae35c4bd301a7cc19b91c52dde52ade8063bbfbe586ccb87f92dba01"},"issues":[]},"receipt":{"receiptDigest":"18a70387a43bf59fd120b6e34eb5620d8d3c7074c7e6c60c2b412f5f50357c22","schemaVersion":"chimpmaera.security/capability-broker-receipt/v1","stage":"BROKER","outcome":"EXECUTED","catalogueVersion":"1.0.0","catalogueDigest":"5558fd167e1a0e3066e75ce7ae960d6f9654eaf075be78fe07fb19dd0caae327","actionId":"shop.pay","actionVersion":"1.0.0","actionDigest":"253e425eae35c4bd301a7cc19b91c52dde52ade8063bbfbe586ccb87f92dba01","correlationDigest":"3ed92bd06207fdf7bf793ad46a93468fc4f0717572f85cd3268ef11a68d38c58","requestDigest":"7e84cbf0f7a7c92c037058665d66152f8eb8580ab2534e52c877bccceb9cc7bf","responseDigest":"7e84cbf0f7a7c92c037058665d66152f8eb8580ab2534e52c877bccceb9cc7bf","response":{"amount":5},"effectCount":1,"effectState":"CONFIRMED_ONE","issues":[]},"atMs":4102790445585,"tenant":"tenant:c5e51ffb-cda0-4708-81c8-82776439b342","workload":"workload:till","user":"user:till","requestId":"request:small"}\n
2	tenant:c5e51ffb-cda0-4708-81c8-82776439b342	4102790445643	{"decision":{"decisionDigest":"a40362dbbf1c0c57d7ed8ab271ac1b22289e13658e90517be23fd00167f0cebd","schemaVersion":"chimpmaera.security/capability-gateway-decision/v1","stage":"GATEWAY","outcome":"ALLOW","catalogueVersion":"1.0.0","catalogueDigest":"5558fd167e1a0e3066e75ce7ae960d6f9654eaf075be78fe07fb19dd0caae327","actionId":"shop.pay","actionVersion":"1.0.0","actionDigest":"253e425eae35c4bd301a7cc19b91c52dde52ade8063bbfbe586ccb87f92dba01","correlationDigest":"4adb1cbb6b2ee19d7adaa192e3dc01ade358d3134b7ad3fb29c9c6767a22b825","requestDigest":"0b8895843d28a813c0a0552270feec179fa3d49d5ffca9ed450c81983c60da61","ticket":{"activationDigest":"a37b9ac290f23ae706f019525013e736a3e5c47ec44010208c3bdd478bec389d","policyId":"policy:c5e51ffb-cda0-4708-81c8-82776439b342","policyVersion":"1.0.0","policyDigest":"e77486f010d5ccc9191090df16dc2ce4d40ec855548b2c76971e616881df39a6","tenant":"tenant:c5e51ffb-cda0-4708-81c8-82776439b342","correlationDigest":"4adb1cbb6b2ee19d7adaa192e3dc01ade358d3134b7ad3fb29c9c6767a22b825","requestId":"request:large","requestDigest":"0b8895843d28a813c0a0552270feec179fa3d49d5ffca9ed450c81983c60da61","evidenceSink":{"type":"JOURNAL","sinkId":"evidence:journal"},"request":{"amount":50},"catalogueVersion":"1.0.0","catalogueDigest":"5558fd167e1a0e3066e75ce7ae960d6f9654eaf075be78fe07fb19dd0caae327","actionId":"shop.pay","actionVersion":"1.0.0","actionDigest":"253e425eae35c4bd301a7cc19b91c52dde52ade8063bbfbe586ccb87f92dba01"},"issues":[]},"atMs":4102790445642,"tenant":"tenant:c5e51ffb-cda0-4708-81c8-82776439b342","workload":"workload:till","user":"user:till","requestId":"request:large"}\n
\.
COPY journal.evidence_shares (tenant, bytes) FROM stdin;
tenant:c5e51ffb-cda0-4708-81c8-82776439b342	4005
\.
COPY journal.leases (owner, expires_at) FROM stdin;
9e9f683e-26d1-49e5-bebd-ea4b895c16b9	2027-01-02 10:56:21.553293+00
38fc0cf2-e209-4472-ae62-37a4be3031f3	2027-01-02 10:56:22.274605+00
\.
COPY journal.marks (invocation_id, caller, echoes, at_ms, twin) FROM stdin;
package-invocation:small	binding tenant:c5e51ffb-cda0-4708-81c8-82776439b342	{"workload":"workload:till","catalogueVersion":"1.0.0","catalogueDigest":"5558fd167e1a0e3066e75ce7ae960d6f9654eaf075be78fe07fb19dd0caae327","actionId":"shop.pay","actionVersion":"1.0.0","actionDigest":"253e425eae35c4bd301a7cc19b91c52dde52ade8063bbfbe586ccb87f92dba01","correlationDigest":"3ed92bd06207fdf7bf793ad46a93468fc4f0717572f85cd3268ef11a68d38c58","requestDigest":"7e84cbf0f7a7c92c037058665d66152f8eb8580ab2534e52c877bccceb9cc7bf"}	4102790445539	\N
\.
COPY journal.migrations (version, file, applied_at) FROM stdin;
1	001-tables.sql	2027-01-02 10:55:52.73524+00
2	002-commit.sql	2027-01-02 10:55:52.73524+00
3	003-clean-up.sql	2027-01-02 10:55:52.73524+00
4	004-gateway.sql	2027-01-02 10:55:52.73524+00
\.
COPY journal.refusals (ordinal, caller, refusal) FROM stdin;
1	did:key:z6MkqxjSePMVF39WtAHCH9f6iv7AoiBCigk3dYD4An3vVwKw	{"$typeName":"onceward.v1.RefusalRecord","atMs":4102790402435,"caller":"did:key:z6MkqxjSePMVF39WtAHCH9f6iv7AoiBCigk3dYD4An3vVwKw","capabilityId":"pay@peer-pkg:did:key:z6MkhEX5NQwVVw9qWAUNno5hrhNPS8xAaMQ3YQye1NSZqVkd/shop","invocationId":"package-invocation:97f7aa56-c68d-4da1-a78b-1d8a19222ded","code":"grant-revoked-or-expired","detail":"the grant was withdrawn","count":1}
\.
COPY journal.reservations (invocation_id, caller, token, owner, expires_at) FROM stdin;
held	binding tenant:c5e51ffb-cda0-4708-81c8-82776439b342	c637f6cb-c632-4666-97a6-7a3e5a328831	38fc0cf2-e209-4472-ae62-37a4be3031f3	2027-01-02 11:06:01.694954+00
\.
COPY journal.retired (sequence, capability, caller, invocation_id, request_digest, activation, state, started_at_ms, settled_at_ms) FROM stdin;
1	1	node node:did:key:z6MkjgsChPGqdfhPmegpgtR4xy2WuPiBiFbZW43H9gZyPxAY	package-invocation:0e443c2f-2508-41be-ab81-ff42e36cba2e	sha256:wBN13hQfhABQeu1UBju2Gl7aIz6REhOufHGGWIyOeFI	4	completed	4102444801138	4102444801205
\.
COPY journal.spends (quota, ordinal, lapses_at_ms) FROM stdin;
tenant:c5e51ffb-cda0-4708-81c8-82776439b342 shop.pay	1	4102876845539
\.
COPY journal.tallies (writer, batches, written_at) FROM stdin;
e6f6d064-bf7b-45d8-bee8-b81fd21cff24	7	2027-01-02 10:56:01.776196+00
\.
COPY journal.totals (records, record_bytes, result_bytes) FROM stdin;
6	4096	62
\.
COPY journal.twins (digest, invocation_id, caller, due_at_ms) FROM stdin;
digest	twin	binding tenant:c5e51ffb-cda0-4708-81c8-82776439b342	4102791045721
\.
SELECT pg_catalog.setval('journal.calls_sequence_seq', 7, true);
SELECT pg_catalog.setval('journal.capabilities_id_seq', 1, true);
SELECT pg_catalog.setval('journal.events_ordinal_seq', 8, true);
SELECT pg_catalog.setval('journal.evidence_ordinal_seq', 2, true);
SELECT pg_catalog.setval('journal.refusals_ordinal_seq', 1, true);
ALTER TABLE ONLY authority.log
    ADD CONSTRAINT log_pkey PRIMARY KEY ("position");
ALTER TABLE ONLY authority.log
    ADD CONSTRAINT log_signer_act_id_key UNIQUE (signer, act_id);
ALTER TABLE ONLY authority.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (version);
ALTER TABLE ONLY authority.packages
    ADD CONSTRAINT packages_pkey PRIMARY KEY (digest);
ALTER TABLE ONLY journal.approvals
    ADD CONSTRAINT approvals_pkey PRIMARY KEY (id);
ALTER TABLE ONLY journal.calls
    ADD CONSTRAINT calls_key PRIMARY KEY (invocation_id, caller);
ALTER TABLE ONLY journal.capabilities
    ADD CONSTRAINT capabilities_capability_id_key UNIQUE (capability_id);
ALTER TABLE ONLY journal.capabilities
    ADD CONSTRAINT capabilities_pkey PRIMARY KEY (id);
ALTER TABLE ONLY journal.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (call, ordinal);
ALTER TABLE ONLY journal.evidence
    ADD CONSTRAINT evidence_pkey PRIMARY KEY (ordinal);
ALTER TABLE ONLY journal.evidence_shares
    ADD CONSTRAINT evidence_shares_pkey PRIMARY KEY (tenant);
ALTER TABLE ONLY journal.leases
    ADD CONSTRAINT leases_pkey PRIMARY KEY (owner);
ALTER TABLE ONLY journal.marks
    ADD CONSTRAINT marks_pkey PRIMARY KEY (invocation_id, caller);
ALTER TABLE ONLY journal.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (version);
ALTER TABLE ONLY journal.refusals
    ADD CONSTRAINT refusals_pkey PRIMARY KEY (ordinal);
ALTER TABLE ONLY journal.reservations
    ADD CONSTRAINT reservations_pkey PRIMARY KEY (invocation_id, caller);
ALTER TABLE ONLY journal.retired
    ADD CONSTRAINT retired_pkey PRIMARY KEY (sequence);
ALTER TABLE ONLY journal.spends
    ADD CONSTRAINT spends_pkey PRIMARY KEY (quota, ordinal);
ALTER TABLE ONLY journal.tallies
    ADD CONSTRAINT tallies_pkey PRIMARY KEY (writer);
ALTER TABLE ONLY journal.twins
    ADD CONSTRAINT twins_pkey PRIMARY KEY (digest);
CREATE UNIQUE INDEX head_is_one_row ON authority.head USING btree ((true));
CREATE INDEX approvals_by_request ON journal.approvals USING btree (caller, invocation_id);
CREATE INDEX approvals_due ON journal.approvals USING btree (expires_at_ms);
CREATE INDEX approvals_in_order ON journal.approvals USING btree (opened_at_ms);
CREATE INDEX calls_by_caller ON journal.calls USING btree (hashtext(caller), sequence) WHERE (state <> 'started'::journal.state);
CREATE INDEX calls_by_capability ON journal.calls USING btree (capability, sequence) WHERE (state <> 'started'::journal.state);
CREATE INDEX calls_due ON journal.calls USING btree (journal.stage(state, output), due_at_ms);
CREATE INDEX calls_in_order ON journal.calls USING btree (sequence) WHERE (state <> 'started'::journal.state);
CREATE INDEX calls_unusual ON journal.calls USING btree (state, sequence) WHERE (state = ANY (ARRAY['unknown'::journal.state, 'aborted'::journal.state, 'compensated'::journal.state]));
CREATE INDEX evidence_by_tenant ON journal.evidence USING btree (tenant, ordinal);
CREATE INDEX marks_by_twin ON journal.marks USING btree (twin, at_ms) WHERE (twin IS NOT NULL);
CREATE INDEX retired_by_capability ON journal.retired USING btree (capability, sequence);
CREATE INDEX spends_due ON journal.spends USING btree (lapses_at_ms);
CREATE INDEX twins_due ON journal.twins USING btree (due_at_ms);
CREATE TRIGGER mark_goes_with_call AFTER DELETE ON journal.calls FOR EACH ROW WHEN (starts_with(old.caller, 'binding tenant:'::text)) EXECUTE FUNCTION journal.drop_mark();
CREATE TRIGGER terminal_is_final AFTER UPDATE OF state ON journal.calls FOR EACH ROW WHEN (((old.settled_at_ms IS NOT NULL) OR (new.state = 'started'::journal.state))) EXECUTE FUNCTION journal.refuse_change();
