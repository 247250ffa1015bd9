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
        AND (c.settled_at_ms IS NULL OR journal.twin_until_ms(c.settled_at_ms, c.issued_at_ms) > now_ms))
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
    WHERE deduplicates[n] AND (c.settled_at_ms IS NULL OR journal.twin_until_ms(c.settled_at_ms, c.issued_at_ms) > now_ms)
    ORDER BY c.settled_at_ms DESC NULLS FIRST LIMIT 1;
    IF FOUND THEN
      ids[n] := named;
      CONTINUE;
    END IF;
    INSERT INTO journal.twins AS t VALUES (digests[n], ids[n], callers[n],
      greatest(now_ms, (1000 * extract(epoch FROM clock_timestamp()))::bigint) + journal.twin_window_ms())
    ON CONFLICT (digest) DO UPDATE SET due_at_ms = excluded.due_at_ms, invocation_id = CASE WHEN EXISTS (
      SELECT FROM journal.calls c WHERE c.invocation_id = t.invocation_id AND c.caller = t.caller
        AND (NOT deduplicates[n] OR journal.twin_until_ms(c.settled_at_ms, c.issued_at_ms) <= now_ms)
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
    AS i(caller text, id text, token text, owner uuid, "lifeMs" integer, position bigint, approval json, approvers text[])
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
        AND (expires_at_ms <= now_ms OR opened_at_ms <= (SELECT floor_ms FROM authority.head)
          -- A right that the gateway has not heard of yet still holds, since losing one moves the fence.
          OR state = 'approved' AND approver_position <= item.position AND approver <> ALL (item.approvers));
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
    ), doubtful AS MATERIALIZED (
      SELECT *, (SELECT attempt FROM journal.calls WHERE invocation_id = c.id AND caller = c.caller) AS recorded
      FROM checked c WHERE fault IS NOT NULL OR quota <> ''
    ), new AS (SELECT * FROM doubtful WHERE recorded IS NULL)
    -- A record outranks every fault, but cleanup may take it before the commit. A resent mark must still find its own.
    SELECT claim, 0 AS fault FROM doubtful WHERE recorded <> attempts[claim]
    UNION ALL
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
CREATE FUNCTION journal.twin_until_ms(settled_at_ms bigint, issued_at_ms bigint) RETURNS bigint
    LANGUAGE sql IMMUTABLE
    RETURN CASE WHEN (settled_at_ms IS NOT NULL) THEN (GREATEST(settled_at_ms, issued_at_ms) + journal.twin_window_ms()) ELSE NULL::bigint END;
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
    approver text,
    approver_position bigint,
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
2027-01-02 12:54:41.99413+00
\.
COPY authority.head ("position", fence, origin, timeline, closed, era, floor_ms) FROM stdin;
34	34	7726192963812720547 16384 726	00000001	\N	1798894484717	4102790401431
\.
COPY authority.log ("position", hash, recorded_at_ms, fences, signer, act_id, act_digest, act, changes) FROM stdin;
1	sha256:iFIbkIxpfGW6BrGr0xm71oM8k0QoCIcXXqHfsbKFwQA	1798894482294	t	did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e	0a70f118-6da4-4c9f-b80b-ad844767bd65	sha256:RnbBS9gYnLIvc_okRw2bIOpbunlZyf2irzGOS5Y4w3E	{"body":{"binding":{"node":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","operator":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV","signature":{"alg":"ed25519","value":"x8hRYGHMptsUtO7si6HlsD_6c_6R81DZs2Awj5qXr9b0Gs60ZaAm_4hmimxgX_30GOXNSL3FvC9W5O5UGRvGAw"}},"kind":"genesis","recovery":"did:key:z6MknV9mN7auEPqSnGVmdfW1dHMPfVUJxyoLDpw6PyKaBVi8","services":{"admission":"did:key:z6MkikJUjt3cSKyDTdB7TZpd5syfHZXtJ4u9r4oStKgMiwSS","gateway":"did:key:z6Mku2QsK46JzTtjDxZziBieu2ZHsPYWhxkuCVEusHsnUAL7","journal":"did:key:z6MkfNTxVwbor7tDiC6Kv5Lf2hNLhmzgaUV9E7jrcwGBKnaV","lifecycle":"did:key:z6MkhFcKuRw7EGtrCAD3wqLjSZHM5iWkaGCNodvgExgkLDqm","reconciler":"did:key:z6MkutUvw53r9UvPmfYcZhq3hej1ovC8hCnRS6yPqQpMLLdB"}},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"0a70f118-6da4-4c9f-b80b-ad844767bd65","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"qrqfSD1DiKAi76G21MjOznHTx_Yuo7928M9b_OC1zBds83EqpE4N-RvxS7f7zYiuQr_i9kWf0zXFEbIAykv-Bg"},"signedAtMs":0,"signer":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e"}	[{"key":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","kind":"role","role":{"kind":"node"}},{"key":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV","kind":"role","role":{"kind":"operator"}},{"key":"did:key:z6MknV9mN7auEPqSnGVmdfW1dHMPfVUJxyoLDpw6PyKaBVi8","kind":"role","role":{"kind":"recovery"}},{"key":"did:key:z6MkikJUjt3cSKyDTdB7TZpd5syfHZXtJ4u9r4oStKgMiwSS","kind":"role","role":{"kind":"service","service":"admission"}},{"key":"did:key:z6MkfNTxVwbor7tDiC6Kv5Lf2hNLhmzgaUV9E7jrcwGBKnaV","kind":"role","role":{"kind":"service","service":"journal"}},{"key":"did:key:z6MkhFcKuRw7EGtrCAD3wqLjSZHM5iWkaGCNodvgExgkLDqm","kind":"role","role":{"kind":"service","service":"lifecycle"}},{"key":"did:key:z6MkutUvw53r9UvPmfYcZhq3hej1ovC8hCnRS6yPqQpMLLdB","kind":"role","role":{"kind":"service","service":"reconciler"}},{"key":"did:key:z6Mku2QsK46JzTtjDxZziBieu2ZHsPYWhxkuCVEusHsnUAL7","kind":"role","role":{"kind":"service","service":"gateway"}},{"host":{"node":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","services":{"admission":"did:key:z6MkikJUjt3cSKyDTdB7TZpd5syfHZXtJ4u9r4oStKgMiwSS","gateway":"did:key:z6Mku2QsK46JzTtjDxZziBieu2ZHsPYWhxkuCVEusHsnUAL7","journal":"did:key:z6MkfNTxVwbor7tDiC6Kv5Lf2hNLhmzgaUV9E7jrcwGBKnaV","lifecycle":"did:key:z6MkhFcKuRw7EGtrCAD3wqLjSZHM5iWkaGCNodvgExgkLDqm","reconciler":"did:key:z6MkutUvw53r9UvPmfYcZhq3hej1ovC8hCnRS6yPqQpMLLdB"}},"kind":"host"},{"key":"did:key:z6MknV9mN7auEPqSnGVmdfW1dHMPfVUJxyoLDpw6PyKaBVi8","kind":"recovery"},{"key":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV","kind":"operator"}]
2	sha256:mVUiJNq8V9QlTILUKDRjmGmXEJYNDnPulfCKPZPwu3g	4102444800236	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	477465e4-efc7-42b7-8324-1678c32070c3	sha256:e6uZ6pRlg0e7jH9aPZWeRJTLkmnGyXdmLzm9NmYJMGM	{"body":{"key":"did:key:z6MkuSAwo4HcVYKAeGbDaMqsQTdmGB2SbY61CEBUjRPHvNhb","kind":"trust-signer","name":"author"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"477465e4-efc7-42b7-8324-1678c32070c3","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"KBWGTgFVSJHYm7g4kuAkpQNO6y4elku3_DwsKf1JO-nIAo2T1JC2sqqxHMG1KsgIcVLbYvsyXNFXo19xGpfIAQ"},"signedAtMs":4102444800188,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6MkuSAwo4HcVYKAeGbDaMqsQTdmGB2SbY61CEBUjRPHvNhb","kind":"role","role":{"kind":"signer"}},{"kind":"signer","signer":{"key":"did:key:z6MkuSAwo4HcVYKAeGbDaMqsQTdmGB2SbY61CEBUjRPHvNhb","name":"author","trusted":true}}]
3	sha256:Ntv8-6UqsGLbwD1gzhaEs7-vd-qAwS7VqU_j5DeozHU	4102444800257	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	ba395645-911a-4c4c-b37e-3ac2eab9a6f4	sha256:SeDWxufHJ6ybjjMwMMGlH3TE5cPzXkpP-efu5W2diLw	{"body":{"kind":"import-package","packageDigest":"sha256:9da92b403558efd57c3c4fffe69958ac66e68f9818bd3e03a1fcaa5278e74006"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"ba395645-911a-4c4c-b37e-3ac2eab9a6f4","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"6gJe8SijMEGUKgaBqsmCv_Y5YBvjKh5txVEcXh-3E8ZTI_5OAsKkLapKuYlbYVsl1W1ymEeBtEbMrUqGcDFrAw"},"signedAtMs":4102444800246,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"kind":"imported","summary":{"capabilities":[{"budget":{"concurrencyMax":64,"requestBytesMax":1048576,"responseBytesMax":1048576,"timeoutMs":30000},"componentId":"shop","contract":{"digest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","path":"contracts/pay.contract.json"},"description":"","effects":{"row":{"class":"compensatable","compensation/operation":"undo","scope":"external"}},"id":"pay@peer-pkg:did:key:z6MkuSAwo4HcVYKAeGbDaMqsQTdmGB2SbY61CEBUjRPHvNhb/shop","keptInput":["/do"],"name":"pay","recovery":"compensatable","replayWindowMs":3600000,"requiredBase":[],"scope":"peer"}],"components":[{"id":"shop","kind":"channel","requires":[]}],"description":"","digest":"sha256:9da92b403558efd57c3c4fffe69958ac66e68f9818bd3e03a1fcaa5278e74006","name":"shop","signer":"did:key:z6MkuSAwo4HcVYKAeGbDaMqsQTdmGB2SbY61CEBUjRPHvNhb","version":"1"}}]
4	sha256:heuNuDyZ1KifzIbmzx6YncLNj-ixFyF-SwKG-aTXNnk	4102444800296	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	b0452394-dcda-4a98-a904-27970f0127bb	sha256:-tbSU6Ue997vBeNOZTI5qSo4Ts4s4_umYx_GapF5aLU	{"body":{"kind":"activate","plan":{"base":{},"components":{"shop":{"address":"http://127.0.0.1:20965","key":"did:key:z6MkuJDVqRdUFG5pbCFWKHjmzRP4WTn9QfqWnxDpkwuSjUjz"}},"edges":[],"expectedGeneration":0,"packageDigest":"sha256:9da92b403558efd57c3c4fffe69958ac66e68f9818bd3e03a1fcaa5278e74006","reapprove":[]}},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"b0452394-dcda-4a98-a904-27970f0127bb","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"u-zRgE-uiEHfB6nOhQ83ps3bLtECDawVDHM0RlJl0VALfa7yeokrSfuR4zO-a1S4sPNbIKUUSfcn7Hd-c-wWDg"},"signedAtMs":4102444800284,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"activation":{"base":{},"componentKeys":{"shop":"did:key:z6MkuJDVqRdUFG5pbCFWKHjmzRP4WTn9QfqWnxDpkwuSjUjz"},"edges":[],"generation":1,"planPosition":4},"kind":"activated","packageDigest":"sha256:9da92b403558efd57c3c4fffe69958ac66e68f9818bd3e03a1fcaa5278e74006"},{"key":"did:key:z6MkuJDVqRdUFG5pbCFWKHjmzRP4WTn9QfqWnxDpkwuSjUjz","kind":"role","role":{"componentId":"shop","kind":"component","package":"did:key:z6MkuSAwo4HcVYKAeGbDaMqsQTdmGB2SbY61CEBUjRPHvNhb/shop"}},{"binding":{"address":"http://127.0.0.1:20965","key":"did:key:z6MkuJDVqRdUFG5pbCFWKHjmzRP4WTn9QfqWnxDpkwuSjUjz"},"kind":"component","named":"did:key:z6MkuJDVqRdUFG5pbCFWKHjmzRP4WTn9QfqWnxDpkwuSjUjz"}]
5	sha256:488ua8TN8BDBJR_bgj_T9C84vTASxwr3Dsz8e2_A-7o	4102444800309	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	b33065b9-1676-4178-968d-000e1733124d	sha256:xHL6O04ITyT6FKEmYHrvgzBm7Ga9CWXb6jw_2dBNm3s	{"body":{"kind":"issue-passports","passports":[{"passport":{"capability_id":"pay@peer-pkg:did:key:z6MkuSAwo4HcVYKAeGbDaMqsQTdmGB2SbY61CEBUjRPHvNhb/shop","expires_at":"2100-01-31T00:00:00.300Z","issued_at":"2100-01-01T00:00:00.300Z","issuer/node_id":"node:did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","issuer/participant_id":"participant:did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV","node_id":"node:did:key:z6MkjgsChPGqdfhPmegpgtR4xy2WuPiBiFbZW43H9gZyPxAY","passport_id":"passport:capability:9a1bdb6d-1a0f-4d3b-a4e3-b1ebf345d737","revocation_ref":null,"schema":"capability-passport.v1","scope":{"contract/digest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s"},"signature":{"alg":"ed25519","value":"f9WLRvGe7LAYsKY6kPvP50JuPmBzZBxMTjNLU9acFk2k4O3cMvZfEa9Ywxq3u_1WDQPq6hNbh2uPcDtfzOq-Dw"}}}]},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"b33065b9-1676-4178-968d-000e1733124d","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"CoDxS8pA3HVwd5QQ0s6lA1dWIymz7U20H_3sbQfihGCpuK6iJiO76mAEUvSLgLj8_LGJjpndxqyECWMHTu4MAw"},"signedAtMs":4102444800301,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6MkjgsChPGqdfhPmegpgtR4xy2WuPiBiFbZW43H9gZyPxAY","kind":"role","role":{"kind":"peer"}},{"kind":"passport","passport":{"capabilityId":"pay@peer-pkg:did:key:z6MkuSAwo4HcVYKAeGbDaMqsQTdmGB2SbY61CEBUjRPHvNhb/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","digest":"sha256:mUiiCMS0NqEOdgyNQmzqj023zRuheuzE8CA3nrzXcJc","expiresAtMs":4105036800300,"holder":"did:key:z6MkjgsChPGqdfhPmegpgtR4xy2WuPiBiFbZW43H9gZyPxAY","id":"passport:capability:9a1bdb6d-1a0f-4d3b-a4e3-b1ebf345d737"}}]
6	sha256:tvCHW8rj8hZpTHVdY9IgCmuUcC5Gdh_debJZA5cygq8	4102444800440	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	c220f67c-aa4b-4eeb-9f02-920c90b82742	sha256:wFzHYeOeVF4s-Jr5vCT23d12RSg5ptNNAX0Wo-zl7Zk	{"body":{"kind":"issue-passports","passports":[{"passport":{"capability_id":"pay@peer-pkg:did:key:z6MkuSAwo4HcVYKAeGbDaMqsQTdmGB2SbY61CEBUjRPHvNhb/shop","expires_at":"2100-01-01T00:01:00.432Z","issued_at":"2100-01-01T00:00:00.432Z","issuer/node_id":"node:did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","issuer/participant_id":"participant:did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV","node_id":"node:did:key:z6MkmpiFHe4kD3YMV9SKrhfnQH8Ur6WbpprHvpxq9HacUQZz","passport_id":"passport:capability:d94a627a-221c-4829-90cd-e858590fffa0","revocation_ref":null,"schema":"capability-passport.v1","scope":{"contract/digest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s"},"signature":{"alg":"ed25519","value":"tjFW71lB3y5FzvjDYMQUuGR8El_hLh5b9w9UG3aCF5VKYam9QNEQ6EKIOyez9Qb5zaEBZJ4tijOe60I4pQT-Dw"}}}]},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"c220f67c-aa4b-4eeb-9f02-920c90b82742","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"JgxTumz_Px72j0dX5LQQM--XLdiNuPAxGvuzazMZ2QdiArVveqz-prDzdlywVXIPdlI95c5aI1MKgCkR1_IcAw"},"signedAtMs":4102444800432,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6MkmpiFHe4kD3YMV9SKrhfnQH8Ur6WbpprHvpxq9HacUQZz","kind":"role","role":{"kind":"peer"}},{"kind":"passport","passport":{"capabilityId":"pay@peer-pkg:did:key:z6MkuSAwo4HcVYKAeGbDaMqsQTdmGB2SbY61CEBUjRPHvNhb/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","digest":"sha256:HBbFtyubjcyV4eWPm36I30Ix-l7JGfhHl0FTklNXHyo","expiresAtMs":4102444860432,"holder":"did:key:z6MkmpiFHe4kD3YMV9SKrhfnQH8Ur6WbpprHvpxq9HacUQZz","id":"passport:capability:d94a627a-221c-4829-90cd-e858590fffa0"}}]
7	sha256:WIMiA833WS671ZOoqvkek5R8R4P5YeqxDr6w8eeSp7g	4102444800460	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	1332a288-d2f7-4d2b-beb6-cf70c1176025	sha256:_d05lZcjd8hnm8Z7-wABtqBDU8Yc2BSbmpXqAJeS8PU	{"body":{"capabilityId":"pay@peer-pkg:did:key:z6MkuSAwo4HcVYKAeGbDaMqsQTdmGB2SbY61CEBUjRPHvNhb/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","expiresAtMs":4102444860450,"holder":"did:key:z6MkrtXdtKwif1vcGazPowKuJfUFgBUk9oUiL2x8dZBAKUmA","kind":"approve-use","scope":{}},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"1332a288-d2f7-4d2b-beb6-cf70c1176025","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"Y8Sl1fz7UuxIff_lK4acm5GokBxYl7CMqHDR0yYCuWgsUK4dVd4ijJcZrFv5Kr_G_TzmLv0eE73TiVwZGfr1CQ"},"signedAtMs":4102444800450,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6MkrtXdtKwif1vcGazPowKuJfUFgBUk9oUiL2x8dZBAKUmA","kind":"role","role":{"kind":"holder"}},{"kind":"use","use":{"capabilityId":"pay@peer-pkg:did:key:z6MkuSAwo4HcVYKAeGbDaMqsQTdmGB2SbY61CEBUjRPHvNhb/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","expiresAtMs":4102444860450,"generation":1,"holder":"did:key:z6MkrtXdtKwif1vcGazPowKuJfUFgBUk9oUiL2x8dZBAKUmA","position":7,"ref":"package-capability-use:9eLk2zEPwH43I4-EzOSefVKpm91XbPZCoUEqaunzCTU","scope":{},"signedAtMs":4102444800450}}]
8	sha256:nAtFFqfFsMlFP7LAeWKCK-ae4PcGtfqUWjcgLFOT-jU	4102790401254	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	4a6d1b45-1dd1-449a-b543-2416e55d794e	sha256:mQjOkbgnYeku6YvfdeLCZhg0j3CiGf4MdsXcyYyVmew	{"body":{"key":"did:key:z6MkwVRncDWRu9fnowTsokaRU9e9G33QGpyiHDZWet9BMezC","kind":"enrol-staff","name":"sam","rights":["view"]},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"4a6d1b45-1dd1-449a-b543-2416e55d794e","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"mM_yanq6ysUT_X4InCEdzb_fAn9fezGhrHfmnnLSnlBm5yq29bPvuzMZ3IlZpIoiFdYKG6Ry41lnnrZ_l_w8AA"},"signedAtMs":4102790401244,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6MkwVRncDWRu9fnowTsokaRU9e9G33QGpyiHDZWet9BMezC","kind":"role","role":{"kind":"staff"}},{"kind":"staff","staff":{"key":"did:key:z6MkwVRncDWRu9fnowTsokaRU9e9G33QGpyiHDZWet9BMezC","name":"sam","rights":["view"]}}]
9	sha256:yFe3qUhnhyIJeku4WUOrx0XAyRJX9c_J5lLoejDRBFw	4102790401268	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	c624c3c5-8b2b-434d-b586-01597dc993b3	sha256:2uIYWm9f9Vi8hvXaqYiJ1BTw34WJO4P2psBUGlFhPgk	{"body":{"key":"did:key:z6Mkorr8MzNMofwxvrQ8fouxkHR7yT5RCzqoCfTdVtjqRHNj","kind":"enrol-staff","name":"former","rights":["view"]},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"c624c3c5-8b2b-434d-b586-01597dc993b3","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"Hv13Dt54VcWerOh5jlPS1tut_7l6fdstExpwqvQKaaapcrXMIavv2l9RJLLc9R0SvjunxCnWTqiY7yV-XFjCAg"},"signedAtMs":4102790401264,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6Mkorr8MzNMofwxvrQ8fouxkHR7yT5RCzqoCfTdVtjqRHNj","kind":"role","role":{"kind":"staff"}},{"kind":"staff","staff":{"key":"did:key:z6Mkorr8MzNMofwxvrQ8fouxkHR7yT5RCzqoCfTdVtjqRHNj","name":"former","rights":["view"]}}]
10	sha256:jsgsMzPKd2nh9QE-bhEbjOWul0GKYEtTteAD4t2yVZA	4102790401283	t	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	13d88ad9-fc81-4785-81e0-0378b07f76e5	sha256:LhCdjqfStCklFtOhuiQbkKC8pUGdERTOk93LILM0DMo	{"body":{"key":"did:key:z6Mkorr8MzNMofwxvrQ8fouxkHR7yT5RCzqoCfTdVtjqRHNj","kind":"remove-staff"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"13d88ad9-fc81-4785-81e0-0378b07f76e5","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"_FhgY5B6EHGk5dlHwZMbKSS9iKWyhbjxL_FfCM7Ui3mzQZR5LEWxYyP7nKKIqRplp1I7VEZp8dgATmHJkpqxAg"},"signedAtMs":4102790401274,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6Mkorr8MzNMofwxvrQ8fouxkHR7yT5RCzqoCfTdVtjqRHNj","kind":"staff-removed"}]
11	sha256:ji6C1wlS60CJdZKa4DMS70aYKlkJtqaSkUZ5DXgP5go	4102790401291	t	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	8097e54d-af86-4e17-bdfc-204f6d2dd017	sha256:xbHqvhPhXOmFMVVQjG9QeXtmBCozIfE6fFdDQm6BxSQ	{"body":{"kind":"enter-safe-mode"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"8097e54d-af86-4e17-bdfc-204f6d2dd017","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"87UkwVHHxZArsUmpaADoxR2uOpyXVGG9lycjzxFlvPpEs8iQ4AQsv30b8gkxa99kyo_qmNT8lxw3W_KG203qBQ"},"signedAtMs":4102790401287,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"kind":"safe-mode","on":true}]
12	sha256:PRzYxEF8dmFvHkCY9-6pLx5Eu6D-XmK6AKn0yB0n9V0	4102790401308	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	a02f35b6-c561-4e52-a815-02e40584794c	sha256:XVjrWxXhT4xZOkDsruALU5scGQCgfFL3qUO3Qd02KdQ	{"body":{"kind":"exit-safe-mode"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"a02f35b6-c561-4e52-a815-02e40584794c","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"t6dTtYT9YD9noIDUia57IhUGgDUzI8_-VPanvfd5URSWVDFXKcX5JSzlGvbYj61CCSPfMSTNfjoGTQ6g38xxBA"},"signedAtMs":4102790401294,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"kind":"safe-mode","on":false}]
13	sha256:52T3-Z-NkKfaMIgVvpuHlFotfK6PP7ruFJGQapJExcw	4102790401330	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	d92c055d-d765-4ccb-a51f-d6046382e9b4	sha256:QK_blR_1rB4R5429inEyOqZMekpXcHxq04Sfx8boCB4	{"body":{"kind":"import-package","packageDigest":"sha256:8e0ca15b4724ef3ef4da5a17b106d6e338eb92eedb0685f8aaacab8e075b3e73"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"d92c055d-d765-4ccb-a51f-d6046382e9b4","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"5RrtBKTKhSlwajbSknoyvA9S3t0Xea0Z1FsMMm7ZxotDGZJeAK1Q088l5E2opP2s_V1x8eQ22a8nvVGR48CFDQ"},"signedAtMs":4102790401323,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"kind":"imported","summary":{"capabilities":[{"budget":{"concurrencyMax":64,"requestBytesMax":1048576,"responseBytesMax":1048576,"timeoutMs":30000},"componentId":"ended","contract":{"digest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","path":"contracts/look.contract.json"},"description":"","effects":{},"id":"look@peer-pkg:did:key:z6MkuSAwo4HcVYKAeGbDaMqsQTdmGB2SbY61CEBUjRPHvNhb/ended","keptInput":[],"name":"look","recovery":"read-only","replayWindowMs":3600000,"requiredBase":[],"scope":"peer"}],"components":[{"id":"ended","kind":"channel","requires":[]}],"description":"","digest":"sha256:8e0ca15b4724ef3ef4da5a17b106d6e338eb92eedb0685f8aaacab8e075b3e73","name":"ended","signer":"did:key:z6MkuSAwo4HcVYKAeGbDaMqsQTdmGB2SbY61CEBUjRPHvNhb","version":"1"}}]
14	sha256:sGnrapILHcGcKNC3wdD-6dPu7zdCZPpfAdEChYB4SqQ	4102790401345	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	ae44b919-c733-4aa0-9b35-77c74b208158	sha256:jMunvGj11_ZjkfEyHHitIZdwD1CII833KqXJp04vNas	{"body":{"kind":"activate","plan":{"base":{},"components":{"ended":{"address":"http://127.0.0.1:10561","key":"did:key:z6MkjfJsMksTVpD3G9Yuo5L9kDZV6DVXhzhs2oYKfh3nAvos"}},"edges":[],"expectedGeneration":0,"packageDigest":"sha256:8e0ca15b4724ef3ef4da5a17b106d6e338eb92eedb0685f8aaacab8e075b3e73","reapprove":[]}},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"ae44b919-c733-4aa0-9b35-77c74b208158","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"ETIbrRWAl0gj2TCfDGkoQ8N7lcu1U4vaQjE1gJ-_-ogx37hGTZDQB0tYzyE3LH-6jhYUxbJhvwvAMYvOOkJZAA"},"signedAtMs":4102790401343,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"activation":{"base":{},"componentKeys":{"ended":"did:key:z6MkjfJsMksTVpD3G9Yuo5L9kDZV6DVXhzhs2oYKfh3nAvos"},"edges":[],"generation":1,"planPosition":14},"kind":"activated","packageDigest":"sha256:8e0ca15b4724ef3ef4da5a17b106d6e338eb92eedb0685f8aaacab8e075b3e73"},{"key":"did:key:z6MkjfJsMksTVpD3G9Yuo5L9kDZV6DVXhzhs2oYKfh3nAvos","kind":"role","role":{"componentId":"ended","kind":"component","package":"did:key:z6MkuSAwo4HcVYKAeGbDaMqsQTdmGB2SbY61CEBUjRPHvNhb/ended"}},{"binding":{"address":"http://127.0.0.1:10561","key":"did:key:z6MkjfJsMksTVpD3G9Yuo5L9kDZV6DVXhzhs2oYKfh3nAvos"},"kind":"component","named":"did:key:z6MkjfJsMksTVpD3G9Yuo5L9kDZV6DVXhzhs2oYKfh3nAvos"}]
15	sha256:z1yxWXwvazKd-T2g0tFcCgKjBV9axrKqQTlnjn5v9S4	4102790401353	t	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	10e657a4-5579-4164-b322-9772d024ffb0	sha256:0qmow5KAfI0ITAKa9g70MqVN_2fL97jzsTzi42FbkgI	{"body":{"kind":"deactivate","package":"did:key:z6MkuSAwo4HcVYKAeGbDaMqsQTdmGB2SbY61CEBUjRPHvNhb/ended"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"10e657a4-5579-4164-b322-9772d024ffb0","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"r_uWb0-dgPbG_ybrnRJfWmYH_N6UOwqVaDwcA6wTt93rcVPb4fUSHe-_vFtBx4Ft2J2EwFfItu8tlU6eSbRJAA"},"signedAtMs":4102790401348,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"kind":"deactivated","package":"did:key:z6MkuSAwo4HcVYKAeGbDaMqsQTdmGB2SbY61CEBUjRPHvNhb/ended"}]
16	sha256:wpjnLMuHJPHjXzR8BNKIJFLTy7B74dohdEAwUcNBZAA	4102790401364	t	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	6488be07-65ed-4bcd-964f-4874b2c91cd9	sha256:FT49N6JduUVqruSWRZtbJCd78Q0eTfBz4Nr8Fr_iu3s	{"body":{"kind":"revoke-package","packageDigest":"sha256:8e0ca15b4724ef3ef4da5a17b106d6e338eb92eedb0685f8aaacab8e075b3e73"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"6488be07-65ed-4bcd-964f-4874b2c91cd9","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"byI2mQU0sA3Vy3QvtG2XI8x6v1zdh9OYAUuBVOPCwi34G65o35pdgNfu-42yvwGA3IFVUGw8iCvOeIqtNnHtDQ"},"signedAtMs":4102790401358,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"kind":"deactivated","package":"did:key:z6MkuSAwo4HcVYKAeGbDaMqsQTdmGB2SbY61CEBUjRPHvNhb/ended"},{"kind":"revoked","packageDigest":"sha256:8e0ca15b4724ef3ef4da5a17b106d6e338eb92eedb0685f8aaacab8e075b3e73","tombstones":["look@peer-pkg:did:key:z6MkuSAwo4HcVYKAeGbDaMqsQTdmGB2SbY61CEBUjRPHvNhb/ended"]}]
17	sha256:jCJ22eGVFbkPjikUKyl45lq-H4JQGDY9UWlZGxMgUhQ	4102790401387	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	683cd210-48f2-4cd9-86ab-55983046873c	sha256:AjGguJfnkZUJJ9a22a_5lGzH6Kfyhpy0eD_tIu-TdrE	{"body":{"capabilityId":"pay@peer-pkg:did:key:z6MkuSAwo4HcVYKAeGbDaMqsQTdmGB2SbY61CEBUjRPHvNhb/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","expiresAtMs":4102963201369,"holder":"did:key:z6MkuQNH9qRqPaQ3dtwiR1y3D6St2jGqLZiHoqbRRHQpST57","kind":"approve-use","scope":{}},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"683cd210-48f2-4cd9-86ab-55983046873c","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"MHBWrLAMw-xYyBLqDzaJDAilDdRDb7PzS9RX3QmiUUvWgY_PyJ9SAIEmba0uoDYYN-LCWzG3hl_cO0YBHpoyDw"},"signedAtMs":4102790401369,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6MkuQNH9qRqPaQ3dtwiR1y3D6St2jGqLZiHoqbRRHQpST57","kind":"role","role":{"kind":"holder"}},{"kind":"use-forgotten","ref":"package-capability-use:9eLk2zEPwH43I4-EzOSefVKpm91XbPZCoUEqaunzCTU"},{"capabilityId":"pay@peer-pkg:did:key:z6MkuSAwo4HcVYKAeGbDaMqsQTdmGB2SbY61CEBUjRPHvNhb/shop","kind":"approval-floor","signedAtMs":4102444800450},{"kind":"use","use":{"capabilityId":"pay@peer-pkg:did:key:z6MkuSAwo4HcVYKAeGbDaMqsQTdmGB2SbY61CEBUjRPHvNhb/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","expiresAtMs":4102963201369,"generation":1,"holder":"did:key:z6MkuQNH9qRqPaQ3dtwiR1y3D6St2jGqLZiHoqbRRHQpST57","position":17,"ref":"package-capability-use:65EpdyZuflDN3X5iBLd1bnURDuGFsRIoDkwSV9E-mcQ","scope":{},"signedAtMs":4102790401369}}]
18	sha256:BlG5u7HsoHIPV1dltvPSeeAeSNuHw_0na4QJO0wlHiA	4102790401402	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	c61c1e4d-c4e7-4924-a582-254f2552f3d1	sha256:P9Lf9CzSD35Yu4po_zBYnDsmF2_qZKusYCyLeEDJrwA	{"body":{"capabilityId":"pay@peer-pkg:did:key:z6MkuSAwo4HcVYKAeGbDaMqsQTdmGB2SbY61CEBUjRPHvNhb/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","expiresAtMs":4102963201393,"holder":"did:key:z6MkvsQutxbJCBE78uw6qFhwHBwzAYBHd58Y6FJKdb92JGUu","kind":"approve-use","scope":{}},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"c61c1e4d-c4e7-4924-a582-254f2552f3d1","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"gpcLKr_n8v5ACfIrB91R3Je8cisfA1XZgWQ2FbzGc6x9Duqx7YZrj491ezjjmavokLL8WIg742EuhHIvp8xOCA"},"signedAtMs":4102790401393,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6MkvsQutxbJCBE78uw6qFhwHBwzAYBHd58Y6FJKdb92JGUu","kind":"role","role":{"kind":"holder"}},{"kind":"use","use":{"capabilityId":"pay@peer-pkg:did:key:z6MkuSAwo4HcVYKAeGbDaMqsQTdmGB2SbY61CEBUjRPHvNhb/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","expiresAtMs":4102963201393,"generation":1,"holder":"did:key:z6MkvsQutxbJCBE78uw6qFhwHBwzAYBHd58Y6FJKdb92JGUu","position":18,"ref":"package-capability-use:WKYkqXp84EFtwSEYuO8qZU9k8QF40GVkzhOpSo3emJQ","scope":{},"signedAtMs":4102790401393}}]
19	sha256:ro6wF85l5GPszVZgsIIhaK_DgOO8mFVtLsx93R98Hq4	4102790401412	t	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	f75d2070-5ea9-4ae3-b107-3dd2a0e2537f	sha256:RLR49LRpLvZOUaxqJnQ_cnaTaNfSmPvXa3fOFfbYbuQ	{"body":{"kind":"cancel-use","ref":"package-capability-use:WKYkqXp84EFtwSEYuO8qZU9k8QF40GVkzhOpSo3emJQ"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"f75d2070-5ea9-4ae3-b107-3dd2a0e2537f","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"E2TX5ENRLztFLX3tqatd74Wdmm4lCOk1hh5R933P2TyFJOL1bZcRoq-1yJk3kNh_pK0DcAoZZHhCGtFSD7O4Dw"},"signedAtMs":4102790401407,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"kind":"use","use":{"capabilityId":"pay@peer-pkg:did:key:z6MkuSAwo4HcVYKAeGbDaMqsQTdmGB2SbY61CEBUjRPHvNhb/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","expiresAtMs":4102963201393,"generation":1,"holder":"did:key:z6MkvsQutxbJCBE78uw6qFhwHBwzAYBHd58Y6FJKdb92JGUu","position":18,"ref":"package-capability-use:WKYkqXp84EFtwSEYuO8qZU9k8QF40GVkzhOpSo3emJQ","scope":{},"signedAtMs":4102790401407,"withdrawal":{"atMs":4102790401412,"kind":"cancelled"}}}]
20	sha256:j4v2NE1b6WF-kviiOyV1rYo8QaCeFqYKok0QASCJYFk	4102790401431	t	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	6b06d069-f0ef-499b-b365-b63f0e9211e7	sha256:90sRcOoPpOMkeETi3-WwTcuEYovxBnf7N4Qz7oJidX8	{"body":{"clockSkewMs":0,"era":0,"kind":"recover-history"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"6b06d069-f0ef-499b-b365-b63f0e9211e7","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"rAfB9_vLlATxcQktCCf_Mk30jck6koAhP2lf887sEqg7Jtg8T_O_W0sEApLHX_J9VS7rQAdWic9l9UPoEhGCAg"},"signedAtMs":4102790401425,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"floorMs":4102790401431,"kind":"reopened","signedAtMs":4102790401425}]
21	sha256:vmlTzL7W5rQyTVVH-DzwAz9u2twOZO3CCNNN4U5-9Rw	4102790401466	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	88537c5c-e5e1-4bc9-86ef-93c2b9bd27f9	sha256:lRRsXYQmiQC4ZZTP8NZyl_D3L1MVv67qpLJWNBlfUMc	{"body":{"kept":["passport:capability:9a1bdb6d-1a0f-4d3b-a4e3-b1ebf345d737"],"kind":"reissue-grants","passports":[],"reviewed":["did:key:z6MkuSAwo4HcVYKAeGbDaMqsQTdmGB2SbY61CEBUjRPHvNhb/shop"],"staff":[],"uses":["package-capability-use:65EpdyZuflDN3X5iBLd1bnURDuGFsRIoDkwSV9E-mcQ"]},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"88537c5c-e5e1-4bc9-86ef-93c2b9bd27f9","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"e49K8_q4YuQUueS4J3ynGn9eJoDrqG-mMJe58zfuwBkngnylVv5nWkbdh7vHvxmLTcr6-Do5uvUp4RJBgMprBA"},"signedAtMs":4102790401460,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"id":"passport:capability:d94a627a-221c-4829-90cd-e858590fffa0","kind":"passport-forgotten"},{"contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","generation":1,"kind":"use-reapproved","ref":"package-capability-use:65EpdyZuflDN3X5iBLd1bnURDuGFsRIoDkwSV9E-mcQ"},{"id":"passport:capability:9a1bdb6d-1a0f-4d3b-a4e3-b1ebf345d737","kind":"passport-kept"},{"kind":"reviewed","subject":"did:key:z6MkuSAwo4HcVYKAeGbDaMqsQTdmGB2SbY61CEBUjRPHvNhb/shop"}]
22	sha256:y70ed-R5VdfLcoQfoocZpPMo3HlbSXlTWPibdFKoSIo	4102790401482	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	8f4606b5-6262-454e-b94d-363a0f620d3e	sha256:zzuPkoeHwKsUjRBRybDhHUHNiz3zJvDTLGxc0YVplys	{"body":{"kind":"issue-passports","passports":[{"passport":{"capability_id":"pay@peer-pkg:did:key:z6MkuSAwo4HcVYKAeGbDaMqsQTdmGB2SbY61CEBUjRPHvNhb/shop","expires_at":"2100-01-07T00:00:01.475Z","issued_at":"2100-01-05T00:00:01.475Z","issuer/node_id":"node:did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","issuer/participant_id":"participant:did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV","node_id":"node:did:key:z6MkqxjSePMVF39WtAHCH9f6iv7AoiBCigk3dYD4An3vVwKw","passport_id":"passport:capability:83b98e02-2ae3-4b30-a465-df5de7baf0d3","revocation_ref":null,"schema":"capability-passport.v1","scope":{"contract/digest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s"},"signature":{"alg":"ed25519","value":"D2t62rW36vlubSgzobqI0cMkUypVry9f6HdyeYpVFDhLZMtZvXLdzy0ELUA0pCfKvbCuT5K6y293aR5X1irUCA"}}}]},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"8f4606b5-6262-454e-b94d-363a0f620d3e","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"5nMDRTmqMapz-NHKf12boAuGNCo_6v-dRxr9RydJvIZpmNTU4aHRI7pMUYDUSdKH5m1JpoX-VN7UV1zVAaXaDQ"},"signedAtMs":4102790401475,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6MkqxjSePMVF39WtAHCH9f6iv7AoiBCigk3dYD4An3vVwKw","kind":"role","role":{"kind":"peer"}},{"kind":"passport","passport":{"capabilityId":"pay@peer-pkg:did:key:z6MkuSAwo4HcVYKAeGbDaMqsQTdmGB2SbY61CEBUjRPHvNhb/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","digest":"sha256:s9kPnWizZ4YLjH27zrFFm98hd3IpH1vBT0U2cXDk958","expiresAtMs":4102963201475,"holder":"did:key:z6MkqxjSePMVF39WtAHCH9f6iv7AoiBCigk3dYD4An3vVwKw","id":"passport:capability:83b98e02-2ae3-4b30-a465-df5de7baf0d3"}}]
23	sha256:0yZ5jqGkV7MC4l_xhZeOA0EVsOxpFocz889NdSCI1l8	4102790401502	t	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	8ee52139-edbc-40f3-818c-8146d545d364	sha256:PM2zTIXMfNWAxLWz9pR3R3sXm2q5-6l6bidhZa6SKQ8	{"body":{"id":"passport:capability:83b98e02-2ae3-4b30-a465-df5de7baf0d3","kind":"revoke-passport"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"8ee52139-edbc-40f3-818c-8146d545d364","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"7eSjy-03ZNDRKCKutQZq4fgcIrtJPdz3H5cOMV0E_Pg8I4oLoCrNrZYQTHPG_ZQ6bVmyT8bLs6JSfhGXZfKyBQ"},"signedAtMs":4102790401494,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"id":"passport:capability:83b98e02-2ae3-4b30-a465-df5de7baf0d3","kind":"passport-revoked"}]
24	sha256:GzCYDvPJvMlLlgM87wMnfe3OprDy1UfrU6P9pip8_Ko	4102790422664	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	255c5844-0b20-454d-aa65-383586aeae07	sha256:SG49ewlWCHN182kvm9QsRa-kcgHcRQ2JxyNz7hkT0as	{"body":{"calls":[{"caller":"binding package-capability-use:65EpdyZuflDN3X5iBLd1bnURDuGFsRIoDkwSV9E-mcQ","invocationId":"package-invocation:aborted"}],"kind":"resolve","reason":"checked","state":"aborted"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"255c5844-0b20-454d-aa65-383586aeae07","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"hWifitPOjsmSV-jtK9z8SLgFx1ERonvYEFdOu83igEt6R_jhMVS0FRzAXNL-uWM7Wv5g8azzXMEnymv1LYfqBw"},"signedAtMs":4102790422657,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[]
25	sha256:kd_4fh3i-ZXNNPHBN4Mnm8M4BL9epv76JYAoVfI8V4g	4102790443773	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	3584c4e4-080b-479d-bd96-8cf5b349a584	sha256:KG0FJU1i7tb8B-zOpTuSa4Qfjp_tnnNNbjLer_sUYEY	{"body":{"calls":[{"caller":"node node:did:key:z6MkjgsChPGqdfhPmegpgtR4xy2WuPiBiFbZW43H9gZyPxAY","invocationId":"package-invocation:compensated"}],"kind":"resolve","reason":"checked","state":"compensated"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"3584c4e4-080b-479d-bd96-8cf5b349a584","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"jAfDX9v8b-mrRaywbQnJicqskb0eCw9Tn5j6--lDgAcJ6Oa2KXYdubtxq6YR3bma87xeUZyzzuw7uWJiyPhYCw"},"signedAtMs":4102790443764,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[]
26	sha256:DCaZ5Yx59u8DJbccg_8PLe6YeFa3pQBgEl0CzLvpq4Q	4102790443836	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	febb090f-679d-44c6-9486-5eb5083630d2	sha256:CDLgPnZlK_GcGfVDZlwZVqOoj_aUI6EO50gS8UCKKxg	{"body":{"capabilityId":"pay@peer-pkg:did:key:z6MkuSAwo4HcVYKAeGbDaMqsQTdmGB2SbY61CEBUjRPHvNhb/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","expiresAtMs":4102963243826,"holder":"gateway","kind":"approve-use","scope":{}},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"febb090f-679d-44c6-9486-5eb5083630d2","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"Ohpmlr-cvh11JNWUX60jxA6ix5k-6wOqFt-2YP0y9VOmETloS0WbYati7LwMy5FjQp1-8qSEqsDTh0pt_RW3Cg"},"signedAtMs":4102790443826,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"kind":"use","use":{"capabilityId":"pay@peer-pkg:did:key:z6MkuSAwo4HcVYKAeGbDaMqsQTdmGB2SbY61CEBUjRPHvNhb/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","expiresAtMs":4102963243826,"generation":1,"holder":"gateway","position":26,"ref":"package-capability-use:3z_zEQieepohirvwqcNo_iBlPl_dwmYCzOc6dGqOdGw","scope":{},"signedAtMs":4102790443826}}]
27	sha256:MB1e1Uw2Yeq91TwJD1GcFcQoQ6oq6B1EGiT9Z1HiUW0	4102790443856	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	76524a91-a0ca-4f58-990a-31cb813c6621	sha256:l6g62ik2LPRk_wSQY9H6-EshPb87N-WKvWIsvuWvCzc	{"body":{"id":"maintainer:ada","key":"did:key:z6MkpsFJbs9s2V5MpfF8PiAmnmbDnkmW9LWvWneioPSLreYi","kind":"trust-maintainer"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"76524a91-a0ca-4f58-990a-31cb813c6621","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"9Eh0bxMq9tiXsNVMxyn0A2v8CXmjHN9bgy2nI4IXOXwvFUmV2_OHhzvc55-6C1zzhPsM7VNB_iCOPW1I8WgVDg"},"signedAtMs":4102790443848,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6MkpsFJbs9s2V5MpfF8PiAmnmbDnkmW9LWvWneioPSLreYi","kind":"role","role":{"kind":"maintainer"}},{"change":{"key":"did:key:z6MkpsFJbs9s2V5MpfF8PiAmnmbDnkmW9LWvWneioPSLreYi","of":"maintainer","value":{"id":"maintainer:ada","key":"did:key:z6MkpsFJbs9s2V5MpfF8PiAmnmbDnkmW9LWvWneioPSLreYi"}},"kind":"tenancy"}]
28	sha256:MzTU41BjobqFaIRyYXlnA8Quz1JVmNXrJVu2BrgLN_8	4102790443866	t	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	9f551b78-a54c-40a1-9cf6-7646e2da0d6d	sha256:0JRPGkBawy-IGYx1yFLooeTCTLjWMjpT9EOxy8u_d6Q	{"body":{"backings":[{"actionId":"shop.pay","capabilityId":"pay@peer-pkg:did:key:z6MkuSAwo4HcVYKAeGbDaMqsQTdmGB2SbY61CEBUjRPHvNhb/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","prepares":false}],"catalogue":{"actions":[{"actionId":"shop.pay","activationState":"INACTIVE","description":"","digest":"9e76efdf629b5315fe006cedde8bb981a38bf8a3c183a7afc46578d5b4c2b5e9","evidenceContract":{"allowedSinkTypes":["JOURNAL"],"correlationMode":"SHA256_SANITIZED","receiptSchemaVersion":"chimpmaera.security/capability-broker-receipt/v1","required":true},"limitations":["CATALOGUE_ADMISSION_DOES_NOT_ESTABLISH_SAFETY"],"requestSchema":{"type":"object"},"resource":"pay@peer-pkg:did:key:z6MkuSAwo4HcVYKAeGbDaMqsQTdmGB2SbY61CEBUjRPHvNhb/shop","resourceBounds":{"maxExecutionMs":30000,"maxInvocations":1,"maxRequestBytes":1048576,"maxResponseBytes":1048576},"responseSchema":{"type":"object"},"schemaVersion":"chimpmaera.security/capability-action/v1","version":"1.0.0"}],"activationDefault":"INACTIVE","catalogueId":"onceward/package-capabilities","digest":"6c02982bf7f5e3b858df81d9cb248d78c5d72558ddd43b62f92dd4d86423561e","schemaVersion":"chimpmaera.security/capability-catalogue/v1","version":"1.0.0"},"kind":"admit-catalogue"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"9f551b78-a54c-40a1-9cf6-7646e2da0d6d","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"jHI33lYCP1t18FXhW_UfC4JO_tfs03cbwpUh25zusj6nXynPuVLTiF60bwyN0o3B4mrjPNBJ07liMb2Q5Ae9Bw"},"signedAtMs":4102790443863,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"change":{"admitted":{"backings":[{"actionId":"shop.pay","capabilityId":"pay@peer-pkg:did:key:z6MkuSAwo4HcVYKAeGbDaMqsQTdmGB2SbY61CEBUjRPHvNhb/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","prepares":false}],"catalogue":{"actions":[{"actionId":"shop.pay","activationState":"INACTIVE","description":"","digest":"9e76efdf629b5315fe006cedde8bb981a38bf8a3c183a7afc46578d5b4c2b5e9","evidenceContract":{"allowedSinkTypes":["JOURNAL"],"correlationMode":"SHA256_SANITIZED","receiptSchemaVersion":"chimpmaera.security/capability-broker-receipt/v1","required":true},"limitations":["CATALOGUE_ADMISSION_DOES_NOT_ESTABLISH_SAFETY"],"requestSchema":{"type":"object"},"resource":"pay@peer-pkg:did:key:z6MkuSAwo4HcVYKAeGbDaMqsQTdmGB2SbY61CEBUjRPHvNhb/shop","resourceBounds":{"maxExecutionMs":30000,"maxInvocations":1,"maxRequestBytes":1048576,"maxResponseBytes":1048576},"responseSchema":{"type":"object"},"schemaVersion":"chimpmaera.security/capability-action/v1","version":"1.0.0"}],"activationDefault":"INACTIVE","catalogueId":"onceward/package-capabilities","digest":"6c02982bf7f5e3b858df81d9cb248d78c5d72558ddd43b62f92dd4d86423561e","schemaVersion":"chimpmaera.security/capability-catalogue/v1","version":"1.0.0"}},"of":"catalogue"},"kind":"tenancy"}]
29	sha256:kY-s3UShfwKM-DCzImHmS2-fDU3d_mAI93wzIrH_wm8	4102790443888	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	92d6fded-b0ae-487d-afe3-96a189c53946	sha256:AdeASFruL3azGj4gi4lt1YP674RY9p7NZrq2dxFCnVQ	{"body":{"kind":"bind-policy","policy":{"actionIds":["shop.pay"],"digest":"01b82d3674612da7066eef88ff857d0697ec4193e1821b2f29baf3843612bee3","expiresAt":"2100-01-06T00:00:43Z","maintainerIds":["maintainer:ada"],"policyId":"policy:ac80a855-2677-41ac-8443-1bfb71fa40e6","schemaVersion":"chimpmaera.security/capability-policy-binding/v1","tenant":"tenant:ac80a855-2677-41ac-8443-1bfb71fa40e6","validFrom":"2100-01-05T00:00:42Z","version":"1.0.0"}},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"92d6fded-b0ae-487d-afe3-96a189c53946","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"mdsPQdak_jjFwq7BfWVx7-RQ8N-7sB69wSTYxdEvJOYOznhCul_xMipbpOOLdj5RuocIHdeSVdDaR0UYA4sBDQ"},"signedAtMs":4102790443882,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"change":{"key":"tenant:ac80a855-2677-41ac-8443-1bfb71fa40e6","of":"policy","value":{"actionIds":["shop.pay"],"digest":"01b82d3674612da7066eef88ff857d0697ec4193e1821b2f29baf3843612bee3","expiresAt":"2100-01-06T00:00:43Z","maintainerIds":["maintainer:ada"],"policyId":"policy:ac80a855-2677-41ac-8443-1bfb71fa40e6","schemaVersion":"chimpmaera.security/capability-policy-binding/v1","tenant":"tenant:ac80a855-2677-41ac-8443-1bfb71fa40e6","validFrom":"2100-01-05T00:00:42Z","version":"1.0.0"}},"kind":"tenancy"}]
30	sha256:iqflXMAbWA_dX5R4mgd5D-OeNWiTMQQvoAUMN3YPZKE	4102790443915	f	did:key:z6MkpsFJbs9s2V5MpfF8PiAmnmbDnkmW9LWvWneioPSLreYi	3ece9ee7-aad6-49e9-abeb-245b8f39aec4	sha256:BG4J28tU9Ape89IzkrhNmtiHjsL4e7Vj3BDwp9cSQ5E	{"body":{"authorizations":[{"actionDigest":"9e76efdf629b5315fe006cedde8bb981a38bf8a3c183a7afc46578d5b4c2b5e9","actionId":"shop.pay","actionVersion":"1.0.0","activationId":"activation:b27415d0-2f31-47d9-9a3e-cadc14f596bf","activationState":"ACTIVE","authorizedAt":"2100-01-05T00:00:42Z","catalogueDigest":"6c02982bf7f5e3b858df81d9cb248d78c5d72558ddd43b62f92dd4d86423561e","catalogueVersion":"1.0.0","digest":"6f593a1af421483738c4d6b6676b884fada4ee76bf77e6e72ddf77b100acd143","expiresAt":"2100-01-06T00:00:43Z","maintainerId":"maintainer:ada","schemaVersion":"chimpmaera.security/capability-activation/v1","tenant":"tenant:ac80a855-2677-41ac-8443-1bfb71fa40e6"}],"kind":"authorize-actions"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"3ece9ee7-aad6-49e9-abeb-245b8f39aec4","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"cs3Y2_Evb3-aqYQSrD5bv_pbQtaNfnlQNzRCA78NID6pLjH4xOn0NkDwzCg5RseuhjvKrQe1yNguSrVat638Bg"},"signedAtMs":4102790443900,"signer":"did:key:z6MkpsFJbs9s2V5MpfF8PiAmnmbDnkmW9LWvWneioPSLreYi"}	[{"change":{"key":"tenant:ac80a855-2677-41ac-8443-1bfb71fa40e6 shop.pay","of":"authorization","value":{"actionDigest":"9e76efdf629b5315fe006cedde8bb981a38bf8a3c183a7afc46578d5b4c2b5e9","actionId":"shop.pay","actionVersion":"1.0.0","activationId":"activation:b27415d0-2f31-47d9-9a3e-cadc14f596bf","activationState":"ACTIVE","authorizedAt":"2100-01-05T00:00:42Z","catalogueDigest":"6c02982bf7f5e3b858df81d9cb248d78c5d72558ddd43b62f92dd4d86423561e","catalogueVersion":"1.0.0","digest":"6f593a1af421483738c4d6b6676b884fada4ee76bf77e6e72ddf77b100acd143","expiresAt":"2100-01-06T00:00:43Z","maintainerId":"maintainer:ada","schemaVersion":"chimpmaera.security/capability-activation/v1","tenant":"tenant:ac80a855-2677-41ac-8443-1bfb71fa40e6"}},"kind":"tenancy"}]
31	sha256:LPYb4soB00H3Cl_pCsoyPrTgrmaJOSnMNF7BaeofBtM	4102790443955	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	8387ccbd-084f-4b0c-850f-190f2a1e9f5b	sha256:7ayAwe8ZZSlOk0FlFfLb1nKqkDn_Tdx-SFeT--Xd290	{"body":{"expiresAtMs":4102876843881,"key":"did:key:z6MkrGUqxheRSY2zXJJZGHUsgJyPUJJPXGMTzEvAaJGbceEG","kind":"enrol-workload","tenant":"tenant:ac80a855-2677-41ac-8443-1bfb71fa40e6","workload":"workload:app"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"8387ccbd-084f-4b0c-850f-190f2a1e9f5b","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"V_awu6gil2o4ci3BIJpE4chPsNYJ1arsW515V-nZQydEAHNI19JQrHu-2J1q3CBE_aaoMFiao6PosFl-J_W5Aw"},"signedAtMs":4102790443942,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6MkrGUqxheRSY2zXJJZGHUsgJyPUJJPXGMTzEvAaJGbceEG","kind":"role","role":{"kind":"workload","tenant":"tenant:ac80a855-2677-41ac-8443-1bfb71fa40e6","workload":"workload:app"}},{"change":{"key":"did:key:z6MkrGUqxheRSY2zXJJZGHUsgJyPUJJPXGMTzEvAaJGbceEG","of":"credential","value":{"credential":"did:key:z6MkrGUqxheRSY2zXJJZGHUsgJyPUJJPXGMTzEvAaJGbceEG","expiresAtMs":4102876843881,"kind":"key","tenant":"tenant:ac80a855-2677-41ac-8443-1bfb71fa40e6","workload":"workload:app"}},"kind":"tenancy"}]
32	sha256:wuVKQmo3g6-jcrqoRyeT5VyeedmQ3FAXLxVs7v4w-ko	4102790443973	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	f0713a37-0a10-4655-b4a5-cfc66719f0c9	sha256:wMr5BdXa_fLy8CxL6UOQinFWivHTTQHWMKze-yGuE_Y	{"body":{"expiresAtMs":4102876843961,"key":"did:key:z6MkgAsmfLwBWjTPLpgjftyyeoGGBp5S2nhoiPeiupLEQ3kV","kind":"enrol-workload","tenant":"tenant:ac80a855-2677-41ac-8443-1bfb71fa40e6","workload":"workload:till"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"f0713a37-0a10-4655-b4a5-cfc66719f0c9","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"PAVIA9msqNgMIyCjVckAk8duYGH8gEBRe8eIRF80LUP_tQqbil6jmTrtOVSAgsTFhN4N1QpBQvKtNIFlTnS6BQ"},"signedAtMs":4102790443961,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6MkgAsmfLwBWjTPLpgjftyyeoGGBp5S2nhoiPeiupLEQ3kV","kind":"role","role":{"kind":"workload","tenant":"tenant:ac80a855-2677-41ac-8443-1bfb71fa40e6","workload":"workload:till"}},{"change":{"key":"did:key:z6MkgAsmfLwBWjTPLpgjftyyeoGGBp5S2nhoiPeiupLEQ3kV","of":"credential","value":{"credential":"did:key:z6MkgAsmfLwBWjTPLpgjftyyeoGGBp5S2nhoiPeiupLEQ3kV","expiresAtMs":4102876843961,"kind":"key","tenant":"tenant:ac80a855-2677-41ac-8443-1bfb71fa40e6","workload":"workload:till"}},"kind":"tenancy"}]
33	sha256:fs3qhANjUg1gLIjXJHKJmfKt-xJ-eVdDw4WyfC8K0W4	4102790443991	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	c9baca45-79db-4826-96b9-1e8409500a95	sha256:QPYiJ5NhyyJzZUusrnABT9i4atmtBR9P-K8nq9Z9Gho	{"body":{"expiresAtMs":4102876843881,"kind":"issue-agent-token","tenant":"tenant:ac80a855-2677-41ac-8443-1bfb71fa40e6","tokenDigest":"sha256:YjmIOFu_7GEahvwxXjHN8S-NBympwjjkkhG0vohPvO4","workload":"workload:agent"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"c9baca45-79db-4826-96b9-1e8409500a95","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"waH-evdHlydc8bFL8d_xJ2j1TnAxTze2PWy6ordp_J0cdYImP5CjlOCWtj4MO4KhjH2zLSpM81hG6oKlS5s8DQ"},"signedAtMs":4102790443980,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"change":{"key":"sha256:YjmIOFu_7GEahvwxXjHN8S-NBympwjjkkhG0vohPvO4","of":"credential","value":{"credential":"sha256:YjmIOFu_7GEahvwxXjHN8S-NBympwjjkkhG0vohPvO4","expiresAtMs":4102876843881,"kind":"token","tenant":"tenant:ac80a855-2677-41ac-8443-1bfb71fa40e6","workload":"workload:agent"}},"kind":"tenancy"}]
34	sha256:m_XeGz_oM-6Rr08rRtFu5HSy1Ir-P6b0Cg_QWDWr3Fw	4102790444009	t	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	7a2a2e0a-26a5-4365-b3cc-4aa9e865c835	sha256:A71QtsXDbDAYHbRhhzAZh6dU-BN2lFr9xtLPvarS2m0	{"body":{"actionId":"shop.pay","kind":"set-limits","limits":{"approval":{"lifeMs":86400000,"unless":[{"atMost":10,"pointer":"/amount"}]},"constraints":[],"quota":{"calls":9,"periodMs":86400000}},"tenant":"tenant:ac80a855-2677-41ac-8443-1bfb71fa40e6"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"7a2a2e0a-26a5-4365-b3cc-4aa9e865c835","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"UnbAeXlnPArtA7_-un43kRRwKexT4gZFm_N232M0df4guEcTjFXMunPO8s1HVZ4mkEaznnYmnuxg0GCQ861tAw"},"signedAtMs":4102790443999,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"change":{"key":"tenant:ac80a855-2677-41ac-8443-1bfb71fa40e6 shop.pay","of":"limits","value":{"actionId":"shop.pay","limits":{"approval":{"lifeMs":86400000,"unless":[{"atMost":10,"pointer":"/amount"}]},"constraints":[],"quota":{"calls":9,"periodMs":86400000}},"tenant":"tenant:ac80a855-2677-41ac-8443-1bfb71fa40e6"}},"kind":"tenancy"}]
\.
COPY authority.migrations (version, file, applied_at) FROM stdin;
1	001-authority.sql	2027-01-02 12:54:41.99413+00
\.
COPY authority.packages (digest, bundle) FROM stdin;
sha256:9da92b403558efd57c3c4fffe69958ac66e68f9818bd3e03a1fcaa5278e74006	{"capabilities":[{"declaration":{"budget":{"concurrency-max":64,"request/bytes-max":1048576,"response/bytes-max":1048576,"timeout-ms":30000},"capability/id":"pay@peer-pkg:did:key:z6MkuSAwo4HcVYKAeGbDaMqsQTdmGB2SbY61CEBUjRPHvNhb/shop","capability/scope":"peer","component-contract":{"digest":"sha256:KAwoDK4qP38jz-b8FrkVH4vh-jZSRT0yuNGwznDhZZc","path":"contracts/pay.component.json"},"contract":{"digest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","path":"contracts/pay.contract.json"},"effect/refs":["row"],"provider":{"component/id":"shop","execution/kind":"channel"},"replay/window-ms":3600000,"requires/capabilities":[],"schema":"package-capability-declaration.v1","schema/v":1},"description":"","keep":["/do"]}],"description":"","digest":"sha256:9da92b403558efd57c3c4fffe69958ac66e68f9818bd3e03a1fcaa5278e74006","members":{"contracts/pay.component.json":{"component/id":"shop","effects":{"row":{"class":"compensatable","compensation/operation":"undo","scope":"external"}},"provides":[{"capability/ref":"pay@peer-pkg:did:key:z6MkuSAwo4HcVYKAeGbDaMqsQTdmGB2SbY61CEBUjRPHvNhb/shop","contract/digest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s"}],"requires":[],"schema":"middleware-component-contract.v1"},"contracts/pay.contract.json":{"input/schema":{"digest":"sha256:oseZJio848Ge9c3Zg789ErQ6s8QmInCRuQnctwVHOMA","path":"input.json"},"output/schema":{"digest":"sha256:oseZJio848Ge9c3Zg789ErQ6s8QmInCRuQnctwVHOMA","path":"output.json"},"schema":"package-capability-contract.v1","schema/dialect":"https://json-schema.org/draft/2020-12/schema","schema/v":1},"input.json":{"type":"object"},"output.json":{"type":"object"}},"name":"shop","schema":"onceward-package.v1","schema/v":1,"signature":{"alg":"ed25519","value":"DyoZBidYvS3vdCV5YPFlIDP7beJ6jJSQMxzlyZolgAfT0Y95bsmw3nCqEDnUxRBkBxua6hkwiKL__pRF9qoqAA"},"signer":"did:key:z6MkuSAwo4HcVYKAeGbDaMqsQTdmGB2SbY61CEBUjRPHvNhb","version":"1"}
sha256:8e0ca15b4724ef3ef4da5a17b106d6e338eb92eedb0685f8aaacab8e075b3e73	{"capabilities":[{"declaration":{"budget":{"concurrency-max":64,"request/bytes-max":1048576,"response/bytes-max":1048576,"timeout-ms":30000},"capability/id":"look@peer-pkg:did:key:z6MkuSAwo4HcVYKAeGbDaMqsQTdmGB2SbY61CEBUjRPHvNhb/ended","capability/scope":"peer","component-contract":{"digest":"sha256:OjQMTDi_ov5kRUBxwZhpIurOBz_9X14Vildso9b31DI","path":"contracts/look.component.json"},"contract":{"digest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","path":"contracts/look.contract.json"},"effect/refs":[],"provider":{"component/id":"ended","execution/kind":"channel"},"replay/window-ms":3600000,"requires/capabilities":[],"schema":"package-capability-declaration.v1","schema/v":1},"description":"","keep":[]}],"description":"","digest":"sha256:8e0ca15b4724ef3ef4da5a17b106d6e338eb92eedb0685f8aaacab8e075b3e73","members":{"contracts/look.component.json":{"component/id":"ended","effects":{},"provides":[{"capability/ref":"look@peer-pkg:did:key:z6MkuSAwo4HcVYKAeGbDaMqsQTdmGB2SbY61CEBUjRPHvNhb/ended","contract/digest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s"}],"requires":[],"schema":"middleware-component-contract.v1"},"contracts/look.contract.json":{"input/schema":{"digest":"sha256:oseZJio848Ge9c3Zg789ErQ6s8QmInCRuQnctwVHOMA","path":"input.json"},"output/schema":{"digest":"sha256:oseZJio848Ge9c3Zg789ErQ6s8QmInCRuQnctwVHOMA","path":"output.json"},"schema":"package-capability-contract.v1","schema/dialect":"https://json-schema.org/draft/2020-12/schema","schema/v":1},"input.json":{"type":"object"},"output.json":{"type":"object"}},"name":"ended","schema":"onceward-package.v1","schema/v":1,"signature":{"alg":"ed25519","value":"EDsUOKz2YdNTCLEWIYSuzJii1DbfK-xhe6MPFfg9Am01cvTit8BYjr7wyQPolpw7MtTGf6kOvEw60u8o4A9nCQ"},"signer":"did:key:z6MkuSAwo4HcVYKAeGbDaMqsQTdmGB2SbY61CEBUjRPHvNhb","version":"1"}
\.
COPY journal.approvals (id, caller, invocation_id, tenant, workload, request_id, action_id, arguments, state, life_ms, opened_at_ms, expires_at_ms, answered_by, approver, approver_position) FROM stdin;
cc9967c2db4ac54ba3fc835c44384c66cad1af0ce34a51c67d2964be46ff7305	binding tenant:ac80a855-2677-41ac-8443-1bfb71fa40e6	package-invocation:large	tenant:ac80a855-2677-41ac-8443-1bfb71fa40e6	workload:till	request:large	shop.pay	{"amount":50}	pending	86400000	4102790444093	4102876844093	\N	\N	\N
\.
COPY journal.calls (sequence, attempt, issued_at_ms, deadline_ms, protected_until_ms, result_retention_ms, started_at_ms, unknown_at_ms, settled_at_ms, due_at_ms, owner, capability, activation, recovery, state, cause, bytes, attempts, fenced, invocation_id, caller, request_digest, issued_at, deadline, operation, kept_input, output_digest, output) FROM stdin;
2	6658423254209	4102790401524	4102790421524	4102876801541	86400000	4102790401541	\N	4102790401552	4102876801552	be09290f-85bf-4799-b7fe-ebc9d9f0af4e	1	4	compensatable	completed	\N	670	0	f	package-invocation:completed	node node:did:key:z6MkjgsChPGqdfhPmegpgtR4xy2WuPiBiFbZW43H9gZyPxAY	sha256:OnA_Po7YOzfa55mGHHhfzfF2_NCYWUFGzx-G3PtO3Cc	2100-01-05T00:00:01.524Z	2100-01-05T00:00:21.524Z	\N	\N	sha256:Pg2r3nuk7AysfoKtmzdLLFV45dki5jtQ5aEd9o3C9xU	{"large":9007199254740991,"text":"\\u0000 é 🙂"}
3	6658423254211	4102790401566	4102790421566	4102876801577	86400000	4102790401578	4102790401582	\N	9000000000000000	be09290f-85bf-4799-b7fe-ebc9d9f0af4e	1	4	compensatable	unknown	no-outcome	678	1	f	package-invocation:unknown	node node:did:key:z6MkjgsChPGqdfhPmegpgtR4xy2WuPiBiFbZW43H9gZyPxAY	sha256:OQVG8Gm0KBuLy2e6kCKPJepJvi4eOXLIIbucWGbHy0E	2100-01-05T00:00:01.566Z	2100-01-05T00:00:21.566Z	\N	{"/do":"fail"}	\N	\N
4	6658423254213	4102790401604	4102790421604	4102876801615	86400000	4102790401616	4102790401625	4102790422680	4102876822680	be09290f-85bf-4799-b7fe-ebc9d9f0af4e	1	4	compensatable	aborted	\N	694	1	f	package-invocation:aborted	binding package-capability-use:65EpdyZuflDN3X5iBLd1bnURDuGFsRIoDkwSV9E-mcQ	sha256:dms8aWmrQHOsXfEIgdpdqydgS3mXryKPtWHKJu7ja0M	2100-01-05T00:00:01.604Z	2100-01-05T00:00:21.604Z	\N	\N	\N	\N
5	6658423254214	4102790422712	4102790442712	4102876822723	86400000	4102790422723	4102790422727	4102790443775	4102876843775	be09290f-85bf-4799-b7fe-ebc9d9f0af4e	1	4	compensatable	compensated	\N	686	1	f	package-invocation:compensated	node node:did:key:z6MkjgsChPGqdfhPmegpgtR4xy2WuPiBiFbZW43H9gZyPxAY	sha256:fOAM32ZEBiuDyF10r9nmJjHbPTJUDOfg2UFjbWdSyK0	2100-01-05T00:00:22.712Z	2100-01-05T00:00:42.712Z	\N	\N	\N	\N
6	6658423254215	4102790444056	4102790474056	4102876844056	86400000	4102790444058	\N	4102790444064	4102876844064	be09290f-85bf-4799-b7fe-ebc9d9f0af4e	1	4	compensatable	completed	\N	632	0	f	package-invocation:small	binding tenant:ac80a855-2677-41ac-8443-1bfb71fa40e6	sha256:P3NblaiFX6etMGrWa_ucW3Q1QAOVXjWpKGcOGlvcFBs	2100-01-05T00:00:44.056Z	2100-01-05T00:01:14.056Z	\N	\N	sha256:foTL8PenySwDcFhmXWYVL464WAqyU05SyHe8zOucx78	{"amount":5}
7	6658423254216	4102790444158	4102790474158	4102876844162	86400000	4102790444163	\N	\N	4102790474158	be09290f-85bf-4799-b7fe-ebc9d9f0af4e	1	4	compensatable	started	\N	736	0	f	package-invocation:486e54a7-738f-47d1-90f6-ead7403aca36	node node:did:key:z6MkjgsChPGqdfhPmegpgtR4xy2WuPiBiFbZW43H9gZyPxAY	sha256:xTbMIgxpztLvZUP9t370JgRtTQii1b3Xt4qi7Gm1C7w	2100-01-05T00:00:44.158Z	2100-01-05T00:01:14.158Z	\N	{"/do":"hang"}	\N	\N
\.
COPY journal.capabilities (id, capability_id, floor_ms, in_flight, degraded, degraded_at_ms) FROM stdin;
1	pay@peer-pkg:did:key:z6MkuSAwo4HcVYKAeGbDaMqsQTdmGB2SbY61CEBUjRPHvNhb/shop	4102444800333	1	\N	\N
\.
COPY journal.events (call, ordinal, at_ms, kind, note) FROM stdin;
3	1	4102790401582	no-outcome	the provider gave no outcome: told to fail
3	2	4102790401595	queued	no reconciliation operation covers this call
4	3	4102790401625	no-outcome	the provider gave no outcome: told to fail
4	4	4102790422640	queued	no reconciliation operation covers this call
4	5	4102790422680	resolved-aborted	checked (signed by did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV, at position 24 of the authority log)
5	6	4102790422727	no-outcome	the provider gave no outcome: told to fail
5	7	4102790443743	queued	no reconciliation operation covers this call
5	8	4102790443775	resolved-compensated	checked (signed by did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV, at position 25 of the authority log)
\.
COPY journal.evidence (ordinal, tenant, at_ms, lines) FROM stdin;
1	tenant:ac80a855-2677-41ac-8443-1bfb71fa40e6	4102790444072	{"decision":{"decisionDigest":"460e658279c0c3a22740a64bc92eb5e4a8fa5c4069ca73331da9a2bfe70c302a","schemaVersion":"chimpmaera.security/capability-gateway-decision/v1","stage":"GATEWAY","outcome":"ALLOW","catalogueVersion":"1.0.0","catalogueDigest":"6c02982bf7f5e3b858df81d9cb248d78c5d72558ddd43b62f92dd4d86423561e","actionId":"shop.pay","actionVersion":"1.0.0","actionDigest":"9e76efdf629b5315fe006cedde8bb981a38bf8a3c183a7afc46578d5b4c2b5e9","correlationDigest":"3ed92bd06207fdf7bf793ad46a93468fc4f0717572f85cd3268ef11a68d38c58","requestDigest":"7e84cbf0f7a7c92c037058665d66152f8eb8580ab2534e52c877bccceb9cc7bf","ticket":{"activationDigest":"6f593a1af421483738c4d6b6676b884fada4ee76bf77e6e72ddf77b100acd143","policyId":"policy:ac80a855-2677-41ac-8443-1bfb71fa40e6","policyVersion":"1.0.0","policyDigest":"01b82d3674612da7066eef88ff857d0697ec4193e1821b2f29baf3843612bee3","tenant":"tenant:ac80a855-2677-41ac-8443-1bfb71fa40e6","correlationDigest":"3ed92bd06207fdf7bf793ad46a93468fc4f0717572f85cd3268ef11a68d38c58","requestId":"request:small","requestDigest":"7e84cbf0f7a7c92c037058665d66152f8eb8580ab2534e52c877bccceb9cc7bf","evidenceSink":{"type":"JOURNAL","sinkId":"evidence:journal"},"request":{"amount":5},"catalogueVersion":"1.0.0","catalogueDigest":"6c02982bf7f5e3b858df81d9cb248d78c5d72558ddd43b62f92dd4d86423561e","actionId":"shop.pay","actionVersion":"1.0.0","actionDigest":"9e76efdf629b5315fe006cedde8bb981a38bf8a3c183a7afc46578d5b4c2b5e9"},"issues":[]},"receipt":{"receiptDigest":"026d5af66ce5f14e00fc0209adfaf9ea54d210ff55c91745b8b8bcdf4686a663","schemaVersion":"chimpmaera.security/capability-broker-receipt/v1","stage":"BROKER","outcome":"EXECUTED","catalogueVersion":"1.0.0","catalogueDigest":"6c02982bf7f5e3b858df81d9cb248d78c5d72558ddd43b62f92dd4d86423561e","actionId":"shop.pay","actionVersion":"1.0.0","actionDigest":"9e76efdf629b5315fe006cedde8bb981a38bf8a3c183a7afc46578d5b4c2b5e9","correlationDigest":"3ed92bd06207fdf7bf793ad46a93468fc4f0717572f85cd3268ef11a68d38c58","requestDigest":"7e84cbf0f7a7c92c037058665d66152f8eb8580ab2534e52c877bccceb9cc7bf","responseDigest":"7e84cbf0f7a7c92c037058665d66152f8eb8580ab2534e52c877bccceb9cc7bf","response":{"amount":5},"effectCount":1,"effectState":"CONFIRMED_ONE","issues":[]},"atMs":4102790444071,"tenant":"tenant:ac80a855-2677-41ac-8443-1bfb71fa40e6","workload":"workload:till","user":"user:till","requestId":"request:small"}\n
2	tenant:ac80a855-2677-41ac-8443-1bfb71fa40e6	4102790444098	{"decision":{"decisionDigest":"857db468d235f6ea9b0e6250aacbde2996f3020073fffde534ff07b11a0bcad3","schemaVersion":"chimpmaera.security/capability-gateway-decision/v1","stage":"GATEWAY","outcome":"ALLOW","catalogueVersion":"1.0.0","catalogueDigest":"6c02982bf7f5e3b858df81d9cb248d78c5d72558ddd43b62f92dd4d86423561e","actionId":"shop.pay","actionVersion":"1.0.0","actionDigest":"9e76efdf629b5315fe006cedde8bb981a38bf8a3c183a7afc46578d5b4c2b5e9","correlationDigest":"4adb1cbb6b2ee19d7adaa192e3dc01ade358d3134b7ad3fb29c9c6767a22b825","requestDigest":"0b8895843d28a813c0a0552270feec179fa3d49d5ffca9ed450c81983c60da61","ticket":{"activationDigest":"6f593a1af421483738c4d6b6676b884fada4ee76bf77e6e72ddf77b100acd143","policyId":"policy:ac80a855-2677-41ac-8443-1bfb71fa40e6","policyVersion":"1.0.0","policyDigest":"01b82d3674612da7066eef88ff857d0697ec4193e1821b2f29baf3843612bee3","tenant":"tenant:ac80a855-2677-41ac-8443-1bfb71fa40e6","correlationDigest":"4adb1cbb6b2ee19d7adaa192e3dc01ade358d3134b7ad3fb29c9c6767a22b825","requestId":"request:large","requestDigest":"0b8895843d28a813c0a0552270feec179fa3d49d5ffca9ed450c81983c60da61","evidenceSink":{"type":"JOURNAL","sinkId":"evidence:journal"},"request":{"amount":50},"catalogueVersion":"1.0.0","catalogueDigest":"6c02982bf7f5e3b858df81d9cb248d78c5d72558ddd43b62f92dd4d86423561e","actionId":"shop.pay","actionVersion":"1.0.0","actionDigest":"9e76efdf629b5315fe006cedde8bb981a38bf8a3c183a7afc46578d5b4c2b5e9"},"issues":[]},"atMs":4102790444098,"tenant":"tenant:ac80a855-2677-41ac-8443-1bfb71fa40e6","workload":"workload:till","user":"user:till","requestId":"request:large"}\n
\.
COPY journal.evidence_shares (tenant, bytes) FROM stdin;
tenant:ac80a855-2677-41ac-8443-1bfb71fa40e6	4005
\.
COPY journal.leases (owner, expires_at) FROM stdin;
be09290f-85bf-4799-b7fe-ebc9d9f0af4e	2027-01-02 12:55:02.805196+00
17d0a92b-a723-4f10-8772-f01d1c629154	2027-01-02 12:55:03.063561+00
\.
COPY journal.marks (invocation_id, caller, echoes, at_ms, twin) FROM stdin;
package-invocation:small	binding tenant:ac80a855-2677-41ac-8443-1bfb71fa40e6	{"workload":"workload:till","catalogueVersion":"1.0.0","catalogueDigest":"6c02982bf7f5e3b858df81d9cb248d78c5d72558ddd43b62f92dd4d86423561e","actionId":"shop.pay","actionVersion":"1.0.0","actionDigest":"9e76efdf629b5315fe006cedde8bb981a38bf8a3c183a7afc46578d5b4c2b5e9","correlationDigest":"3ed92bd06207fdf7bf793ad46a93468fc4f0717572f85cd3268ef11a68d38c58","requestDigest":"7e84cbf0f7a7c92c037058665d66152f8eb8580ab2534e52c877bccceb9cc7bf"}	4102790444059	\N
\.
COPY journal.migrations (version, file, applied_at) FROM stdin;
1	001-tables.sql	2027-01-02 12:54:41.765207+00
2	002-commit.sql	2027-01-02 12:54:41.765207+00
3	003-clean-up.sql	2027-01-02 12:54:41.765207+00
4	004-gateway.sql	2027-01-02 12:54:41.765207+00
\.
COPY journal.refusals (ordinal, caller, refusal) FROM stdin;
1	did:key:z6MkqxjSePMVF39WtAHCH9f6iv7AoiBCigk3dYD4An3vVwKw	{"$typeName":"onceward.v1.RefusalRecord","atMs":4102790401523,"caller":"did:key:z6MkqxjSePMVF39WtAHCH9f6iv7AoiBCigk3dYD4An3vVwKw","capabilityId":"pay@peer-pkg:did:key:z6MkuSAwo4HcVYKAeGbDaMqsQTdmGB2SbY61CEBUjRPHvNhb/shop","invocationId":"package-invocation:9be26885-77bb-49f6-b2dc-1a196fd3be74","code":"grant-revoked-or-expired","detail":"the grant was withdrawn","count":1}
\.
COPY journal.reservations (invocation_id, caller, token, owner, expires_at) FROM stdin;
held	binding tenant:ac80a855-2677-41ac-8443-1bfb71fa40e6	b11f9b7e-c0c0-45d5-b93a-904317b23cea	be09290f-85bf-4799-b7fe-ebc9d9f0af4e	2027-01-02 13:04:45.414873+00
\.
COPY journal.retired (sequence, capability, caller, invocation_id, request_digest, activation, state, started_at_ms, settled_at_ms) FROM stdin;
1	1	node node:did:key:z6MkjgsChPGqdfhPmegpgtR4xy2WuPiBiFbZW43H9gZyPxAY	package-invocation:43905d01-a166-4c40-a0a1-bd4e6ce913d1	sha256:N79gIX8hM2eECdVdDYZZ2v4KOkXofB2PSlWHUHfMAoI	4	completed	4102444800398	4102444800414
\.
COPY journal.spends (quota, ordinal, lapses_at_ms) FROM stdin;
tenant:ac80a855-2677-41ac-8443-1bfb71fa40e6 shop.pay	1	4102876844059
\.
COPY journal.tallies (writer, batches, written_at) FROM stdin;
d05df086-483b-4bfb-9a4e-7212faae6d9b	7	2027-01-02 12:54:45.448352+00
\.
COPY journal.totals (records, record_bytes, result_bytes) FROM stdin;
6	4096	62
\.
COPY journal.twins (digest, invocation_id, caller, due_at_ms) FROM stdin;
digest	twin	binding tenant:ac80a855-2677-41ac-8443-1bfb71fa40e6	4102791044134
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
