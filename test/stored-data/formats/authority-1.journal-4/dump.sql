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
    changes text NOT NULL,
    only_caller text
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
2027-01-02 13:08:20.384754+00
\.
COPY authority.head ("position", fence, origin, timeline, closed, era, floor_ms) FROM stdin;
34	34	7726196475847806746 16384 726	00000001	\N	1798895304078	4102790402041
\.
COPY authority.log ("position", hash, recorded_at_ms, fences, signer, act_id, act_digest, act, changes, only_caller) FROM stdin;
1	sha256:Zasq0XElYWxV3uQlGrVrZX_ajagbEFIHbu6fFaSr1IM	1798895300915	t	did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e	cd017853-b29e-45f9-af5e-4bee2df76aaa	sha256:lvFvt59jxT0-8bpt5sbcKryw3wN6IRkEln_V3CXdIY8	{"body":{"binding":{"node":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","operator":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV","signature":{"alg":"ed25519","value":"x8hRYGHMptsUtO7si6HlsD_6c_6R81DZs2Awj5qXr9b0Gs60ZaAm_4hmimxgX_30GOXNSL3FvC9W5O5UGRvGAw"}},"kind":"genesis","recovery":"did:key:z6MknV9mN7auEPqSnGVmdfW1dHMPfVUJxyoLDpw6PyKaBVi8","services":{"admission":"did:key:z6MkikJUjt3cSKyDTdB7TZpd5syfHZXtJ4u9r4oStKgMiwSS","gateway":"did:key:z6Mku2QsK46JzTtjDxZziBieu2ZHsPYWhxkuCVEusHsnUAL7","journal":"did:key:z6MkfNTxVwbor7tDiC6Kv5Lf2hNLhmzgaUV9E7jrcwGBKnaV","lifecycle":"did:key:z6MkhFcKuRw7EGtrCAD3wqLjSZHM5iWkaGCNodvgExgkLDqm","reconciler":"did:key:z6MkutUvw53r9UvPmfYcZhq3hej1ovC8hCnRS6yPqQpMLLdB"}},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"cd017853-b29e-45f9-af5e-4bee2df76aaa","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"EHc4Xd1kl1oM0FrdrsWzElE-oM24bD5nSFsF65yAAsfUzESwksb35vvPThwfRW_qLP0bnKROHyqI7q1Qd5RgBQ"},"signedAtMs":0,"signer":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e"}	[{"key":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","kind":"role","role":{"kind":"node"}},{"key":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV","kind":"role","role":{"kind":"operator"}},{"key":"did:key:z6MknV9mN7auEPqSnGVmdfW1dHMPfVUJxyoLDpw6PyKaBVi8","kind":"role","role":{"kind":"recovery"}},{"key":"did:key:z6MkikJUjt3cSKyDTdB7TZpd5syfHZXtJ4u9r4oStKgMiwSS","kind":"role","role":{"kind":"service","service":"admission"}},{"key":"did:key:z6MkfNTxVwbor7tDiC6Kv5Lf2hNLhmzgaUV9E7jrcwGBKnaV","kind":"role","role":{"kind":"service","service":"journal"}},{"key":"did:key:z6MkhFcKuRw7EGtrCAD3wqLjSZHM5iWkaGCNodvgExgkLDqm","kind":"role","role":{"kind":"service","service":"lifecycle"}},{"key":"did:key:z6MkutUvw53r9UvPmfYcZhq3hej1ovC8hCnRS6yPqQpMLLdB","kind":"role","role":{"kind":"service","service":"reconciler"}},{"key":"did:key:z6Mku2QsK46JzTtjDxZziBieu2ZHsPYWhxkuCVEusHsnUAL7","kind":"role","role":{"kind":"service","service":"gateway"}},{"host":{"node":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","services":{"admission":"did:key:z6MkikJUjt3cSKyDTdB7TZpd5syfHZXtJ4u9r4oStKgMiwSS","gateway":"did:key:z6Mku2QsK46JzTtjDxZziBieu2ZHsPYWhxkuCVEusHsnUAL7","journal":"did:key:z6MkfNTxVwbor7tDiC6Kv5Lf2hNLhmzgaUV9E7jrcwGBKnaV","lifecycle":"did:key:z6MkhFcKuRw7EGtrCAD3wqLjSZHM5iWkaGCNodvgExgkLDqm","reconciler":"did:key:z6MkutUvw53r9UvPmfYcZhq3hej1ovC8hCnRS6yPqQpMLLdB"}},"kind":"host"},{"key":"did:key:z6MknV9mN7auEPqSnGVmdfW1dHMPfVUJxyoLDpw6PyKaBVi8","kind":"recovery"},{"key":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV","kind":"operator"}]	\N
2	sha256:fshTjOHBSzXLHye_VK--JOGaG7cKssdm9VC039ADaHs	4102444800627	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	f368fdcc-ceb7-4e9b-b5ec-09fdb56793a8	sha256:OEY_K4cnt82Hu7_mKYCr_IJKSqOT5Njbpo53F-xmG5M	{"body":{"key":"did:key:z6MkjTG3K3BfSUeVFuoWeEV6CThefVcayDDjm4cJ9ouku1Xo","kind":"trust-signer","name":"author"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"f368fdcc-ceb7-4e9b-b5ec-09fdb56793a8","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"3n-E0KXKImDLxKF81aVV3fSTyDKDIm6SY2Gni4typ0gSKI59MecFS7aDlWFY-WwAPI9e3B4lzSf8dTQmXIe8Bw"},"signedAtMs":4102444800549,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6MkjTG3K3BfSUeVFuoWeEV6CThefVcayDDjm4cJ9ouku1Xo","kind":"role","role":{"kind":"signer"}},{"kind":"signer","signer":{"key":"did:key:z6MkjTG3K3BfSUeVFuoWeEV6CThefVcayDDjm4cJ9ouku1Xo","name":"author","trusted":true}}]	\N
3	sha256:-Mr2Ak8mpmDSl1ExRKGlev49RLz0wot8raQHSqnw8dc	4102444800651	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	d29bad58-3f0d-4ff5-ae30-fa2dc2c9971d	sha256:jg9jpaw8Uh-m9Fhy8il8BpJroDNVLrS8itrFipFIy_I	{"body":{"kind":"import-package","packageDigest":"sha256:fbb4c65c2135c5af070c26c9d20ae80e0fa055a541dc0c0ce28f52649742c923"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"d29bad58-3f0d-4ff5-ae30-fa2dc2c9971d","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"JLDjff4yf669rKRiVS9xtaPMy4Zg84Gg5VIwMwN3catN8DSI7yfClb1_84S3mewefwuUIsUmOggftSc4t6qBCw"},"signedAtMs":4102444800639,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"kind":"imported","summary":{"capabilities":[{"budget":{"concurrencyMax":64,"requestBytesMax":1048576,"responseBytesMax":1048576,"timeoutMs":30000},"componentId":"shop","contract":{"digest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","path":"contracts/pay.contract.json"},"description":"","effects":{"row":{"class":"compensatable","compensation/operation":"undo","scope":"external"}},"id":"pay@peer-pkg:did:key:z6MkjTG3K3BfSUeVFuoWeEV6CThefVcayDDjm4cJ9ouku1Xo/shop","keptInput":["/do"],"name":"pay","recovery":"compensatable","replayWindowMs":3600000,"requiredBase":[],"scope":"peer"}],"components":[{"id":"shop","kind":"channel","requires":[]}],"description":"","digest":"sha256:fbb4c65c2135c5af070c26c9d20ae80e0fa055a541dc0c0ce28f52649742c923","name":"shop","signer":"did:key:z6MkjTG3K3BfSUeVFuoWeEV6CThefVcayDDjm4cJ9ouku1Xo","version":"1"}}]	\N
4	sha256:0e0GQG0J6gjUrptYCIKpMDmBW7ZfQcXU0320_ZHu34s	4102444800689	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	377aefe0-c052-40d3-8c14-88035a5f6dce	sha256:Kp4XZIkYjYt-lA8aVNVRRdkfw5h82OF0Tg8Vlh9v1gU	{"body":{"kind":"activate","plan":{"base":{},"components":{"shop":{"address":"http://127.0.0.1:17181","key":"did:key:z6MkvxUQXoyHdVmac2n5KXv4gJQkKr53g76FL6oVWu7hDLaN"}},"edges":[],"expectedGeneration":0,"packageDigest":"sha256:fbb4c65c2135c5af070c26c9d20ae80e0fa055a541dc0c0ce28f52649742c923","reapprove":[]}},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"377aefe0-c052-40d3-8c14-88035a5f6dce","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"Wlsqi-coMbjHdNeiqNsyLG2zbQzEO1csnvgqLz5kQwtsO2T_qdwqfFG26W34iRqvyS7wiedh9iN2e-4bRel0Dg"},"signedAtMs":4102444800682,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"activation":{"base":{},"componentKeys":{"shop":"did:key:z6MkvxUQXoyHdVmac2n5KXv4gJQkKr53g76FL6oVWu7hDLaN"},"edges":[],"generation":1,"planPosition":4},"kind":"activated","packageDigest":"sha256:fbb4c65c2135c5af070c26c9d20ae80e0fa055a541dc0c0ce28f52649742c923"},{"key":"did:key:z6MkvxUQXoyHdVmac2n5KXv4gJQkKr53g76FL6oVWu7hDLaN","kind":"role","role":{"componentId":"shop","kind":"component","package":"did:key:z6MkjTG3K3BfSUeVFuoWeEV6CThefVcayDDjm4cJ9ouku1Xo/shop"}},{"binding":{"address":"http://127.0.0.1:17181","key":"did:key:z6MkvxUQXoyHdVmac2n5KXv4gJQkKr53g76FL6oVWu7hDLaN"},"kind":"component","named":"did:key:z6MkvxUQXoyHdVmac2n5KXv4gJQkKr53g76FL6oVWu7hDLaN"}]	\N
5	sha256:liQM7x1vSbAcmwgiE6RRft6z-rFiWRyZXq7j_wLPwlM	4102444800709	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	64d0c465-76ff-449e-8f0b-dd0303dde5ba	sha256:rCp8846z6nQssLiHTk4gNCsUk3ODeI19syVuPTl87i0	{"body":{"kind":"issue-passports","passports":[{"passport":{"capability_id":"pay@peer-pkg:did:key:z6MkjTG3K3BfSUeVFuoWeEV6CThefVcayDDjm4cJ9ouku1Xo/shop","expires_at":"2100-01-31T00:00:00.698Z","issued_at":"2100-01-01T00:00:00.698Z","issuer/node_id":"node:did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","issuer/participant_id":"participant:did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV","node_id":"node:did:key:z6MkjgsChPGqdfhPmegpgtR4xy2WuPiBiFbZW43H9gZyPxAY","passport_id":"passport:capability:73f7289f-6184-43d2-9596-71e82af1fe47","revocation_ref":null,"schema":"capability-passport.v1","scope":{"contract/digest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s"},"signature":{"alg":"ed25519","value":"HqhRu7YH22feB5TGtHEFxf4rrg68RLSIfPg-Ake6BD3KY9VF7I2mD8yagMiJH2Qm8tWWn6FevALJLIAS-uUFBQ"}}}]},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"64d0c465-76ff-449e-8f0b-dd0303dde5ba","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"JeRLDDBUR8NVGMEHiCgxuVIWgBpbZk3JudXmNul2NPkyJpKUDoaG7-WQLf454YMLeL4Nk8wyV1qHeWo0CoBzBw"},"signedAtMs":4102444800701,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6MkjgsChPGqdfhPmegpgtR4xy2WuPiBiFbZW43H9gZyPxAY","kind":"role","role":{"kind":"peer"}},{"kind":"passport","passport":{"capabilityId":"pay@peer-pkg:did:key:z6MkjTG3K3BfSUeVFuoWeEV6CThefVcayDDjm4cJ9ouku1Xo/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","digest":"sha256:ianQ8Et5hUgquSkO-LXnPAgXNmO4uRAkLHqRWqGj5Yk","expiresAtMs":4105036800698,"holder":"did:key:z6MkjgsChPGqdfhPmegpgtR4xy2WuPiBiFbZW43H9gZyPxAY","id":"passport:capability:73f7289f-6184-43d2-9596-71e82af1fe47"}}]	\N
6	sha256:gQvr9tDT0Kg3aiYsf91-GuGchgrIbmz8L4Hk6xY8rrA	4102444800923	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	5447ceb4-69e4-4ac8-9eb2-db67165cfd71	sha256:zbdVzKbiN9DPV72NpiTlN0liI6lXlNN9dUPCetwbzLw	{"body":{"kind":"issue-passports","passports":[{"passport":{"capability_id":"pay@peer-pkg:did:key:z6MkjTG3K3BfSUeVFuoWeEV6CThefVcayDDjm4cJ9ouku1Xo/shop","expires_at":"2100-01-01T00:01:00.905Z","issued_at":"2100-01-01T00:00:00.905Z","issuer/node_id":"node:did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","issuer/participant_id":"participant:did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV","node_id":"node:did:key:z6MkkrvEveo6dfHwm4eq3RFyxVFAgbRGzS5dwH7Cuz6JfnDy","passport_id":"passport:capability:4b4c4882-261c-4836-8994-c5d805af4f74","revocation_ref":null,"schema":"capability-passport.v1","scope":{"contract/digest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s"},"signature":{"alg":"ed25519","value":"0m0H8xvDCiaHDUmO0YGltM9aHwfSi1tCZnP31uDzpVkfrjR1FwdlCQRtvPuulGlAdD395cvBKzRipR7K78BlAQ"}}}]},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"5447ceb4-69e4-4ac8-9eb2-db67165cfd71","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"iCqti0lWAsvSHslXjhUNWzR9NK2BI7rFmSldhSoKLFNldalqUUWXEZGUHuT1MRXPTzMwnuQ7W-JEUJ-2sjXtCQ"},"signedAtMs":4102444800905,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6MkkrvEveo6dfHwm4eq3RFyxVFAgbRGzS5dwH7Cuz6JfnDy","kind":"role","role":{"kind":"peer"}},{"kind":"passport","passport":{"capabilityId":"pay@peer-pkg:did:key:z6MkjTG3K3BfSUeVFuoWeEV6CThefVcayDDjm4cJ9ouku1Xo/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","digest":"sha256:8-1vJgDRCod0O9i35jI2VTIMRyd4wwa-NeeUyzx7HXQ","expiresAtMs":4102444860905,"holder":"did:key:z6MkkrvEveo6dfHwm4eq3RFyxVFAgbRGzS5dwH7Cuz6JfnDy","id":"passport:capability:4b4c4882-261c-4836-8994-c5d805af4f74"}}]	\N
7	sha256:s1JB_O3IPDj9B1-i4rfTNXRbkGsJKO69KU-IsUjRCyI	4102444800954	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	c45d5967-02a0-44d2-98ff-681e7bdeb879	sha256:nQpR-FWt2Hcv1ERoJNbniMwZnh1eZL56MUGwmeSdAdU	{"body":{"capabilityId":"pay@peer-pkg:did:key:z6MkjTG3K3BfSUeVFuoWeEV6CThefVcayDDjm4cJ9ouku1Xo/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","expiresAtMs":4102444860935,"holder":"did:key:z6MkmRhNTgMDHEqXwFP5gwizeJQmfEtW2VtrqMpz2tgC3tm7","kind":"approve-use","scope":{}},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"c45d5967-02a0-44d2-98ff-681e7bdeb879","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"_qNBx5VePmpwMBGydcvR42GNjWsMFDZZSb56hPKEVSULiHbWLrkQmd8FCnCyUjf76B9vYALKqBGMNZDWrqadBg"},"signedAtMs":4102444800935,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6MkmRhNTgMDHEqXwFP5gwizeJQmfEtW2VtrqMpz2tgC3tm7","kind":"role","role":{"kind":"holder"}},{"kind":"use","use":{"capabilityId":"pay@peer-pkg:did:key:z6MkjTG3K3BfSUeVFuoWeEV6CThefVcayDDjm4cJ9ouku1Xo/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","expiresAtMs":4102444860935,"generation":1,"holder":"did:key:z6MkmRhNTgMDHEqXwFP5gwizeJQmfEtW2VtrqMpz2tgC3tm7","position":7,"ref":"package-capability-use:CrjS4oWRdfMghj1UqhDWfVYToGuOEojW0bASMYAFCU8","scope":{},"signedAtMs":4102444800935}}]	\N
8	sha256:v3i4hb-VihILf49MMTIftJsfYRzA3dk8riNQv2PQX0o	4102790401661	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	67fc094b-932e-41a9-a0df-b514fbf0d945	sha256:ztmwhkOM3UPrcaVL9QAuoE_ZV9qTX7XUbYBJLVJy5EY	{"body":{"key":"did:key:z6Mkg7CoVX9G2ocX9U6hpbShWL1rZjr6gPwfYktGFierPbpE","kind":"enrol-staff","name":"sam","rights":["view"]},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"67fc094b-932e-41a9-a0df-b514fbf0d945","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"8c8pC97TvIUn3rDg81ajXhcB66nrw6AxRZruFmcbVO812EV2TrNLNoZERlqts-iveYPgSo430vcmkvbAfo3cDQ"},"signedAtMs":4102790401639,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6Mkg7CoVX9G2ocX9U6hpbShWL1rZjr6gPwfYktGFierPbpE","kind":"role","role":{"kind":"staff"}},{"kind":"staff","staff":{"key":"did:key:z6Mkg7CoVX9G2ocX9U6hpbShWL1rZjr6gPwfYktGFierPbpE","name":"sam","rights":["view"]}}]	\N
9	sha256:WZNKIbUcPkU_bhzsTLFshANnZYs8MARAcqOLYUJM8uk	4102790401704	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	ed40a180-f2ff-4ebe-9454-fac2db841c16	sha256:6_S5xLSZfYZTneLssu76i44Mk3ilBg3-x28F7AD2L-A	{"body":{"key":"did:key:z6MktVuXshLWRZkPJgCeEsNsMwuDwPbqxPGe5o7wxfkpPc2M","kind":"enrol-staff","name":"former","rights":["view"]},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"ed40a180-f2ff-4ebe-9454-fac2db841c16","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"NsSJ9GEZWMPHY7Ox3YilvgMwBDO_60kNgKmEJpbovzFbVxv6lHKtsF-8QzSkWXCHHGuQBCuj0r36VnlE-id3AA"},"signedAtMs":4102790401679,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6MktVuXshLWRZkPJgCeEsNsMwuDwPbqxPGe5o7wxfkpPc2M","kind":"role","role":{"kind":"staff"}},{"kind":"staff","staff":{"key":"did:key:z6MktVuXshLWRZkPJgCeEsNsMwuDwPbqxPGe5o7wxfkpPc2M","name":"former","rights":["view"]}}]	\N
10	sha256:yUR3nF2OseSUzhyJLyU2o32-dmJs_25zGEzblOq5P8g	4102790401741	t	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	dd4d3322-a69a-4dae-8dac-dcbd0eb259dd	sha256:3iZeRiLGnOCecUqBd9N7NB5LOCobdgGWWQ1AabWgqO4	{"body":{"key":"did:key:z6MktVuXshLWRZkPJgCeEsNsMwuDwPbqxPGe5o7wxfkpPc2M","kind":"remove-staff"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"dd4d3322-a69a-4dae-8dac-dcbd0eb259dd","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"kN2MaaUtrwJ51xRQ9pDJal5NN4-hZVAzIcjKU0wS87-VcW5N1nhdZCFJgablUW0QT1qlA0NGQ6j7P3unyhh6Dw"},"signedAtMs":4102790401723,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6MktVuXshLWRZkPJgCeEsNsMwuDwPbqxPGe5o7wxfkpPc2M","kind":"staff-removed"}]	\N
11	sha256:hbWUPDXvCqGWbyO__pJ-1oavsRI2LeUGTthV2ZY4trg	4102790401764	t	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	33ea0ee1-5e7e-4d4d-9a5a-a364c088ee83	sha256:tHDTGGbwynGzaOXESUpI66B0C1z_Pv59-uGAWok8a3A	{"body":{"kind":"enter-safe-mode"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"33ea0ee1-5e7e-4d4d-9a5a-a364c088ee83","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"cpST2T1FzRRaDJaBOiFPF5dX1UxkjKWk2mojpKdhEUsHNtw_a_yBNQgwC6Cas0KFcJbY7isN3IE3YQ68vR4JCw"},"signedAtMs":4102790401750,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"kind":"safe-mode","on":true}]	\N
12	sha256:N8wuXMSYflkhs-BQ918kwfYKUbT9PWWjoYi1_rPf9CQ	4102790401789	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	6bd5cbd0-26f9-4b01-b641-7015d268b993	sha256:MWRLhKxki9drYfLwRvaevtfNfdO5LoCFjvlHmbr5YIs	{"body":{"kind":"exit-safe-mode"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"6bd5cbd0-26f9-4b01-b641-7015d268b993","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"7j4-Lwc3N-Q8U8bolQaNlQHQQP5DooCJ8UsWEpTJqldkJXl2Hha8NzsArK2B4nNpz6c2w-dGDm0yLfGaZC2hBg"},"signedAtMs":4102790401773,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"kind":"safe-mode","on":false}]	\N
13	sha256:GiTWJk1a236VFOdODdHarUc1AURGJQVku90GxtxuwbY	4102790401846	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	86d9856b-7989-4b78-982f-728c7fbc9eb3	sha256:Y3vqU82TVhUgSXzSmfvGwuwyXbEWKMq2cP5hJVMd7SQ	{"body":{"kind":"import-package","packageDigest":"sha256:7e74c02d010e048e2c89ffe230137860e51f308713cc7bbd7e70c12c8252d25b"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"86d9856b-7989-4b78-982f-728c7fbc9eb3","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"sTcWrtg_w8-3aUzrGTft1QW7ji49HQYnt7D7Vi1h4VfjWZQUDODVttGSV_MD-25iMoQ8HsDYfq3fodsU5ZTbBg"},"signedAtMs":4102790401826,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"kind":"imported","summary":{"capabilities":[{"budget":{"concurrencyMax":64,"requestBytesMax":1048576,"responseBytesMax":1048576,"timeoutMs":30000},"componentId":"ended","contract":{"digest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","path":"contracts/look.contract.json"},"description":"","effects":{},"id":"look@peer-pkg:did:key:z6MkjTG3K3BfSUeVFuoWeEV6CThefVcayDDjm4cJ9ouku1Xo/ended","keptInput":[],"name":"look","recovery":"read-only","replayWindowMs":3600000,"requiredBase":[],"scope":"peer"}],"components":[{"id":"ended","kind":"channel","requires":[]}],"description":"","digest":"sha256:7e74c02d010e048e2c89ffe230137860e51f308713cc7bbd7e70c12c8252d25b","name":"ended","signer":"did:key:z6MkjTG3K3BfSUeVFuoWeEV6CThefVcayDDjm4cJ9ouku1Xo","version":"1"}}]	\N
22	sha256:g7NFL3hndaWC1wmH9Efo-spCaSkUeSrAmVFSJpUEVls	4102790402125	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	ac17fc22-0d45-48dc-bcf6-05e51c23ec06	sha256:X1qbsreEx4ChBZVkNRTBfuTnHheYiUOs00aaGsZoY94	{"body":{"kind":"issue-passports","passports":[{"passport":{"capability_id":"pay@peer-pkg:did:key:z6MkjTG3K3BfSUeVFuoWeEV6CThefVcayDDjm4cJ9ouku1Xo/shop","expires_at":"2100-01-07T00:00:02.099Z","issued_at":"2100-01-05T00:00:02.099Z","issuer/node_id":"node:did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","issuer/participant_id":"participant:did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV","node_id":"node:did:key:z6MkqxjSePMVF39WtAHCH9f6iv7AoiBCigk3dYD4An3vVwKw","passport_id":"passport:capability:e33c1c44-b0b4-4408-8268-c037e63d8e18","revocation_ref":null,"schema":"capability-passport.v1","scope":{"contract/digest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s"},"signature":{"alg":"ed25519","value":"89GW6bTe4UXSwJvDDcAeSKKRb8GbcBQzDDPexTjnjOYKPiWJIt-YM6YxNvzW0fpQid3GUPNXjFG7b8RJNXjCAg"}}}]},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"ac17fc22-0d45-48dc-bcf6-05e51c23ec06","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"qh2kiUSbwfc1lmtwmD3MPC5niKfWB3eUEj9Blm3Me_Z9Rm20_tmJUz_9f7SPgjqZyb8P5uFVGo3WVJd6pooNCQ"},"signedAtMs":4102790402100,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6MkqxjSePMVF39WtAHCH9f6iv7AoiBCigk3dYD4An3vVwKw","kind":"role","role":{"kind":"peer"}},{"kind":"passport","passport":{"capabilityId":"pay@peer-pkg:did:key:z6MkjTG3K3BfSUeVFuoWeEV6CThefVcayDDjm4cJ9ouku1Xo/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","digest":"sha256:6vn9Hm92eOHvHkebLWWDWmzVNj3trnnLty1BK0tI2jE","expiresAtMs":4102963202099,"holder":"did:key:z6MkqxjSePMVF39WtAHCH9f6iv7AoiBCigk3dYD4An3vVwKw","id":"passport:capability:e33c1c44-b0b4-4408-8268-c037e63d8e18"}}]	\N
23	sha256:nI2T12xcgVUmg5NCA8UbwGL2s-embUmdERIAIf4GC34	4102790402152	t	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	fe101554-7728-4d10-a0d2-4a2660a70b66	sha256:yFumLcfgUbZDGikljkliB-HRDXbTkbrzR7PHcNLAIgY	{"body":{"id":"passport:capability:e33c1c44-b0b4-4408-8268-c037e63d8e18","kind":"revoke-passport"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"fe101554-7728-4d10-a0d2-4a2660a70b66","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"GLF0eaS510BVVl1GHfe6N3C1Gg3_20Ask1C6Zvj3Cr01QPRRo3GYaHzhQ0zolaQVOpnwdahQX7dL-LgPqwcjCw"},"signedAtMs":4102790402146,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"id":"passport:capability:e33c1c44-b0b4-4408-8268-c037e63d8e18","kind":"passport-revoked"}]	node node:did:key:z6MkqxjSePMVF39WtAHCH9f6iv7AoiBCigk3dYD4An3vVwKw
26	sha256:PuF5UuHiHbpONQsC1-TyW2BetHZP3ISJ1PvtasI0eBk	4102790444640	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	9ea134ae-c2b6-4f85-a679-6872642db549	sha256:Jc9xjvepdjlnSNl7Tm0uGgb0sadWaLSzXiCJlMrhVE4	{"body":{"capabilityId":"pay@peer-pkg:did:key:z6MkjTG3K3BfSUeVFuoWeEV6CThefVcayDDjm4cJ9ouku1Xo/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","expiresAtMs":4102963244629,"holder":"gateway","kind":"approve-use","scope":{}},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"9ea134ae-c2b6-4f85-a679-6872642db549","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"hpcMdK-aB7K9qG9kayZijokMTVS_SUUcb7uiJ52VjnsroTqLvyb8Qz-fglRo9nxhmGSJcb41qX12i6s7B5xjCA"},"signedAtMs":4102790444629,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"kind":"use","use":{"capabilityId":"pay@peer-pkg:did:key:z6MkjTG3K3BfSUeVFuoWeEV6CThefVcayDDjm4cJ9ouku1Xo/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","expiresAtMs":4102963244629,"generation":1,"holder":"gateway","position":26,"ref":"package-capability-use:vG1E88ByTzeXfOJqqPh25wDYl7orZf1My2xm4cCcB7Q","scope":{},"signedAtMs":4102790444629}}]	\N
27	sha256:bLt4UXV5DwXik07jNt1Wxw_PzZ5XkeSIKbBtgq-yWbE	4102790444659	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	dc75c97b-86da-461a-8ce0-9e19633afc13	sha256:Na0hxPB-HrLQcK9Wsj6-NzR-0eXlCzo6vXpW8nYAV1w	{"body":{"id":"maintainer:ada","key":"did:key:z6MknDm232gofyLFv9BpsJxUsTVgTYhHDQLBzwCGjfPAaD3a","kind":"trust-maintainer"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"dc75c97b-86da-461a-8ce0-9e19633afc13","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"MJmBhuvjhcpbP3C2hpw8SLbQfqFSMMU7paC-JuVfFLVLVZYk620tGDS_ZzPrUiKbIjOFupOjpQeKhjOqXSscBA"},"signedAtMs":4102790444648,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6MknDm232gofyLFv9BpsJxUsTVgTYhHDQLBzwCGjfPAaD3a","kind":"role","role":{"kind":"maintainer"}},{"change":{"key":"did:key:z6MknDm232gofyLFv9BpsJxUsTVgTYhHDQLBzwCGjfPAaD3a","of":"maintainer","value":{"id":"maintainer:ada","key":"did:key:z6MknDm232gofyLFv9BpsJxUsTVgTYhHDQLBzwCGjfPAaD3a"}},"kind":"tenancy"}]	\N
28	sha256:QHHr-yACd60qbxUw97nrM1O_ffVbHEDLvjn20Eda0YQ	4102790444693	t	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	365890d8-8e2a-47ca-9ef6-4804fa36bb97	sha256:gwXLRmgkQdxVBs2OuhDJSf78Yr6nvnIAWiRZs4tnqS0	{"body":{"backings":[{"actionId":"shop.pay","capabilityId":"pay@peer-pkg:did:key:z6MkjTG3K3BfSUeVFuoWeEV6CThefVcayDDjm4cJ9ouku1Xo/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","prepares":false}],"catalogue":{"actions":[{"actionId":"shop.pay","activationState":"INACTIVE","description":"","digest":"cb051896c2963e7bc03d1b75d0907f30b6b204e195394f3478c50f72beeabaaf","evidenceContract":{"allowedSinkTypes":["JOURNAL"],"correlationMode":"SHA256_SANITIZED","receiptSchemaVersion":"chimpmaera.security/capability-broker-receipt/v1","required":true},"limitations":["CATALOGUE_ADMISSION_DOES_NOT_ESTABLISH_SAFETY"],"requestSchema":{"type":"object"},"resource":"pay@peer-pkg:did:key:z6MkjTG3K3BfSUeVFuoWeEV6CThefVcayDDjm4cJ9ouku1Xo/shop","resourceBounds":{"maxExecutionMs":30000,"maxInvocations":1,"maxRequestBytes":1048576,"maxResponseBytes":1048576},"responseSchema":{"type":"object"},"schemaVersion":"chimpmaera.security/capability-action/v1","version":"1.0.0"}],"activationDefault":"INACTIVE","catalogueId":"onceward/package-capabilities","digest":"695ac6891daa59dc0d44c849a42a8c007f4b0bc026cb3eda5a74dad6213e286e","schemaVersion":"chimpmaera.security/capability-catalogue/v1","version":"1.0.0"},"kind":"admit-catalogue"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"365890d8-8e2a-47ca-9ef6-4804fa36bb97","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"XwDcIEKoz6bYeDEPQoulgu6z-N50BOjmrB5S13pTDpsHp4VdkBURXgD9EV9lKLL1tVQO-kjoPvveVtOstGVZCA"},"signedAtMs":4102790444670,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"change":{"admitted":{"backings":[{"actionId":"shop.pay","capabilityId":"pay@peer-pkg:did:key:z6MkjTG3K3BfSUeVFuoWeEV6CThefVcayDDjm4cJ9ouku1Xo/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","prepares":false}],"catalogue":{"actions":[{"actionId":"shop.pay","activationState":"INACTIVE","description":"","digest":"cb051896c2963e7bc03d1b75d0907f30b6b204e195394f3478c50f72beeabaaf","evidenceContract":{"allowedSinkTypes":["JOURNAL"],"correlationMode":"SHA256_SANITIZED","receiptSchemaVersion":"chimpmaera.security/capability-broker-receipt/v1","required":true},"limitations":["CATALOGUE_ADMISSION_DOES_NOT_ESTABLISH_SAFETY"],"requestSchema":{"type":"object"},"resource":"pay@peer-pkg:did:key:z6MkjTG3K3BfSUeVFuoWeEV6CThefVcayDDjm4cJ9ouku1Xo/shop","resourceBounds":{"maxExecutionMs":30000,"maxInvocations":1,"maxRequestBytes":1048576,"maxResponseBytes":1048576},"responseSchema":{"type":"object"},"schemaVersion":"chimpmaera.security/capability-action/v1","version":"1.0.0"}],"activationDefault":"INACTIVE","catalogueId":"onceward/package-capabilities","digest":"695ac6891daa59dc0d44c849a42a8c007f4b0bc026cb3eda5a74dad6213e286e","schemaVersion":"chimpmaera.security/capability-catalogue/v1","version":"1.0.0"}},"of":"catalogue"},"kind":"tenancy"}]	\N
14	sha256:BvZjRl8qG05JFEEcu-bd86LGhrtyw7_WrTqSEa5E2jo	4102790401876	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	5d2ac929-2868-44b7-adc2-46a926cb9153	sha256:M_PvIMvoUnPDu_kRbxG_DSpIiPiWY0G_Yx3pV06i6lI	{"body":{"kind":"activate","plan":{"base":{},"components":{"ended":{"address":"http://127.0.0.1:12628","key":"did:key:z6MkfuoUvyxLVHAB3p8SAsVkrvjQBKDpAayWWW5gurHXPZyA"}},"edges":[],"expectedGeneration":0,"packageDigest":"sha256:7e74c02d010e048e2c89ffe230137860e51f308713cc7bbd7e70c12c8252d25b","reapprove":[]}},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"5d2ac929-2868-44b7-adc2-46a926cb9153","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"HVgtsqxYaRGb7ZkQFId6Az9fU9AeIaPjDPvJ0KgpHOUcMwjeEfLLuS9LWtr-66cnJoxP45pmCnrttSP2HH_NAg"},"signedAtMs":4102790401863,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"activation":{"base":{},"componentKeys":{"ended":"did:key:z6MkfuoUvyxLVHAB3p8SAsVkrvjQBKDpAayWWW5gurHXPZyA"},"edges":[],"generation":1,"planPosition":14},"kind":"activated","packageDigest":"sha256:7e74c02d010e048e2c89ffe230137860e51f308713cc7bbd7e70c12c8252d25b"},{"key":"did:key:z6MkfuoUvyxLVHAB3p8SAsVkrvjQBKDpAayWWW5gurHXPZyA","kind":"role","role":{"componentId":"ended","kind":"component","package":"did:key:z6MkjTG3K3BfSUeVFuoWeEV6CThefVcayDDjm4cJ9ouku1Xo/ended"}},{"binding":{"address":"http://127.0.0.1:12628","key":"did:key:z6MkfuoUvyxLVHAB3p8SAsVkrvjQBKDpAayWWW5gurHXPZyA"},"kind":"component","named":"did:key:z6MkfuoUvyxLVHAB3p8SAsVkrvjQBKDpAayWWW5gurHXPZyA"}]	\N
15	sha256:ErRw-1YCQBKAeYBcEXwojeTzm5fzdEAxNjcTxzof258	4102790401907	t	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	8b8f2bc6-1c20-4477-adb8-6b452f5b4c87	sha256:6CUsy1dYlfyTVm_Gsyq94IVvy5823QFAyYE-3NUdmJg	{"body":{"kind":"deactivate","package":"did:key:z6MkjTG3K3BfSUeVFuoWeEV6CThefVcayDDjm4cJ9ouku1Xo/ended"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"8b8f2bc6-1c20-4477-adb8-6b452f5b4c87","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"WC7m6uM-9RFJeEguqG8-xQ3NP49VPqgdU5yhVyS9pNjjyfzTqyaOk-_KQup2Z70__g3lTMV-Gg9qzX_HV_2YDg"},"signedAtMs":4102790401897,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"kind":"deactivated","package":"did:key:z6MkjTG3K3BfSUeVFuoWeEV6CThefVcayDDjm4cJ9ouku1Xo/ended"}]	\N
16	sha256:kapfTj1nUhlHr0EyBvEWWc9nrr3DpxfIHKUtul4Z2bo	4102790401923	t	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	22436ff6-e5f2-479c-a05e-c4847cd03fdb	sha256:TXDp6E5koyPqSrz221X6xuC66HP6eISTKxCzIyYOw-s	{"body":{"kind":"revoke-package","packageDigest":"sha256:7e74c02d010e048e2c89ffe230137860e51f308713cc7bbd7e70c12c8252d25b"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"22436ff6-e5f2-479c-a05e-c4847cd03fdb","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"n8anUeuid1Dn2B2Oafu7v31MsboVgGwy2_vwPavnpMtVsA7F97HQHC93aZurzAD3w3vxyWGpaoFZkAcbwrG0BQ"},"signedAtMs":4102790401912,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"kind":"deactivated","package":"did:key:z6MkjTG3K3BfSUeVFuoWeEV6CThefVcayDDjm4cJ9ouku1Xo/ended"},{"kind":"revoked","packageDigest":"sha256:7e74c02d010e048e2c89ffe230137860e51f308713cc7bbd7e70c12c8252d25b","tombstones":["look@peer-pkg:did:key:z6MkjTG3K3BfSUeVFuoWeEV6CThefVcayDDjm4cJ9ouku1Xo/ended"]}]	\N
17	sha256:VO_bJXYDeZeWYnKcMRY8at23WSfcdjCz_FBJVb47Lqw	4102790401956	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	88cb5abc-4545-4a9f-9553-74b924119af4	sha256:jZ5j4DUJMQqIX6X-qL2sztg82t9if54OX8h9Ev6BypY	{"body":{"capabilityId":"pay@peer-pkg:did:key:z6MkjTG3K3BfSUeVFuoWeEV6CThefVcayDDjm4cJ9ouku1Xo/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","expiresAtMs":4102963201939,"holder":"did:key:z6MkuQNH9qRqPaQ3dtwiR1y3D6St2jGqLZiHoqbRRHQpST57","kind":"approve-use","scope":{}},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"88cb5abc-4545-4a9f-9553-74b924119af4","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"yJ0XPzDmo2lCrdd6T8KzUSyCKUW6So8qdhnCGPPfgrWyWICLs0qUqUI-NqKdl-3d1lPqw_WG9Cx7T5HIH9reBg"},"signedAtMs":4102790401939,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6MkuQNH9qRqPaQ3dtwiR1y3D6St2jGqLZiHoqbRRHQpST57","kind":"role","role":{"kind":"holder"}},{"kind":"use-forgotten","ref":"package-capability-use:CrjS4oWRdfMghj1UqhDWfVYToGuOEojW0bASMYAFCU8"},{"capabilityId":"pay@peer-pkg:did:key:z6MkjTG3K3BfSUeVFuoWeEV6CThefVcayDDjm4cJ9ouku1Xo/shop","kind":"approval-floor","signedAtMs":4102444800935},{"kind":"use","use":{"capabilityId":"pay@peer-pkg:did:key:z6MkjTG3K3BfSUeVFuoWeEV6CThefVcayDDjm4cJ9ouku1Xo/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","expiresAtMs":4102963201939,"generation":1,"holder":"did:key:z6MkuQNH9qRqPaQ3dtwiR1y3D6St2jGqLZiHoqbRRHQpST57","position":17,"ref":"package-capability-use:hal42Yw-rYr_28dxUrkV4PN3BAN0Mt20WnQyLQEjEi0","scope":{},"signedAtMs":4102790401939}}]	\N
18	sha256:YE4Vnx8Tzd5EMPtVCAXm9ulEYNaZ44MPEmsb6uR4Nxk	4102790401977	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	3439f77c-0a8b-454f-aefe-689c9fdae0b3	sha256:2MH5ycG6Z4fPsUlrerhvD70VDQqhFiXK_1EA5SeTGWE	{"body":{"capabilityId":"pay@peer-pkg:did:key:z6MkjTG3K3BfSUeVFuoWeEV6CThefVcayDDjm4cJ9ouku1Xo/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","expiresAtMs":4102963201964,"holder":"did:key:z6MkoQBhrANowkjqwfhS8vLrLvrG1j7DjonSheNwV2BHxJwT","kind":"approve-use","scope":{}},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"3439f77c-0a8b-454f-aefe-689c9fdae0b3","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"lXV33bux8w0k0P_unxe0VXuQ3TXiwwT3bBALZ2JW-dGY_4HherM5k8_QDx2lUsc6yu-w4qCntsP2d9QtP8XDBw"},"signedAtMs":4102790401964,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6MkoQBhrANowkjqwfhS8vLrLvrG1j7DjonSheNwV2BHxJwT","kind":"role","role":{"kind":"holder"}},{"kind":"use","use":{"capabilityId":"pay@peer-pkg:did:key:z6MkjTG3K3BfSUeVFuoWeEV6CThefVcayDDjm4cJ9ouku1Xo/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","expiresAtMs":4102963201964,"generation":1,"holder":"did:key:z6MkoQBhrANowkjqwfhS8vLrLvrG1j7DjonSheNwV2BHxJwT","position":18,"ref":"package-capability-use:ktjGnBNUv7zzrgG4NdV1a59IYIFuxcIqr_5RMdVaymc","scope":{},"signedAtMs":4102790401964}}]	\N
19	sha256:h2O8DGGXE_-asr4xXQehmMbYNwZIWkG08g8ALWTC8b0	4102790401997	t	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	53c00f23-54f1-4595-b3cd-c8bfd225214f	sha256:yQd09I2tGjuMuZ616Y77oj2HbeMpvp2XtSxvkmi16L0	{"body":{"kind":"cancel-use","ref":"package-capability-use:ktjGnBNUv7zzrgG4NdV1a59IYIFuxcIqr_5RMdVaymc"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"53c00f23-54f1-4595-b3cd-c8bfd225214f","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"ydYsr7f4GksbDGRt6EMFrzIxyH4Xg_aS9224I-4BvQERSpa2RbXNzbpL599K8E3aEeTKAlrFhglMpmxbQYkXCg"},"signedAtMs":4102790401983,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"kind":"use","use":{"capabilityId":"pay@peer-pkg:did:key:z6MkjTG3K3BfSUeVFuoWeEV6CThefVcayDDjm4cJ9ouku1Xo/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","expiresAtMs":4102963201964,"generation":1,"holder":"did:key:z6MkoQBhrANowkjqwfhS8vLrLvrG1j7DjonSheNwV2BHxJwT","position":18,"ref":"package-capability-use:ktjGnBNUv7zzrgG4NdV1a59IYIFuxcIqr_5RMdVaymc","scope":{},"signedAtMs":4102790401983,"withdrawal":{"atMs":4102790401997,"kind":"cancelled"}}}]	\N
20	sha256:u-miq908SIH1YP60D0W8RDdDwNgHh2MS4_h-dqRuVn8	4102790402041	t	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	0e6b5049-54c9-473e-9b88-84eec85bf18b	sha256:cmHh4HL5YkZUvkCbn1nRJf5unral1pz6Ac2U-2F1oAA	{"body":{"clockSkewMs":0,"era":0,"kind":"recover-history"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"0e6b5049-54c9-473e-9b88-84eec85bf18b","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"v25ynMcndWVPB1ymoHrIwekSkZF2preuGYhQCUaHqKoXtwclncLyErkN3KBtanfj-aWImd8ZuO46y0TXSGRoCg"},"signedAtMs":4102790402016,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"floorMs":4102790402041,"kind":"reopened","signedAtMs":4102790402016}]	\N
21	sha256:VsDo7b7pO7hmPf1V08cYc1zy866wXSG4797JcUUa6jg	4102790402083	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	bfdbb9d0-1ebd-412d-96d9-b15b75a455c8	sha256:HTS-XfVjs2tR7BVouoIfDZ7ZrRM03jjU6vwmQhHE_78	{"body":{"kept":["passport:capability:73f7289f-6184-43d2-9596-71e82af1fe47"],"kind":"reissue-grants","passports":[],"reviewed":["did:key:z6MkjTG3K3BfSUeVFuoWeEV6CThefVcayDDjm4cJ9ouku1Xo/shop"],"staff":[],"uses":["package-capability-use:hal42Yw-rYr_28dxUrkV4PN3BAN0Mt20WnQyLQEjEi0"]},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"bfdbb9d0-1ebd-412d-96d9-b15b75a455c8","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"JBkaESaQ6egdGLnmsPW44vWNdYJsG6aRHX7VEOV3v3IxR_hA5cDYhWTTSY1YJV3rHlzKPSUaUSSgGlUXUHWcAA"},"signedAtMs":4102790402070,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"id":"passport:capability:4b4c4882-261c-4836-8994-c5d805af4f74","kind":"passport-forgotten"},{"contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","generation":1,"kind":"use-reapproved","ref":"package-capability-use:hal42Yw-rYr_28dxUrkV4PN3BAN0Mt20WnQyLQEjEi0"},{"id":"passport:capability:73f7289f-6184-43d2-9596-71e82af1fe47","kind":"passport-kept"},{"kind":"reviewed","subject":"did:key:z6MkjTG3K3BfSUeVFuoWeEV6CThefVcayDDjm4cJ9ouku1Xo/shop"}]	\N
24	sha256:wGEqTr2NhKeO6T6WTfizCDgHppzVKzikGoQetMHMX08	4102790423379	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	c7813c76-431e-4092-af6a-43150ccaa07b	sha256:c8v9y9IdeaIc-ZFE02LgmKfkYwNYqtY6678Ak7YjMko	{"body":{"calls":[{"caller":"binding package-capability-use:hal42Yw-rYr_28dxUrkV4PN3BAN0Mt20WnQyLQEjEi0","invocationId":"package-invocation:aborted"}],"kind":"resolve","reason":"checked","state":"aborted"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"c7813c76-431e-4092-af6a-43150ccaa07b","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"DKbp3phf8izlp2o4bIxZLem5rs-Wyf2WPNEpLSVnOoDLJ6px77cybLfWgycXl3wLDU1VwxyF26X94V7MxR7NCg"},"signedAtMs":4102790423362,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[]	\N
25	sha256:NeSqCc-zPP8qZL-U83lURFKIESncOvqw9nqJYCIFNRo	4102790444556	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	17a85754-7fc3-4e66-8b03-dfae8e8ba160	sha256:XijkpQsLl1ElnJXm4rJu7kc65SVdLvGTMWnw1Isev8g	{"body":{"calls":[{"caller":"node node:did:key:z6MkjgsChPGqdfhPmegpgtR4xy2WuPiBiFbZW43H9gZyPxAY","invocationId":"package-invocation:compensated"}],"kind":"resolve","reason":"checked","state":"compensated"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"17a85754-7fc3-4e66-8b03-dfae8e8ba160","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"bcKGYRA3DaLhhkS_KUaFTonCYHNHfrPKcS0wGie9Ul854tPwKfx7nIMDBQVcTCy4stMcBnopa359GaGAN8lfBg"},"signedAtMs":4102790444552,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[]	\N
31	sha256:eOZbUcPN1Ap4gppUlDi4YfNsTmPZcT5jFSMs767C6JE	4102790444817	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	b1800e82-e835-43b8-a76a-b58f2d9a3213	sha256:zgqwTbhQHC_4AVo01YEJ_dl6bNwe3_Akq_YWbYmpfow	{"body":{"expiresAtMs":4102876844725,"key":"did:key:z6MkiMabbUPkDp7KRuf3toVxZp7t4DFcnHjAKdFT5PviQiX6","kind":"enrol-workload","tenant":"tenant:d1758d16-dddc-45c6-93f1-ffef4e4fe839","workload":"workload:app"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"b1800e82-e835-43b8-a76a-b58f2d9a3213","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"NhkWiQzBYtLdHUeq7dA4yeEjNZgsmgvtTTwxWZeRvCRGezA2JbImmvRrTo411ZkhyXfasguJY8pseYUk2wIiBg"},"signedAtMs":4102790444809,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6MkiMabbUPkDp7KRuf3toVxZp7t4DFcnHjAKdFT5PviQiX6","kind":"role","role":{"kind":"workload","tenant":"tenant:d1758d16-dddc-45c6-93f1-ffef4e4fe839","workload":"workload:app"}},{"change":{"key":"did:key:z6MkiMabbUPkDp7KRuf3toVxZp7t4DFcnHjAKdFT5PviQiX6","of":"credential","value":{"credential":"did:key:z6MkiMabbUPkDp7KRuf3toVxZp7t4DFcnHjAKdFT5PviQiX6","expiresAtMs":4102876844725,"kind":"key","tenant":"tenant:d1758d16-dddc-45c6-93f1-ffef4e4fe839","workload":"workload:app"}},"kind":"tenancy"}]	\N
32	sha256:eiPFQBC9H2m7edCfdcPylXwn1rV2XYdZICKifimOkgw	4102790444849	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	50b5568b-86b8-4427-9838-68110423690f	sha256:OMEGyNqiip790Q__ocJl3EZnGJ56ionnpOv2L3TEPV8	{"body":{"expiresAtMs":4102876844835,"key":"did:key:z6MkgAsmfLwBWjTPLpgjftyyeoGGBp5S2nhoiPeiupLEQ3kV","kind":"enrol-workload","tenant":"tenant:d1758d16-dddc-45c6-93f1-ffef4e4fe839","workload":"workload:till"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"50b5568b-86b8-4427-9838-68110423690f","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"prk44vdL0D99mgf62fcwt3a7BTBVA4OUmoZdolu6qNyJgYFhL5me_nVrZss4KltFAYfI_bL_P06eDyrel8LCDA"},"signedAtMs":4102790444835,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6MkgAsmfLwBWjTPLpgjftyyeoGGBp5S2nhoiPeiupLEQ3kV","kind":"role","role":{"kind":"workload","tenant":"tenant:d1758d16-dddc-45c6-93f1-ffef4e4fe839","workload":"workload:till"}},{"change":{"key":"did:key:z6MkgAsmfLwBWjTPLpgjftyyeoGGBp5S2nhoiPeiupLEQ3kV","of":"credential","value":{"credential":"did:key:z6MkgAsmfLwBWjTPLpgjftyyeoGGBp5S2nhoiPeiupLEQ3kV","expiresAtMs":4102876844835,"kind":"key","tenant":"tenant:d1758d16-dddc-45c6-93f1-ffef4e4fe839","workload":"workload:till"}},"kind":"tenancy"}]	\N
33	sha256:H_skv1EqvId6M36lhd6DctbLC_6bk9tYRUzepGCV63A	4102790444867	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	e32f4d23-cdcd-4975-8aa9-3521786249fc	sha256:7i_nVtNI_kBosQHjBxKY91DMuuyOLgEJptY5OgZHJ3Y	{"body":{"expiresAtMs":4102876844725,"kind":"issue-agent-token","tenant":"tenant:d1758d16-dddc-45c6-93f1-ffef4e4fe839","tokenDigest":"sha256:Hjp74vX409yR5XlvSpTJ_JiWnhshynRCA1VIbETJM1c","workload":"workload:agent"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"e32f4d23-cdcd-4975-8aa9-3521786249fc","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"EM39nQv8zgRe-B_eGigfz2DfsTyPCaY9SaC0Ja9hgW3b6-06YGsdsaXZyk6eKe5MqfaRxE1KATQIb265NOcrCw"},"signedAtMs":4102790444854,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"change":{"key":"sha256:Hjp74vX409yR5XlvSpTJ_JiWnhshynRCA1VIbETJM1c","of":"credential","value":{"credential":"sha256:Hjp74vX409yR5XlvSpTJ_JiWnhshynRCA1VIbETJM1c","expiresAtMs":4102876844725,"kind":"token","tenant":"tenant:d1758d16-dddc-45c6-93f1-ffef4e4fe839","workload":"workload:agent"}},"kind":"tenancy"}]	\N
29	sha256:eLPmeBv5N3UCmg29GH2bNV2D8F--KSeL5BgsaVxu6Jc	4102790444739	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	a1c1dfd7-b960-443a-bb83-4878a3a7e427	sha256:IR5kLHfR6rwtIbNERGc31yW0FD2Sfk3paL7Aym8B-P4	{"body":{"kind":"bind-policy","policy":{"actionIds":["shop.pay"],"digest":"53a15dfc52709eafe76664a6761ff1d8bc57eaaabbc711fdbfdcc332322330a9","expiresAt":"2100-01-06T00:00:44Z","maintainerIds":["maintainer:ada"],"policyId":"policy:d1758d16-dddc-45c6-93f1-ffef4e4fe839","schemaVersion":"chimpmaera.security/capability-policy-binding/v1","tenant":"tenant:d1758d16-dddc-45c6-93f1-ffef4e4fe839","validFrom":"2100-01-05T00:00:43Z","version":"1.0.0"}},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"a1c1dfd7-b960-443a-bb83-4878a3a7e427","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"V5RBzyrLpjDAQnpR1jgz1-Uafyev4y0mv6Q1w-RnBzA5tDWUHRdvawmdhWJ8B6rcfkoP3ouXiX1mJde9wx5TBw"},"signedAtMs":4102790444725,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"change":{"key":"tenant:d1758d16-dddc-45c6-93f1-ffef4e4fe839","of":"policy","value":{"actionIds":["shop.pay"],"digest":"53a15dfc52709eafe76664a6761ff1d8bc57eaaabbc711fdbfdcc332322330a9","expiresAt":"2100-01-06T00:00:44Z","maintainerIds":["maintainer:ada"],"policyId":"policy:d1758d16-dddc-45c6-93f1-ffef4e4fe839","schemaVersion":"chimpmaera.security/capability-policy-binding/v1","tenant":"tenant:d1758d16-dddc-45c6-93f1-ffef4e4fe839","validFrom":"2100-01-05T00:00:43Z","version":"1.0.0"}},"kind":"tenancy"}]	\N
30	sha256:bnkSpoA0tx3D5cfDcIskFoO0qN7EGC34R3Yc-r7QJWc	4102790444765	f	did:key:z6MknDm232gofyLFv9BpsJxUsTVgTYhHDQLBzwCGjfPAaD3a	19ed7034-4814-42c7-8ca4-ab59c034562e	sha256:5Dts9R9K2WtcMukYWFwZ8MFhb_r0VIA0FGWahzYpK9Q	{"body":{"authorizations":[{"actionDigest":"cb051896c2963e7bc03d1b75d0907f30b6b204e195394f3478c50f72beeabaaf","actionId":"shop.pay","actionVersion":"1.0.0","activationId":"activation:0b1ac4cd-c69d-45a6-b607-c64c8e46687d","activationState":"ACTIVE","authorizedAt":"2100-01-05T00:00:43Z","catalogueDigest":"695ac6891daa59dc0d44c849a42a8c007f4b0bc026cb3eda5a74dad6213e286e","catalogueVersion":"1.0.0","digest":"60eb587630941c24cb91c3ad8fa2375322f64bcb1a1ee108ce6aad75fc4c34ba","expiresAt":"2100-01-06T00:00:44Z","maintainerId":"maintainer:ada","schemaVersion":"chimpmaera.security/capability-activation/v1","tenant":"tenant:d1758d16-dddc-45c6-93f1-ffef4e4fe839"}],"kind":"authorize-actions"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"19ed7034-4814-42c7-8ca4-ab59c034562e","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"LM35h5cm2YpYoT12cFUdewy84OsWIvmNHLJEqkcsKIqSr3oGmgHp0k8swP-D6hV304o54hY4hESR7Kg42T5NCA"},"signedAtMs":4102790444751,"signer":"did:key:z6MknDm232gofyLFv9BpsJxUsTVgTYhHDQLBzwCGjfPAaD3a"}	[{"change":{"key":"tenant:d1758d16-dddc-45c6-93f1-ffef4e4fe839 shop.pay","of":"authorization","value":{"actionDigest":"cb051896c2963e7bc03d1b75d0907f30b6b204e195394f3478c50f72beeabaaf","actionId":"shop.pay","actionVersion":"1.0.0","activationId":"activation:0b1ac4cd-c69d-45a6-b607-c64c8e46687d","activationState":"ACTIVE","authorizedAt":"2100-01-05T00:00:43Z","catalogueDigest":"695ac6891daa59dc0d44c849a42a8c007f4b0bc026cb3eda5a74dad6213e286e","catalogueVersion":"1.0.0","digest":"60eb587630941c24cb91c3ad8fa2375322f64bcb1a1ee108ce6aad75fc4c34ba","expiresAt":"2100-01-06T00:00:44Z","maintainerId":"maintainer:ada","schemaVersion":"chimpmaera.security/capability-activation/v1","tenant":"tenant:d1758d16-dddc-45c6-93f1-ffef4e4fe839"}},"kind":"tenancy"}]	\N
34	sha256:2AcTnx56kLZbd7xUF9FEr8oxG5nveb2chTH2BSp7vCw	4102790444886	t	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	2c701203-0e27-4cce-b7dc-44c70df27a09	sha256:QpPRQmoEci0esjYkVCR2QX-tvf2703J2qBDLezV-8As	{"body":{"actionId":"shop.pay","kind":"set-limits","limits":{"approval":{"lifeMs":86400000,"unless":[{"atMost":10,"pointer":"/amount"}]},"constraints":[],"quota":{"calls":9,"periodMs":86400000}},"tenant":"tenant:d1758d16-dddc-45c6-93f1-ffef4e4fe839"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"2c701203-0e27-4cce-b7dc-44c70df27a09","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"gqIvgWaAl0r5WKzePcDjvT07DRGdjAsAMyo9YpqAy9oq92vwtS8zbmf9Z-mlvZW8IoK8Wi5gmIDvNmuNpq11CQ"},"signedAtMs":4102790444869,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"change":{"key":"tenant:d1758d16-dddc-45c6-93f1-ffef4e4fe839 shop.pay","of":"limits","value":{"actionId":"shop.pay","limits":{"approval":{"lifeMs":86400000,"unless":[{"atMost":10,"pointer":"/amount"}]},"constraints":[],"quota":{"calls":9,"periodMs":86400000}},"tenant":"tenant:d1758d16-dddc-45c6-93f1-ffef4e4fe839"}},"kind":"tenancy"}]	\N
\.
COPY authority.migrations (version, file, applied_at) FROM stdin;
1	001-authority.sql	2027-01-02 13:08:20.384754+00
\.
COPY authority.packages (digest, bundle) FROM stdin;
sha256:fbb4c65c2135c5af070c26c9d20ae80e0fa055a541dc0c0ce28f52649742c923	{"capabilities":[{"declaration":{"budget":{"concurrency-max":64,"request/bytes-max":1048576,"response/bytes-max":1048576,"timeout-ms":30000},"capability/id":"pay@peer-pkg:did:key:z6MkjTG3K3BfSUeVFuoWeEV6CThefVcayDDjm4cJ9ouku1Xo/shop","capability/scope":"peer","component-contract":{"digest":"sha256:5Pk7UGeFdz9lThGHgKBNAsRJYbKObRABsqrkACUldBI","path":"contracts/pay.component.json"},"contract":{"digest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","path":"contracts/pay.contract.json"},"effect/refs":["row"],"provider":{"component/id":"shop","execution/kind":"channel"},"replay/window-ms":3600000,"requires/capabilities":[],"schema":"package-capability-declaration.v1","schema/v":1},"description":"","keep":["/do"]}],"description":"","digest":"sha256:fbb4c65c2135c5af070c26c9d20ae80e0fa055a541dc0c0ce28f52649742c923","members":{"contracts/pay.component.json":{"component/id":"shop","effects":{"row":{"class":"compensatable","compensation/operation":"undo","scope":"external"}},"provides":[{"capability/ref":"pay@peer-pkg:did:key:z6MkjTG3K3BfSUeVFuoWeEV6CThefVcayDDjm4cJ9ouku1Xo/shop","contract/digest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s"}],"requires":[],"schema":"middleware-component-contract.v1"},"contracts/pay.contract.json":{"input/schema":{"digest":"sha256:oseZJio848Ge9c3Zg789ErQ6s8QmInCRuQnctwVHOMA","path":"input.json"},"output/schema":{"digest":"sha256:oseZJio848Ge9c3Zg789ErQ6s8QmInCRuQnctwVHOMA","path":"output.json"},"schema":"package-capability-contract.v1","schema/dialect":"https://json-schema.org/draft/2020-12/schema","schema/v":1},"input.json":{"type":"object"},"output.json":{"type":"object"}},"name":"shop","schema":"onceward-package.v1","schema/v":1,"signature":{"alg":"ed25519","value":"jxt_arAqPsjMTdZSTGtDKQZYZAyD6zYL5WyY1yP_iwoNJOpsAfwJjs1LIHNjYUQ3om6DLXeOl5TkWCe4S62_Bg"},"signer":"did:key:z6MkjTG3K3BfSUeVFuoWeEV6CThefVcayDDjm4cJ9ouku1Xo","version":"1"}
sha256:7e74c02d010e048e2c89ffe230137860e51f308713cc7bbd7e70c12c8252d25b	{"capabilities":[{"declaration":{"budget":{"concurrency-max":64,"request/bytes-max":1048576,"response/bytes-max":1048576,"timeout-ms":30000},"capability/id":"look@peer-pkg:did:key:z6MkjTG3K3BfSUeVFuoWeEV6CThefVcayDDjm4cJ9ouku1Xo/ended","capability/scope":"peer","component-contract":{"digest":"sha256:fB8opa1UBE4aINRWrZOZEgW1jixjVgIdwaJZCx_Ce3Y","path":"contracts/look.component.json"},"contract":{"digest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","path":"contracts/look.contract.json"},"effect/refs":[],"provider":{"component/id":"ended","execution/kind":"channel"},"replay/window-ms":3600000,"requires/capabilities":[],"schema":"package-capability-declaration.v1","schema/v":1},"description":"","keep":[]}],"description":"","digest":"sha256:7e74c02d010e048e2c89ffe230137860e51f308713cc7bbd7e70c12c8252d25b","members":{"contracts/look.component.json":{"component/id":"ended","effects":{},"provides":[{"capability/ref":"look@peer-pkg:did:key:z6MkjTG3K3BfSUeVFuoWeEV6CThefVcayDDjm4cJ9ouku1Xo/ended","contract/digest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s"}],"requires":[],"schema":"middleware-component-contract.v1"},"contracts/look.contract.json":{"input/schema":{"digest":"sha256:oseZJio848Ge9c3Zg789ErQ6s8QmInCRuQnctwVHOMA","path":"input.json"},"output/schema":{"digest":"sha256:oseZJio848Ge9c3Zg789ErQ6s8QmInCRuQnctwVHOMA","path":"output.json"},"schema":"package-capability-contract.v1","schema/dialect":"https://json-schema.org/draft/2020-12/schema","schema/v":1},"input.json":{"type":"object"},"output.json":{"type":"object"}},"name":"ended","schema":"onceward-package.v1","schema/v":1,"signature":{"alg":"ed25519","value":"Wr4-9fYPY_7bInNWS1B2vZvJUk30khJ_T38rsiNr_TCt6lfr-O-n8JNxy5iKxEL9sRx483qUj_mIlMVdWNRqDA"},"signer":"did:key:z6MkjTG3K3BfSUeVFuoWeEV6CThefVcayDDjm4cJ9ouku1Xo","version":"1"}
\.
COPY journal.approvals (id, caller, invocation_id, tenant, workload, request_id, action_id, arguments, state, life_ms, opened_at_ms, expires_at_ms, answered_by, approver, approver_position) FROM stdin;
69671bdfdb6ad96e4a17b8eaeb2906342ae17a82d0b764c5966f3e33977b855b	binding tenant:d1758d16-dddc-45c6-93f1-ffef4e4fe839	package-invocation:large	tenant:d1758d16-dddc-45c6-93f1-ffef4e4fe839	workload:till	request:large	shop.pay	{"amount":50}	pending	86400000	4102790444980	4102876844980	\N	\N	\N
\.
COPY journal.calls (sequence, attempt, issued_at_ms, deadline_ms, protected_until_ms, result_retention_ms, started_at_ms, unknown_at_ms, settled_at_ms, due_at_ms, owner, capability, activation, recovery, state, cause, bytes, attempts, fenced, invocation_id, caller, request_digest, issued_at, deadline, operation, kept_input, output_digest, output) FROM stdin;
2	173356327888848	4102790402182	4102790422182	4102876802201	86400000	4102790402202	\N	4102790402209	4102876802209	adbd2e68-3ae0-47fc-a43b-4eca8a376632	1	4	compensatable	completed	\N	670	0	f	package-invocation:completed	node node:did:key:z6MkjgsChPGqdfhPmegpgtR4xy2WuPiBiFbZW43H9gZyPxAY	sha256:9e1F5J0RQVVD1cZ09xe-OH_9yXfgO7nTLLPhvau1-EE	2100-01-05T00:00:02.182Z	2100-01-05T00:00:22.182Z	\N	\N	sha256:Pg2r3nuk7AysfoKtmzdLLFV45dki5jtQ5aEd9o3C9xU	{"large":9007199254740991,"text":"\\u0000 é 🙂"}
3	173356327888850	4102790402240	4102790422240	4102876802253	86400000	4102790402253	4102790402274	\N	9000000000000000	adbd2e68-3ae0-47fc-a43b-4eca8a376632	1	4	compensatable	unknown	no-outcome	678	1	f	package-invocation:unknown	node node:did:key:z6MkjgsChPGqdfhPmegpgtR4xy2WuPiBiFbZW43H9gZyPxAY	sha256:boRWKzA3VEvK5GhxwOnB5izINsbaIestdUPXGBson1c	2100-01-05T00:00:02.240Z	2100-01-05T00:00:22.240Z	\N	{"/do":"fail"}	\N	\N
4	173356327888852	4102790402306	4102790422306	4102876802315	86400000	4102790402315	4102790402331	4102790423394	4102876823394	adbd2e68-3ae0-47fc-a43b-4eca8a376632	1	4	compensatable	aborted	\N	694	1	f	package-invocation:aborted	binding package-capability-use:hal42Yw-rYr_28dxUrkV4PN3BAN0Mt20WnQyLQEjEi0	sha256:rAPcpCI4fVfplZOjrcS8S65pf2vz-nviPtxzWiqeMmY	2100-01-05T00:00:02.306Z	2100-01-05T00:00:22.306Z	\N	\N	\N	\N
5	173356327888853	4102790423428	4102790443428	4102876823449	86400000	4102790423450	4102790423522	4102790444562	4102876844562	adbd2e68-3ae0-47fc-a43b-4eca8a376632	1	4	compensatable	compensated	\N	686	1	f	package-invocation:compensated	node node:did:key:z6MkjgsChPGqdfhPmegpgtR4xy2WuPiBiFbZW43H9gZyPxAY	sha256:pYV-eMKrdOICN57i6Nnzw0ptuljypTi6NOM1XzIsz9c	2100-01-05T00:00:23.428Z	2100-01-05T00:00:43.428Z	\N	\N	\N	\N
6	173356327888854	4102790444936	4102790474936	4102876844936	86400000	4102790444937	\N	4102790444950	4102876844950	adbd2e68-3ae0-47fc-a43b-4eca8a376632	1	4	compensatable	completed	\N	632	0	f	package-invocation:small	binding tenant:d1758d16-dddc-45c6-93f1-ffef4e4fe839	sha256:CLtg3wiLVSMNityEXJEaETLCRuT1dvyllaTs9TARsAI	2100-01-05T00:00:44.936Z	2100-01-05T00:01:14.936Z	\N	\N	sha256:foTL8PenySwDcFhmXWYVL464WAqyU05SyHe8zOucx78	{"amount":5}
7	173356327888855	4102790445083	4102790475083	4102876845091	86400000	4102790445091	\N	\N	4102790475083	adbd2e68-3ae0-47fc-a43b-4eca8a376632	1	4	compensatable	started	\N	736	0	f	package-invocation:04906c8d-189f-4a1f-a88a-e6b3c3fbd984	node node:did:key:z6MkjgsChPGqdfhPmegpgtR4xy2WuPiBiFbZW43H9gZyPxAY	sha256:cl6Ps6CjR_Aj4Ymq4CPIHwBNrTmoSCIES4E8l3wlHXE	2100-01-05T00:00:45.083Z	2100-01-05T00:01:15.083Z	\N	{"/do":"hang"}	\N	\N
\.
COPY journal.capabilities (id, capability_id, floor_ms, in_flight, degraded, degraded_at_ms) FROM stdin;
1	pay@peer-pkg:did:key:z6MkjTG3K3BfSUeVFuoWeEV6CThefVcayDDjm4cJ9ouku1Xo/shop	4102444800757	1	\N	\N
\.
COPY journal.events (call, ordinal, at_ms, kind, note) FROM stdin;
3	1	4102790402274	no-outcome	the provider gave no outcome: told to fail
3	2	4102790402296	queued	no reconciliation operation covers this call
4	3	4102790402331	no-outcome	the provider gave no outcome: told to fail
4	4	4102790423344	queued	no reconciliation operation covers this call
4	5	4102790423394	resolved-aborted	checked (signed by did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV, at position 24 of the authority log)
5	6	4102790423522	no-outcome	the provider gave no outcome: told to fail
5	7	4102790444544	queued	no reconciliation operation covers this call
5	8	4102790444562	resolved-compensated	checked (signed by did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV, at position 25 of the authority log)
\.
COPY journal.evidence (ordinal, tenant, at_ms, lines) FROM stdin;
1	tenant:d1758d16-dddc-45c6-93f1-ffef4e4fe839	4102790444954	{"decision":{"decisionDigest":"485fae800995a6720cabed482fa20554da0fe558d9d501ed6d97885045ecc573","schemaVersion":"chimpmaera.security/capability-gateway-decision/v1","stage":"GATEWAY","outcome":"ALLOW","catalogueVersion":"1.0.0","catalogueDigest":"695ac6891daa59dc0d44c849a42a8c007f4b0bc026cb3eda5a74dad6213e286e","actionId":"shop.pay","actionVersion":"1.0.0","actionDigest":"cb051896c2963e7bc03d1b75d0907f30b6b204e195394f3478c50f72beeabaaf","correlationDigest":"3ed92bd06207fdf7bf793ad46a93468fc4f0717572f85cd3268ef11a68d38c58","requestDigest":"7e84cbf0f7a7c92c037058665d66152f8eb8580ab2534e52c877bccceb9cc7bf","ticket":{"activationDigest":"60eb587630941c24cb91c3ad8fa2375322f64bcb1a1ee108ce6aad75fc4c34ba","policyId":"policy:d1758d16-dddc-45c6-93f1-ffef4e4fe839","policyVersion":"1.0.0","policyDigest":"53a15dfc52709eafe76664a6761ff1d8bc57eaaabbc711fdbfdcc332322330a9","tenant":"tenant:d1758d16-dddc-45c6-93f1-ffef4e4fe839","correlationDigest":"3ed92bd06207fdf7bf793ad46a93468fc4f0717572f85cd3268ef11a68d38c58","requestId":"request:small","requestDigest":"7e84cbf0f7a7c92c037058665d66152f8eb8580ab2534e52c877bccceb9cc7bf","evidenceSink":{"type":"JOURNAL","sinkId":"evidence:journal"},"request":{"amount":5},"catalogueVersion":"1.0.0","catalogueDigest":"695ac6891daa59dc0d44c849a42a8c007f4b0bc026cb3eda5a74dad6213e286e","actionId":"shop.pay","actionVersion":"1.0.0","actionDigest":"cb051896c2963e7bc03d1b75d0907f30b6b204e195394f3478c50f72beeabaaf"},"issues":[]},"receipt":{"receiptDigest":"958c07bf90c747748a74f7b69da9fc4ed6ad2539cb900939c190a352e4e5c121","schemaVersion":"chimpmaera.security/capability-broker-receipt/v1","stage":"BROKER","outcome":"EXECUTED","catalogueVersion":"1.0.0","catalogueDigest":"695ac6891daa59dc0d44c849a42a8c007f4b0bc026cb3eda5a74dad6213e286e","actionId":"shop.pay","actionVersion":"1.0.0","actionDigest":"cb051896c2963e7bc03d1b75d0907f30b6b204e195394f3478c50f72beeabaaf","correlationDigest":"3ed92bd06207fdf7bf793ad46a93468fc4f0717572f85cd3268ef11a68d38c58","requestDigest":"7e84cbf0f7a7c92c037058665d66152f8eb8580ab2534e52c877bccceb9cc7bf","responseDigest":"7e84cbf0f7a7c92c037058665d66152f8eb8580ab2534e52c877bccceb9cc7bf","response":{"amount":5},"effectCount":1,"effectState":"CONFIRMED_ONE","issues":[]},"atMs":4102790444954,"tenant":"tenant:d1758d16-dddc-45c6-93f1-ffef4e4fe839","workload":"workload:till","user":"user:till","requestId":"request:small"}\n
2	tenant:d1758d16-dddc-45c6-93f1-ffef4e4fe839	4102790444994	{"decision":{"decisionDigest":"08bd60e8c5fa1b0741b174cfe107848d12d06be2b7ea9164f172af4a8433f5a7","schemaVersion":"chimpmaera.security/capability-gateway-decision/v1","stage":"GATEWAY","outcome":"ALLOW","catalogueVersion":"1.0.0","catalogueDigest":"695ac6891daa59dc0d44c849a42a8c007f4b0bc026cb3eda5a74dad6213e286e","actionId":"shop.pay","actionVersion":"1.0.0","actionDigest":"cb051896c2963e7bc03d1b75d0907f30b6b204e195394f3478c50f72beeabaaf","correlationDigest":"4adb1cbb6b2ee19d7adaa192e3dc01ade358d3134b7ad3fb29c9c6767a22b825","requestDigest":"0b8895843d28a813c0a0552270feec179fa3d49d5ffca9ed450c81983c60da61","ticket":{"activationDigest":"60eb587630941c24cb91c3ad8fa2375322f64bcb1a1ee108ce6aad75fc4c34ba","policyId":"policy:d1758d16-dddc-45c6-93f1-ffef4e4fe839","policyVersion":"1.0.0","policyDigest":"53a15dfc52709eafe76664a6761ff1d8bc57eaaabbc711fdbfdcc332322330a9","tenant":"tenant:d1758d16-dddc-45c6-93f1-ffef4e4fe839","correlationDigest":"4adb1cbb6b2ee19d7adaa192e3dc01ade358d3134b7ad3fb29c9c6767a22b825","requestId":"request:large","requestDigest":"0b8895843d28a813c0a0552270feec179fa3d49d5ffca9ed450c81983c60da61","evidenceSink":{"type":"JOURNAL","sinkId":"evidence:journal"},"request":{"amount":50},"catalogueVersion":"1.0.0","catalogueDigest":"695ac6891daa59dc0d44c849a42a8c007f4b0bc026cb3eda5a74dad6213e286e","actionId":"shop.pay","actionVersion":"1.0.0","actionDigest":"cb051896c2963e7bc03d1b75d0907f30b6b204e195394f3478c50f72beeabaaf"},"issues":[]},"atMs":4102790444993,"tenant":"tenant:d1758d16-dddc-45c6-93f1-ffef4e4fe839","workload":"workload:till","user":"user:till","requestId":"request:large"}\n
\.
COPY journal.evidence_shares (tenant, bytes) FROM stdin;
tenant:d1758d16-dddc-45c6-93f1-ffef4e4fe839	4005
\.
COPY journal.leases (owner, expires_at) FROM stdin;
adbd2e68-3ae0-47fc-a43b-4eca8a376632	2027-01-02 13:08:41.394503+00
84c2bc6a-65a9-415f-94dc-66e640139c09	2027-01-02 13:08:41.690343+00
\.
COPY journal.marks (invocation_id, caller, echoes, at_ms, twin) FROM stdin;
package-invocation:small	binding tenant:d1758d16-dddc-45c6-93f1-ffef4e4fe839	{"workload":"workload:till","catalogueVersion":"1.0.0","catalogueDigest":"695ac6891daa59dc0d44c849a42a8c007f4b0bc026cb3eda5a74dad6213e286e","actionId":"shop.pay","actionVersion":"1.0.0","actionDigest":"cb051896c2963e7bc03d1b75d0907f30b6b204e195394f3478c50f72beeabaaf","correlationDigest":"3ed92bd06207fdf7bf793ad46a93468fc4f0717572f85cd3268ef11a68d38c58","requestDigest":"7e84cbf0f7a7c92c037058665d66152f8eb8580ab2534e52c877bccceb9cc7bf"}	4102790444938	\N
\.
COPY journal.migrations (version, file, applied_at) FROM stdin;
1	001-tables.sql	2027-01-02 13:08:19.859113+00
2	002-commit.sql	2027-01-02 13:08:19.859113+00
3	003-clean-up.sql	2027-01-02 13:08:19.859113+00
4	004-gateway.sql	2027-01-02 13:08:19.859113+00
\.
COPY journal.refusals (ordinal, caller, refusal) FROM stdin;
1	did:key:z6MkqxjSePMVF39WtAHCH9f6iv7AoiBCigk3dYD4An3vVwKw	{"$typeName":"onceward.v1.RefusalRecord","atMs":4102790402178,"caller":"did:key:z6MkqxjSePMVF39WtAHCH9f6iv7AoiBCigk3dYD4An3vVwKw","capabilityId":"pay@peer-pkg:did:key:z6MkjTG3K3BfSUeVFuoWeEV6CThefVcayDDjm4cJ9ouku1Xo/shop","invocationId":"package-invocation:204aff06-c18d-4cd1-be0e-957c4fd5fe55","code":"grant-revoked-or-expired","detail":"the grant was withdrawn","count":1}
\.
COPY journal.reservations (invocation_id, caller, token, owner, expires_at) FROM stdin;
held	binding tenant:d1758d16-dddc-45c6-93f1-ffef4e4fe839	24963be4-1080-4659-8a67-054e9b849c27	adbd2e68-3ae0-47fc-a43b-4eca8a376632	2027-01-02 13:18:25.066436+00
\.
COPY journal.retired (sequence, capability, caller, invocation_id, request_digest, activation, state, started_at_ms, settled_at_ms) FROM stdin;
1	1	node node:did:key:z6MkjgsChPGqdfhPmegpgtR4xy2WuPiBiFbZW43H9gZyPxAY	package-invocation:bcd32346-a353-4c7b-83d7-714b1d73d89b	sha256:8S5Zn_pfLpxlok18icTKHGhzPrf-SkCoyQ7GI3ieNG0	4	completed	4102444800851	4102444800878
\.
COPY journal.spends (quota, ordinal, lapses_at_ms) FROM stdin;
tenant:d1758d16-dddc-45c6-93f1-ffef4e4fe839 shop.pay	1	4102876844938
\.
COPY journal.tallies (writer, batches, written_at) FROM stdin;
2d95826c-1743-4b02-897f-d6f04ee2216e	7	2027-01-02 13:08:25.126402+00
\.
COPY journal.totals (records, record_bytes, result_bytes) FROM stdin;
6	4096	62
\.
COPY journal.twins (digest, invocation_id, caller, due_at_ms) FROM stdin;
digest	twin	binding tenant:d1758d16-dddc-45c6-93f1-ffef4e4fe839	4102791045044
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
