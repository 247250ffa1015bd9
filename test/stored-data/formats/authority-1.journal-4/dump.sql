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
CREATE FUNCTION journal.append_evidence(now_ms bigint, new_lines text) RETURNS void
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
BEGIN
  INSERT INTO journal.evidence (at_ms, end_bytes, lines)
  SELECT now_ms, octet_length(new_lines) + coalesce((SELECT end_bytes FROM journal.evidence ORDER BY ordinal DESC LIMIT 1), 0),
    new_lines;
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
CREATE FUNCTION journal.clean_up_requests(now_ms bigint, evidence_retention_ms bigint, evidence_bytes_max bigint, batch integer) RETURNS boolean
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    AS $$
DECLARE
  evidence_batch CONSTANT integer := 256;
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
  DELETE FROM journal.evidence WHERE ordinal = ANY (ARRAY(
    SELECT ordinal FROM (SELECT ordinal, at_ms, end_bytes FROM journal.evidence ORDER BY ordinal LIMIT evidence_batch) oldest
    WHERE at_ms + evidence_retention_ms <= now_ms
      OR end_bytes + evidence_bytes_max < (SELECT end_bytes FROM journal.evidence ORDER BY ordinal DESC LIMIT 1)));
  GET DIAGNOSTICS done = ROW_COUNT;
  RETURN more OR done = evidence_batch;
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
        CASE WHEN r.request_digest = c.digest AND r.due_at_ms > now_ms THEN r.output END AS output,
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
    SET jit TO 'off'
    AS $$
DECLARE
  n integer;
  named text;
