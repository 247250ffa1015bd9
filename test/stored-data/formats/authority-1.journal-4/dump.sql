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
2027-01-02 11:30:42.111658+00
\.
COPY authority.head ("position", fence, origin, timeline, closed, era, floor_ms) FROM stdin;
34	34	7726171311357604251 16384 726	00000001	\N	1798889445960	4102790402476
\.
COPY authority.log ("position", hash, recorded_at_ms, fences, signer, act_id, act_digest, act, changes) FROM stdin;
1	sha256:9JtptsmZQ6ypX94BALbr1FBfBp1wxT70ziVc_mCBPgo	1798889442535	t	did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e	49b55748-c102-444b-a586-6cf6bce179bb	sha256:QcGNnP-9-bUh8TByUQ1ERz0ZR1xX8vBUwBtUW8Xg23A	{"body":{"binding":{"node":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","operator":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV","signature":{"alg":"ed25519","value":"x8hRYGHMptsUtO7si6HlsD_6c_6R81DZs2Awj5qXr9b0Gs60ZaAm_4hmimxgX_30GOXNSL3FvC9W5O5UGRvGAw"}},"kind":"genesis","recovery":"did:key:z6MknV9mN7auEPqSnGVmdfW1dHMPfVUJxyoLDpw6PyKaBVi8","services":{"admission":"did:key:z6MkikJUjt3cSKyDTdB7TZpd5syfHZXtJ4u9r4oStKgMiwSS","gateway":"did:key:z6Mku2QsK46JzTtjDxZziBieu2ZHsPYWhxkuCVEusHsnUAL7","journal":"did:key:z6MkfNTxVwbor7tDiC6Kv5Lf2hNLhmzgaUV9E7jrcwGBKnaV","lifecycle":"did:key:z6MkhFcKuRw7EGtrCAD3wqLjSZHM5iWkaGCNodvgExgkLDqm","reconciler":"did:key:z6MkutUvw53r9UvPmfYcZhq3hej1ovC8hCnRS6yPqQpMLLdB"}},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"49b55748-c102-444b-a586-6cf6bce179bb","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"AsWYWPGvx301wDzgfLTPJ-nE_AXHCnVZ728YRe-0o3zSmOUyoksLFc7gp3V42-zTS1qxExOLrGBqGUDUzz80DQ"},"signedAtMs":0,"signer":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e"}	[{"key":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","kind":"role","role":{"kind":"node"}},{"key":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV","kind":"role","role":{"kind":"operator"}},{"key":"did:key:z6MknV9mN7auEPqSnGVmdfW1dHMPfVUJxyoLDpw6PyKaBVi8","kind":"role","role":{"kind":"recovery"}},{"key":"did:key:z6MkikJUjt3cSKyDTdB7TZpd5syfHZXtJ4u9r4oStKgMiwSS","kind":"role","role":{"kind":"service","service":"admission"}},{"key":"did:key:z6MkfNTxVwbor7tDiC6Kv5Lf2hNLhmzgaUV9E7jrcwGBKnaV","kind":"role","role":{"kind":"service","service":"journal"}},{"key":"did:key:z6MkhFcKuRw7EGtrCAD3wqLjSZHM5iWkaGCNodvgExgkLDqm","kind":"role","role":{"kind":"service","service":"lifecycle"}},{"key":"did:key:z6MkutUvw53r9UvPmfYcZhq3hej1ovC8hCnRS6yPqQpMLLdB","kind":"role","role":{"kind":"service","service":"reconciler"}},{"key":"did:key:z6Mku2QsK46JzTtjDxZziBieu2ZHsPYWhxkuCVEusHsnUAL7","kind":"role","role":{"kind":"service","service":"gateway"}},{"host":{"node":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","services":{"admission":"did:key:z6MkikJUjt3cSKyDTdB7TZpd5syfHZXtJ4u9r4oStKgMiwSS","gateway":"did:key:z6Mku2QsK46JzTtjDxZziBieu2ZHsPYWhxkuCVEusHsnUAL7","journal":"did:key:z6MkfNTxVwbor7tDiC6Kv5Lf2hNLhmzgaUV9E7jrcwGBKnaV","lifecycle":"did:key:z6MkhFcKuRw7EGtrCAD3wqLjSZHM5iWkaGCNodvgExgkLDqm","reconciler":"did:key:z6MkutUvw53r9UvPmfYcZhq3hej1ovC8hCnRS6yPqQpMLLdB"}},"kind":"host"},{"key":"did:key:z6MknV9mN7auEPqSnGVmdfW1dHMPfVUJxyoLDpw6PyKaBVi8","kind":"recovery"},{"key":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV","kind":"operator"}]
2	sha256:Hc1jS_VN9z35nusdTlgD3XOKKJEj807Zy4IvIE38JFE	4102444800449	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	712b4535-0c5e-4850-a446-173996b45635	sha256:s_q76I9bH4oB7vMxDhjAL43_zphkWljdcSKwneH4RtI	{"body":{"key":"did:key:z6Mkv8koBQksik9KSCcm22oPLJW1m4ax4PtazQrXoj6Q7Nqa","kind":"trust-signer","name":"author"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"712b4535-0c5e-4850-a446-173996b45635","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"O1QKA8HOnDKpIEOu7zd8OEHgLBWZSaLXoLcmo4fqzu6ZeS6DJFP72Ba4fA057fuohMJ2QSSAGjul8RL3KxgVBQ"},"signedAtMs":4102444800347,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6Mkv8koBQksik9KSCcm22oPLJW1m4ax4PtazQrXoj6Q7Nqa","kind":"role","role":{"kind":"signer"}},{"kind":"signer","signer":{"key":"did:key:z6Mkv8koBQksik9KSCcm22oPLJW1m4ax4PtazQrXoj6Q7Nqa","name":"author","trusted":true}}]
3	sha256:pbpYo4uEY6CwLnbKIFyuCy86KNYAiRoZ0aoeIzlxd4I	4102444800495	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	0b92f6d7-56f8-4e72-b296-4696b47d6884	sha256:pR8CxTBnXVxEgRalAvR_CKnTtL0xyP3FI_qpuK7Tc1o	{"body":{"kind":"import-package","packageDigest":"sha256:2e4a04bba4085e1798c14ac77b5827328776968cba4ad368769210a469d108f8"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"0b92f6d7-56f8-4e72-b296-4696b47d6884","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"gHwgsnbjGziVJr1b6ghz3wNMMVFSLLV2soVR0CBvx_jBdNms5ZDuNuo9uUvI69LG7KXs-_0JJVZY29alZu-PAw"},"signedAtMs":4102444800476,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"kind":"imported","summary":{"capabilities":[{"budget":{"concurrencyMax":64,"requestBytesMax":1048576,"responseBytesMax":1048576,"timeoutMs":30000},"componentId":"shop","contract":{"digest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","path":"contracts/pay.contract.json"},"description":"","effects":{"row":{"class":"compensatable","compensation/operation":"undo","scope":"external"}},"id":"pay@peer-pkg:did:key:z6Mkv8koBQksik9KSCcm22oPLJW1m4ax4PtazQrXoj6Q7Nqa/shop","keptInput":["/do"],"name":"pay","recovery":"compensatable","replayWindowMs":3600000,"requiredBase":[],"scope":"peer"}],"components":[{"id":"shop","kind":"channel","requires":[]}],"description":"","digest":"sha256:2e4a04bba4085e1798c14ac77b5827328776968cba4ad368769210a469d108f8","name":"shop","signer":"did:key:z6Mkv8koBQksik9KSCcm22oPLJW1m4ax4PtazQrXoj6Q7Nqa","version":"1"}}]
4	sha256:aFQ3uvbQHMuzKWGwq1sCi0SZ0lUEugP6Sli1bYhVr8Y	4102444800560	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	64855324-a3f8-4f08-bebc-62b310dbfa70	sha256:_nU4jxrflqogArtAsMMVzJBAtoWPqn8YG_58cTEv82Q	{"body":{"kind":"activate","plan":{"base":{},"components":{"shop":{"address":"http://127.0.0.1:31132","key":"did:key:z6MkmvetNC3wLY9f7BQkYwiYgeFs78njFbSgRa6GWGTepoKr"}},"edges":[],"expectedGeneration":0,"packageDigest":"sha256:2e4a04bba4085e1798c14ac77b5827328776968cba4ad368769210a469d108f8","reapprove":[]}},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"64855324-a3f8-4f08-bebc-62b310dbfa70","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"7C1usRQ2GEYToQwXYBARurclfgR5ja8HO2NnOHtEFIAlzpSb93Kdf4XfeuGw18hMsvAdr9gBC7MJM19m5-ZjCw"},"signedAtMs":4102444800555,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"activation":{"base":{},"componentKeys":{"shop":"did:key:z6MkmvetNC3wLY9f7BQkYwiYgeFs78njFbSgRa6GWGTepoKr"},"edges":[],"generation":1,"planPosition":4},"kind":"activated","packageDigest":"sha256:2e4a04bba4085e1798c14ac77b5827328776968cba4ad368769210a469d108f8"},{"key":"did:key:z6MkmvetNC3wLY9f7BQkYwiYgeFs78njFbSgRa6GWGTepoKr","kind":"role","role":{"componentId":"shop","kind":"component","package":"did:key:z6Mkv8koBQksik9KSCcm22oPLJW1m4ax4PtazQrXoj6Q7Nqa/shop"}},{"binding":{"address":"http://127.0.0.1:31132","key":"did:key:z6MkmvetNC3wLY9f7BQkYwiYgeFs78njFbSgRa6GWGTepoKr"},"kind":"component","named":"did:key:z6MkmvetNC3wLY9f7BQkYwiYgeFs78njFbSgRa6GWGTepoKr"}]
5	sha256:BYVivW-Nivlwj_VN6BUHIEEaoyaQXnl_BwxlnU1Y9MY	4102444800581	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	c632ebc7-7f91-4dcf-b3f2-e0c87efa7566	sha256:VsAjzK2S_QCm7ZKHipzyeZDj6KKqG7VIxv2YDIBlBQ0	{"body":{"kind":"issue-passports","passports":[{"passport":{"capability_id":"pay@peer-pkg:did:key:z6Mkv8koBQksik9KSCcm22oPLJW1m4ax4PtazQrXoj6Q7Nqa/shop","expires_at":"2100-01-31T00:00:00.573Z","issued_at":"2100-01-01T00:00:00.573Z","issuer/node_id":"node:did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","issuer/participant_id":"participant:did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV","node_id":"node:did:key:z6MkjgsChPGqdfhPmegpgtR4xy2WuPiBiFbZW43H9gZyPxAY","passport_id":"passport:capability:01393175-45d4-41ea-9d40-3aa371d2d6e3","revocation_ref":null,"schema":"capability-passport.v1","scope":{"contract/digest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s"},"signature":{"alg":"ed25519","value":"wGlM5fKt0AUpozlVM3CUiSCtBnxq2CRn9pH6t73spWJ3Eh4QnVO1ayZ5DMaD9i36yacIkD0uizhUFng1qiKWAQ"}}}]},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"c632ebc7-7f91-4dcf-b3f2-e0c87efa7566","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"SgzlTA-LHlTrjEhE1dn8JOL46jRlxcwuIRix-87vvTnMa0hoLcDkuVBUqbYH43Itooe9t3rIQITZKWtrte27Cg"},"signedAtMs":4102444800573,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6MkjgsChPGqdfhPmegpgtR4xy2WuPiBiFbZW43H9gZyPxAY","kind":"role","role":{"kind":"peer"}},{"kind":"passport","passport":{"capabilityId":"pay@peer-pkg:did:key:z6Mkv8koBQksik9KSCcm22oPLJW1m4ax4PtazQrXoj6Q7Nqa/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","digest":"sha256:mtzYLmpLJa6AcUw0HwsAD09Q6wxdq4iIOPTGWWrPIPw","expiresAtMs":4105036800573,"holder":"did:key:z6MkjgsChPGqdfhPmegpgtR4xy2WuPiBiFbZW43H9gZyPxAY","id":"passport:capability:01393175-45d4-41ea-9d40-3aa371d2d6e3"}}]
6	sha256:Frzj_nEYCq3uaBPVkKoxZDq7SInuo_-gduukoiraAok	4102444800806	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	3219375a-5e2c-4fb8-af41-4a74a75bca26	sha256:TRTfDu-9SZd1CEOe1NFXI7OTHPLthxu3pP3o2sHqcXA	{"body":{"kind":"issue-passports","passports":[{"passport":{"capability_id":"pay@peer-pkg:did:key:z6Mkv8koBQksik9KSCcm22oPLJW1m4ax4PtazQrXoj6Q7Nqa/shop","expires_at":"2100-01-01T00:01:00.787Z","issued_at":"2100-01-01T00:00:00.787Z","issuer/node_id":"node:did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","issuer/participant_id":"participant:did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV","node_id":"node:did:key:z6MktGphJnNBb2L27gsfKgsJuiKnTzsR4i5Bt9eEcYkJc4Nj","passport_id":"passport:capability:93fe2f6b-9958-45d4-a3f5-31c1f55bd2aa","revocation_ref":null,"schema":"capability-passport.v1","scope":{"contract/digest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s"},"signature":{"alg":"ed25519","value":"1iM9aPCn3fLO1zRVVI7JoxyqE1BBMkNcs-2bsx_6cI7ieSzQhsHOYamfn5NOHJzJPlsawWURczYJzxU4XPAuCw"}}}]},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"3219375a-5e2c-4fb8-af41-4a74a75bca26","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"nZ9A9pgEgOJRbWBhwbeDgoBfItoZGvtMjjLbC7oJA7oLTXx5wpGjaubQK_rCTVYiQ3AE6BuZzYTcTk2KOZsQAg"},"signedAtMs":4102444800787,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6MktGphJnNBb2L27gsfKgsJuiKnTzsR4i5Bt9eEcYkJc4Nj","kind":"role","role":{"kind":"peer"}},{"kind":"passport","passport":{"capabilityId":"pay@peer-pkg:did:key:z6Mkv8koBQksik9KSCcm22oPLJW1m4ax4PtazQrXoj6Q7Nqa/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","digest":"sha256:kWWYzAS5545y1qUGkEGxAHs35dKo2dH5ICr8sFk6sN4","expiresAtMs":4102444860787,"holder":"did:key:z6MktGphJnNBb2L27gsfKgsJuiKnTzsR4i5Bt9eEcYkJc4Nj","id":"passport:capability:93fe2f6b-9958-45d4-a3f5-31c1f55bd2aa"}}]
7	sha256:x0Qa0SF08pPXAS54G_zrxg-mpfr6GCgjhTA7WWncWVs	4102444800825	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	85092f81-aadf-41dd-b696-10a29b9376a6	sha256:7MXi24mj3zWvA1Y1uDv1nMGIti1BnFc00w9z4ZzraFs	{"body":{"capabilityId":"pay@peer-pkg:did:key:z6Mkv8koBQksik9KSCcm22oPLJW1m4ax4PtazQrXoj6Q7Nqa/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","expiresAtMs":4102444860818,"holder":"did:key:z6Mkk6kWkCh1kxEYhbnSKxjdpEMWn1RHcWhZMdeE1Sw8zqXW","kind":"approve-use","scope":{}},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"85092f81-aadf-41dd-b696-10a29b9376a6","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"4DilQ22vIJfRff7asXma4kc2k_saZednNuJoUQivZbNiQUsxDc9f6QzcxDF7OYGJ2pdgDnSPYHXSNoPgyYr5DA"},"signedAtMs":4102444800818,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6Mkk6kWkCh1kxEYhbnSKxjdpEMWn1RHcWhZMdeE1Sw8zqXW","kind":"role","role":{"kind":"holder"}},{"kind":"use","use":{"capabilityId":"pay@peer-pkg:did:key:z6Mkv8koBQksik9KSCcm22oPLJW1m4ax4PtazQrXoj6Q7Nqa/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","expiresAtMs":4102444860818,"generation":1,"holder":"did:key:z6Mkk6kWkCh1kxEYhbnSKxjdpEMWn1RHcWhZMdeE1Sw8zqXW","position":7,"ref":"package-capability-use:OxuCRw4Lko78uarF-Dmn0CTgt58eWRMmD3E9_G6k0Fc","scope":{},"signedAtMs":4102444800818}}]
8	sha256:tyPJT73Z5nwg_1VNZduS5jAiu2hRPZ9e7HsNizeoS1A	4102790401532	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	f6695d2e-71d5-47c7-9a91-9843be8ced19	sha256:MR9rAOEB0FDNDAA6FOb52wmORMiOUjm7uDH5RKPprmw	{"body":{"key":"did:key:z6MknsuHB9GL3kWad85yGGPMM6YguCF5xDWJPXe7p1LaDnKr","kind":"enrol-staff","name":"sam","rights":["view"]},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"f6695d2e-71d5-47c7-9a91-9843be8ced19","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"WPszHG5_pE26_jwhX0A0F0rk5LiOFVB7bYizNsIw6s8iWx3kevcJWBTj2ZFD7KuTQHsclcKIjx2zLY5mCPm-BQ"},"signedAtMs":4102790401528,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6MknsuHB9GL3kWad85yGGPMM6YguCF5xDWJPXe7p1LaDnKr","kind":"role","role":{"kind":"staff"}},{"kind":"staff","staff":{"key":"did:key:z6MknsuHB9GL3kWad85yGGPMM6YguCF5xDWJPXe7p1LaDnKr","name":"sam","rights":["view"]}}]
9	sha256:RrXOIepe8jC9BoQRQXkWkKhKPxiMl5yiB3Q6mPlHJP0	4102790401542	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	709a4f77-f2ef-4767-97f0-6854a4b8b5f7	sha256:1zOuHD0FmNapT7CEqx6_dShRzYRuV6HlEbyunXWuRD0	{"body":{"key":"did:key:z6MkuE7L5S7P2Hf9wEGUAPqCEC1ZPzyJFZSMNoQEaWB3Zqkk","kind":"enrol-staff","name":"former","rights":["view"]},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"709a4f77-f2ef-4767-97f0-6854a4b8b5f7","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"Kd0e0SFya9ab_O--tnmTTmoslZUa-F3lrla6gt0QNXRlWyyuQMdz7hatuNCAJf-W5Ud1jhFNLAkzSLdvHz2vAw"},"signedAtMs":4102790401538,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6MkuE7L5S7P2Hf9wEGUAPqCEC1ZPzyJFZSMNoQEaWB3Zqkk","kind":"role","role":{"kind":"staff"}},{"kind":"staff","staff":{"key":"did:key:z6MkuE7L5S7P2Hf9wEGUAPqCEC1ZPzyJFZSMNoQEaWB3Zqkk","name":"former","rights":["view"]}}]
10	sha256:pFFxXAI8lp_n1qF5brNB_mZ5Zv60k3-xOOZ6D_pS_dM	4102790401628	t	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	d8868aa7-e8ea-4fe5-b039-dd335bd09814	sha256:IWNICYq2jHyjIRBK14wFFsshSncV4a_hggQ0CQoumw0	{"body":{"key":"did:key:z6MkuE7L5S7P2Hf9wEGUAPqCEC1ZPzyJFZSMNoQEaWB3Zqkk","kind":"remove-staff"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"d8868aa7-e8ea-4fe5-b039-dd335bd09814","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"jkGfz5afk1qxnQRTLTpMSOswp5zxjgRhyAAlr0k1aJRFbB9TcZg4W80SdK54oqVE28Glb213MwXGyBBzC4USCA"},"signedAtMs":4102790401558,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6MkuE7L5S7P2Hf9wEGUAPqCEC1ZPzyJFZSMNoQEaWB3Zqkk","kind":"staff-removed"}]
11	sha256:e4niDS_AkrgV6tKZh48cwj_s1AFFR5puQdMShChJozk	4102790401643	t	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	0ff5a0c2-8c93-435f-b5c1-77924c85db53	sha256:2EumtMKCojWbMAIeBiszb63IYLO8elfst_gaBfOA5Sw	{"body":{"kind":"enter-safe-mode"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"0ff5a0c2-8c93-435f-b5c1-77924c85db53","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"_sNNY2NMcAhqEr72VEqKhalSkYUrunUO9Dd_6T1uu970yZ6KohcQ2sT3fgmh-brgT3D_X9Ms0y7Fs-RD3n7zCA"},"signedAtMs":4102790401638,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"kind":"safe-mode","on":true}]
12	sha256:XCEjCrN4iteJljuWTBGwKZK-idXoyaKhX5QlVw9WJes	4102790401684	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	fc5bba10-71e6-450d-ac05-3be387660239	sha256:912SgtqzWHqyA2wBslu_dL0m1C6pCC2LpAohYvtcX7Q	{"body":{"kind":"exit-safe-mode"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"fc5bba10-71e6-450d-ac05-3be387660239","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"7ClxCsr3o7MYfLRKGKyndLRPtlCT12vzOwv113PtVCJHkS_8nEqEMzNFBQbk5-_FkOoFf83jDsxN_21rgGp1Bw"},"signedAtMs":4102790401649,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"kind":"safe-mode","on":false}]
13	sha256:_oEFym2wlcjEAQY2mbgkos1feCmxaIfSmkg65Ga8uz0	4102790401708	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	5d25b9e5-fd43-4bab-8d1c-a4e67d049be1	sha256:E2JbxsRjFDBdFx6Z6na5oLCDNWSTgJu938502S1-RSc	{"body":{"kind":"import-package","packageDigest":"sha256:d9e580374f83a15cd9d3ae05483cdd55d1903e4a21a24554dc2136293e73dcd8"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"5d25b9e5-fd43-4bab-8d1c-a4e67d049be1","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"zufPEZ0LfZRHtxiBVwVyeq2oYqpBTgKCrVEE_EwVgdTu5_erRkhfwesKbJTu2XRKKv8R-7bBxFmYiBsVDjdGBA"},"signedAtMs":4102790401699,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"kind":"imported","summary":{"capabilities":[{"budget":{"concurrencyMax":64,"requestBytesMax":1048576,"responseBytesMax":1048576,"timeoutMs":30000},"componentId":"ended","contract":{"digest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","path":"contracts/look.contract.json"},"description":"","effects":{},"id":"look@peer-pkg:did:key:z6Mkv8koBQksik9KSCcm22oPLJW1m4ax4PtazQrXoj6Q7Nqa/ended","keptInput":[],"name":"look","recovery":"read-only","replayWindowMs":3600000,"requiredBase":[],"scope":"peer"}],"components":[{"id":"ended","kind":"channel","requires":[]}],"description":"","digest":"sha256:d9e580374f83a15cd9d3ae05483cdd55d1903e4a21a24554dc2136293e73dcd8","name":"ended","signer":"did:key:z6Mkv8koBQksik9KSCcm22oPLJW1m4ax4PtazQrXoj6Q7Nqa","version":"1"}}]
14	sha256:1RP1H4ESN0Hl57BBF2pfo-qTcg9mDP6WQSHXtDbA9Fo	4102790401842	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	8ea7fbf4-0b01-453c-9dd9-c3350ae7ce84	sha256:C5LQUjGs0DKVPQjt05U2vXyVVcxqqdKKxul6GLDVa_s	{"body":{"kind":"activate","plan":{"base":{},"components":{"ended":{"address":"http://127.0.0.1:13610","key":"did:key:z6MkodoSkXrrRe3LHXj2Astik1zU2YJEQEmkJz3G1n2rv2b6"}},"edges":[],"expectedGeneration":0,"packageDigest":"sha256:d9e580374f83a15cd9d3ae05483cdd55d1903e4a21a24554dc2136293e73dcd8","reapprove":[]}},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"8ea7fbf4-0b01-453c-9dd9-c3350ae7ce84","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"EY3cmecvYP_jr_A4dBTqXeiisyuytFGvhwYB5Y4zw21vWJUvV9xSap0OVpDimS57e4SngS2dYUDdQZrYagQUBQ"},"signedAtMs":4102790401796,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"activation":{"base":{},"componentKeys":{"ended":"did:key:z6MkodoSkXrrRe3LHXj2Astik1zU2YJEQEmkJz3G1n2rv2b6"},"edges":[],"generation":1,"planPosition":14},"kind":"activated","packageDigest":"sha256:d9e580374f83a15cd9d3ae05483cdd55d1903e4a21a24554dc2136293e73dcd8"},{"key":"did:key:z6MkodoSkXrrRe3LHXj2Astik1zU2YJEQEmkJz3G1n2rv2b6","kind":"role","role":{"componentId":"ended","kind":"component","package":"did:key:z6Mkv8koBQksik9KSCcm22oPLJW1m4ax4PtazQrXoj6Q7Nqa/ended"}},{"binding":{"address":"http://127.0.0.1:13610","key":"did:key:z6MkodoSkXrrRe3LHXj2Astik1zU2YJEQEmkJz3G1n2rv2b6"},"kind":"component","named":"did:key:z6MkodoSkXrrRe3LHXj2Astik1zU2YJEQEmkJz3G1n2rv2b6"}]
15	sha256:JRWO5x9wUbFz7_y3F3ORnzRvVw8t8VxWqZ8LuYxAD_U	4102790401882	t	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	9cdd95f3-f308-4b62-b9f8-c7a699693f70	sha256:0kz319hNn99y9ecQjeZmenxfnggy67gpjZUtP17t4qU	{"body":{"kind":"deactivate","package":"did:key:z6Mkv8koBQksik9KSCcm22oPLJW1m4ax4PtazQrXoj6Q7Nqa/ended"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"9cdd95f3-f308-4b62-b9f8-c7a699693f70","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"2ODWMMA5c1YTZGDyVZnqA0avsLT-xuTT6cnwzXkCCu2R5EQGGSawWGhqwh2SDczyJFMEWt1sckCckpOK2zj1BA"},"signedAtMs":4102790401847,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"kind":"deactivated","package":"did:key:z6Mkv8koBQksik9KSCcm22oPLJW1m4ax4PtazQrXoj6Q7Nqa/ended"}]
16	sha256:nS3h-1g0_pZmwvqfU9sYUiFgDmPWkREzNnbCqPlUGzA	4102790401938	t	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	a0cc8dcf-0c93-4ded-b14e-005d3ee5c63c	sha256:wgfu93CwD8ns5nJUrtiw3yN_TGIP51q0xMOxRUG34ao	{"body":{"kind":"revoke-package","packageDigest":"sha256:d9e580374f83a15cd9d3ae05483cdd55d1903e4a21a24554dc2136293e73dcd8"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"a0cc8dcf-0c93-4ded-b14e-005d3ee5c63c","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"HMPlvZc20HdlpGlTTYv9vGJ0OHwsrlwcgFQJRM7WF3SRQxlhJ02oKU89Bi7ILKAP_gFstWJK3mmKfYdApfVhAg"},"signedAtMs":4102790401896,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"kind":"deactivated","package":"did:key:z6Mkv8koBQksik9KSCcm22oPLJW1m4ax4PtazQrXoj6Q7Nqa/ended"},{"kind":"revoked","packageDigest":"sha256:d9e580374f83a15cd9d3ae05483cdd55d1903e4a21a24554dc2136293e73dcd8","tombstones":["look@peer-pkg:did:key:z6Mkv8koBQksik9KSCcm22oPLJW1m4ax4PtazQrXoj6Q7Nqa/ended"]}]
17	sha256:atazF5ADdyQKU_p1MuhSioOlG6CpjmxILRYgOUrIoUk	4102790402050	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	eaa6d771-8e6b-452e-9640-9a6c3c0dc446	sha256:Muh7UifytnO9G3Ee3JGen3TSJgC6CQcRHQDHIeyk54Y	{"body":{"capabilityId":"pay@peer-pkg:did:key:z6Mkv8koBQksik9KSCcm22oPLJW1m4ax4PtazQrXoj6Q7Nqa/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","expiresAtMs":4102963201982,"holder":"did:key:z6MkuQNH9qRqPaQ3dtwiR1y3D6St2jGqLZiHoqbRRHQpST57","kind":"approve-use","scope":{}},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"eaa6d771-8e6b-452e-9640-9a6c3c0dc446","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"qZ0VKQLELuh0JMjsEgQmOkEnvAejMe-_FkhKfIsgsO7gZnTkcThAnt3kyuZKGAtPFatcyURdbQd3TLc8A89mAg"},"signedAtMs":4102790401982,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6MkuQNH9qRqPaQ3dtwiR1y3D6St2jGqLZiHoqbRRHQpST57","kind":"role","role":{"kind":"holder"}},{"kind":"use-forgotten","ref":"package-capability-use:OxuCRw4Lko78uarF-Dmn0CTgt58eWRMmD3E9_G6k0Fc"},{"capabilityId":"pay@peer-pkg:did:key:z6Mkv8koBQksik9KSCcm22oPLJW1m4ax4PtazQrXoj6Q7Nqa/shop","kind":"approval-floor","signedAtMs":4102444800818},{"kind":"use","use":{"capabilityId":"pay@peer-pkg:did:key:z6Mkv8koBQksik9KSCcm22oPLJW1m4ax4PtazQrXoj6Q7Nqa/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","expiresAtMs":4102963201982,"generation":1,"holder":"did:key:z6MkuQNH9qRqPaQ3dtwiR1y3D6St2jGqLZiHoqbRRHQpST57","position":17,"ref":"package-capability-use:O5G-JhGGnsOXyKxjNJlVw1aVm8QbEDwDZiO4GI-x-Qw","scope":{},"signedAtMs":4102790401982}}]
18	sha256:nGzQq6GF1sL44ltzicIG8XS6hxxO8Tw6Mndf4MahLOE	4102790402182	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	b53954d2-5fee-41b3-8733-8e5b371565b5	sha256:9IMPrXiFCgf_ursbvmfSBt_m3fC3vvy85ei3iOdxJno	{"body":{"capabilityId":"pay@peer-pkg:did:key:z6Mkv8koBQksik9KSCcm22oPLJW1m4ax4PtazQrXoj6Q7Nqa/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","expiresAtMs":4102963202141,"holder":"did:key:z6MkvacTUbZaxvaZ2RFPzoEaQofvXPru45SPvFq8yv7P7r7v","kind":"approve-use","scope":{}},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"b53954d2-5fee-41b3-8733-8e5b371565b5","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"2SYqIs8KHIjMFjwl_pILkrELFpULcLsgKS0XZc-zRu2p_Odpeta7ER8Q5npldyCZ50ho6cwskQWxpXr-XrHWAw"},"signedAtMs":4102790402141,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6MkvacTUbZaxvaZ2RFPzoEaQofvXPru45SPvFq8yv7P7r7v","kind":"role","role":{"kind":"holder"}},{"kind":"use","use":{"capabilityId":"pay@peer-pkg:did:key:z6Mkv8koBQksik9KSCcm22oPLJW1m4ax4PtazQrXoj6Q7Nqa/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","expiresAtMs":4102963202141,"generation":1,"holder":"did:key:z6MkvacTUbZaxvaZ2RFPzoEaQofvXPru45SPvFq8yv7P7r7v","position":18,"ref":"package-capability-use:3793j2Sx-N-lzM-FSZpLiDpeMRdud5eqFU4oLB9sTqc","scope":{},"signedAtMs":4102790402141}}]
19	sha256:R1y9wfTj-0MZOZr8cZjhFBB3vAuyNhMyeenLunJW2mU	4102790402293	t	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	e902fbbf-8b80-4b84-88ed-8f290e1ba074	sha256:Xhb7OjJKNvgW8N6TlQ2FjKBn04q-GOAgS8IAsrh-B50	{"body":{"kind":"cancel-use","ref":"package-capability-use:3793j2Sx-N-lzM-FSZpLiDpeMRdud5eqFU4oLB9sTqc"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"e902fbbf-8b80-4b84-88ed-8f290e1ba074","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"ROIPvuCQlz7v4gf2d5clkeCCGrRUt7KENxMTFEPzqmCb_kZhexBe37ijefAdLfF1N_js3E7AZehBDqIwt5-ZCA"},"signedAtMs":4102790402250,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"kind":"use","use":{"capabilityId":"pay@peer-pkg:did:key:z6Mkv8koBQksik9KSCcm22oPLJW1m4ax4PtazQrXoj6Q7Nqa/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","expiresAtMs":4102963202141,"generation":1,"holder":"did:key:z6MkvacTUbZaxvaZ2RFPzoEaQofvXPru45SPvFq8yv7P7r7v","position":18,"ref":"package-capability-use:3793j2Sx-N-lzM-FSZpLiDpeMRdud5eqFU4oLB9sTqc","scope":{},"signedAtMs":4102790402250,"withdrawal":{"atMs":4102790402293,"kind":"cancelled"}}}]
20	sha256:WtYcNQB-ewpQVukW1PXajngqtER7qg997YIeywClhhw	4102790402476	t	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	c652ac59-99bb-484d-9026-ed4c8df38c5a	sha256:T2GUjJbgeLSF3Gvbm56xyoPrilA6U9GuCRMo0UOyPA8	{"body":{"clockSkewMs":0,"era":0,"kind":"recover-history"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"c652ac59-99bb-484d-9026-ed4c8df38c5a","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"xMIGlE5zD9CkrkPCA9eR584z3-o7S0qVhd-n4BZeAnTLuZ-KhPvKSZOSJV-K4LCuQW0SR7c9042F-eILjU-FDg"},"signedAtMs":4102790402352,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"floorMs":4102790402476,"kind":"reopened","signedAtMs":4102790402352}]
21	sha256:dE3nDIG6jDmfDtSTymM0j83YUOyBNBhc6kZsbJmPst0	4102790402785	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	9e4623d7-b05c-4cd4-bc2f-8b8dc55b08a9	sha256:0uMH0dgMkqBSbpe9I3yxfUBqBjVYAItpjAWTVpE6GRY	{"body":{"kept":["passport:capability:01393175-45d4-41ea-9d40-3aa371d2d6e3"],"kind":"reissue-grants","passports":[],"reviewed":["did:key:z6Mkv8koBQksik9KSCcm22oPLJW1m4ax4PtazQrXoj6Q7Nqa/shop"],"staff":[],"uses":["package-capability-use:O5G-JhGGnsOXyKxjNJlVw1aVm8QbEDwDZiO4GI-x-Qw"]},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"9e4623d7-b05c-4cd4-bc2f-8b8dc55b08a9","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"M55dSfPhzOW-NoVTLmzAsY6GyYg_iAgb2Jpd_2Cq9WgD0syMGcpYn-XLieXYELh6hMF6TTblDPCYmHpGo_0MCw"},"signedAtMs":4102790402719,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"id":"passport:capability:93fe2f6b-9958-45d4-a3f5-31c1f55bd2aa","kind":"passport-forgotten"},{"contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","generation":1,"kind":"use-reapproved","ref":"package-capability-use:O5G-JhGGnsOXyKxjNJlVw1aVm8QbEDwDZiO4GI-x-Qw"},{"id":"passport:capability:01393175-45d4-41ea-9d40-3aa371d2d6e3","kind":"passport-kept"},{"kind":"reviewed","subject":"did:key:z6Mkv8koBQksik9KSCcm22oPLJW1m4ax4PtazQrXoj6Q7Nqa/shop"}]
22	sha256:lULPExntjpYSFHZh9Nq4nhdP427ZrJxkZR9OTUWABHM	4102790402901	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	11405945-4bfe-406c-9da0-288f1f2ef62c	sha256:QTrXxUYP5T13CtknsHbRkhgPMGyZUfJY-472xDgvAsA	{"body":{"kind":"issue-passports","passports":[{"passport":{"capability_id":"pay@peer-pkg:did:key:z6Mkv8koBQksik9KSCcm22oPLJW1m4ax4PtazQrXoj6Q7Nqa/shop","expires_at":"2100-01-07T00:00:02.858Z","issued_at":"2100-01-05T00:00:02.858Z","issuer/node_id":"node:did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","issuer/participant_id":"participant:did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV","node_id":"node:did:key:z6MkqxjSePMVF39WtAHCH9f6iv7AoiBCigk3dYD4An3vVwKw","passport_id":"passport:capability:de83c0d6-b435-45f6-90a5-d6041b7e7267","revocation_ref":null,"schema":"capability-passport.v1","scope":{"contract/digest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s"},"signature":{"alg":"ed25519","value":"xgOgqLabCS6cDSi247y91yc_a0_IvIQNfYejVkJ0S5O5ul6yDue8teUV2fN8YDMx7P6sJczvRQEno2X0UwOrAw"}}}]},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"11405945-4bfe-406c-9da0-288f1f2ef62c","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"_WRtUU5fuyhAsIwjay4JTuXv_VCtV1X1K2BAByHxkaXOFoW-ETmnPJeBucHNyi8JkdAQL64ccXfqOVHYHYAmAQ"},"signedAtMs":4102790402858,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6MkqxjSePMVF39WtAHCH9f6iv7AoiBCigk3dYD4An3vVwKw","kind":"role","role":{"kind":"peer"}},{"kind":"passport","passport":{"capabilityId":"pay@peer-pkg:did:key:z6Mkv8koBQksik9KSCcm22oPLJW1m4ax4PtazQrXoj6Q7Nqa/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","digest":"sha256:IUYSvoZV3xLdSRDJpP4MT7HKgHH-snCMRUv-nxETmHk","expiresAtMs":4102963202858,"holder":"did:key:z6MkqxjSePMVF39WtAHCH9f6iv7AoiBCigk3dYD4An3vVwKw","id":"passport:capability:de83c0d6-b435-45f6-90a5-d6041b7e7267"}}]
23	sha256:yXVkkr7rl-R7GUVCa_oa0hLu5CkD6RM6sbQx0tlOoHg	4102790403032	t	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	82794364-594e-4e08-9507-27428b7f5644	sha256:wWcLsh6QB5-8cgn98a2UYQMZ3QkDW8cBTn3rPY2m0CE	{"body":{"id":"passport:capability:de83c0d6-b435-45f6-90a5-d6041b7e7267","kind":"revoke-passport"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"82794364-594e-4e08-9507-27428b7f5644","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"SR2JAKmTVS_isIWfvochLIq5eDZgTvC92xafJe5Z5WoUwEHEtzVyjO5t-8c42PkVtcZcNiKcC_NdC_W3cKCLBg"},"signedAtMs":4102790403013,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"id":"passport:capability:de83c0d6-b435-45f6-90a5-d6041b7e7267","kind":"passport-revoked"}]
24	sha256:CQaXQeeeKCP5C_Pu8BdDQgnPp-lLa7qmeMc7fFTL0Hk	4102790424419	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	13bbe1bb-5885-42fa-b5b7-aeaefd7ff4a7	sha256:h-1D2Qp5T5Yty1MN37xMyXA3e4b2No-nmxpqKb0BIP4	{"body":{"calls":[{"caller":"binding package-capability-use:O5G-JhGGnsOXyKxjNJlVw1aVm8QbEDwDZiO4GI-x-Qw","invocationId":"package-invocation:aborted"}],"kind":"resolve","reason":"checked","state":"aborted"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"13bbe1bb-5885-42fa-b5b7-aeaefd7ff4a7","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"536fs3xbG_tKhoP2lXlNlykbq5v0KgHPFnb7xpAODwHhcNmO9nETYyNgBBM9EDef_Jg1W0q11bVIofFcL0OYCA"},"signedAtMs":4102790424407,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[]
25	sha256:xCVEh4QN6C9-GLGK7fv1zis0XqssL-1HuM0CT1vwcXU	4102790445505	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	b3e2f9ec-991e-4d9e-8d60-4d1c8c7d3439	sha256:QwlKkmnXYq_tsjTHmdl8ptRu-8dTFFs5jPvi2uKXsIg	{"body":{"calls":[{"caller":"node node:did:key:z6MkjgsChPGqdfhPmegpgtR4xy2WuPiBiFbZW43H9gZyPxAY","invocationId":"package-invocation:compensated"}],"kind":"resolve","reason":"checked","state":"compensated"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"b3e2f9ec-991e-4d9e-8d60-4d1c8c7d3439","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"y087PRtCEIcKlapB12c0PeICWYAaL2z81RQvkd5z8DOlDuWLOE1leHqk6FJZ787wQa8XS861vEY9vjFVFZMdAQ"},"signedAtMs":4102790445501,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[]
26	sha256:icHCl2ICHDumyfW67ytBDl1yjfSYZiLpEmjJbfRpkvQ	4102790445761	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	53ee9011-fb5b-4193-a9d3-acd3652aaa03	sha256:Csyh6BwhEvnX0TA45mrH9ffjG6xQnrI2M0u_dmfn00E	{"body":{"capabilityId":"pay@peer-pkg:did:key:z6Mkv8koBQksik9KSCcm22oPLJW1m4ax4PtazQrXoj6Q7Nqa/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","expiresAtMs":4102963245753,"holder":"gateway","kind":"approve-use","scope":{}},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"53ee9011-fb5b-4193-a9d3-acd3652aaa03","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"qJbHfCawX4mFbJiHikGu_QDTj8wZYsZNE_gRKw88VRDaHVaG-z30EKrhmLu1GmpS-2ha8_mFwgAVE2oQ5TPnCg"},"signedAtMs":4102790445753,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"kind":"use","use":{"capabilityId":"pay@peer-pkg:did:key:z6Mkv8koBQksik9KSCcm22oPLJW1m4ax4PtazQrXoj6Q7Nqa/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","expiresAtMs":4102963245753,"generation":1,"holder":"gateway","position":26,"ref":"package-capability-use:8fHQx81Q4yJA4gc3RekYL8LXm916NC3ezqz8Xr2im3w","scope":{},"signedAtMs":4102790445753}}]
27	sha256:fYMilkKgO219OATLTYjWZizRVfdLeYm_vxJh3Vks198	4102790445793	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	3fcb6ffa-7cab-4983-8c6b-eca4b3bf177b	sha256:ZPskfYyu9TsXfGPzJ7_4YED7tLq-OxNNaJk5i-kMrxo	{"body":{"id":"maintainer:ada","key":"did:key:z6MkrA2qwu6LAZ6sRR49xBCYFTDgbGb6enCtKcfMzeqeFfpi","kind":"trust-maintainer"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"3fcb6ffa-7cab-4983-8c6b-eca4b3bf177b","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"yIYk0Ljha9BtLpDS5-UTLzLdzfZy3hj832IUQ41SkwR3joqyDTNprFIX1iuX5yRZ-y0FaNk0H61_eMeK958rAA"},"signedAtMs":4102790445788,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6MkrA2qwu6LAZ6sRR49xBCYFTDgbGb6enCtKcfMzeqeFfpi","kind":"role","role":{"kind":"maintainer"}},{"change":{"key":"did:key:z6MkrA2qwu6LAZ6sRR49xBCYFTDgbGb6enCtKcfMzeqeFfpi","of":"maintainer","value":{"id":"maintainer:ada","key":"did:key:z6MkrA2qwu6LAZ6sRR49xBCYFTDgbGb6enCtKcfMzeqeFfpi"}},"kind":"tenancy"}]
28	sha256:6_JxiOwt6_1bmTKFp2TaLXPu-7q6CNxqU7stEkbhnJw	4102790445800	t	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	eb400b5f-dcd6-4ae8-af9c-8dfc66e558a9	sha256:qVDhdHq-uVqDKV3bIE1njPrfUV85BBrnzLuf459LQ18	{"body":{"backings":[{"actionId":"shop.pay","capabilityId":"pay@peer-pkg:did:key:z6Mkv8koBQksik9KSCcm22oPLJW1m4ax4PtazQrXoj6Q7Nqa/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","prepares":false}],"catalogue":{"actions":[{"actionId":"shop.pay","activationState":"INACTIVE","description":"","digest":"f1772fc5cfdf1a71ad6e2686a6ac631e83ea2a6826fcecbe2b37824d8bf3cd16","evidenceContract":{"allowedSinkTypes":["JOURNAL"],"correlationMode":"SHA256_SANITIZED","receiptSchemaVersion":"chimpmaera.security/capability-broker-receipt/v1","required":true},"limitations":["CATALOGUE_ADMISSION_DOES_NOT_ESTABLISH_SAFETY"],"requestSchema":{"type":"object"},"resource":"pay@peer-pkg:did:key:z6Mkv8koBQksik9KSCcm22oPLJW1m4ax4PtazQrXoj6Q7Nqa/shop","resourceBounds":{"maxExecutionMs":30000,"maxInvocations":1,"maxRequestBytes":1048576,"maxResponseBytes":1048576},"responseSchema":{"type":"object"},"schemaVersion":"chimpmaera.security/capability-action/v1","version":"1.0.0"}],"activationDefault":"INACTIVE","catalogueId":"onceward/package-capabilities","digest":"fa381e7ed9bcfc99ec9ba9ede77866b8eb5f3ff644c2f6fd02885ba467e68209","schemaVersion":"chimpmaera.security/capability-catalogue/v1","version":"1.0.0"},"kind":"admit-catalogue"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"eb400b5f-dcd6-4ae8-af9c-8dfc66e558a9","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"F-YW4_qLNfELlx0_EaVaOY0B-GAMjFLe_LFqd8oooOTKKLOSmzPxQDjozPrYNkW58oX57Zq31wIF-GwBDaDCDw"},"signedAtMs":4102790445797,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"change":{"admitted":{"backings":[{"actionId":"shop.pay","capabilityId":"pay@peer-pkg:did:key:z6Mkv8koBQksik9KSCcm22oPLJW1m4ax4PtazQrXoj6Q7Nqa/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","prepares":false}],"catalogue":{"actions":[{"actionId":"shop.pay","activationState":"INACTIVE","description":"","digest":"f1772fc5cfdf1a71ad6e2686a6ac631e83ea2a6826fcecbe2b37824d8bf3cd16","evidenceContract":{"allowedSinkTypes":["JOURNAL"],"correlationMode":"SHA256_SANITIZED","receiptSchemaVersion":"chimpmaera.security/capability-broker-receipt/v1","required":true},"limitations":["CATALOGUE_ADMISSION_DOES_NOT_ESTABLISH_SAFETY"],"requestSchema":{"type":"object"},"resource":"pay@peer-pkg:did:key:z6Mkv8koBQksik9KSCcm22oPLJW1m4ax4PtazQrXoj6Q7Nqa/shop","resourceBounds":{"maxExecutionMs":30000,"maxInvocations":1,"maxRequestBytes":1048576,"maxResponseBytes":1048576},"responseSchema":{"type":"object"},"schemaVersion":"chimpmaera.security/capability-action/v1","version":"1.0.0"}],"activationDefault":"INACTIVE","catalogueId":"onceward/package-capabilities","digest":"fa381e7ed9bcfc99ec9ba9ede77866b8eb5f3ff644c2f6fd02885ba467e68209","schemaVersion":"chimpmaera.security/capability-catalogue/v1","version":"1.0.0"}},"of":"catalogue"},"kind":"tenancy"}]
29	sha256:iAtt05eLu-dRtHwgRacbTi4iUYu2k7Y6WKFxG3bPTqE	4102790445886	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	75a24284-5bb2-4253-8286-aef64e95629b	sha256:zGyzARDzcO21MEAt2elmOvfL1mA_3RbCVbsCQjBJW7w	{"body":{"kind":"bind-policy","policy":{"actionIds":["shop.pay"],"digest":"6fc0730786381e44e380d6c2fdf537d055aa5c1f57b2f1c9c898e116683cfdae","expiresAt":"2100-01-06T00:00:45Z","maintainerIds":["maintainer:ada"],"policyId":"policy:65517d34-ba11-48b9-8478-e5b44af143b8","schemaVersion":"chimpmaera.security/capability-policy-binding/v1","tenant":"tenant:65517d34-ba11-48b9-8478-e5b44af143b8","validFrom":"2100-01-05T00:00:44Z","version":"1.0.0"}},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"75a24284-5bb2-4253-8286-aef64e95629b","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"aiqL0cy8POWkTSq2vvw44cmB--vGJXfamqb3WCPrpweL4BnwbAndfupfjR8xI6JIUwsRcG2omVa6ioJZDCPBCA"},"signedAtMs":4102790445873,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"change":{"key":"tenant:65517d34-ba11-48b9-8478-e5b44af143b8","of":"policy","value":{"actionIds":["shop.pay"],"digest":"6fc0730786381e44e380d6c2fdf537d055aa5c1f57b2f1c9c898e116683cfdae","expiresAt":"2100-01-06T00:00:45Z","maintainerIds":["maintainer:ada"],"policyId":"policy:65517d34-ba11-48b9-8478-e5b44af143b8","schemaVersion":"chimpmaera.security/capability-policy-binding/v1","tenant":"tenant:65517d34-ba11-48b9-8478-e5b44af143b8","validFrom":"2100-01-05T00:00:44Z","version":"1.0.0"}},"kind":"tenancy"}]
30	sha256:QD8mq68umXp3jXrqAp2JqiMoCN8QfNuZrRwOulsJdFA	4102790445946	f	did:key:z6MkrA2qwu6LAZ6sRR49xBCYFTDgbGb6enCtKcfMzeqeFfpi	b960e41b-b63c-46fd-b14a-484446760748	sha256:fBO7YXN9aQShh8yVE8t_xG6k2-EMS5VtH2J9Oic35Bc	{"body":{"authorizations":[{"actionDigest":"f1772fc5cfdf1a71ad6e2686a6ac631e83ea2a6826fcecbe2b37824d8bf3cd16","actionId":"shop.pay","actionVersion":"1.0.0","activationId":"activation:ec795f59-01b9-4ce6-b6d0-d517d75b9dc1","activationState":"ACTIVE","authorizedAt":"2100-01-05T00:00:44Z","catalogueDigest":"fa381e7ed9bcfc99ec9ba9ede77866b8eb5f3ff644c2f6fd02885ba467e68209","catalogueVersion":"1.0.0","digest":"b74b0f8c7e876ea9bb63f19ad30df909a83ec790a84f315cd1b8bbcd37f63d3e","expiresAt":"2100-01-06T00:00:45Z","maintainerId":"maintainer:ada","schemaVersion":"chimpmaera.security/capability-activation/v1","tenant":"tenant:65517d34-ba11-48b9-8478-e5b44af143b8"}],"kind":"authorize-actions"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"b960e41b-b63c-46fd-b14a-484446760748","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"hk8N9QSJ0p0QYS_DosbgYBJ0xSJ9g5IWjSM6yQPO0BhPY0XPbU13uVz1pKUgy2IVC1GGqE9HUjaRCFNiIKyVDw"},"signedAtMs":4102790445943,"signer":"did:key:z6MkrA2qwu6LAZ6sRR49xBCYFTDgbGb6enCtKcfMzeqeFfpi"}	[{"change":{"key":"tenant:65517d34-ba11-48b9-8478-e5b44af143b8 shop.pay","of":"authorization","value":{"actionDigest":"f1772fc5cfdf1a71ad6e2686a6ac631e83ea2a6826fcecbe2b37824d8bf3cd16","actionId":"shop.pay","actionVersion":"1.0.0","activationId":"activation:ec795f59-01b9-4ce6-b6d0-d517d75b9dc1","activationState":"ACTIVE","authorizedAt":"2100-01-05T00:00:44Z","catalogueDigest":"fa381e7ed9bcfc99ec9ba9ede77866b8eb5f3ff644c2f6fd02885ba467e68209","catalogueVersion":"1.0.0","digest":"b74b0f8c7e876ea9bb63f19ad30df909a83ec790a84f315cd1b8bbcd37f63d3e","expiresAt":"2100-01-06T00:00:45Z","maintainerId":"maintainer:ada","schemaVersion":"chimpmaera.security/capability-activation/v1","tenant":"tenant:65517d34-ba11-48b9-8478-e5b44af143b8"}},"kind":"tenancy"}]
31	sha256:ve1Oag2eRVajOl3a7AemuZyhN7EEru37TtE8hRQu00Q	4102790445958	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	ff3189ab-d885-4d92-809d-997641ad604b	sha256:_Y3LrAww7g1Cd_IFq4uLv38nIQMwwWgQtEIsu2zM9ek	{"body":{"expiresAtMs":4102876845873,"key":"did:key:z6Mknhm5Nv4bFhdvorboAyoJ8pPiaLN35EbnL4xBCuHWtjss","kind":"enrol-workload","tenant":"tenant:65517d34-ba11-48b9-8478-e5b44af143b8","workload":"workload:app"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"ff3189ab-d885-4d92-809d-997641ad604b","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"CKpQL-e-m-XZS667Azg59rr9zgERQRXInwbYquJB025bI41qUg8JLE9PNr2oWnAfG7GbHM5LsIoqv5F3ccG7AQ"},"signedAtMs":4102790445955,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6Mknhm5Nv4bFhdvorboAyoJ8pPiaLN35EbnL4xBCuHWtjss","kind":"role","role":{"kind":"workload","tenant":"tenant:65517d34-ba11-48b9-8478-e5b44af143b8","workload":"workload:app"}},{"change":{"key":"did:key:z6Mknhm5Nv4bFhdvorboAyoJ8pPiaLN35EbnL4xBCuHWtjss","of":"credential","value":{"credential":"did:key:z6Mknhm5Nv4bFhdvorboAyoJ8pPiaLN35EbnL4xBCuHWtjss","expiresAtMs":4102876845873,"kind":"key","tenant":"tenant:65517d34-ba11-48b9-8478-e5b44af143b8","workload":"workload:app"}},"kind":"tenancy"}]
32	sha256:wTvpSd7L-c-m7G5BIxXENQSMrTfPtwysSJdsoPT0laE	4102790445970	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	74978535-515f-40f3-8be9-9f08dd43ec5f	sha256:ls-FYzUzRiV4Mh1HR14hr8TnUtPzLjPK5jYM1sg76ac	{"body":{"expiresAtMs":4102876845966,"key":"did:key:z6MkgAsmfLwBWjTPLpgjftyyeoGGBp5S2nhoiPeiupLEQ3kV","kind":"enrol-workload","tenant":"tenant:65517d34-ba11-48b9-8478-e5b44af143b8","workload":"workload:till"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"74978535-515f-40f3-8be9-9f08dd43ec5f","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"BOGNjSO2qOlxAFJJXaNCjpPJgGcnbB5_q4pM_HOyWuPKYTy8Pnc09E5Qc8Z3FDrU1sH-UfI9i72jD5osipfQDg"},"signedAtMs":4102790445966,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6MkgAsmfLwBWjTPLpgjftyyeoGGBp5S2nhoiPeiupLEQ3kV","kind":"role","role":{"kind":"workload","tenant":"tenant:65517d34-ba11-48b9-8478-e5b44af143b8","workload":"workload:till"}},{"change":{"key":"did:key:z6MkgAsmfLwBWjTPLpgjftyyeoGGBp5S2nhoiPeiupLEQ3kV","of":"credential","value":{"credential":"did:key:z6MkgAsmfLwBWjTPLpgjftyyeoGGBp5S2nhoiPeiupLEQ3kV","expiresAtMs":4102876845966,"kind":"key","tenant":"tenant:65517d34-ba11-48b9-8478-e5b44af143b8","workload":"workload:till"}},"kind":"tenancy"}]
33	sha256:eHOjWePBycYjrlvsixCghP-FpUcOXfJjxgGs1y-wKng	4102790445975	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	5ecbea70-353a-4a08-883b-7b0a3e4c3883	sha256:ETj1iP5jfwrAAouOmKj2wXcb5jUk8HMCJYCfAOgbazU	{"body":{"expiresAtMs":4102876845873,"kind":"issue-agent-token","tenant":"tenant:65517d34-ba11-48b9-8478-e5b44af143b8","tokenDigest":"sha256:W2EpCh2R7bY-ka_Lvr0bh4DGwM-2fS6c48e9_FVXqTw","workload":"workload:agent"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"5ecbea70-353a-4a08-883b-7b0a3e4c3883","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"_IDCG21dvaesBBFqKwTRpD52s05GkefX7SZ5_v1D5Ir-tsys_xaC0UOZ-6LaGaNZeDl5447LbYULbhbVArmxAA"},"signedAtMs":4102790445972,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"change":{"key":"sha256:W2EpCh2R7bY-ka_Lvr0bh4DGwM-2fS6c48e9_FVXqTw","of":"credential","value":{"credential":"sha256:W2EpCh2R7bY-ka_Lvr0bh4DGwM-2fS6c48e9_FVXqTw","expiresAtMs":4102876845873,"kind":"token","tenant":"tenant:65517d34-ba11-48b9-8478-e5b44af143b8","workload":"workload:agent"}},"kind":"tenancy"}]
34	sha256:XC0hUxf2qe0oiS6vFMNvjT9voV33bpcsA2j_LeTAv-o	4102790446009	t	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	f2260077-bf63-4633-9110-ea6fdfd20e73	sha256:c1vWxzY3nGZSFx0TM0v8tYBhECLYYzLuqygFeSHOnaU	{"body":{"actionId":"shop.pay","kind":"set-limits","limits":{"approval":{"lifeMs":86400000,"unless":[{"atMost":10,"pointer":"/amount"}]},"constraints":[],"quota":{"calls":9,"periodMs":86400000}},"tenant":"tenant:65517d34-ba11-48b9-8478-e5b44af143b8"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"f2260077-bf63-4633-9110-ea6fdfd20e73","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"w7z96p7hHOE1gDwDe2y8fpC1HlC_aYowpXPBuEmVL_hrr1NLsqfUhC-BJgQzVbSs6XeaXUHLdkbWT1m99zELDA"},"signedAtMs":4102790445978,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"change":{"key":"tenant:65517d34-ba11-48b9-8478-e5b44af143b8 shop.pay","of":"limits","value":{"actionId":"shop.pay","limits":{"approval":{"lifeMs":86400000,"unless":[{"atMost":10,"pointer":"/amount"}]},"constraints":[],"quota":{"calls":9,"periodMs":86400000}},"tenant":"tenant:65517d34-ba11-48b9-8478-e5b44af143b8"}},"kind":"tenancy"}]
\.
COPY authority.migrations (version, file, applied_at) FROM stdin;
1	001-authority.sql	2027-01-02 11:30:42.111658+00
\.
COPY authority.packages (digest, bundle) FROM stdin;
sha256:2e4a04bba4085e1798c14ac77b5827328776968cba4ad368769210a469d108f8	{"capabilities":[{"declaration":{"budget":{"concurrency-max":64,"request/bytes-max":1048576,"response/bytes-max":1048576,"timeout-ms":30000},"capability/id":"pay@peer-pkg:did:key:z6Mkv8koBQksik9KSCcm22oPLJW1m4ax4PtazQrXoj6Q7Nqa/shop","capability/scope":"peer","component-contract":{"digest":"sha256:se8D_UG4vdVJ_ZM33u6Cw_gdZDgPE-8A94l9opkEeVY","path":"contracts/pay.component.json"},"contract":{"digest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","path":"contracts/pay.contract.json"},"effect/refs":["row"],"provider":{"component/id":"shop","execution/kind":"channel"},"replay/window-ms":3600000,"requires/capabilities":[],"schema":"package-capability-declaration.v1","schema/v":1},"description":"","keep":["/do"]}],"description":"","digest":"sha256:2e4a04bba4085e1798c14ac77b5827328776968cba4ad368769210a469d108f8","members":{"contracts/pay.component.json":{"component/id":"shop","effects":{"row":{"class":"compensatable","compensation/operation":"undo","scope":"external"}},"provides":[{"capability/ref":"pay@peer-pkg:did:key:z6Mkv8koBQksik9KSCcm22oPLJW1m4ax4PtazQrXoj6Q7Nqa/shop","contract/digest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s"}],"requires":[],"schema":"middleware-component-contract.v1"},"contracts/pay.contract.json":{"input/schema":{"digest":"sha256:oseZJio848Ge9c3Zg789ErQ6s8QmInCRuQnctwVHOMA","path":"input.json"},"output/schema":{"digest":"sha256:oseZJio848Ge9c3Zg789ErQ6s8QmInCRuQnctwVHOMA","path":"output.json"},"schema":"package-capability-contract.v1","schema/dialect":"https://json-schema.org/draft/2020-12/schema","schema/v":1},"input.json":{"type":"object"},"output.json":{"type":"object"}},"name":"shop","schema":"onceward-package.v1","schema/v":1,"signature":{"alg":"ed25519","value":"2lWJuIzQ9Xer6pw4xxBCHkptcIcJqZ5dQUU88giLSNVlOLoGnRwfBJM_4cTB_zeCL_KlzfS-4WDHWHK9OgXkDg"},"signer":"did:key:z6Mkv8koBQksik9KSCcm22oPLJW1m4ax4PtazQrXoj6Q7Nqa","version":"1"}
sha256:d9e580374f83a15cd9d3ae05483cdd55d1903e4a21a24554dc2136293e73dcd8	{"capabilities":[{"declaration":{"budget":{"concurrency-max":64,"request/bytes-max":1048576,"response/bytes-max":1048576,"timeout-ms":30000},"capability/id":"look@peer-pkg:did:key:z6Mkv8koBQksik9KSCcm22oPLJW1m4ax4PtazQrXoj6Q7Nqa/ended","capability/scope":"peer","component-contract":{"digest":"sha256:B3PcFP6nRnggpby6Uu-KERPUnfRk-cuLPVFa6_RDYHc","path":"contracts/look.component.json"},"contract":{"digest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","path":"contracts/look.contract.json"},"effect/refs":[],"provider":{"component/id":"ended","execution/kind":"channel"},"replay/window-ms":3600000,"requires/capabilities":[],"schema":"package-capability-declaration.v1","schema/v":1},"description":"","keep":[]}],"description":"","digest":"sha256:d9e580374f83a15cd9d3ae05483cdd55d1903e4a21a24554dc2136293e73dcd8","members":{"contracts/look.component.json":{"component/id":"ended","effects":{},"provides":[{"capability/ref":"look@peer-pkg:did:key:z6Mkv8koBQksik9KSCcm22oPLJW1m4ax4PtazQrXoj6Q7Nqa/ended","contract/digest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s"}],"requires":[],"schema":"middleware-component-contract.v1"},"contracts/look.contract.json":{"input/schema":{"digest":"sha256:oseZJio848Ge9c3Zg789ErQ6s8QmInCRuQnctwVHOMA","path":"input.json"},"output/schema":{"digest":"sha256:oseZJio848Ge9c3Zg789ErQ6s8QmInCRuQnctwVHOMA","path":"output.json"},"schema":"package-capability-contract.v1","schema/dialect":"https://json-schema.org/draft/2020-12/schema","schema/v":1},"input.json":{"type":"object"},"output.json":{"type":"object"}},"name":"ended","schema":"onceward-package.v1","schema/v":1,"signature":{"alg":"ed25519","value":"dMr8xuCal4bxs33WX7uvAZpn97AGVX01ysGHpRm4mbvFueGC73JncU6gMuI-IyuJ-bY5E8IsGCVUfTBx3xUmAg"},"signer":"did:key:z6Mkv8koBQksik9KSCcm22oPLJW1m4ax4PtazQrXoj6Q7Nqa","version":"1"}
\.
COPY journal.approvals (id, caller, invocation_id, tenant, workload, request_id, action_id, arguments, state, life_ms, opened_at_ms, expires_at_ms, answered_by) FROM stdin;
1462ff45f709bc19d046f6994c9308ae14ca1c9d51f24f7710eec2e4f249858a	binding tenant:65517d34-ba11-48b9-8478-e5b44af143b8	package-invocation:large	tenant:65517d34-ba11-48b9-8478-e5b44af143b8	workload:till	request:large	shop.pay	{"amount":50}	pending	86400000	4102790446224	4102876846224	\N
\.
COPY journal.calls (sequence, attempt, issued_at_ms, deadline_ms, protected_until_ms, result_retention_ms, started_at_ms, unknown_at_ms, settled_at_ms, due_at_ms, owner, capability, activation, recovery, state, cause, bytes, attempts, fenced, invocation_id, caller, request_digest, issued_at, deadline, operation, kept_input, output_digest, output) FROM stdin;
2	13067276893206	4102790403048	4102790423048	4102876803067	86400000	4102790403069	\N	4102790403079	4102876803079	67e930e0-20ed-4557-a915-e95d03f2f1a2	1	4	compensatable	completed	\N	670	0	f	package-invocation:completed	node node:did:key:z6MkjgsChPGqdfhPmegpgtR4xy2WuPiBiFbZW43H9gZyPxAY	sha256:mFwTcCkPZrDvgdJ-0OSIMkH68VNTGEE8tww-_SOhr7g	2100-01-05T00:00:03.048Z	2100-01-05T00:00:23.048Z	\N	\N	sha256:Pg2r3nuk7AysfoKtmzdLLFV45dki5jtQ5aEd9o3C9xU	{"large":9007199254740991,"text":"\\u0000 é 🙂"}
3	13067276893208	4102790403092	4102790423092	4102876803105	86400000	4102790403106	4102790403108	\N	9000000000000000	67e930e0-20ed-4557-a915-e95d03f2f1a2	1	4	compensatable	unknown	no-outcome	678	1	f	package-invocation:unknown	node node:did:key:z6MkjgsChPGqdfhPmegpgtR4xy2WuPiBiFbZW43H9gZyPxAY	sha256:ts6IxmHuWODygwWZTOEhSdqaMXrBp7K7aedm2Yibc5U	2100-01-05T00:00:03.092Z	2100-01-05T00:00:23.092Z	\N	{"/do":"fail"}	\N	\N
4	13067276893210	4102790403127	4102790423127	4102876803174	86400000	4102790403174	4102790403206	4102790424426	4102876824426	67e930e0-20ed-4557-a915-e95d03f2f1a2	1	4	compensatable	aborted	\N	694	1	f	package-invocation:aborted	binding package-capability-use:O5G-JhGGnsOXyKxjNJlVw1aVm8QbEDwDZiO4GI-x-Qw	sha256:SQWi6cPt-4LDhSXJZLV6f6gGiPG5eDxKpxNnkSsjEi0	2100-01-05T00:00:03.127Z	2100-01-05T00:00:23.127Z	\N	\N	\N	\N
5	13067276893211	4102790424466	4102790444466	4102876824472	86400000	4102790424473	4102790424479	4102790445507	4102876845507	67e930e0-20ed-4557-a915-e95d03f2f1a2	1	4	compensatable	compensated	\N	686	1	f	package-invocation:compensated	node node:did:key:z6MkjgsChPGqdfhPmegpgtR4xy2WuPiBiFbZW43H9gZyPxAY	sha256:FWyO2EdhkHhonwsEgDlBAVi_NTcmz50uSRIu3rbtkMo	2100-01-05T00:00:24.466Z	2100-01-05T00:00:44.466Z	\N	\N	\N	\N
6	13067276893212	4102790446126	4102790476126	4102876846126	86400000	4102790446127	\N	4102790446140	4102876846140	67e930e0-20ed-4557-a915-e95d03f2f1a2	1	4	compensatable	completed	\N	632	0	f	package-invocation:small	binding tenant:65517d34-ba11-48b9-8478-e5b44af143b8	sha256:ccYfEXdshd408sy1XYwdNE648VNUeYQTIuPdooIaTso	2100-01-05T00:00:46.126Z	2100-01-05T00:01:16.126Z	\N	\N	sha256:foTL8PenySwDcFhmXWYVL464WAqyU05SyHe8zOucx78	{"amount":5}
7	13067276893213	4102790446443	4102790476443	4102876846452	86400000	4102790446454	\N	\N	4102790476443	67e930e0-20ed-4557-a915-e95d03f2f1a2	1	4	compensatable	started	\N	736	0	f	package-invocation:9815c152-5726-46e5-b9ff-a77d9a77ad93	node node:did:key:z6MkjgsChPGqdfhPmegpgtR4xy2WuPiBiFbZW43H9gZyPxAY	sha256:5eG5mY4HtDvea6xicaX85xsuCJDy9gNNCBuG6Kom_BA	2100-01-05T00:00:46.443Z	2100-01-05T00:01:16.443Z	\N	{"/do":"hang"}	\N	\N
\.
COPY journal.capabilities (id, capability_id, floor_ms, in_flight, degraded, degraded_at_ms) FROM stdin;
1	pay@peer-pkg:did:key:z6Mkv8koBQksik9KSCcm22oPLJW1m4ax4PtazQrXoj6Q7Nqa/shop	4102444800602	1	\N	\N
\.
COPY journal.events (call, ordinal, at_ms, kind, note) FROM stdin;
3	1	4102790403108	no-outcome	the provider gave no outcome: told to fail
3	2	4102790403120	queued	no reconciliation operation covers this call
4	3	4102790403206	no-outcome	the provider gave no outcome: told to fail
4	4	4102790424366	queued	no reconciliation operation covers this call
4	5	4102790424426	resolved-aborted	checked (signed by did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV, at position 24 of the authority log)
5	6	4102790424479	no-outcome	the provider gave no outcome: told to fail
5	7	4102790445484	queued	no reconciliation operation covers this call
5	8	4102790445507	resolved-compensated	checked (signed by did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV, at position 25 of the authority log)
\.
COPY journal.evidence (ordinal, tenant, at_ms, lines) FROM stdin;
1	tenant:65517d34-ba11-48b9-8478-e5b44af143b8	4102790446158	{"decision":{"decisionDigest":"5e39cb37869edd9a5c381b9c0125d9b245793cee9571289712bdb801b7bb01e4","schemaVersion":"chimpmaera.security/capability-gateway-decision/v1","stage":"GATEWAY","outcome":"ALLOW","catalogueVersion":"1.0.0","catalogueDigest":"fa381e7ed9bcfc99ec9ba9ede77866b8eb5f3ff644c2f6fd02885ba467e68209","actionId":"shop.pay","actionVersion":"1.0.0","actionDigest":"f1772fc5cfdf1a71ad6e2686a6ac631e83ea2a6826fcecbe2b37824d8bf3cd16","correlationDigest":"3ed92bd06207fdf7bf793ad46a93468fc4f0717572f85cd3268ef11a68d38c58","requestDigest":"7e84cbf0f7a7c92c037058665d66152f8eb8580ab2534e52c877bccceb9cc7bf","ticket":{"activationDigest":"b74b0f8c7e876ea9bb63f19ad30df909a83ec790a84f315cd1b8bbcd37f63d3e","policyId":"policy:65517d34-ba11-48b9-8478-e5b44af143b8","policyVersion":"1.0.0","policyDigest":"6fc0730786381e44e380d6c2fdf537d055aa5c1f57b2f1c9c898e116683cfdae","tenant":"tenant:65517d34-ba11-48b9-8478-e5b44af143b8","correlationDigest":"3ed92bd06207fdf7bf793ad46a93468fc4f0717572f85cd3268ef11a68d38c58","requestId":"request:small","requestDigest":"7e84cbf0f7a7c92c037058665d66152f8eb8580ab2534e52c877bccceb9cc7bf","evidenceSink":{"type":"JOURNAL","sinkId":"evidence:journal"},"request":{"amount":5},"catalogueVersion":"1.0.0","catalogueDigest":"fa381e7ed9bcfc99ec9ba9ede77866b8eb5f3ff644c2f6fd02885ba467e68209","actionId":"shop.pay","actionVersion":"1.0.0","actionDigest":"f1772fc5cfdf1a71ad6e2686a6ac631e83ea2a6826fcecbe2b37824d8bf3cd16"},"issues":[]},"receipt":{"receiptDigest":"d17012cc492c0918a6cfd615f48c2f193f9f22686d181f4bf0778d8de70aa493","schemaVersion":"chimpmaera.security/capability-broker-receipt/v1","stage":"BROKER","outcome":"EXECUTED","catalogueVersion":"1.0.0","catalogueDigest":"fa381e7ed9bcfc99ec9ba9ede77866b8eb5f3ff644c2f6fd02885ba467e68209","actionId":"shop.pay","actionVersion":"1.0.0","actionDigest":"f1772fc5cfdf1a71ad6e2686a6ac631e83ea2a6826fcecbe2b37824d8bf3cd16","correlationDigest":"3ed92bd06207fdf7bf793ad46a93468fc4f0717572f85cd3268ef11a68d38c58","requestDigest":"7e84cbf0f7a7c92c037058665d66152f8eb8580ab2534e52c877bccceb9cc7bf","responseDigest":"7e84cbf0f7a7c92c037058665d66152f8eb8580ab2534e52c877bccceb9cc7bf","response":{"amount":5},"effectCount":1,"effectState":"CONFIRMED_ONE","issues":[]},"atMs":4102790446158,"tenant":"tenant:65517d34-ba11-48b9-8478-e5b44af143b8","workload":"workload:till","user":"user:till","requestId":"request:small"}\n
2	tenant:65517d34-ba11-48b9-8478-e5b44af143b8	4102790446228	{"decision":{"decisionDigest":"fbc5462c064b4c5640d342a63f0fd882e326da17b7d5fd465572f51e600cbd3b","schemaVersion":"chimpmaera.security/capability-gateway-decision/v1","stage":"GATEWAY","outcome":"ALLOW","catalogueVersion":"1.0.0","catalogueDigest":"fa381e7ed9bcfc99ec9ba9ede77866b8eb5f3ff644c2f6fd02885ba467e68209","actionId":"shop.pay","actionVersion":"1.0.0","actionDigest":"f1772fc5cfdf1a71ad6e2686a6ac631e83ea2a6826fcecbe2b37824d8bf3cd16","correlationDigest":"4adb1cbb6b2ee19d7adaa192e3dc01ade358d3134b7ad3fb29c9c6767a22b825","requestDigest":"0b8895843d28a813c0a0552270feec179fa3d49d5ffca9ed450c81983c60da61","ticket":{"activationDigest":"b74b0f8c7e876ea9bb63f19ad30df909a83ec790a84f315cd1b8bbcd37f63d3e","policyId":"policy:65517d34-ba11-48b9-8478-e5b44af143b8","policyVersion":"1.0.0","policyDigest":"6fc0730786381e44e380d6c2fdf537d055aa5c1f57b2f1c9c898e116683cfdae","tenant":"tenant:65517d34-ba11-48b9-8478-e5b44af143b8","correlationDigest":"4adb1cbb6b2ee19d7adaa192e3dc01ade358d3134b7ad3fb29c9c6767a22b825","requestId":"request:large","requestDigest":"0b8895843d28a813c0a0552270feec179fa3d49d5ffca9ed450c81983c60da61","evidenceSink":{"type":"JOURNAL","sinkId":"evidence:journal"},"request":{"amount":50},"catalogueVersion":"1.0.0","catalogueDigest":"fa381e7ed9bcfc99ec9ba9ede77866b8eb5f3ff644c2f6fd02885ba467e68209","actionId":"shop.pay","actionVersion":"1.0.0","actionDigest":"f1772fc5cfdf1a71ad6e2686a6ac631e83ea2a6826fcecbe2b37824d8bf3cd16"},"issues":[]},"atMs":4102790446228,"tenant":"tenant:65517d34-ba11-48b9-8478-e5b44af143b8","workload":"workload:till","user":"user:till","requestId":"request:large"}\n
\.
COPY journal.evidence_shares (tenant, bytes) FROM stdin;
tenant:65517d34-ba11-48b9-8478-e5b44af143b8	4005
\.
COPY journal.leases (owner, expires_at) FROM stdin;
67e930e0-20ed-4557-a915-e95d03f2f1a2	2027-01-02 11:31:07.898272+00
ba4e4259-d169-4f48-980e-b4793417e277	2027-01-02 11:31:08.212963+00
\.
COPY journal.marks (invocation_id, caller, echoes, at_ms, twin) FROM stdin;
package-invocation:small	binding tenant:65517d34-ba11-48b9-8478-e5b44af143b8	{"workload":"workload:till","catalogueVersion":"1.0.0","catalogueDigest":"fa381e7ed9bcfc99ec9ba9ede77866b8eb5f3ff644c2f6fd02885ba467e68209","actionId":"shop.pay","actionVersion":"1.0.0","actionDigest":"f1772fc5cfdf1a71ad6e2686a6ac631e83ea2a6826fcecbe2b37824d8bf3cd16","correlationDigest":"3ed92bd06207fdf7bf793ad46a93468fc4f0717572f85cd3268ef11a68d38c58","requestDigest":"7e84cbf0f7a7c92c037058665d66152f8eb8580ab2534e52c877bccceb9cc7bf"}	4102790446130	\N
\.
COPY journal.migrations (version, file, applied_at) FROM stdin;
1	001-tables.sql	2027-01-02 11:30:41.652612+00
2	002-commit.sql	2027-01-02 11:30:41.652612+00
3	003-clean-up.sql	2027-01-02 11:30:41.652612+00
4	004-gateway.sql	2027-01-02 11:30:41.652612+00
\.
COPY journal.refusals (ordinal, caller, refusal) FROM stdin;
1	did:key:z6MkqxjSePMVF39WtAHCH9f6iv7AoiBCigk3dYD4An3vVwKw	{"$typeName":"onceward.v1.RefusalRecord","atMs":4102790403045,"caller":"did:key:z6MkqxjSePMVF39WtAHCH9f6iv7AoiBCigk3dYD4An3vVwKw","capabilityId":"pay@peer-pkg:did:key:z6Mkv8koBQksik9KSCcm22oPLJW1m4ax4PtazQrXoj6Q7Nqa/shop","invocationId":"package-invocation:877a9ef4-6005-4504-98d8-fd6c982889b8","code":"grant-revoked-or-expired","detail":"the grant was withdrawn","count":1}
\.
COPY journal.reservations (invocation_id, caller, token, owner, expires_at) FROM stdin;
held	binding tenant:65517d34-ba11-48b9-8478-e5b44af143b8	9d290f79-c0c0-4cae-8e1c-a470dd9a41fb	67e930e0-20ed-4557-a915-e95d03f2f1a2	2027-01-02 11:40:47.835295+00
\.
COPY journal.retired (sequence, capability, caller, invocation_id, request_digest, activation, state, started_at_ms, settled_at_ms) FROM stdin;
1	1	node node:did:key:z6MkjgsChPGqdfhPmegpgtR4xy2WuPiBiFbZW43H9gZyPxAY	package-invocation:87816de4-1001-4347-b67d-0cf48ece8da8	sha256:ENewg3JOvRLjms3UQs2Xh907DdJd-sWmiTWo0l92FOc	4	completed	4102444800728	4102444800770
\.
COPY journal.spends (quota, ordinal, lapses_at_ms) FROM stdin;
tenant:65517d34-ba11-48b9-8478-e5b44af143b8 shop.pay	1	4102876846130
\.
COPY journal.tallies (writer, batches, written_at) FROM stdin;
2d254c7a-2bd8-4426-bf78-bd99d413d8d7	7	2027-01-02 11:30:47.956367+00
\.
COPY journal.totals (records, record_bytes, result_bytes) FROM stdin;
6	4096	62
\.
COPY journal.twins (digest, invocation_id, caller, due_at_ms) FROM stdin;
digest	twin	binding tenant:65517d34-ba11-48b9-8478-e5b44af143b8	4102791046369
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