BEGIN
  -- In order, so that two batches cannot deadlock.
  FOR n IN SELECT d.n FROM unnest(digests) WITH ORDINALITY d(digest, n) ORDER BY d.digest COLLATE "C" LOOP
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
CREATE FUNCTION journal.spend_marks(committed json, now_ms bigint, m_claim integer[], m_caller text[], m_id text[], m_token text[], m_approval text[], m_quota text[], m_period_ms bigint[], m_echoes text[]) RETURNS json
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
    SELECT * FROM unnest(m_claim, m_caller, m_id, m_token, m_approval, m_quota, m_period_ms, m_echoes)
      m(claim, caller, id, token, approval, quota, period_ms, echoes)
    -- A resent mark has spent already.
    WHERE claim = ANY (started) AND NOT EXISTS (SELECT FROM journal.marks WHERE invocation_id = m.id AND caller = m.caller)
  ), marked AS (
    INSERT INTO journal.marks SELECT id, caller, echoes FROM new ON CONFLICT DO NOTHING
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
    at_ms bigint NOT NULL,
    end_bytes bigint NOT NULL,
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
    echoes text NOT NULL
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
2027-01-02 10:48:58.859491+00
\.
COPY authority.head ("position", fence, origin, timeline, closed, era, floor_ms) FROM stdin;
34	34	7726160560387904893 16384 726	00000001	\N	1798886942761	4102790402145
\.
COPY authority.log ("position", hash, recorded_at_ms, fences, signer, act_id, act_digest, act, changes) FROM stdin;
1	sha256:VJ7RtijNPAOl5T1TNI7TKK02UYVYGiBak7AbXNHgoAE	1798886939462	t	did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e	359d59b2-ea7f-4499-bc72-f50b83c26189	sha256:kEXNx5ZVFa_BiddSd7vOloXm1pEOS5ncC4iICPiwGV0	{"body":{"binding":{"node":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","operator":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV","signature":{"alg":"ed25519","value":"x8hRYGHMptsUtO7si6HlsD_6c_6R81DZs2Awj5qXr9b0Gs60ZaAm_4hmimxgX_30GOXNSL3FvC9W5O5UGRvGAw"}},"kind":"genesis","recovery":"did:key:z6MknV9mN7auEPqSnGVmdfW1dHMPfVUJxyoLDpw6PyKaBVi8","services":{"admission":"did:key:z6MkikJUjt3cSKyDTdB7TZpd5syfHZXtJ4u9r4oStKgMiwSS","gateway":"did:key:z6Mku2QsK46JzTtjDxZziBieu2ZHsPYWhxkuCVEusHsnUAL7","journal":"did:key:z6MkfNTxVwbor7tDiC6Kv5Lf2hNLhmzgaUV9E7jrcwGBKnaV","lifecycle":"did:key:z6MkhFcKuRw7EGtrCAD3wqLjSZHM5iWkaGCNodvgExgkLDqm","reconciler":"did:key:z6MkutUvw53r9UvPmfYcZhq3hej1ovC8hCnRS6yPqQpMLLdB"}},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"359d59b2-ea7f-4499-bc72-f50b83c26189","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"DU1i7Dy_ocWBKRhVMiEImI9zYOASGEA7kFfbqEmGliPf2aHcLHMN7rh1lO5lrbH6RDHxuNoO0P1Dz5T7AypqBw"},"signedAtMs":0,"signer":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e"}	[{"key":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","kind":"role","role":{"kind":"node"}},{"key":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV","kind":"role","role":{"kind":"operator"}},{"key":"did:key:z6MknV9mN7auEPqSnGVmdfW1dHMPfVUJxyoLDpw6PyKaBVi8","kind":"role","role":{"kind":"recovery"}},{"key":"did:key:z6MkikJUjt3cSKyDTdB7TZpd5syfHZXtJ4u9r4oStKgMiwSS","kind":"role","role":{"kind":"service","service":"admission"}},{"key":"did:key:z6MkfNTxVwbor7tDiC6Kv5Lf2hNLhmzgaUV9E7jrcwGBKnaV","kind":"role","role":{"kind":"service","service":"journal"}},{"key":"did:key:z6MkhFcKuRw7EGtrCAD3wqLjSZHM5iWkaGCNodvgExgkLDqm","kind":"role","role":{"kind":"service","service":"lifecycle"}},{"key":"did:key:z6MkutUvw53r9UvPmfYcZhq3hej1ovC8hCnRS6yPqQpMLLdB","kind":"role","role":{"kind":"service","service":"reconciler"}},{"key":"did:key:z6Mku2QsK46JzTtjDxZziBieu2ZHsPYWhxkuCVEusHsnUAL7","kind":"role","role":{"kind":"service","service":"gateway"}},{"host":{"node":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","services":{"admission":"did:key:z6MkikJUjt3cSKyDTdB7TZpd5syfHZXtJ4u9r4oStKgMiwSS","gateway":"did:key:z6Mku2QsK46JzTtjDxZziBieu2ZHsPYWhxkuCVEusHsnUAL7","journal":"did:key:z6MkfNTxVwbor7tDiC6Kv5Lf2hNLhmzgaUV9E7jrcwGBKnaV","lifecycle":"did:key:z6MkhFcKuRw7EGtrCAD3wqLjSZHM5iWkaGCNodvgExgkLDqm","reconciler":"did:key:z6MkutUvw53r9UvPmfYcZhq3hej1ovC8hCnRS6yPqQpMLLdB"}},"kind":"host"},{"key":"did:key:z6MknV9mN7auEPqSnGVmdfW1dHMPfVUJxyoLDpw6PyKaBVi8","kind":"recovery"},{"key":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV","kind":"operator"}]
2	sha256:jkKulLc1n6-35Olw3AJZ5kTg7grn9WQfPAPH6FtqCPU	4102444800676	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	84be1365-4941-4dba-b4b1-42a4f6afb047	sha256:EWr9Djz8o2H1V75V6JyI6BwTRKJE9DvwtgHPeujF6XI	{"body":{"key":"did:key:z6MkmzKyaxsCk4r9z5rGPy7rgHywtjHN4yTKociuzXSQC9i2","kind":"trust-signer","name":"author"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"84be1365-4941-4dba-b4b1-42a4f6afb047","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"tPOR5jSh91bLlSBBGovIizXBt6OuLP8jUNE0rXeAQ2MLfUwvxUaktfhDwMRSxu48DtHhAWydeCtOpmtKX2VQCw"},"signedAtMs":4102444800553,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6MkmzKyaxsCk4r9z5rGPy7rgHywtjHN4yTKociuzXSQC9i2","kind":"role","role":{"kind":"signer"}},{"kind":"signer","signer":{"key":"did:key:z6MkmzKyaxsCk4r9z5rGPy7rgHywtjHN4yTKociuzXSQC9i2","name":"author","trusted":true}}]
3	sha256:U04nE_dI8U9N8RowUL6o-YHDTCbIeEz40gMCNkFOf_E	4102444800747	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	01035dbe-8da5-4475-86e9-d7a32c9a7407	sha256:KSc1lQeCldPV1UqE1XSkYbQW-FD-hKEz2kvrlvz_IjU	{"body":{"kind":"import-package","packageDigest":"sha256:0d808483b8aaaaaf2422a5f553b2e47a3f2109e93a7eaf6d142423c5de40fbb1"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"01035dbe-8da5-4475-86e9-d7a32c9a7407","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"-Ne2u23Gmi8SgQH_nXmb3tAP1oFEQo69HSuFV9zJNpDQReiQo-Pb7zseYbW6RZ25qJrgMhn_EzMlVSEt6YtRCA"},"signedAtMs":4102444800694,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"kind":"imported","summary":{"capabilities":[{"budget":{"concurrencyMax":64,"requestBytesMax":1048576,"responseBytesMax":1048576,"timeoutMs":30000},"componentId":"shop","contract":{"digest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","path":"contracts/pay.contract.json"},"description":"","effects":{"row":{"class":"compensatable","compensation/operation":"undo","scope":"external"}},"id":"pay@peer-pkg:did:key:z6MkmzKyaxsCk4r9z5rGPy7rgHywtjHN4yTKociuzXSQC9i2/shop","keptInput":["/do"],"name":"pay","recovery":"compensatable","replayWindowMs":3600000,"requiredBase":[],"scope":"peer"}],"components":[{"id":"shop","kind":"channel","requires":[]}],"description":"","digest":"sha256:0d808483b8aaaaaf2422a5f553b2e47a3f2109e93a7eaf6d142423c5de40fbb1","name":"shop","signer":"did:key:z6MkmzKyaxsCk4r9z5rGPy7rgHywtjHN4yTKociuzXSQC9i2","version":"1"}}]
4	sha256:YrgyLo0L1LIAOqq3UMxo_vIFHWcEfzpJEI-Z4dhhvcI	4102444800818	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	fd4b67e5-118e-4141-ba86-0b8195ea0776	sha256:BRUUXz2Cq4igUSGObwnTXZsN8Fl_JJM8KqdL18kChAM	{"body":{"kind":"activate","plan":{"base":{},"components":{"shop":{"address":"http://127.0.0.1:35471","key":"did:key:z6Mkueb2vYW3Ke8o1z7FCZLrP4UwUCz4BMKeyu17LGS9GCbJ"}},"edges":[],"expectedGeneration":0,"packageDigest":"sha256:0d808483b8aaaaaf2422a5f553b2e47a3f2109e93a7eaf6d142423c5de40fbb1","reapprove":[]}},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"fd4b67e5-118e-4141-ba86-0b8195ea0776","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"lDqK04T3WRc7aLRfj93fI4G3L7SHoCtJy80p4e7ZWC1nbuFHWL8fi8StXDYZI4F8Pq84DktVfebJq_hjhlKYCA"},"signedAtMs":4102444800794,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"activation":{"base":{},"componentKeys":{"shop":"did:key:z6Mkueb2vYW3Ke8o1z7FCZLrP4UwUCz4BMKeyu17LGS9GCbJ"},"edges":[],"generation":1,"planPosition":4},"kind":"activated","packageDigest":"sha256:0d808483b8aaaaaf2422a5f553b2e47a3f2109e93a7eaf6d142423c5de40fbb1"},{"key":"did:key:z6Mkueb2vYW3Ke8o1z7FCZLrP4UwUCz4BMKeyu17LGS9GCbJ","kind":"role","role":{"componentId":"shop","kind":"component","package":"did:key:z6MkmzKyaxsCk4r9z5rGPy7rgHywtjHN4yTKociuzXSQC9i2/shop"}},{"binding":{"address":"http://127.0.0.1:35471","key":"did:key:z6Mkueb2vYW3Ke8o1z7FCZLrP4UwUCz4BMKeyu17LGS9GCbJ"},"kind":"component","named":"did:key:z6Mkueb2vYW3Ke8o1z7FCZLrP4UwUCz4BMKeyu17LGS9GCbJ"}]
5	sha256:Ra04CboUk8QhJD35COIHkU8vrl0aDs8QOpZfkcqXRmg	4102444800855	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	7c48d1e1-d168-4f70-98e0-bf4716ecc984	sha256:-y8mzIsQtMDTnSqfeEA6wfMrIFNAoZp3EBdfx5iw9OQ	{"body":{"kind":"issue-passports","passports":[{"passport":{"capability_id":"pay@peer-pkg:did:key:z6MkmzKyaxsCk4r9z5rGPy7rgHywtjHN4yTKociuzXSQC9i2/shop","expires_at":"2100-01-31T00:00:00.842Z","issued_at":"2100-01-01T00:00:00.842Z","issuer/node_id":"node:did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","issuer/participant_id":"participant:did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV","node_id":"node:did:key:z6MkjgsChPGqdfhPmegpgtR4xy2WuPiBiFbZW43H9gZyPxAY","passport_id":"passport:capability:c337ff59-29eb-4d7f-adf2-f228e0bc6a95","revocation_ref":null,"schema":"capability-passport.v1","scope":{"contract/digest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s"},"signature":{"alg":"ed25519","value":"zKq-QIVZlnS00IkSYgKbmqwAkJTf1dZKKq6h20uURjk0A7FP1FjzDbxDcglcBkT0sRwxOfqGycha9VWHp5SKAg"}}}]},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"7c48d1e1-d168-4f70-98e0-bf4716ecc984","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"E7piQwc04xfSQgpIKs7eob4qMpJvQLSxOM0Gy1EVHT7uesa3rNSNFMJobReKQzw8SpIW7nwxSZZHihOyxzdmAw"},"signedAtMs":4102444800842,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6MkjgsChPGqdfhPmegpgtR4xy2WuPiBiFbZW43H9gZyPxAY","kind":"role","role":{"kind":"peer"}},{"kind":"passport","passport":{"capabilityId":"pay@peer-pkg:did:key:z6MkmzKyaxsCk4r9z5rGPy7rgHywtjHN4yTKociuzXSQC9i2/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","digest":"sha256:7riFPZeCdzEsC4AYOhr0Xe1Cc6OBAtewZHpnMywhj2o","expiresAtMs":4105036800842,"holder":"did:key:z6MkjgsChPGqdfhPmegpgtR4xy2WuPiBiFbZW43H9gZyPxAY","id":"passport:capability:c337ff59-29eb-4d7f-adf2-f228e0bc6a95"}}]
6	sha256:KZFkoFbGUT8a-3AqjwpZOhVgAqU4v6fsiR7TV3zqD5U	4102444801102	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	a197562f-5965-44b1-b28d-1fbd15955fe8	sha256:RofkIA1AFk5m1SXkJNQXoS2gJ-gqPog2_2FqRw2bkf0	{"body":{"kind":"issue-passports","passports":[{"passport":{"capability_id":"pay@peer-pkg:did:key:z6MkmzKyaxsCk4r9z5rGPy7rgHywtjHN4yTKociuzXSQC9i2/shop","expires_at":"2100-01-01T00:01:01.087Z","issued_at":"2100-01-01T00:00:01.087Z","issuer/node_id":"node:did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","issuer/participant_id":"participant:did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV","node_id":"node:did:key:z6MkgCk9ZCvjAhZmmo168H9Wc1varrEC3T5GMnjHzDLxuCKE","passport_id":"passport:capability:d1f97df4-fd8e-495f-a81a-af296c2f6a50","revocation_ref":null,"schema":"capability-passport.v1","scope":{"contract/digest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s"},"signature":{"alg":"ed25519","value":"-P3sG2ZlXjwy4Hq-y2qsVlOzYuUx3g1CosrHJryZgQioFEN4xQlaQ8lHyE2Amw2ncvoCmY0tR5ZIPYW4B_oRAQ"}}}]},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"a197562f-5965-44b1-b28d-1fbd15955fe8","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"U_kflbFByPu8lxK2ylWooKOMSNlGxMYUFJVR9QqfxjaIE0gYOrRMaURgluPWgAVBhjO5fKgf_8hQyYEWwLk3BA"},"signedAtMs":4102444801087,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6MkgCk9ZCvjAhZmmo168H9Wc1varrEC3T5GMnjHzDLxuCKE","kind":"role","role":{"kind":"peer"}},{"kind":"passport","passport":{"capabilityId":"pay@peer-pkg:did:key:z6MkmzKyaxsCk4r9z5rGPy7rgHywtjHN4yTKociuzXSQC9i2/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","digest":"sha256:JcgYUWfhcFUTApREwuXs9Pxdz9vn3ta2Ox6V9WPoxno","expiresAtMs":4102444861087,"holder":"did:key:z6MkgCk9ZCvjAhZmmo168H9Wc1varrEC3T5GMnjHzDLxuCKE","id":"passport:capability:d1f97df4-fd8e-495f-a81a-af296c2f6a50"}}]
7	sha256:WS_LW9N_1zUq6vuQkUVtT1OIVxqk8lb0wBHsjMPdYqk	4102444801146	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	f8afc0ce-a09b-4834-a46f-8cb2b22a6e8f	sha256:awM1axgZklZEzim-PBgFomzz-OFMu2nIc-jTW1M9dzk	{"body":{"capabilityId":"pay@peer-pkg:did:key:z6MkmzKyaxsCk4r9z5rGPy7rgHywtjHN4yTKociuzXSQC9i2/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","expiresAtMs":4102444861120,"holder":"did:key:z6MkgSnjf68SbFuHHF5sSkETadkjcexXWyuoMNaFSuLbr42k","kind":"approve-use","scope":{}},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"f8afc0ce-a09b-4834-a46f-8cb2b22a6e8f","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"xoQaU4BMTicvmbggoOyYMMi3x-KSXPKmSdg2nwjgkOvDPIA5lytgu9Iw0BBL5zsncGkRRGqdz6ltHVbfgj1OAw"},"signedAtMs":4102444801120,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6MkgSnjf68SbFuHHF5sSkETadkjcexXWyuoMNaFSuLbr42k","kind":"role","role":{"kind":"holder"}},{"kind":"use","use":{"capabilityId":"pay@peer-pkg:did:key:z6MkmzKyaxsCk4r9z5rGPy7rgHywtjHN4yTKociuzXSQC9i2/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","expiresAtMs":4102444861120,"generation":1,"holder":"did:key:z6MkgSnjf68SbFuHHF5sSkETadkjcexXWyuoMNaFSuLbr42k","position":7,"ref":"package-capability-use:YhHcuIGIeqMAyclOmjaZF-bX6knyJgs6TcxAN5ytO8U","scope":{},"signedAtMs":4102444801120}}]
8	sha256:qd2KjHGtiskkbDQAQPLgGQ9gME5A9Xymj3CRhR8tKMY	4102790401750	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	df88c8e5-4149-4fdf-90d9-6d68a9116d71	sha256:EyvL8QNlS_8nhD8WMb7VuN17Va8VNUJHjTbdq7CWDYs	{"body":{"key":"did:key:z6MkmiH66oA9uh5EdCFXfejZGpQmZazyYaevMASnpQQZ6aDs","kind":"enrol-staff","name":"sam","rights":["view"]},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"df88c8e5-4149-4fdf-90d9-6d68a9116d71","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"tgGF5kwtdM01S3Em57O_pnAI5YaHtTWevymEuHzSJCj8SxcbuZYgeWVqO_2OmI3QEtY7gcxcMMbvKj3-E18VDQ"},"signedAtMs":4102790401732,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6MkmiH66oA9uh5EdCFXfejZGpQmZazyYaevMASnpQQZ6aDs","kind":"role","role":{"kind":"staff"}},{"kind":"staff","staff":{"key":"did:key:z6MkmiH66oA9uh5EdCFXfejZGpQmZazyYaevMASnpQQZ6aDs","name":"sam","rights":["view"]}}]
9	sha256:lT4_MDIav9faz4BCUK25sAsUoK5kHdsw5oENtkNoKFI	4102790401805	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	a7fbdcbf-94e2-487a-a532-287a1a6ecc9a	sha256:WlQ3iGIJzb3fUZ8pTrOxOUcou3QMcKs0EiUDs7nHKlA	{"body":{"key":"did:key:z6MkvsTnQ8kFCD4avG3dTe1vJuU23VZU3tuWaUV5eJrXSi8N","kind":"enrol-staff","name":"former","rights":["view"]},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"a7fbdcbf-94e2-487a-a532-287a1a6ecc9a","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"z4ifWaany2xZ4z2SYi4XqImLNWpfbJP17__O_O2nNZESKwADsgRhRPrKMZZefIH7V6RfrX349ZVkqVDc-y5WBw"},"signedAtMs":4102790401779,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6MkvsTnQ8kFCD4avG3dTe1vJuU23VZU3tuWaUV5eJrXSi8N","kind":"role","role":{"kind":"staff"}},{"kind":"staff","staff":{"key":"did:key:z6MkvsTnQ8kFCD4avG3dTe1vJuU23VZU3tuWaUV5eJrXSi8N","name":"former","rights":["view"]}}]
10	sha256:ycDqV8ay6SEonwmWrfBUT-QCKzMSLxRWmmLB_DGjjoc	4102790401820	t	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	ef6046f5-ae47-444d-a4ac-82dc7848c435	sha256:8_tG_p_6O9SNsFNGfnOvl6ZzPT4TDVYJSMfkBoDN-QA	{"body":{"key":"did:key:z6MkvsTnQ8kFCD4avG3dTe1vJuU23VZU3tuWaUV5eJrXSi8N","kind":"remove-staff"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"ef6046f5-ae47-444d-a4ac-82dc7848c435","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"oeh5TrhE2ydPIt-OitwsB_--enXUswLIVY2NEajbxCAiLJrj28kbng79vBfNq9KcdjWjxb0O-5RlY6xmwaK3Bw"},"signedAtMs":4102790401813,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6MkvsTnQ8kFCD4avG3dTe1vJuU23VZU3tuWaUV5eJrXSi8N","kind":"staff-removed"}]
24	sha256:jBcgyxfaHujxH7W-POwMZlJUpHNCA89Rwxey1woWARo	4102790423658	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	efb40d73-1835-4cbb-9f00-b0f69e5717b9	sha256:T_IT-tBOg5xiI4eJmsMhq4mspnR_ARAzsbEBsTpy494	{"body":{"calls":[{"caller":"binding package-capability-use:qKV8dTuciAB9rhzomF7jc2O18y2oxnxVd6-w5iwWEUQ","invocationId":"package-invocation:aborted"}],"kind":"resolve","reason":"checked","state":"aborted"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"efb40d73-1835-4cbb-9f00-b0f69e5717b9","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"vLXDlB8OzrbZOev9N7UseVB9Z-NfX69gIKl0E_PuzGnOV52PPTxrlvh-5hAuclKEWxtHpmEM_1PO8z5XCuTpBg"},"signedAtMs":4102790423600,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[]
25	sha256:aRpySOnSHITNKhlI9bf_QKiV_Et-qqOY6pjETFVWnls	4102790444828	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	c75450dc-90b1-4d23-a86b-630711bb8edd	sha256:swlOZSgzocFyiME1WUyg8PY_JGS3T_K0RmMVnsNLf4s	{"body":{"calls":[{"caller":"node node:did:key:z6MkjgsChPGqdfhPmegpgtR4xy2WuPiBiFbZW43H9gZyPxAY","invocationId":"package-invocation:compensated"}],"kind":"resolve","reason":"checked","state":"compensated"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"c75450dc-90b1-4d23-a86b-630711bb8edd","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"T0-sI_zMrohMRShiJlsFDttYt8tp8or0jH6gHfCd9GHQ0SN6rhSLd_4hn19WZ2gfiCjxSW--BJg9QQlcRK8mDw"},"signedAtMs":4102790444823,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[]
11	sha256:p5SAdPMOpW6D_ivlxiASZGCF6mwIIg0hBBC67yt_y2o	4102790401881	t	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	5303f75a-7b1a-4908-865c-edd97fdeb87a	sha256:9GL4vzqmS_HvxYOtoskP-IadNNKJae0l7W0JGSo5Voc	{"body":{"kind":"enter-safe-mode"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"5303f75a-7b1a-4908-865c-edd97fdeb87a","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"Q2zgsSEBHRIvxpACsxfmEle7yA7QPHQdYz9XiulgoUc1i7V0hFdSdfjv3VqmwBoaMcVT5V01cDM497E2hAclBg"},"signedAtMs":4102790401823,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"kind":"safe-mode","on":true}]
12	sha256:SxJt1WJ_YInTVcTJ0XvJmtrS-RU0VkMQN-W24p-KYHA	4102790401922	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	7acb3fc4-55d1-4db9-aa2a-218881329832	sha256:JEuhrSqpsK-0XmWgUz9EZtiCfytI47GhL81quJdVg7Y	{"body":{"kind":"exit-safe-mode"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"7acb3fc4-55d1-4db9-aa2a-218881329832","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"qPoacVT80f9F8Uzk4JmmmiUDUsghuPl1mqMlsR55-YxV5Q_rMT-WWbKkH0A4-WcXvrfijx-bxBGdfaSP6YKHAw"},"signedAtMs":4102790401901,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"kind":"safe-mode","on":false}]
13	sha256:ZjzKIyeIrtKXxVeuZKGZzEJDisDZHoJQ9M5Swm9hEA0	4102790402002	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	ee5582c0-85b8-4371-af60-7bac63117dd6	sha256:Vo75HlVPzEMl6bfkaWcdIeNTsYt6YaF-lp8LFRHZGOo	{"body":{"kind":"import-package","packageDigest":"sha256:891dd33ec7351cd38118d0c2e8da950dba48d4f98e02bbb971a5226c1de17a11"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"ee5582c0-85b8-4371-af60-7bac63117dd6","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"o4daNAvcx154fymN7GVDMEcrx5Cq9Kwx-_pWvsHUjOkffqQFKzQ5uro1ac-QWdiKG7i0NZGctWDkfvL8xCIkBg"},"signedAtMs":4102790401981,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"kind":"imported","summary":{"capabilities":[{"budget":{"concurrencyMax":64,"requestBytesMax":1048576,"responseBytesMax":1048576,"timeoutMs":30000},"componentId":"ended","contract":{"digest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","path":"contracts/look.contract.json"},"description":"","effects":{},"id":"look@peer-pkg:did:key:z6MkmzKyaxsCk4r9z5rGPy7rgHywtjHN4yTKociuzXSQC9i2/ended","keptInput":[],"name":"look","recovery":"read-only","replayWindowMs":3600000,"requiredBase":[],"scope":"peer"}],"components":[{"id":"ended","kind":"channel","requires":[]}],"description":"","digest":"sha256:891dd33ec7351cd38118d0c2e8da950dba48d4f98e02bbb971a5226c1de17a11","name":"ended","signer":"did:key:z6MkmzKyaxsCk4r9z5rGPy7rgHywtjHN4yTKociuzXSQC9i2","version":"1"}}]
14	sha256:xtnrvX_W81TqDyGkLBplgNahtSKcUORN1iT4NAit_Ps	4102790402028	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	d0754f28-e0a7-47fe-96e4-72d3320e862e	sha256:SjtprF5cAtkT7yqUGhbnPR7207qeCKwEG_YfPm18KBA	{"body":{"kind":"activate","plan":{"base":{},"components":{"ended":{"address":"http://127.0.0.1:32813","key":"did:key:z6MkkU215isaCq1fqwpX42B1i35YEf4cJyVmivSGL1VV5DtJ"}},"edges":[],"expectedGeneration":0,"packageDigest":"sha256:891dd33ec7351cd38118d0c2e8da950dba48d4f98e02bbb971a5226c1de17a11","reapprove":[]}},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"d0754f28-e0a7-47fe-96e4-72d3320e862e","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"yFbpfTMs8AuR8ZloJUKPBuHwKQyfxUwXcRalV42GbJbbocWYqk2zhhv6Nq8jZlBYq48hruitgB06ZMAeJC3GBA"},"signedAtMs":4102790402022,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"activation":{"base":{},"componentKeys":{"ended":"did:key:z6MkkU215isaCq1fqwpX42B1i35YEf4cJyVmivSGL1VV5DtJ"},"edges":[],"generation":1,"planPosition":14},"kind":"activated","packageDigest":"sha256:891dd33ec7351cd38118d0c2e8da950dba48d4f98e02bbb971a5226c1de17a11"},{"key":"did:key:z6MkkU215isaCq1fqwpX42B1i35YEf4cJyVmivSGL1VV5DtJ","kind":"role","role":{"componentId":"ended","kind":"component","package":"did:key:z6MkmzKyaxsCk4r9z5rGPy7rgHywtjHN4yTKociuzXSQC9i2/ended"}},{"binding":{"address":"http://127.0.0.1:32813","key":"did:key:z6MkkU215isaCq1fqwpX42B1i35YEf4cJyVmivSGL1VV5DtJ"},"kind":"component","named":"did:key:z6MkkU215isaCq1fqwpX42B1i35YEf4cJyVmivSGL1VV5DtJ"}]
15	sha256:rs_E948TsOZPTyD7kuiD8XPUsT_RD_SARUb9PE7t6bQ	4102790402046	t	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	3adb22da-9950-4088-bb28-6e0d5fe4c5ef	sha256:33M7vOWPOW7LPmZ06dxGVi8_azIX2xtwBwgQYoqu2LE	{"body":{"kind":"deactivate","package":"did:key:z6MkmzKyaxsCk4r9z5rGPy7rgHywtjHN4yTKociuzXSQC9i2/ended"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"3adb22da-9950-4088-bb28-6e0d5fe4c5ef","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"nSV-xCGNwUCzh_MY1dPbZnQavkudSns3R0KSGPzCMchtNI_Ah9AfTFoK3UGu2w1OvqC84b0xgGKDw_5GQ7MdBw"},"signedAtMs":4102790402040,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"kind":"deactivated","package":"did:key:z6MkmzKyaxsCk4r9z5rGPy7rgHywtjHN4yTKociuzXSQC9i2/ended"}]
16	sha256:pr0XWXjmQLTdAc99aTixIq72dN4yuR91gbm17jVrzUk	4102790402058	t	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	badcf99a-87d8-4c9e-a220-9ecb912c2da5	sha256:wWDY8QZBZTD6HhnNawsH89oTa2C4q6gYRgNbr35uQBQ	{"body":{"kind":"revoke-package","packageDigest":"sha256:891dd33ec7351cd38118d0c2e8da950dba48d4f98e02bbb971a5226c1de17a11"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"badcf99a-87d8-4c9e-a220-9ecb912c2da5","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"RV9bsxxQRAJZJbqBnHpNdcNd-Ex7_ebuWpYaV7CFhKfY-Eg4Wk1sfZLDueyd9uUhl_cC3vC6kt5oifGZ_YkXBA"},"signedAtMs":4102790402051,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"kind":"deactivated","package":"did:key:z6MkmzKyaxsCk4r9z5rGPy7rgHywtjHN4yTKociuzXSQC9i2/ended"},{"kind":"revoked","packageDigest":"sha256:891dd33ec7351cd38118d0c2e8da950dba48d4f98e02bbb971a5226c1de17a11","tombstones":["look@peer-pkg:did:key:z6MkmzKyaxsCk4r9z5rGPy7rgHywtjHN4yTKociuzXSQC9i2/ended"]}]
17	sha256:-CDdMQ9jZRXvt88AyGUDu2562rdOrj-T2qYgraRTDFQ	4102790402075	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	5f554e2b-dd20-41bf-80d9-ec5348653caf	sha256:BqWZgyNwTdEi18e_B0HuCxleiThtlvGGKVGmFCAxASQ	{"body":{"capabilityId":"pay@peer-pkg:did:key:z6MkmzKyaxsCk4r9z5rGPy7rgHywtjHN4yTKociuzXSQC9i2/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","expiresAtMs":4102963202068,"holder":"did:key:z6MkuQNH9qRqPaQ3dtwiR1y3D6St2jGqLZiHoqbRRHQpST57","kind":"approve-use","scope":{}},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"5f554e2b-dd20-41bf-80d9-ec5348653caf","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"G3VREyCl2xB887H41TUHrIClPbLO8gTgZCUZ76I5dTThm59yNcgb_jSvZUDDOLdm-hpxWrRQxxgywpcQe9ncBg"},"signedAtMs":4102790402068,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6MkuQNH9qRqPaQ3dtwiR1y3D6St2jGqLZiHoqbRRHQpST57","kind":"role","role":{"kind":"holder"}},{"kind":"use-forgotten","ref":"package-capability-use:YhHcuIGIeqMAyclOmjaZF-bX6knyJgs6TcxAN5ytO8U"},{"capabilityId":"pay@peer-pkg:did:key:z6MkmzKyaxsCk4r9z5rGPy7rgHywtjHN4yTKociuzXSQC9i2/shop","kind":"approval-floor","signedAtMs":4102444801120},{"kind":"use","use":{"capabilityId":"pay@peer-pkg:did:key:z6MkmzKyaxsCk4r9z5rGPy7rgHywtjHN4yTKociuzXSQC9i2/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","expiresAtMs":4102963202068,"generation":1,"holder":"did:key:z6MkuQNH9qRqPaQ3dtwiR1y3D6St2jGqLZiHoqbRRHQpST57","position":17,"ref":"package-capability-use:qKV8dTuciAB9rhzomF7jc2O18y2oxnxVd6-w5iwWEUQ","scope":{},"signedAtMs":4102790402068}}]
18	sha256:NLStw0MWl1s2XjObr8uMuuUZS8ejkljQkFVrytKopHw	4102790402091	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	49ddec88-af22-404c-bfc6-464eff4af109	sha256:MwqYoW4QtD8l3rO1waxh1QAdhgolB1L89eb6a6hnDUw	{"body":{"capabilityId":"pay@peer-pkg:did:key:z6MkmzKyaxsCk4r9z5rGPy7rgHywtjHN4yTKociuzXSQC9i2/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","expiresAtMs":4102963202087,"holder":"did:key:z6Mkg8UaYv4nUukJ9UEfUD1c76Mhv5RkXt73esXdWJJAY7RL","kind":"approve-use","scope":{}},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"49ddec88-af22-404c-bfc6-464eff4af109","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"CfRCt_3xKQGdRoNyqS5fRYmbj-7PYUvM7uA5RGeD5kgwNUQSpIq43Zwl8s4yBFpJY84Az7t3HJsRcJALeSZaBQ"},"signedAtMs":4102790402087,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6Mkg8UaYv4nUukJ9UEfUD1c76Mhv5RkXt73esXdWJJAY7RL","kind":"role","role":{"kind":"holder"}},{"kind":"use","use":{"capabilityId":"pay@peer-pkg:did:key:z6MkmzKyaxsCk4r9z5rGPy7rgHywtjHN4yTKociuzXSQC9i2/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","expiresAtMs":4102963202087,"generation":1,"holder":"did:key:z6Mkg8UaYv4nUukJ9UEfUD1c76Mhv5RkXt73esXdWJJAY7RL","position":18,"ref":"package-capability-use:toRjZAYvaByeBhQ_m42ZczLt2LtDFIZICOBVTfr0cus","scope":{},"signedAtMs":4102790402087}}]
19	sha256:jn-aJRiskvyaThadI9pzzLFyNqr8ZP9QFAheYmSrE9U	4102790402104	t	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	1bcdefa6-c5c3-4d7e-9a46-c2075eb020eb	sha256:yJjjikQWkf6kGAinmJUt3or7omD6G8SXxfFnfJ4pYDI	{"body":{"kind":"cancel-use","ref":"package-capability-use:toRjZAYvaByeBhQ_m42ZczLt2LtDFIZICOBVTfr0cus"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"1bcdefa6-c5c3-4d7e-9a46-c2075eb020eb","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"-IkSmaEvJSgEKmAirjJoIqywomdOCMKuj9TfBB9hJosSVRLrJUWEbCc8rpip3FcvSi7kGhPdq6lm5km_wYCaAg"},"signedAtMs":4102790402099,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"kind":"use","use":{"capabilityId":"pay@peer-pkg:did:key:z6MkmzKyaxsCk4r9z5rGPy7rgHywtjHN4yTKociuzXSQC9i2/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","expiresAtMs":4102963202087,"generation":1,"holder":"did:key:z6Mkg8UaYv4nUukJ9UEfUD1c76Mhv5RkXt73esXdWJJAY7RL","position":18,"ref":"package-capability-use:toRjZAYvaByeBhQ_m42ZczLt2LtDFIZICOBVTfr0cus","scope":{},"signedAtMs":4102790402099,"withdrawal":{"atMs":4102790402104,"kind":"cancelled"}}}]
20	sha256:g6lGGkZiJJvMglEe0_N7S3ulA25k6ze5YosLAsHQE1w	4102790402145	t	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	032e804b-0549-4f54-82f2-5ac40bf082dc	sha256:G1fimCOza2ByfXnzqfO_xTKo9htS7iVyLIu4lVH_23I	{"body":{"clockSkewMs":0,"era":0,"kind":"recover-history"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"032e804b-0549-4f54-82f2-5ac40bf082dc","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"Rpq-gVXyt9FLrZVcuKuG0Vs-nRFm9U86oWr3iRcoHXCXq8ohD2cp8Il2QH5bw-EqndO1EAB544fJmIEDDQyqAg"},"signedAtMs":4102790402135,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"floorMs":4102790402145,"kind":"reopened","signedAtMs":4102790402135}]
21	sha256:VkU3ba2aBqVTDJW861eDr9K_DZKnn_nXZPdFIr__-Jc	4102790402206	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	f2ec61fa-a639-4650-b392-a06401f628a9	sha256:gl_8GdhzVfmTdTlkPtQfRWMWso8-Os7Sjdt_G7m3FoY	{"body":{"kept":["passport:capability:c337ff59-29eb-4d7f-adf2-f228e0bc6a95"],"kind":"reissue-grants","passports":[],"reviewed":["did:key:z6MkmzKyaxsCk4r9z5rGPy7rgHywtjHN4yTKociuzXSQC9i2/shop"],"staff":[],"uses":["package-capability-use:qKV8dTuciAB9rhzomF7jc2O18y2oxnxVd6-w5iwWEUQ"]},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"f2ec61fa-a639-4650-b392-a06401f628a9","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"LrOI4KSVrJuau09cRilAflnhKgzhyX2onlPb6AUkEYEDCluIqfl9hZoBHXjGPdgpaHQSPmGoiAOLB-_vmAGACg"},"signedAtMs":4102790402189,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"id":"passport:capability:d1f97df4-fd8e-495f-a81a-af296c2f6a50","kind":"passport-forgotten"},{"contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","generation":1,"kind":"use-reapproved","ref":"package-capability-use:qKV8dTuciAB9rhzomF7jc2O18y2oxnxVd6-w5iwWEUQ"},{"id":"passport:capability:c337ff59-29eb-4d7f-adf2-f228e0bc6a95","kind":"passport-kept"},{"kind":"reviewed","subject":"did:key:z6MkmzKyaxsCk4r9z5rGPy7rgHywtjHN4yTKociuzXSQC9i2/shop"}]
22	sha256:ryyNTCfrrGcQfQ1m02yk-mAhqsybhksMesa2rU9SnKo	4102790402226	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	821cea39-08b7-4d71-9f74-6a4149762f14	sha256:-eNu_tLgi-DWxjt0x0MSNtaM1VtM6nChNlvcpWCG-Bs	{"body":{"kind":"issue-passports","passports":[{"passport":{"capability_id":"pay@peer-pkg:did:key:z6MkmzKyaxsCk4r9z5rGPy7rgHywtjHN4yTKociuzXSQC9i2/shop","expires_at":"2100-01-07T00:00:02.212Z","issued_at":"2100-01-05T00:00:02.212Z","issuer/node_id":"node:did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","issuer/participant_id":"participant:did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV","node_id":"node:did:key:z6MkqxjSePMVF39WtAHCH9f6iv7AoiBCigk3dYD4An3vVwKw","passport_id":"passport:capability:578f50bf-4839-43a6-969f-bba52b130514","revocation_ref":null,"schema":"capability-passport.v1","scope":{"contract/digest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s"},"signature":{"alg":"ed25519","value":"_nfHldQh3INh9iOUZ957Dmm5DorJSWLhnAZA4rlOwn_ZYwEwVnXk2NQHdh9zncGqKydkQ1HQlvO2y74i5cp9Dg"}}}]},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"821cea39-08b7-4d71-9f74-6a4149762f14","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"LMSXsPcGUQznlDaIfgr_RFcbjVw_QoSbqDX2y479wME2J3awPo8jJv5QLvxVumUxUhwJumGIjvPaZdUmTENZCg"},"signedAtMs":4102790402212,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6MkqxjSePMVF39WtAHCH9f6iv7AoiBCigk3dYD4An3vVwKw","kind":"role","role":{"kind":"peer"}},{"kind":"passport","passport":{"capabilityId":"pay@peer-pkg:did:key:z6MkmzKyaxsCk4r9z5rGPy7rgHywtjHN4yTKociuzXSQC9i2/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","digest":"sha256:po8KWSNpRF0cmqY9gKjN9RUFiVMC2LUhlrtcvyyLNc8","expiresAtMs":4102963202212,"holder":"did:key:z6MkqxjSePMVF39WtAHCH9f6iv7AoiBCigk3dYD4An3vVwKw","id":"passport:capability:578f50bf-4839-43a6-969f-bba52b130514"}}]
23	sha256:jZ9Fpcr1qgIkeXphWeJRbNtlyEKyXpq9_xv9-OczN-8	4102790402260	t	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	e0fec935-9ead-4a64-acc2-82442e0fb431	sha256:IPAOoRpk4GTn1GV2TkDEnpJ7bO0Tnctpeh7vEcmHhpo	{"body":{"id":"passport:capability:578f50bf-4839-43a6-969f-bba52b130514","kind":"revoke-passport"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"e0fec935-9ead-4a64-acc2-82442e0fb431","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"pUQtMAZm6mpVQ3qpV-TRi-XmPsRWYBSOrSKyq4QGYTYz-UBMPMx7pmfUFPhzZJtzwNyzlBpgZSWzqJaqKdI4Dg"},"signedAtMs":4102790402247,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"id":"passport:capability:578f50bf-4839-43a6-969f-bba52b130514","kind":"passport-revoked"}]
26	sha256:9qdL3jOIoRFI3q6Ksy4K5YRyv-i9kinlqkJ_EhwsZkw	4102790444911	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	6559c44a-5757-48b9-8089-c2e477d52e1d	sha256:XqMm1Q6KOn53vd01reb4lVNXuuOgReK6C78EfdGAC3w	{"body":{"capabilityId":"pay@peer-pkg:did:key:z6MkmzKyaxsCk4r9z5rGPy7rgHywtjHN4yTKociuzXSQC9i2/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","expiresAtMs":4102963244904,"holder":"gateway","kind":"approve-use","scope":{}},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"6559c44a-5757-48b9-8089-c2e477d52e1d","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"1dPkfc_xTQDyh0u4ijBsqhhljKndNOENtnuPE0IVJfIp6dKztzMJijDKoUj8lwfg0YwCjXIzYwrxJGn5iGCaAw"},"signedAtMs":4102790444904,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"kind":"use","use":{"capabilityId":"pay@peer-pkg:did:key:z6MkmzKyaxsCk4r9z5rGPy7rgHywtjHN4yTKociuzXSQC9i2/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","expiresAtMs":4102963244904,"generation":1,"holder":"gateway","position":26,"ref":"package-capability-use:2MRWMAJ7kAf2klGOHSeq0htU5N3IuCIH4H7EphAZ68Q","scope":{},"signedAtMs":4102790444904}}]
27	sha256:EweIAHcza8uxnaRysAiXXO18dqTOC5BxIqVd1XRmAM4	4102790444938	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	ba1774c1-6024-4fda-974e-0fddbbded513	sha256:geV3Ube6xX_B27L8alnpB6V-vSwLGjbFe1DEnrd1n3U	{"body":{"id":"maintainer:ada","key":"did:key:z6Mkjcqdr16fRWDXNmfiMr1DNcHdPzDivj75mFiJhEoXamvY","kind":"trust-maintainer"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"ba1774c1-6024-4fda-974e-0fddbbded513","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"nFIKAK3wAttN0KJUwQYnaUqIwlzBvEdoStHj_JPyBoC_FIpda8jIi0YohFLqkFjzk2Lz26V2s066WbQDyJWYCQ"},"signedAtMs":4102790444923,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6Mkjcqdr16fRWDXNmfiMr1DNcHdPzDivj75mFiJhEoXamvY","kind":"role","role":{"kind":"maintainer"}},{"change":{"key":"did:key:z6Mkjcqdr16fRWDXNmfiMr1DNcHdPzDivj75mFiJhEoXamvY","of":"maintainer","value":{"id":"maintainer:ada","key":"did:key:z6Mkjcqdr16fRWDXNmfiMr1DNcHdPzDivj75mFiJhEoXamvY"}},"kind":"tenancy"}]
28	sha256:Jg5R-CNdG5FopZ0Wb6W_d09gaWOB5d0YbSh3A5VGtSI	4102790444966	t	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	2b2ce5b9-d8a0-41a2-a9b7-fd161a6526fc	sha256:jcdvAvklhiQfBYy49UloEhEoLCM43RLKVvRnNPUpO5M	{"body":{"backings":[{"actionId":"shop.pay","capabilityId":"pay@peer-pkg:did:key:z6MkmzKyaxsCk4r9z5rGPy7rgHywtjHN4yTKociuzXSQC9i2/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","prepares":false}],"catalogue":{"actions":[{"actionId":"shop.pay","activationState":"INACTIVE","description":"","digest":"250023e856794101c983a5d510cae22b33144c8cda366df4dcaede9522a19153","evidenceContract":{"allowedSinkTypes":["JOURNAL"],"correlationMode":"SHA256_SANITIZED","receiptSchemaVersion":"chimpmaera.security/capability-broker-receipt/v1","required":true},"limitations":["CATALOGUE_ADMISSION_DOES_NOT_ESTABLISH_SAFETY"],"requestSchema":{"type":"object"},"resource":"pay@peer-pkg:did:key:z6MkmzKyaxsCk4r9z5rGPy7rgHywtjHN4yTKociuzXSQC9i2/shop","resourceBounds":{"maxExecutionMs":30000,"maxInvocations":1,"maxRequestBytes":1048576,"maxResponseBytes":1048576},"responseSchema":{"type":"object"},"schemaVersion":"chimpmaera.security/capability-action/v1","version":"1.0.0"}],"activationDefault":"INACTIVE","catalogueId":"onceward/package-capabilities","digest":"73c0523dcd4656eea0dfe730fe7e7948874a182ee26eed84c84e3579de3261f4","schemaVersion":"chimpmaera.security/capability-catalogue/v1","version":"1.0.0"},"kind":"admit-catalogue"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"2b2ce5b9-d8a0-41a2-a9b7-fd161a6526fc","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"8RUthVF4RwD94V5Yd3tHtgRBIil92GS36L8zDp8FJhhZO6a80rysqgsXkdlJTDYFLgBFxQPBY6SkUdlzuP45Bg"},"signedAtMs":4102790444947,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"change":{"admitted":{"backings":[{"actionId":"shop.pay","capabilityId":"pay@peer-pkg:did:key:z6MkmzKyaxsCk4r9z5rGPy7rgHywtjHN4yTKociuzXSQC9i2/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","prepares":false}],"catalogue":{"actions":[{"actionId":"shop.pay","activationState":"INACTIVE","description":"","digest":"250023e856794101c983a5d510cae22b33144c8cda366df4dcaede9522a19153","evidenceContract":{"allowedSinkTypes":["JOURNAL"],"correlationMode":"SHA256_SANITIZED","receiptSchemaVersion":"chimpmaera.security/capability-broker-receipt/v1","required":true},"limitations":["CATALOGUE_ADMISSION_DOES_NOT_ESTABLISH_SAFETY"],"requestSchema":{"type":"object"},"resource":"pay@peer-pkg:did:key:z6MkmzKyaxsCk4r9z5rGPy7rgHywtjHN4yTKociuzXSQC9i2/shop","resourceBounds":{"maxExecutionMs":30000,"maxInvocations":1,"maxRequestBytes":1048576,"maxResponseBytes":1048576},"responseSchema":{"type":"object"},"schemaVersion":"chimpmaera.security/capability-action/v1","version":"1.0.0"}],"activationDefault":"INACTIVE","catalogueId":"onceward/package-capabilities","digest":"73c0523dcd4656eea0dfe730fe7e7948874a182ee26eed84c84e3579de3261f4","schemaVersion":"chimpmaera.security/capability-catalogue/v1","version":"1.0.0"}},"of":"catalogue"},"kind":"tenancy"}]
29	sha256:jFivM1dPTrBJqYmEVHiFbbUHPN6UdI4gwasprPU5qwY	4102790445050	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	3229fc9c-50db-4406-bd5a-9f3b2ef740a5	sha256:gtAizgixT3Gck3rx6YDogEk1mSvfD1b-yZnfWYP-pcM	{"body":{"kind":"bind-policy","policy":{"actionIds":["shop.pay"],"digest":"f4e7ecba5605fcfe758bd3e5fcf972d09a40879827dec836058bbaf65181e8ed","expiresAt":"2100-01-06T00:00:45Z","maintainerIds":["maintainer:ada"],"policyId":"policy:fcbe63e1-9265-4274-8931-bf5a2afcf7b1","schemaVersion":"chimpmaera.security/capability-policy-binding/v1","tenant":"tenant:fcbe63e1-9265-4274-8931-bf5a2afcf7b1","validFrom":"2100-01-05T00:00:44Z","version":"1.0.0"}},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"3229fc9c-50db-4406-bd5a-9f3b2ef740a5","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"GfYrvkW7Q_99GTiYy6OQMVyVevoZTWDbw4RAltmVA-KvTdLkEttWf4zmf6UYum9jnvTpqApb3snAPx6wU5N3AQ"},"signedAtMs":4102790445036,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"change":{"key":"tenant:fcbe63e1-9265-4274-8931-bf5a2afcf7b1","of":"policy","value":{"actionIds":["shop.pay"],"digest":"f4e7ecba5605fcfe758bd3e5fcf972d09a40879827dec836058bbaf65181e8ed","expiresAt":"2100-01-06T00:00:45Z","maintainerIds":["maintainer:ada"],"policyId":"policy:fcbe63e1-9265-4274-8931-bf5a2afcf7b1","schemaVersion":"chimpmaera.security/capability-policy-binding/v1","tenant":"tenant:fcbe63e1-9265-4274-8931-bf5a2afcf7b1","validFrom":"2100-01-05T00:00:44Z","version":"1.0.0"}},"kind":"tenancy"}]
30	sha256:4FFx-OI3kb-Jlpmp-4MDpuLNt35b_8OHc6rPTKIGUqM	4102790445121	f	did:key:z6Mkjcqdr16fRWDXNmfiMr1DNcHdPzDivj75mFiJhEoXamvY	ff75f06c-560b-4fe8-9d7f-cd751c8f911a	sha256:PPggjYY4nBLTnlf4xO4QWG9oLgkiC0wfDsunTZulitQ	{"body":{"authorizations":[{"actionDigest":"250023e856794101c983a5d510cae22b33144c8cda366df4dcaede9522a19153","actionId":"shop.pay","actionVersion":"1.0.0","activationId":"activation:eb07e38a-878e-4fe3-94df-36b6cb2c4fb8","activationState":"ACTIVE","authorizedAt":"2100-01-05T00:00:44Z","catalogueDigest":"73c0523dcd4656eea0dfe730fe7e7948874a182ee26eed84c84e3579de3261f4","catalogueVersion":"1.0.0","digest":"4dd17316ea97b5a30d0d1c151a342b48cc78fd3dc8f3c1fcfc28a5dbc48afcff","expiresAt":"2100-01-06T00:00:45Z","maintainerId":"maintainer:ada","schemaVersion":"chimpmaera.security/capability-activation/v1","tenant":"tenant:fcbe63e1-9265-4274-8931-bf5a2afcf7b1"}],"kind":"authorize-actions"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"ff75f06c-560b-4fe8-9d7f-cd751c8f911a","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"2tpiWFQKTTdMMgHofJBfAUsI8Wy7PtF9DWVJowZmWCG8TXV8XaCyBqT6Wx5EvKKhyBYSiCma__t7RvBNUD2GDg"},"signedAtMs":4102790445103,"signer":"did:key:z6Mkjcqdr16fRWDXNmfiMr1DNcHdPzDivj75mFiJhEoXamvY"}	[{"change":{"key":"tenant:fcbe63e1-9265-4274-8931-bf5a2afcf7b1 shop.pay","of":"authorization","value":{"actionDigest":"250023e856794101c983a5d510cae22b33144c8cda366df4dcaede9522a19153","actionId":"shop.pay","actionVersion":"1.0.0","activationId":"activation:eb07e38a-878e-4fe3-94df-36b6cb2c4fb8","activationState":"ACTIVE","authorizedAt":"2100-01-05T00:00:44Z","catalogueDigest":"73c0523dcd4656eea0dfe730fe7e7948874a182ee26eed84c84e3579de3261f4","catalogueVersion":"1.0.0","digest":"4dd17316ea97b5a30d0d1c151a342b48cc78fd3dc8f3c1fcfc28a5dbc48afcff","expiresAt":"2100-01-06T00:00:45Z","maintainerId":"maintainer:ada","schemaVersion":"chimpmaera.security/capability-activation/v1","tenant":"tenant:fcbe63e1-9265-4274-8931-bf5a2afcf7b1"}},"kind":"tenancy"}]
31	sha256:IQT9IcTJnOXn_7f-zJ_Xpd_FqZlaXdMlGs4pmaki5iY	4102790445171	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	c54f556e-98da-467d-82a3-6c4ac66ca3ff	sha256:EbY3AHCeah11L7kH2shT2scVUweRxgIrFc383zkR550	{"body":{"expiresAtMs":4102876845035,"key":"did:key:z6MkqKU1st6eca78EzGDpcjDo3cCsBXRp5eKGhquqbENfF2P","kind":"enrol-workload","tenant":"tenant:fcbe63e1-9265-4274-8931-bf5a2afcf7b1","workload":"workload:app"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"c54f556e-98da-467d-82a3-6c4ac66ca3ff","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"4T9XINLV6mHX-TqLxMMfzOwiVSkQqzeygfSqYF1dvdCBJa2gC3p9mtQxh3OvoroF9lAIGPVdCzuytEXVIZ3nDw"},"signedAtMs":4102790445141,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6MkqKU1st6eca78EzGDpcjDo3cCsBXRp5eKGhquqbENfF2P","kind":"role","role":{"kind":"workload","tenant":"tenant:fcbe63e1-9265-4274-8931-bf5a2afcf7b1","workload":"workload:app"}},{"change":{"key":"did:key:z6MkqKU1st6eca78EzGDpcjDo3cCsBXRp5eKGhquqbENfF2P","of":"credential","value":{"credential":"did:key:z6MkqKU1st6eca78EzGDpcjDo3cCsBXRp5eKGhquqbENfF2P","expiresAtMs":4102876845035,"kind":"key","tenant":"tenant:fcbe63e1-9265-4274-8931-bf5a2afcf7b1","workload":"workload:app"}},"kind":"tenancy"}]
32	sha256:WeyzU2mffbWtYJzxmSUXegxJVyT5zPO9vrLjjq4o3Yg	4102790445266	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	f5c5b34a-b30e-4ddd-8620-a62f72d26b1d	sha256:L-ACRMrFuRp6qe7r7xnWNZOesg7wJu6QRydcBI_hXUs	{"body":{"expiresAtMs":4102876845212,"key":"did:key:z6MkgAsmfLwBWjTPLpgjftyyeoGGBp5S2nhoiPeiupLEQ3kV","kind":"enrol-workload","tenant":"tenant:fcbe63e1-9265-4274-8931-bf5a2afcf7b1","workload":"workload:till"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"f5c5b34a-b30e-4ddd-8620-a62f72d26b1d","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"7U66OrFHbMIJptwfv3-XR7A30a6DzLwANTygeyFVny_3H0rZZUvJIpkXtuEK32GFwvm1mFn_X-BNTrcsYlhxDw"},"signedAtMs":4102790445212,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6MkgAsmfLwBWjTPLpgjftyyeoGGBp5S2nhoiPeiupLEQ3kV","kind":"role","role":{"kind":"workload","tenant":"tenant:fcbe63e1-9265-4274-8931-bf5a2afcf7b1","workload":"workload:till"}},{"change":{"key":"did:key:z6MkgAsmfLwBWjTPLpgjftyyeoGGBp5S2nhoiPeiupLEQ3kV","of":"credential","value":{"credential":"did:key:z6MkgAsmfLwBWjTPLpgjftyyeoGGBp5S2nhoiPeiupLEQ3kV","expiresAtMs":4102876845212,"kind":"key","tenant":"tenant:fcbe63e1-9265-4274-8931-bf5a2afcf7b1","workload":"workload:till"}},"kind":"tenancy"}]
33	sha256:aiXaTaFtpUmf2d517Yr9e4mowrmy62r8howbc1gasLo	4102790445319	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	a3499ce3-0848-4902-ba6e-321a2da42352	sha256:bhlu9_o_IkXs4JrWjDCMro_DNQntlbBLX2PfQyksghs	{"body":{"expiresAtMs":4102876845035,"kind":"issue-agent-token","tenant":"tenant:fcbe63e1-9265-4274-8931-bf5a2afcf7b1","tokenDigest":"sha256:EUXHjzUIXpQ57QAdkR1z1F0x_yWjPWGQz9YEqNq1RbE","workload":"workload:agent"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"a3499ce3-0848-4902-ba6e-321a2da42352","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"7zLfCiS6GaCmhm6DTyXV3OoWswBy9NvSzJ7dLBgqw9_BxWglggMZXuoZDqinpMekTyldfsWSNoiCR-Y83F1JBA"},"signedAtMs":4102790445300,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"change":{"key":"sha256:EUXHjzUIXpQ57QAdkR1z1F0x_yWjPWGQz9YEqNq1RbE","of":"credential","value":{"credential":"sha256:EUXHjzUIXpQ57QAdkR1z1F0x_yWjPWGQz9YEqNq1RbE","expiresAtMs":4102876845035,"kind":"token","tenant":"tenant:fcbe63e1-9265-4274-8931-bf5a2afcf7b1","workload":"workload:agent"}},"kind":"tenancy"}]
34	sha256:kt1e0MaRzw-dui5IOQaCsUSls51ajeXRw0zgf89Ji3c	4102790445392	t	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	1586be19-9c4d-45cf-a8ea-35f5723bf560	sha256:ywF57RxK_UcklT2JSid_n1CYAIIRqM4F5NXDpSQ91dU	{"body":{"actionId":"shop.pay","kind":"set-limits","limits":{"approval":{"lifeMs":86400000,"unless":[{"atMost":10,"pointer":"/amount"}]},"constraints":[],"quota":{"calls":9,"periodMs":86400000}},"tenant":"tenant:fcbe63e1-9265-4274-8931-bf5a2afcf7b1"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"1586be19-9c4d-45cf-a8ea-35f5723bf560","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"jW2rGDY5ggbRugcZ7Ibuz20A0orD5AOYgsBxxZHexqFH2rq1EqQnCKA1y8X7MxRDKjH2R_WEdla-Bis9RBhkAQ"},"signedAtMs":4102790445366,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"change":{"key":"tenant:fcbe63e1-9265-4274-8931-bf5a2afcf7b1 shop.pay","of":"limits","value":{"actionId":"shop.pay","limits":{"approval":{"lifeMs":86400000,"unless":[{"atMost":10,"pointer":"/amount"}]},"constraints":[],"quota":{"calls":9,"periodMs":86400000}},"tenant":"tenant:fcbe63e1-9265-4274-8931-bf5a2afcf7b1"}},"kind":"tenancy"}]
\.
COPY authority.migrations (version, file, applied_at) FROM stdin;
1	001-authority.sql	2027-01-02 10:48:58.859491+00
\.
COPY authority.packages (digest, bundle) FROM stdin;
sha256:0d808483b8aaaaaf2422a5f553b2e47a3f2109e93a7eaf6d142423c5de40fbb1	{"capabilities":[{"declaration":{"budget":{"concurrency-max":64,"request/bytes-max":1048576,"response/bytes-max":1048576,"timeout-ms":30000},"capability/id":"pay@peer-pkg:did:key:z6MkmzKyaxsCk4r9z5rGPy7rgHywtjHN4yTKociuzXSQC9i2/shop","capability/scope":"peer","component-contract":{"digest":"sha256:B-Vpa9j0gXBSTZB8F3is9n2hNZx7F5ufFKwE1dhoS48","path":"contracts/pay.component.json"},"contract":{"digest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","path":"contracts/pay.contract.json"},"effect/refs":["row"],"provider":{"component/id":"shop","execution/kind":"channel"},"replay/window-ms":3600000,"requires/capabilities":[],"schema":"package-capability-declaration.v1","schema/v":1},"description":"","keep":["/do"]}],"description":"","digest":"sha256:0d808483b8aaaaaf2422a5f553b2e47a3f2109e93a7eaf6d142423c5de40fbb1","members":{"contracts/pay.component.json":{"component/id":"shop","effects":{"row":{"class":"compensatable","compensation/operation":"undo","scope":"external"}},"provides":[{"capability/ref":"pay@peer-pkg:did:key:z6MkmzKyaxsCk4r9z5rGPy7rgHywtjHN4yTKociuzXSQC9i2/shop","contract/digest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s"}],"requires":[],"schema":"middleware-component-contract.v1"},"contracts/pay.contract.json":{"input/schema":{"digest":"sha256:oseZJio848Ge9c3Zg789ErQ6s8QmInCRuQnctwVHOMA","path":"input.json"},"output/schema":{"digest":"sha256:oseZJio848Ge9c3Zg789ErQ6s8QmInCRuQnctwVHOMA","path":"output.json"},"schema":"package-capability-contract.v1","schema/dialect":"https://json-schema.org/draft/2020-12/schema","schema/v":1},"input.json":{"type":"object"},"output.json":{"type":"object"}},"name":"shop","schema":"onceward-package.v1","schema/v":1,"signature":{"alg":"ed25519","value":"zXUqVoUl3PbTVCDJqNKK55GjxrEaoWGf7UUZw2lrDZDh0Ml3QjrNEzlVtjkJlaP_q58SJUhRMwMbNZXpI9fCDA"},"signer":"did:key:z6MkmzKyaxsCk4r9z5rGPy7rgHywtjHN4yTKociuzXSQC9i2","version":"1"}
sha256:891dd33ec7351cd38118d0c2e8da950dba48d4f98e02bbb971a5226c1de17a11	{"capabilities":[{"declaration":{"budget":{"concurrency-max":64,"request/bytes-max":1048576,"response/bytes-max":1048576,"timeout-ms":30000},"capability/id":"look@peer-pkg:did:key:z6MkmzKyaxsCk4r9z5rGPy7rgHywtjHN4yTKociuzXSQC9i2/ended","capability/scope":"peer","component-contract":{"digest":"sha256:TK2-4iwQToTOpNaDlwFwwX9-2JDBYrFQYcsbf5cWRC0","path":"contracts/look.component.json"},"contract":{"digest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","path":"contracts/look.contract.json"},"effect/refs":[],"provider":{"component/id":"ended","execution/kind":"channel"},"replay/window-ms":3600000,"requires/capabilities":[],"schema":"package-capability-declaration.v1","schema/v":1},"description":"","keep":[]}],"description":"","digest":"sha256:891dd33ec7351cd38118d0c2e8da950dba48d4f98e02bbb971a5226c1de17a11","members":{"contracts/look.component.json":{"component/id":"ended","effects":{},"provides":[{"capability/ref":"look@peer-pkg:did:key:z6MkmzKyaxsCk4r9z5rGPy7rgHywtjHN4yTKociuzXSQC9i2/ended","contract/digest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s"}],"requires":[],"schema":"middleware-component-contract.v1"},"contracts/look.contract.json":{"input/schema":{"digest":"sha256:oseZJio848Ge9c3Zg789ErQ6s8QmInCRuQnctwVHOMA","path":"input.json"},"output/schema":{"digest":"sha256:oseZJio848Ge9c3Zg789ErQ6s8QmInCRuQnctwVHOMA","path":"output.json"},"schema":"package-capability-contract.v1","schema/dialect":"https://json-schema.org/draft/2020-12/schema","schema/v":1},"input.json":{"type":"object"},"output.json":{"type":"object"}},"name":"ended","schema":"onceward-package.v1","schema/v":1,"signature":{"alg":"ed25519","value":"lTwr7ReykiWA5QoNhuK-H54FQLFJO2VQoeF5GALqTPFFZzcU7BhvQYxwNCVrhjXVI6vg_dcaUfIsTbxZgX8WDg"},"signer":"did:key:z6MkmzKyaxsCk4r9z5rGPy7rgHywtjHN4yTKociuzXSQC9i2","version":"1"}
\.
COPY journal.approvals (id, caller, invocation_id, tenant, workload, request_id, action_id, arguments, state, life_ms, opened_at_ms, expires_at_ms, answered_by) FROM stdin;
3a124b04eb6d9f1c6dceb3fa793f9733853c2d0d8d0122db2ba64c7c1aeeff92	binding tenant:fcbe63e1-9265-4274-8931-bf5a2afcf7b1	package-invocation:large	tenant:fcbe63e1-9265-4274-8931-bf5a2afcf7b1	workload:till	request:large	shop.pay	{"amount":50}	pending	86400000	4102790445565	4102876845565	\N
\.
COPY journal.calls (sequence, attempt, issued_at_ms, deadline_ms, protected_until_ms, result_retention_ms, started_at_ms, unknown_at_ms, settled_at_ms, due_at_ms, owner, capability, activation, recovery, state, cause, bytes, attempts, fenced, invocation_id, caller, request_digest, issued_at, deadline, operation, kept_input, output_digest, output) FROM stdin;
2	161850087243627	4102790402300	4102790422300	4102876802324	86400000	4102790402324	\N	4102790402342	4102876802342	6efd00a4-e378-47d3-be64-38e81fcf215e	1	4	compensatable	completed	\N	670	0	f	package-invocation:completed	node node:did:key:z6MkjgsChPGqdfhPmegpgtR4xy2WuPiBiFbZW43H9gZyPxAY	sha256:joYfi7uaCqnCC88eFpqDJb5fhP4SgdU0kWpa0fIu6M4	2100-01-05T00:00:02.300Z	2100-01-05T00:00:22.300Z	\N	\N	sha256:Pg2r3nuk7AysfoKtmzdLLFV45dki5jtQ5aEd9o3C9xU	{"large":9007199254740991,"text":"\\u0000 é 🙂"}
3	161850087243629	4102790402379	4102790422379	4102876802395	86400000	4102790402395	4102790402408	\N	9000000000000000	6efd00a4-e378-47d3-be64-38e81fcf215e	1	4	compensatable	unknown	no-outcome	678	1	f	package-invocation:unknown	node node:did:key:z6MkjgsChPGqdfhPmegpgtR4xy2WuPiBiFbZW43H9gZyPxAY	sha256:POy43O2NGCKcKRynVojGmu-8jdzBAcfHyc-yhg6Dv-M	2100-01-05T00:00:02.379Z	2100-01-05T00:00:22.379Z	\N	{"/do":"fail"}	\N	\N
4	161850087243631	4102790402491	4102790422491	4102876802523	86400000	4102790402523	4102790402540	4102790423667	4102876823667	6efd00a4-e378-47d3-be64-38e81fcf215e	1	4	compensatable	aborted	\N	694	1	f	package-invocation:aborted	binding package-capability-use:qKV8dTuciAB9rhzomF7jc2O18y2oxnxVd6-w5iwWEUQ	sha256:IImZ0Df0dmD8kaqlIphf2rJnte8beGpupR9x64I3FNU	2100-01-05T00:00:02.491Z	2100-01-05T00:00:22.491Z	\N	\N	\N	\N
5	161850087243632	4102790423727	4102790443727	4102876823745	86400000	4102790423745	4102790423768	4102790444830	4102876844830	6efd00a4-e378-47d3-be64-38e81fcf215e	1	4	compensatable	compensated	\N	686	1	f	package-invocation:compensated	node node:did:key:z6MkjgsChPGqdfhPmegpgtR4xy2WuPiBiFbZW43H9gZyPxAY	sha256:Uja3F2ibgobgvvSKC-KDwZZjVb8tIEIYZdTZRHk3LFE	2100-01-05T00:00:23.727Z	2100-01-05T00:00:43.727Z	\N	\N	\N	\N
6	161850087243633	4102790445498	4102790475498	4102876845498	86400000	4102790445501	\N	4102790445523	4102876845523	6efd00a4-e378-47d3-be64-38e81fcf215e	1	4	compensatable	completed	\N	632	0	f	package-invocation:small	binding tenant:fcbe63e1-9265-4274-8931-bf5a2afcf7b1	sha256:hsWl-GrWriDZ6hvuUak3BKv5qvKYizY77nxTrgjG04w	2100-01-05T00:00:45.498Z	2100-01-05T00:01:15.498Z	\N	\N	sha256:foTL8PenySwDcFhmXWYVL464WAqyU05SyHe8zOucx78	{"amount":5}
7	161850087243634	4102790445708	4102790475708	4102876845718	86400000	4102790445719	\N	\N	4102790475708	6efd00a4-e378-47d3-be64-38e81fcf215e	1	4	compensatable	started	\N	736	0	f	package-invocation:9020b0f7-26a8-40db-ae3b-960784082f8d	node node:did:key:z6MkjgsChPGqdfhPmegpgtR4xy2WuPiBiFbZW43H9gZyPxAY	sha256:rbD1DoDompuDSAl2gX4UHrHhxaFfd0iEqize1I2Jvp8	2100-01-05T00:00:45.708Z	2100-01-05T00:01:15.708Z	\N	{"/do":"hang"}	\N	\N
\.
COPY journal.capabilities (id, capability_id, floor_ms, in_flight, degraded, degraded_at_ms) FROM stdin;
1	pay@peer-pkg:did:key:z6MkmzKyaxsCk4r9z5rGPy7rgHywtjHN4yTKociuzXSQC9i2/shop	4102444800889	1	\N	\N
\.
COPY journal.events (call, ordinal, at_ms, kind, note) FROM stdin;
3	1	4102790402408	no-outcome	the provider gave no outcome: told to fail
3	2	4102790402480	queued	no reconciliation operation covers this call
4	3	4102790402540	no-outcome	the provider gave no outcome: told to fail
4	4	4102790423579	queued	no reconciliation operation covers this call
4	5	4102790423667	resolved-aborted	checked (signed by did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV, at position 24 of the authority log)
5	6	4102790423768	no-outcome	the provider gave no outcome: told to fail
5	7	4102790444813	queued	no reconciliation operation covers this call
5	8	4102790444830	resolved-compensated	checked (signed by did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV, at position 25 of the authority log)
\.
COPY journal.evidence (ordinal, at_ms, end_bytes, lines) FROM stdin;
1	4102790445531	2390	{"atMs":4102790445531,"tenant":"tenant:fcbe63e1-9265-4274-8931-bf5a2afcf7b1","workload":"workload:till","user":"user:till","requestId":"request:small","decision":{"schemaVersion":"chimpmaera.security/capability-gateway-decision/v1","stage":"GATEWAY","outcome":"ALLOW","catalogueVersion":"1.0.0","catalogueDigest":"73c0523dcd4656eea0dfe730fe7e7948874a182ee26eed84c84e3579de3261f4","actionId":"shop.pay","actionVersion":"1.0.0","actionDigest":"250023e856794101c983a5d510cae22b33144c8cda366df4dcaede9522a19153","correlationDigest":"3ed92bd06207fdf7bf793ad46a93468fc4f0717572f85cd3268ef11a68d38c58","requestDigest":"7e84cbf0f7a7c92c037058665d66152f8eb8580ab2534e52c877bccceb9cc7bf","ticket":{"catalogueVersion":"1.0.0","catalogueDigest":"73c0523dcd4656eea0dfe730fe7e7948874a182ee26eed84c84e3579de3261f4","actionId":"shop.pay","actionVersion":"1.0.0","actionDigest":"250023e856794101c983a5d510cae22b33144c8cda366df4dcaede9522a19153","activationDigest":"4dd17316ea97b5a30d0d1c151a342b48cc78fd3dc8f3c1fcfc28a5dbc48afcff","policyId":"policy:fcbe63e1-9265-4274-8931-bf5a2afcf7b1","policyVersion":"1.0.0","policyDigest":"f4e7ecba5605fcfe758bd3e5fcf972d09a40879827dec836058bbaf65181e8ed","tenant":"tenant:fcbe63e1-9265-4274-8931-bf5a2afcf7b1","correlationDigest":"3ed92bd06207fdf7bf793ad46a93468fc4f0717572f85cd3268ef11a68d38c58","requestId":"request:small","requestDigest":"7e84cbf0f7a7c92c037058665d66152f8eb8580ab2534e52c877bccceb9cc7bf","evidenceSink":{"type":"JOURNAL","sinkId":"evidence:journal"},"request":{"amount":5}},"issues":[],"decisionDigest":"856c3e79fb5e8960c525243c245a2a13d98d39f8fa0333936815cb6dd60a18f8"},"receipt":{"schemaVersion":"chimpmaera.security/capability-broker-receipt/v1","stage":"BROKER","outcome":"EXECUTED","catalogueVersion":"1.0.0","catalogueDigest":"73c0523dcd4656eea0dfe730fe7e7948874a182ee26eed84c84e3579de3261f4","actionId":"shop.pay","actionVersion":"1.0.0","actionDigest":"250023e856794101c983a5d510cae22b33144c8cda366df4dcaede9522a19153","correlationDigest":"3ed92bd06207fdf7bf793ad46a93468fc4f0717572f85cd3268ef11a68d38c58","requestDigest":"7e84cbf0f7a7c92c037058665d66152f8eb8580ab2534e52c877bccceb9cc7bf","responseDigest":"7e84cbf0f7a7c92c037058665d66152f8eb8580ab2534e52c877bccceb9cc7bf","response":{"amount":5},"effectCount":1,"effectState":"CONFIRMED_ONE","issues":[],"receiptDigest":"548908c426a7657f1d840b038d7c6d4aa0cde619e6468191d5db1b70ff3b58ed"}}\n
2	4102790445572	4005	{"atMs":4102790445572,"tenant":"tenant:fcbe63e1-9265-4274-8931-bf5a2afcf7b1","workload":"workload:till","user":"user:till","requestId":"request:large","decision":{"schemaVersion":"chimpmaera.security/capability-gateway-decision/v1","stage":"GATEWAY","outcome":"ALLOW","catalogueVersion":"1.0.0","catalogueDigest":"73c0523dcd4656eea0dfe730fe7e7948874a182ee26eed84c84e3579de3261f4","actionId":"shop.pay","actionVersion":"1.0.0","actionDigest":"250023e856794101c983a5d510cae22b33144c8cda366df4dcaede9522a19153","correlationDigest":"4adb1cbb6b2ee19d7adaa192e3dc01ade358d3134b7ad3fb29c9c6767a22b825","requestDigest":"0b8895843d28a813c0a0552270feec179fa3d49d5ffca9ed450c81983c60da61","ticket":{"catalogueVersion":"1.0.0","catalogueDigest":"73c0523dcd4656eea0dfe730fe7e7948874a182ee26eed84c84e3579de3261f4","actionId":"shop.pay","actionVersion":"1.0.0","actionDigest":"250023e856794101c983a5d510cae22b33144c8cda366df4dcaede9522a19153","activationDigest":"4dd17316ea97b5a30d0d1c151a342b48cc78fd3dc8f3c1fcfc28a5dbc48afcff","policyId":"policy:fcbe63e1-9265-4274-8931-bf5a2afcf7b1","policyVersion":"1.0.0","policyDigest":"f4e7ecba5605fcfe758bd3e5fcf972d09a40879827dec836058bbaf65181e8ed","tenant":"tenant:fcbe63e1-9265-4274-8931-bf5a2afcf7b1","correlationDigest":"4adb1cbb6b2ee19d7adaa192e3dc01ade358d3134b7ad3fb29c9c6767a22b825","requestId":"request:large","requestDigest":"0b8895843d28a813c0a0552270feec179fa3d49d5ffca9ed450c81983c60da61","evidenceSink":{"type":"JOURNAL","sinkId":"evidence:journal"},"request":{"amount":50}},"issues":[],"decisionDigest":"5c0b0e6866c149da9c928a761e48e38993df50480a5c2f7d474726a5644de074"}}\n
\.
COPY journal.leases (owner, expires_at) FROM stdin;
e4ec2e68-06d7-47a9-b408-3a9a00731f2b	2027-01-02 10:49:20.148127+00
6efd00a4-e378-47d3-be64-38e81fcf215e	2027-01-02 10:49:24.997688+00
\.
COPY journal.marks (invocation_id, caller, echoes) FROM stdin;
package-invocation:small	binding tenant:fcbe63e1-9265-4274-8931-bf5a2afcf7b1	{"catalogueVersion":"1.0.0","catalogueDigest":"73c0523dcd4656eea0dfe730fe7e7948874a182ee26eed84c84e3579de3261f4","actionId":"shop.pay","actionVersion":"1.0.0","actionDigest":"250023e856794101c983a5d510cae22b33144c8cda366df4dcaede9522a19153","correlationDigest":"3ed92bd06207fdf7bf793ad46a93468fc4f0717572f85cd3268ef11a68d38c58","requestDigest":"7e84cbf0f7a7c92c037058665d66152f8eb8580ab2534e52c877bccceb9cc7bf","workload":"workload:till"}
\.
COPY journal.migrations (version, file, applied_at) FROM stdin;
1	001-tables.sql	2027-01-02 10:48:58.146792+00
2	002-commit.sql	2027-01-02 10:48:58.146792+00
3	003-clean-up.sql	2027-01-02 10:48:58.146792+00
4	004-gateway.sql	2027-01-02 10:48:58.146792+00
\.
COPY journal.refusals (ordinal, caller, refusal) FROM stdin;
1	did:key:z6MkqxjSePMVF39WtAHCH9f6iv7AoiBCigk3dYD4An3vVwKw	{"$typeName":"onceward.v1.RefusalRecord","atMs":4102790402299,"caller":"did:key:z6MkqxjSePMVF39WtAHCH9f6iv7AoiBCigk3dYD4An3vVwKw","capabilityId":"pay@peer-pkg:did:key:z6MkmzKyaxsCk4r9z5rGPy7rgHywtjHN4yTKociuzXSQC9i2/shop","invocationId":"package-invocation:aebeed3f-efd1-4d25-9e43-bda7a611fac4","code":"grant-revoked-or-expired","detail":"the grant was withdrawn","count":1}
\.
COPY journal.reservations (invocation_id, caller, token, owner, expires_at) FROM stdin;
held	binding tenant:fcbe63e1-9265-4274-8931-bf5a2afcf7b1	dcef693d-b1da-4ad8-afae-eddd0f01fab7	6efd00a4-e378-47d3-be64-38e81fcf215e	2027-01-02 10:59:04.248636+00
\.
COPY journal.retired (sequence, capability, caller, invocation_id, request_digest, activation, state, started_at_ms, settled_at_ms) FROM stdin;
1	1	node node:did:key:z6MkjgsChPGqdfhPmegpgtR4xy2WuPiBiFbZW43H9gZyPxAY	package-invocation:394e13a0-46d1-454c-9d45-4ec288c12adc	sha256:VFr3lsDxGW_lo9AqcQgSjWbsmRzbP3KBaoA9AiyV06M	4	completed	4102444801002	4102444801046
\.
COPY journal.spends (quota, ordinal, lapses_at_ms) FROM stdin;
tenant:fcbe63e1-9265-4274-8931-bf5a2afcf7b1 shop.pay	1	4102876845510
\.
COPY journal.tallies (writer, batches, written_at) FROM stdin;
e8ad1a7a-a3c1-40eb-9785-bd27523f9715	7	2027-01-02 10:49:04.333763+00
\.
COPY journal.totals (records, record_bytes, result_bytes) FROM stdin;
6	4096	62
\.
COPY journal.twins (digest, invocation_id, caller, due_at_ms) FROM stdin;
digest	twin	binding tenant:fcbe63e1-9265-4274-8931-bf5a2afcf7b1	4102791045656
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
CREATE INDEX retired_by_capability ON journal.retired USING btree (capability, sequence);
CREATE INDEX spends_due ON journal.spends USING btree (lapses_at_ms);
CREATE INDEX twins_due ON journal.twins USING btree (due_at_ms);
CREATE TRIGGER mark_goes_with_call AFTER DELETE ON journal.calls FOR EACH ROW WHEN (starts_with(old.caller, 'binding tenant:'::text)) EXECUTE FUNCTION journal.drop_mark();
CREATE TRIGGER terminal_is_final AFTER UPDATE OF state ON journal.calls FOR EACH ROW WHEN (((old.settled_at_ms IS NOT NULL) OR (new.state = 'started'::journal.state))) EXECUTE FUNCTION journal.refuse_change();
