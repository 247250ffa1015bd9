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
2027-01-02 10:28:19.704969+00
\.
COPY authority.head ("position", fence, origin, timeline, closed, era, floor_ms) FROM stdin;
34	34	7726155220203287018 16384 726	00000001	\N	1798885707216	4102790403084
\.
COPY authority.log ("position", hash, recorded_at_ms, fences, signer, act_id, act_digest, act, changes) FROM stdin;
1	sha256:aiYgv6-SjZReiuZMYk2hqGfHgl8qkXvtzG-uv_D3uDo	1798885701085	t	did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e	cb9855dd-102d-46da-8aed-2eee04ba3ca0	sha256:WQPQVLlw8jOlwYCDpAdf24mCyT729a2e8rT5hVY5zq0	{"body":{"binding":{"node":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","operator":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV","signature":{"alg":"ed25519","value":"x8hRYGHMptsUtO7si6HlsD_6c_6R81DZs2Awj5qXr9b0Gs60ZaAm_4hmimxgX_30GOXNSL3FvC9W5O5UGRvGAw"}},"kind":"genesis","recovery":"did:key:z6MknV9mN7auEPqSnGVmdfW1dHMPfVUJxyoLDpw6PyKaBVi8","services":{"admission":"did:key:z6MkikJUjt3cSKyDTdB7TZpd5syfHZXtJ4u9r4oStKgMiwSS","gateway":"did:key:z6Mku2QsK46JzTtjDxZziBieu2ZHsPYWhxkuCVEusHsnUAL7","journal":"did:key:z6MkfNTxVwbor7tDiC6Kv5Lf2hNLhmzgaUV9E7jrcwGBKnaV","lifecycle":"did:key:z6MkhFcKuRw7EGtrCAD3wqLjSZHM5iWkaGCNodvgExgkLDqm","reconciler":"did:key:z6MkutUvw53r9UvPmfYcZhq3hej1ovC8hCnRS6yPqQpMLLdB"}},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"cb9855dd-102d-46da-8aed-2eee04ba3ca0","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"6wWf-T33rH7Yvc-VqpSyP5Dc5R8dyykvFXlaEchcc8bW6MT8W-SB0Kvgn2_lb0f2ZR6mUMNzaltN2dR5d_bODw"},"signedAtMs":0,"signer":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e"}	[{"key":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","kind":"role","role":{"kind":"node"}},{"key":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV","kind":"role","role":{"kind":"operator"}},{"key":"did:key:z6MknV9mN7auEPqSnGVmdfW1dHMPfVUJxyoLDpw6PyKaBVi8","kind":"role","role":{"kind":"recovery"}},{"key":"did:key:z6MkikJUjt3cSKyDTdB7TZpd5syfHZXtJ4u9r4oStKgMiwSS","kind":"role","role":{"kind":"service","service":"admission"}},{"key":"did:key:z6MkfNTxVwbor7tDiC6Kv5Lf2hNLhmzgaUV9E7jrcwGBKnaV","kind":"role","role":{"kind":"service","service":"journal"}},{"key":"did:key:z6MkhFcKuRw7EGtrCAD3wqLjSZHM5iWkaGCNodvgExgkLDqm","kind":"role","role":{"kind":"service","service":"lifecycle"}},{"key":"did:key:z6MkutUvw53r9UvPmfYcZhq3hej1ovC8hCnRS6yPqQpMLLdB","kind":"role","role":{"kind":"service","service":"reconciler"}},{"key":"did:key:z6Mku2QsK46JzTtjDxZziBieu2ZHsPYWhxkuCVEusHsnUAL7","kind":"role","role":{"kind":"service","service":"gateway"}},{"host":{"node":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","services":{"admission":"did:key:z6MkikJUjt3cSKyDTdB7TZpd5syfHZXtJ4u9r4oStKgMiwSS","gateway":"did:key:z6Mku2QsK46JzTtjDxZziBieu2ZHsPYWhxkuCVEusHsnUAL7","journal":"did:key:z6MkfNTxVwbor7tDiC6Kv5Lf2hNLhmzgaUV9E7jrcwGBKnaV","lifecycle":"did:key:z6MkhFcKuRw7EGtrCAD3wqLjSZHM5iWkaGCNodvgExgkLDqm","reconciler":"did:key:z6MkutUvw53r9UvPmfYcZhq3hej1ovC8hCnRS6yPqQpMLLdB"}},"kind":"host"},{"key":"did:key:z6MknV9mN7auEPqSnGVmdfW1dHMPfVUJxyoLDpw6PyKaBVi8","kind":"recovery"},{"key":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV","kind":"operator"}]
2	sha256:a09SCphUG5WkQVBEAiRXxesrzwTNxtQW4SwFJlTZZ70	4102444801398	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	8164cafc-173e-4df6-af83-db4fb355b9e6	sha256:lOKNs1fdeA-a3jaICt-DHA5IRsi6PjB8ELx2zXcso2Q	{"body":{"key":"did:key:z6MkixZUmTV5FVPsj5o2hz2sYAPZQR4kCEbUSd9knCn8etW5","kind":"trust-signer","name":"author"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"8164cafc-173e-4df6-af83-db4fb355b9e6","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"370GuPliEfhSAgxruosWFExAsEMmWbO0QpKrmWVAtTcckXdPZG0XkJ_Uc5KV-IxtsRwJmSJEBt2E49SyIQL-AQ"},"signedAtMs":4102444801146,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6MkixZUmTV5FVPsj5o2hz2sYAPZQR4kCEbUSd9knCn8etW5","kind":"role","role":{"kind":"signer"}},{"kind":"signer","signer":{"key":"did:key:z6MkixZUmTV5FVPsj5o2hz2sYAPZQR4kCEbUSd9knCn8etW5","name":"author","trusted":true}}]
3	sha256:jQIEOO0QNFGw6Db73Pp7-2tqCqQicP8IbxnLUGR3-4g	4102444801501	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	eb6883b4-e6c0-442c-912e-cd7e7007fe36	sha256:5byGPvckgzo179XaCzUxGPs0OXHe92kPy6h8_f6uImw	{"body":{"kind":"import-package","packageDigest":"sha256:425ceb2742b0fb3c1bb80f69ea40afa01f445e3363c8f58080ef83a0d9b54627"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"eb6883b4-e6c0-442c-912e-cd7e7007fe36","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"iiWmRLPEq9cldMs0N9LoPjTooY6gE4fV0ABOLofxSGdOnATsQMi8rG0uKj5T-ykxgoVY4UMKK-cBQN6JTZJRDQ"},"signedAtMs":4102444801433,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"kind":"imported","summary":{"capabilities":[{"budget":{"concurrencyMax":64,"requestBytesMax":1048576,"responseBytesMax":1048576,"timeoutMs":30000},"componentId":"shop","contract":{"digest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","path":"contracts/pay.contract.json"},"description":"","effects":{"row":{"class":"compensatable","compensation/operation":"undo","scope":"external"}},"id":"pay@peer-pkg:did:key:z6MkixZUmTV5FVPsj5o2hz2sYAPZQR4kCEbUSd9knCn8etW5/shop","keptInput":["/do"],"name":"pay","recovery":"compensatable","replayWindowMs":3600000,"requiredBase":[],"scope":"peer"}],"components":[{"id":"shop","kind":"channel","requires":[]}],"description":"","digest":"sha256:425ceb2742b0fb3c1bb80f69ea40afa01f445e3363c8f58080ef83a0d9b54627","name":"shop","signer":"did:key:z6MkixZUmTV5FVPsj5o2hz2sYAPZQR4kCEbUSd9knCn8etW5","version":"1"}}]
4	sha256:WNo6vq7bh9h0Z6SiKZGgI_nfFeBX9Zx3SVLlTCT_BHE	4102444801576	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	b0779dd6-3500-49cd-90b5-43a6e0ec482d	sha256:Zkzni1ZA1eaufFg1JJkefiFUm2Z004nJfZqKHcWNUdk	{"body":{"kind":"activate","plan":{"base":{},"components":{"shop":{"address":"http://127.0.0.1:35725","key":"did:key:z6MkrgYqy6xr8unQoUDETVamX2Kq2DdiU33LDt3impupkr1o"}},"edges":[],"expectedGeneration":0,"packageDigest":"sha256:425ceb2742b0fb3c1bb80f69ea40afa01f445e3363c8f58080ef83a0d9b54627","reapprove":[]}},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"b0779dd6-3500-49cd-90b5-43a6e0ec482d","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"tui6Rj7V-IWVcdYsqOQ0QU03jcX-eqH8tj2kkkvdppYSXYVKFm4t3xuFVyNNgAKFK4Pg-t51y-RsKuhFg69oAg"},"signedAtMs":4102444801560,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"activation":{"base":{},"componentKeys":{"shop":"did:key:z6MkrgYqy6xr8unQoUDETVamX2Kq2DdiU33LDt3impupkr1o"},"edges":[],"generation":1,"planPosition":4},"kind":"activated","packageDigest":"sha256:425ceb2742b0fb3c1bb80f69ea40afa01f445e3363c8f58080ef83a0d9b54627"},{"key":"did:key:z6MkrgYqy6xr8unQoUDETVamX2Kq2DdiU33LDt3impupkr1o","kind":"role","role":{"componentId":"shop","kind":"component","package":"did:key:z6MkixZUmTV5FVPsj5o2hz2sYAPZQR4kCEbUSd9knCn8etW5/shop"}},{"binding":{"address":"http://127.0.0.1:35725","key":"did:key:z6MkrgYqy6xr8unQoUDETVamX2Kq2DdiU33LDt3impupkr1o"},"kind":"component","named":"did:key:z6MkrgYqy6xr8unQoUDETVamX2Kq2DdiU33LDt3impupkr1o"}]
5	sha256:fkuth-ZG9ulhnIOJJB2ml8Dq9oWjj74ktSP5Ytm_Xk8	4102444801609	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	fa5868b3-83c3-4d4e-8e09-38b1a5cc68cc	sha256:xhXaIFMsJD77YETSY57zu03lQx5AjBFbkGz1nS56ffo	{"body":{"kind":"issue-passports","passports":[{"passport":{"capability_id":"pay@peer-pkg:did:key:z6MkixZUmTV5FVPsj5o2hz2sYAPZQR4kCEbUSd9knCn8etW5/shop","expires_at":"2100-01-31T00:00:01.592Z","issued_at":"2100-01-01T00:00:01.592Z","issuer/node_id":"node:did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","issuer/participant_id":"participant:did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV","node_id":"node:did:key:z6MkjgsChPGqdfhPmegpgtR4xy2WuPiBiFbZW43H9gZyPxAY","passport_id":"passport:capability:a77dacb4-ea34-4fe8-8775-da92f35bfd95","revocation_ref":null,"schema":"capability-passport.v1","scope":{"contract/digest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s"},"signature":{"alg":"ed25519","value":"12WpSnPHoZs8vjTMMSDBOf61jzHQ7Q8B7X5_XgTTMhIh-OeaA-Z8DYVCNvNGZLAbiVdSNqoqhPpzED6Y2wgRCg"}}}]},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"fa5868b3-83c3-4d4e-8e09-38b1a5cc68cc","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"HSeVZR5GNF5kZAVN_lNoLG9WFb_xUgmZfrCFCPKIrmQbDpDGpi00mUMI7g9HQ11Ifq5YsLZxC9PpYagn4nUcCg"},"signedAtMs":4102444801592,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6MkjgsChPGqdfhPmegpgtR4xy2WuPiBiFbZW43H9gZyPxAY","kind":"role","role":{"kind":"peer"}},{"kind":"passport","passport":{"capabilityId":"pay@peer-pkg:did:key:z6MkixZUmTV5FVPsj5o2hz2sYAPZQR4kCEbUSd9knCn8etW5/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","digest":"sha256:tioqHCh_Djvi2kifCF1jKqiRqxV90hxq3tC_KzWVZdc","expiresAtMs":4105036801592,"holder":"did:key:z6MkjgsChPGqdfhPmegpgtR4xy2WuPiBiFbZW43H9gZyPxAY","id":"passport:capability:a77dacb4-ea34-4fe8-8775-da92f35bfd95"}}]
6	sha256:T_tIrLjHqWB--sME0KG-RSnbjytNqwbsCdIOP0BquD4	4102444801863	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	647e3c3c-3a1d-4512-9aea-d97506097ddf	sha256:nXyeE3QJn-5zresDb7RetJldIsSnXRMaFB9SYKXJ1HA	{"body":{"kind":"issue-passports","passports":[{"passport":{"capability_id":"pay@peer-pkg:did:key:z6MkixZUmTV5FVPsj5o2hz2sYAPZQR4kCEbUSd9knCn8etW5/shop","expires_at":"2100-01-01T00:01:01.843Z","issued_at":"2100-01-01T00:00:01.843Z","issuer/node_id":"node:did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","issuer/participant_id":"participant:did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV","node_id":"node:did:key:z6MktjEaHARm7B4hRSAJ7jkvT49RFNsMrUEKzSX3bEUzrrTC","passport_id":"passport:capability:5f0436f4-ca48-479b-87b8-f27e93042ea9","revocation_ref":null,"schema":"capability-passport.v1","scope":{"contract/digest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s"},"signature":{"alg":"ed25519","value":"dc4uV5lUdQfYfFqBjx32dsIP83TQtY8RM_A9IS_6KVnOF0Yx8GbUKzb9HLlV2qU-4JHBG-y1vQuBnF7j9RJYDg"}}}]},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"647e3c3c-3a1d-4512-9aea-d97506097ddf","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"3gtU7PRIqlTVqKlXmOW5wQcNayWr9y_VNYvwGdEX5cGthINcc85r_j_zEjzOHB-YjVy9G5y_YQtvz3SoM9cUDw"},"signedAtMs":4102444801843,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6MktjEaHARm7B4hRSAJ7jkvT49RFNsMrUEKzSX3bEUzrrTC","kind":"role","role":{"kind":"peer"}},{"kind":"passport","passport":{"capabilityId":"pay@peer-pkg:did:key:z6MkixZUmTV5FVPsj5o2hz2sYAPZQR4kCEbUSd9knCn8etW5/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","digest":"sha256:zHW2BOm-RWCj5Kn2ZT8craMYlauDpg06ZOsvCyUpf5M","expiresAtMs":4102444861843,"holder":"did:key:z6MktjEaHARm7B4hRSAJ7jkvT49RFNsMrUEKzSX3bEUzrrTC","id":"passport:capability:5f0436f4-ca48-479b-87b8-f27e93042ea9"}}]
7	sha256:No9p-NlFoNgO1ejSWQVBmWDlU1hx8tbwOaI3BpBgEPA	4102444801900	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	0818e440-85f4-4d94-8636-053346e677ed	sha256:4auuFrRJqiMerixnXrVXKQ2WKgsbkv1OAP5-8SEQJCk	{"body":{"capabilityId":"pay@peer-pkg:did:key:z6MkixZUmTV5FVPsj5o2hz2sYAPZQR4kCEbUSd9knCn8etW5/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","expiresAtMs":4102444861879,"holder":"did:key:z6Mks2r4nwuHu6Y1jw3a5zrMotiM65qvo2iRgdUW6pE4HgCC","kind":"approve-use","scope":{}},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"0818e440-85f4-4d94-8636-053346e677ed","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"FuR7K6xkOjZ74XgZPZSULu4bMtp0G_3KbBy3jn5XlDZw118Hja-4GATAzjmckg-MHm4L69ZsqtkX6d7gwHr1AA"},"signedAtMs":4102444801879,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6Mks2r4nwuHu6Y1jw3a5zrMotiM65qvo2iRgdUW6pE4HgCC","kind":"role","role":{"kind":"holder"}},{"kind":"use","use":{"capabilityId":"pay@peer-pkg:did:key:z6MkixZUmTV5FVPsj5o2hz2sYAPZQR4kCEbUSd9knCn8etW5/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","expiresAtMs":4102444861879,"generation":1,"holder":"did:key:z6Mks2r4nwuHu6Y1jw3a5zrMotiM65qvo2iRgdUW6pE4HgCC","position":7,"ref":"package-capability-use:P7rLz4PuoEQbqd7GU6hcaYX6mIVfmkm7XamAm-OdfF8","scope":{},"signedAtMs":4102444801879}}]
8	sha256:uFloeNtDevMg3yXcgwoDrjO4ULMixSV4r0au0VYkXTM	4102790402292	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	0644b55c-6840-4d2e-8643-d9d821a7b9a5	sha256:j2WrHCtAr90mkoddAdI02pmqlIu27ARuowucv_wyoVQ	{"body":{"key":"did:key:z6MkjNwxsSZB5Hn1FCNgoJ3XiALWEAn4NmWvx8rkgEeqw7SS","kind":"enrol-staff","name":"sam","rights":["view"]},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"0644b55c-6840-4d2e-8643-d9d821a7b9a5","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"nAOif4GTKBMU4Ni7m-8bqPKKqy-ey48gXJfujJfYAlD-Yo9Y3q4VCagrX_wh-UMlvfKrCY_Ae2B5RJJmGEp5CQ"},"signedAtMs":4102790402262,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6MkjNwxsSZB5Hn1FCNgoJ3XiALWEAn4NmWvx8rkgEeqw7SS","kind":"role","role":{"kind":"staff"}},{"kind":"staff","staff":{"key":"did:key:z6MkjNwxsSZB5Hn1FCNgoJ3XiALWEAn4NmWvx8rkgEeqw7SS","name":"sam","rights":["view"]}}]
9	sha256:XhLCCVKuNEbiyiiIx9xfjiEjg2ER11hbyjN-tS7vBig	4102790402340	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	a98a8034-c9fc-46d7-a065-b80ade693be1	sha256:f4Muv_9dmvhMGDPyVnyctOBKTaOBtsDWOJ8sDiUEqP0	{"body":{"key":"did:key:z6MkfX3B3ow1PARXRnZP8UdHiqccTbeL5V9JQk9Xfhr8DZa3","kind":"enrol-staff","name":"former","rights":["view"]},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"a98a8034-c9fc-46d7-a065-b80ade693be1","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"hywk6f5QOZFVmxoGuoqP3VKe3_vZ4aPPkrHcW0-xoocWon9K9zCksJkGqBGXkA2NYcd1tL8W3Gs4E5vMxqN1Bg"},"signedAtMs":4102790402314,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6MkfX3B3ow1PARXRnZP8UdHiqccTbeL5V9JQk9Xfhr8DZa3","kind":"role","role":{"kind":"staff"}},{"kind":"staff","staff":{"key":"did:key:z6MkfX3B3ow1PARXRnZP8UdHiqccTbeL5V9JQk9Xfhr8DZa3","name":"former","rights":["view"]}}]
11	sha256:gcMvPChkbxV_ODAp8EKFhZVS5RMIoYqoKVgWqKV_4ks	4102790402439	t	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	fee836f1-bde3-47b6-a785-d00222aeb56a	sha256:Eqo8La3UT9h8Mb0ZAcIVa0JqLapQVxbqbsAMUl8VVy0	{"body":{"kind":"enter-safe-mode"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"fee836f1-bde3-47b6-a785-d00222aeb56a","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"bUxENe0SAtKVIhX9xs3r0spkxz1LaLuLVk8kPvwcu7XKXXxo_OEtoPBcOD-QY0HaETnG-wqxe7btSbj2OlWLBA"},"signedAtMs":4102790402417,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"kind":"safe-mode","on":true}]
12	sha256:CuNzKuTPUPRpzZg4QiAmdqTPKzwMSD7SiUNEi3F-13M	4102790402502	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	b781f3e5-3425-4da8-83ac-0990ebbc77ea	sha256:nDMMUU432lKfl1wL9xWDDYqXpUgM-lXO6XjP8wJd4l4	{"body":{"kind":"exit-safe-mode"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"b781f3e5-3425-4da8-83ac-0990ebbc77ea","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"jBcex-XtQG5NPn-6BR8mz24HNGmbDVlr1H0Q2rKerRrQk1qQLvqVk7J6BReXw-zNnpIc0O0_-MuVYelMtywrDg"},"signedAtMs":4102790402456,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"kind":"safe-mode","on":false}]
10	sha256:6y7pRTPfqJ-7YbLLmhwgZdeQZW_DMV_IzJsvXNs3Cc4	4102790402402	t	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	62f811fc-3986-4d78-857c-6b47e22ff6d1	sha256:vDaAirybbPC2rXRnv8Qbkrx7TL9JrON-Q7u3Sqf_2gM	{"body":{"key":"did:key:z6MkfX3B3ow1PARXRnZP8UdHiqccTbeL5V9JQk9Xfhr8DZa3","kind":"remove-staff"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"62f811fc-3986-4d78-857c-6b47e22ff6d1","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"1wOH1n7ml0s1sNOmhCiK0UtrPYxF0gs6pD21j7ntlPMfz6oBvmfLZHtJIfW0ipJJjw6jv-J1qAfracFffOgABQ"},"signedAtMs":4102790402349,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6MkfX3B3ow1PARXRnZP8UdHiqccTbeL5V9JQk9Xfhr8DZa3","kind":"staff-removed"}]
13	sha256:81cItf5vrq3OYfF6f2WSJwCo20Q99LpqbRaLRYZ6wVI	4102790402775	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	a4b95f7e-1b46-4daf-bfd7-09775d05c008	sha256:Q1_gJ3AouVZub4oUrf6NI1-Fe1rZN6mlF24ZRadA_MQ	{"body":{"kind":"import-package","packageDigest":"sha256:2d0ea5bb759187fae35312fcf7a9301207c862e1cf707e7b8cfae082845a6904"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"a4b95f7e-1b46-4daf-bfd7-09775d05c008","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"Zpw1NuJrF_Ae9yDlQkXDvVGNO_dp3Qp7j27ZFTeX-BxdcLQPWJhAl8ZPgUTintoBlE4S3iDsnP8crCccrod4Bg"},"signedAtMs":4102790402729,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"kind":"imported","summary":{"capabilities":[{"budget":{"concurrencyMax":64,"requestBytesMax":1048576,"responseBytesMax":1048576,"timeoutMs":30000},"componentId":"ended","contract":{"digest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","path":"contracts/look.contract.json"},"description":"","effects":{},"id":"look@peer-pkg:did:key:z6MkixZUmTV5FVPsj5o2hz2sYAPZQR4kCEbUSd9knCn8etW5/ended","keptInput":[],"name":"look","recovery":"read-only","replayWindowMs":3600000,"requiredBase":[],"scope":"peer"}],"components":[{"id":"ended","kind":"channel","requires":[]}],"description":"","digest":"sha256:2d0ea5bb759187fae35312fcf7a9301207c862e1cf707e7b8cfae082845a6904","name":"ended","signer":"did:key:z6MkixZUmTV5FVPsj5o2hz2sYAPZQR4kCEbUSd9knCn8etW5","version":"1"}}]
14	sha256:L9EyNbs9nJBkYkLIEFzFAo47wAZoaEKctIVF4ooH7Mc	4102790402831	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	513e8539-c89c-4ee6-9949-f3f2f5079b25	sha256:Ph9OpsUoE3EZihYvdVXyWqd_fbHaZTklNh8xR_MRDVA	{"body":{"kind":"activate","plan":{"base":{},"components":{"ended":{"address":"http://127.0.0.1:44009","key":"did:key:z6MkrxtYK3hVF4kULejXCsiyZimozf6jw6aCbMRuUxRenU7R"}},"edges":[],"expectedGeneration":0,"packageDigest":"sha256:2d0ea5bb759187fae35312fcf7a9301207c862e1cf707e7b8cfae082845a6904","reapprove":[]}},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"513e8539-c89c-4ee6-9949-f3f2f5079b25","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"uIfIo7hHjxh36-WAg7EUqJx3jk0lSpxwp8Kmdc_mD9iVhdbD7fBbB4BTNFC89mcvtclh1CGru3_sRAjr2XkNAQ"},"signedAtMs":4102790402810,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"activation":{"base":{},"componentKeys":{"ended":"did:key:z6MkrxtYK3hVF4kULejXCsiyZimozf6jw6aCbMRuUxRenU7R"},"edges":[],"generation":1,"planPosition":14},"kind":"activated","packageDigest":"sha256:2d0ea5bb759187fae35312fcf7a9301207c862e1cf707e7b8cfae082845a6904"},{"key":"did:key:z6MkrxtYK3hVF4kULejXCsiyZimozf6jw6aCbMRuUxRenU7R","kind":"role","role":{"componentId":"ended","kind":"component","package":"did:key:z6MkixZUmTV5FVPsj5o2hz2sYAPZQR4kCEbUSd9knCn8etW5/ended"}},{"binding":{"address":"http://127.0.0.1:44009","key":"did:key:z6MkrxtYK3hVF4kULejXCsiyZimozf6jw6aCbMRuUxRenU7R"},"kind":"component","named":"did:key:z6MkrxtYK3hVF4kULejXCsiyZimozf6jw6aCbMRuUxRenU7R"}]
15	sha256:E5L-4foC0wBwbwucCHObwqpbm9kMsw1qHeIwvMoYwuE	4102790402868	t	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	ce4d4c6c-a3ad-45ee-9d23-90b677534fff	sha256:1Ep1XIozsbwV1rcwu94M0H0c_J9HnN9GyKesB--UQg8	{"body":{"kind":"deactivate","package":"did:key:z6MkixZUmTV5FVPsj5o2hz2sYAPZQR4kCEbUSd9knCn8etW5/ended"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"ce4d4c6c-a3ad-45ee-9d23-90b677534fff","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"bUIpI8m2Of4cPeEf19HT8vcvDyzwJnkc0KGD97JTTndgkz5Rmg6eaGCchvd_rLL7I8JuBd6ahP8E8N_vMXMXBQ"},"signedAtMs":4102790402839,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"kind":"deactivated","package":"did:key:z6MkixZUmTV5FVPsj5o2hz2sYAPZQR4kCEbUSd9knCn8etW5/ended"}]
16	sha256:Y-D4v7L4GcHV0JOjQFyh8qvq4m20I74wHcEA5f8rvHk	4102790402907	t	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	e7bc1f70-2204-406f-8f02-28de086c291a	sha256:8fu1ON3snI4-rXiivz_4o8P0ghYKgyN5zBjyMZ2FkKg	{"body":{"kind":"revoke-package","packageDigest":"sha256:2d0ea5bb759187fae35312fcf7a9301207c862e1cf707e7b8cfae082845a6904"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"e7bc1f70-2204-406f-8f02-28de086c291a","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"1BLlHw_wKfvIOF_ME7toYW4TeJO0wawgye8ygRjQnGL0iC0zp5R_RYSpWUKxz6-5XbyTgCarx_6f3sTuXyUYBA"},"signedAtMs":4102790402879,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"kind":"deactivated","package":"did:key:z6MkixZUmTV5FVPsj5o2hz2sYAPZQR4kCEbUSd9knCn8etW5/ended"},{"kind":"revoked","packageDigest":"sha256:2d0ea5bb759187fae35312fcf7a9301207c862e1cf707e7b8cfae082845a6904","tombstones":["look@peer-pkg:did:key:z6MkixZUmTV5FVPsj5o2hz2sYAPZQR4kCEbUSd9knCn8etW5/ended"]}]
17	sha256:dj9Gqwsyx6cPnBoDQcrod3WJMLoHAJSM5-SfRpkvNUY	4102790402956	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	cc90e72c-3d8b-4345-b5a7-19e64f07caf5	sha256:wPknHBfzWUD2FtLHqfcn_9dywx6m6Nu-aCTS0Ba8BMs	{"body":{"capabilityId":"pay@peer-pkg:did:key:z6MkixZUmTV5FVPsj5o2hz2sYAPZQR4kCEbUSd9knCn8etW5/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","expiresAtMs":4102963202920,"holder":"did:key:z6MkuQNH9qRqPaQ3dtwiR1y3D6St2jGqLZiHoqbRRHQpST57","kind":"approve-use","scope":{}},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"cc90e72c-3d8b-4345-b5a7-19e64f07caf5","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"kOlgaglxDCF5T8tfGxVvIYwKve1EGTU0JAhuIo38teShC918ON25v3uEEULt22lQf1VEBYiv7KAq1fchID8KAA"},"signedAtMs":4102790402920,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6MkuQNH9qRqPaQ3dtwiR1y3D6St2jGqLZiHoqbRRHQpST57","kind":"role","role":{"kind":"holder"}},{"kind":"use-forgotten","ref":"package-capability-use:P7rLz4PuoEQbqd7GU6hcaYX6mIVfmkm7XamAm-OdfF8"},{"capabilityId":"pay@peer-pkg:did:key:z6MkixZUmTV5FVPsj5o2hz2sYAPZQR4kCEbUSd9knCn8etW5/shop","kind":"approval-floor","signedAtMs":4102444801879},{"kind":"use","use":{"capabilityId":"pay@peer-pkg:did:key:z6MkixZUmTV5FVPsj5o2hz2sYAPZQR4kCEbUSd9knCn8etW5/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","expiresAtMs":4102963202920,"generation":1,"holder":"did:key:z6MkuQNH9qRqPaQ3dtwiR1y3D6St2jGqLZiHoqbRRHQpST57","position":17,"ref":"package-capability-use:oL3vSI5D8_XB-54YObNMpHMIH5JI-ZsadbQQeK8DNaU","scope":{},"signedAtMs":4102790402920}}]
18	sha256:f7U0ZROeQq_0JQtbOW9RWEgLZWX0QRXDMGWTaFAL1bM	4102790403002	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	53e193e2-ac26-4e5e-accb-ca6121a115bf	sha256:cUAYXzfBOVjXrQe9KItgqwHA1CFbaCgz2LMnPBf3aQI	{"body":{"capabilityId":"pay@peer-pkg:did:key:z6MkixZUmTV5FVPsj5o2hz2sYAPZQR4kCEbUSd9knCn8etW5/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","expiresAtMs":4102963202972,"holder":"did:key:z6MkoJe3pMHcdNvZjp1LNEnnkoUh7eaRvGBTG9jzr3CZVAu2","kind":"approve-use","scope":{}},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"53e193e2-ac26-4e5e-accb-ca6121a115bf","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"tIYJjX6wzK4mAqcM-q_QReuYOMFJLlzMAGQNDXAwvZ13RsVmIe4-ps3PVhxY3Z2I5RpFwkh-265e0QmdA37yAA"},"signedAtMs":4102790402972,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6MkoJe3pMHcdNvZjp1LNEnnkoUh7eaRvGBTG9jzr3CZVAu2","kind":"role","role":{"kind":"holder"}},{"kind":"use","use":{"capabilityId":"pay@peer-pkg:did:key:z6MkixZUmTV5FVPsj5o2hz2sYAPZQR4kCEbUSd9knCn8etW5/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","expiresAtMs":4102963202972,"generation":1,"holder":"did:key:z6MkoJe3pMHcdNvZjp1LNEnnkoUh7eaRvGBTG9jzr3CZVAu2","position":18,"ref":"package-capability-use:0njrIM1zphRSdW3zTefV5_TFtU0Cn7nBh36CU4vxmTs","scope":{},"signedAtMs":4102790402972}}]
19	sha256:28nWMPXRQ_ih19t1lANHTUhBqlzs-dlrv97CEyG2vRg	4102790403033	t	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	5871b1a1-42b1-49cd-b915-06eec366b6c5	sha256:oZPb1RsCRF9cCismMVZi4SS3C2T4BRdZkZ1KHX2e0Fc	{"body":{"kind":"cancel-use","ref":"package-capability-use:0njrIM1zphRSdW3zTefV5_TFtU0Cn7nBh36CU4vxmTs"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"5871b1a1-42b1-49cd-b915-06eec366b6c5","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"UAvZ44kmf9TS9GToj4roStJMKs21s4A-4a5OW3Zg2FZNfLJnzu3sY9fAcGY0x-E-puKqiDZR7YgNHrd5Ywc2DA"},"signedAtMs":4102790403020,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"kind":"use","use":{"capabilityId":"pay@peer-pkg:did:key:z6MkixZUmTV5FVPsj5o2hz2sYAPZQR4kCEbUSd9knCn8etW5/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","expiresAtMs":4102963202972,"generation":1,"holder":"did:key:z6MkoJe3pMHcdNvZjp1LNEnnkoUh7eaRvGBTG9jzr3CZVAu2","position":18,"ref":"package-capability-use:0njrIM1zphRSdW3zTefV5_TFtU0Cn7nBh36CU4vxmTs","scope":{},"signedAtMs":4102790403020,"withdrawal":{"atMs":4102790403033,"kind":"cancelled"}}}]
22	sha256:UIJR7wvOa9DKucxjIqRUPUj-mDuP2CywiQysdCB9tBk	4102790403247	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	07056d52-5f89-403e-9f95-12565cba22a3	sha256:yGiRCUuLjFvQaQ3Dhpk0A7cUXsa_D7mj_K42YZDjuzU	{"body":{"kind":"issue-passports","passports":[{"passport":{"capability_id":"pay@peer-pkg:did:key:z6MkixZUmTV5FVPsj5o2hz2sYAPZQR4kCEbUSd9knCn8etW5/shop","expires_at":"2100-01-07T00:00:03.215Z","issued_at":"2100-01-05T00:00:03.215Z","issuer/node_id":"node:did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","issuer/participant_id":"participant:did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV","node_id":"node:did:key:z6MkqxjSePMVF39WtAHCH9f6iv7AoiBCigk3dYD4An3vVwKw","passport_id":"passport:capability:c0cf38c0-fc79-4443-b09d-4a72192ea32c","revocation_ref":null,"schema":"capability-passport.v1","scope":{"contract/digest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s"},"signature":{"alg":"ed25519","value":"_L2vQY8KNF52Nq7Y5hOhHQAdK_qX4_WewbpLUrYIrON9EZpJSX9oUH3tmmFH-UxQd-IVWxINcs4hCIC8dUUuCg"}}}]},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"07056d52-5f89-403e-9f95-12565cba22a3","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"UvjStqu2HC0IoN1kkDr7sW0yAkNSIWSvZOp05j9dgn9qAt67EJS4h_WfQ7Nke14XBTUIiMvNhqfcrHWaTFaoBw"},"signedAtMs":4102790403215,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6MkqxjSePMVF39WtAHCH9f6iv7AoiBCigk3dYD4An3vVwKw","kind":"role","role":{"kind":"peer"}},{"kind":"passport","passport":{"capabilityId":"pay@peer-pkg:did:key:z6MkixZUmTV5FVPsj5o2hz2sYAPZQR4kCEbUSd9knCn8etW5/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","digest":"sha256:FPIgrahK1YiNU1N2miHas0SLHD2C3rNAfqU1i-yxOHA","expiresAtMs":4102963203215,"holder":"did:key:z6MkqxjSePMVF39WtAHCH9f6iv7AoiBCigk3dYD4An3vVwKw","id":"passport:capability:c0cf38c0-fc79-4443-b09d-4a72192ea32c"}}]
20	sha256:StDOS0H5fpH0kEY3lisLwoaX-b15P_cvr_McM92OcRI	4102790403084	t	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	e484af25-8eba-418d-a354-eebaea007759	sha256:Mpck8lYxgho3MSCYESmq6MOS8Wja1hCuB6C0VeDVVpw	{"body":{"clockSkewMs":0,"era":0,"kind":"recover-history"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"e484af25-8eba-418d-a354-eebaea007759","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"byNAe8TTfoNBknib2fLoNuR1cGIBwFOVzfgFjGdQ05VWUnbnsQ23Q-5emu3V00BlsrnkMZR3X6qHuYPtZy6eCQ"},"signedAtMs":4102790403066,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"floorMs":4102790403084,"kind":"reopened","signedAtMs":4102790403066}]
21	sha256:eQPyJZlzCy3bvcYQ8mJR18REb8paR_sZFQ22K0Q40ec	4102790403204	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	8825932e-e434-44dd-8563-62c3ab4bf9d8	sha256:wQI5N2KD24os3XjiEqcMsPoEDn6dV3JzMLcZ4n__N8s	{"body":{"kept":["passport:capability:a77dacb4-ea34-4fe8-8775-da92f35bfd95"],"kind":"reissue-grants","passports":[],"reviewed":["did:key:z6MkixZUmTV5FVPsj5o2hz2sYAPZQR4kCEbUSd9knCn8etW5/shop"],"staff":[],"uses":["package-capability-use:oL3vSI5D8_XB-54YObNMpHMIH5JI-ZsadbQQeK8DNaU"]},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"8825932e-e434-44dd-8563-62c3ab4bf9d8","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"jekfUXkZaJX5GCWCBHKt6zMJ-ze7umL0WKrT-AkYevG_h6a6DrkQ_wT_-29MdSbU4A89Y5JcIZtwjvLfWRpZAQ"},"signedAtMs":4102790403175,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"id":"passport:capability:5f0436f4-ca48-479b-87b8-f27e93042ea9","kind":"passport-forgotten"},{"contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","generation":1,"kind":"use-reapproved","ref":"package-capability-use:oL3vSI5D8_XB-54YObNMpHMIH5JI-ZsadbQQeK8DNaU"},{"id":"passport:capability:a77dacb4-ea34-4fe8-8775-da92f35bfd95","kind":"passport-kept"},{"kind":"reviewed","subject":"did:key:z6MkixZUmTV5FVPsj5o2hz2sYAPZQR4kCEbUSd9knCn8etW5/shop"}]
23	sha256:42N14Yf8lNKhI0P4oqzMHLJtI0bgX2ItBNF-4SmuL_k	4102790403298	t	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	2d942331-edcc-40f8-a93f-4fa026babb64	sha256:L1jVwWCecalgcBTbSQEX0u4kAeHm3IvsjFZmVtjFw30	{"body":{"id":"passport:capability:c0cf38c0-fc79-4443-b09d-4a72192ea32c","kind":"revoke-passport"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"2d942331-edcc-40f8-a93f-4fa026babb64","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"t06da6zKOzBquW-q_teC6lNUa5qMIEVErX0TF6cIQHb_DYnob4Sdou6Vif-DwvZzgJC_EZE4LwH51Jl40188AA"},"signedAtMs":4102790403278,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"id":"passport:capability:c0cf38c0-fc79-4443-b09d-4a72192ea32c","kind":"passport-revoked"}]
24	sha256:Q6ljWtLsLRW_oRmtMBzIopBj3b2K9kTcGSEpvRs45Wo	4102790425103	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	9ac655b2-7860-490e-b25c-a6ebd43409a8	sha256:j8i7rh0vBSUqbQ_sBhnyygupTO-5n2AmXdKNsHA8WV4	{"body":{"calls":[{"caller":"binding package-capability-use:oL3vSI5D8_XB-54YObNMpHMIH5JI-ZsadbQQeK8DNaU","invocationId":"package-invocation:aborted"}],"kind":"resolve","reason":"checked","state":"aborted"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"9ac655b2-7860-490e-b25c-a6ebd43409a8","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"h_NLWT5IVv7XPlRQs5H1cOyjlOH1iMgYfd3spAGw5sRr7YHlXkqII0ceJ42sMi7fEoceAQ-OsulR2RD7b8FbAg"},"signedAtMs":4102790425064,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[]
25	sha256:cKpt1pa36Q6d3k1KnM_EbRfi-pjVDIs9x2y7aLf497s	4102790446341	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	73410d21-5f2f-4998-aebf-2b015fdaade9	sha256:q_iTeCX3gWLcSpLPl6xGIIgT6ZbGUjYD9eE7UdEmYUw	{"body":{"calls":[{"caller":"node node:did:key:z6MkjgsChPGqdfhPmegpgtR4xy2WuPiBiFbZW43H9gZyPxAY","invocationId":"package-invocation:compensated"}],"kind":"resolve","reason":"checked","state":"compensated"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"73410d21-5f2f-4998-aebf-2b015fdaade9","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"2-ZH7kCuDWIvuXjI0veZtZpRM9TS6FFgXK8ZV0EMfPo5-C5mNPOomlLetifripWqYm8mKR_f72CXOGvcuDHqBg"},"signedAtMs":4102790446321,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[]
26	sha256:J_n_3RmEA1nxvraMxG50fwoX997I7vSSQlNUsPHZ4OE	4102790446522	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	ac911b90-4edf-4e95-a476-5193ab6fc82d	sha256:Rqqrf6hiO2bhpgHohOoaGmNYC88GvuJiEtI-Xhpwmgk	{"body":{"capabilityId":"pay@peer-pkg:did:key:z6MkixZUmTV5FVPsj5o2hz2sYAPZQR4kCEbUSd9knCn8etW5/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","expiresAtMs":4102963246501,"holder":"gateway","kind":"approve-use","scope":{}},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"ac911b90-4edf-4e95-a476-5193ab6fc82d","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"ph8vVLd8WTQkGoC0yRZcUbM0HrCRdwxSWpYs56KOuJh-fFCHJjb1E9-5goeT8Dfa-Igv_oNGRsZvrGJty5UvAg"},"signedAtMs":4102790446501,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"kind":"use","use":{"capabilityId":"pay@peer-pkg:did:key:z6MkixZUmTV5FVPsj5o2hz2sYAPZQR4kCEbUSd9knCn8etW5/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","expiresAtMs":4102963246501,"generation":1,"holder":"gateway","position":26,"ref":"package-capability-use:2RpFam6sX2jLGCu3QXMP_wuoto0YWk81l9mVDusnfpA","scope":{},"signedAtMs":4102790446501}}]
27	sha256:Q0GSIfbg-CLoOwl0xFmv5-beeg7-zpc93SCtYiPnj7w	4102790446555	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	7e460686-4989-49a4-ae94-0414437b9cb2	sha256:W5NK4M7XgC50mWCrJUQdr28YI9hr20BJ6ogAdnEg3CM	{"body":{"id":"maintainer:ada","key":"did:key:z6MksdFabTC5JBuexm1W8UoaQfdj8xV3QHHXjJnMhGwhsf3j","kind":"trust-maintainer"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"7e460686-4989-49a4-ae94-0414437b9cb2","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"-0WJN6mnaemVzCscSLFk7LzcFXFxCdJVaPIH_MlbXp05iTbxBxDpht075LMh3t536XJNZeZEEkLX0m_5eHzNDg"},"signedAtMs":4102790446534,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6MksdFabTC5JBuexm1W8UoaQfdj8xV3QHHXjJnMhGwhsf3j","kind":"role","role":{"kind":"maintainer"}},{"change":{"key":"did:key:z6MksdFabTC5JBuexm1W8UoaQfdj8xV3QHHXjJnMhGwhsf3j","of":"maintainer","value":{"id":"maintainer:ada","key":"did:key:z6MksdFabTC5JBuexm1W8UoaQfdj8xV3QHHXjJnMhGwhsf3j"}},"kind":"tenancy"}]
28	sha256:S1-d6jkI0950VhLQuJhik5EQxlDA8uMOZiot1WBn3JE	4102790446619	t	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	5ee1173d-658c-4352-a104-958f0b08a988	sha256:YPYdaajwQA7lqetQYtyAf7nJ3B6uPqbz6xO1-MJlWIg	{"body":{"backings":[{"actionId":"shop.pay","capabilityId":"pay@peer-pkg:did:key:z6MkixZUmTV5FVPsj5o2hz2sYAPZQR4kCEbUSd9knCn8etW5/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","prepares":false}],"catalogue":{"actions":[{"actionId":"shop.pay","activationState":"INACTIVE","description":"","digest":"45f654723e8487c34e9bc5f40352d2ce658eb579a6577ed648c5a10005b5eedb","evidenceContract":{"allowedSinkTypes":["JOURNAL"],"correlationMode":"SHA256_SANITIZED","receiptSchemaVersion":"chimpmaera.security/capability-broker-receipt/v1","required":true},"limitations":["CATALOGUE_ADMISSION_DOES_NOT_ESTABLISH_SAFETY"],"requestSchema":{"type":"object"},"resource":"pay@peer-pkg:did:key:z6MkixZUmTV5FVPsj5o2hz2sYAPZQR4kCEbUSd9knCn8etW5/shop","resourceBounds":{"maxExecutionMs":30000,"maxInvocations":1,"maxRequestBytes":1048576,"maxResponseBytes":1048576},"responseSchema":{"type":"object"},"schemaVersion":"chimpmaera.security/capability-action/v1","version":"1.0.0"}],"activationDefault":"INACTIVE","catalogueId":"onceward/package-capabilities","digest":"55e38c53a5b537d436f18bdde7cc061aa14f652481e4b38d9bd27c95d9dd12af","schemaVersion":"chimpmaera.security/capability-catalogue/v1","version":"1.0.0"},"kind":"admit-catalogue"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"5ee1173d-658c-4352-a104-958f0b08a988","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"fnK2YhptMn6rk8ymA1riHZt_no5USF9e01lZoShBMp33LNk79X-1IyFa_8_YXuXShn88JfcRWiNVKrUdwgwvBA"},"signedAtMs":4102790446570,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"change":{"admitted":{"backings":[{"actionId":"shop.pay","capabilityId":"pay@peer-pkg:did:key:z6MkixZUmTV5FVPsj5o2hz2sYAPZQR4kCEbUSd9knCn8etW5/shop","contractDigest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","prepares":false}],"catalogue":{"actions":[{"actionId":"shop.pay","activationState":"INACTIVE","description":"","digest":"45f654723e8487c34e9bc5f40352d2ce658eb579a6577ed648c5a10005b5eedb","evidenceContract":{"allowedSinkTypes":["JOURNAL"],"correlationMode":"SHA256_SANITIZED","receiptSchemaVersion":"chimpmaera.security/capability-broker-receipt/v1","required":true},"limitations":["CATALOGUE_ADMISSION_DOES_NOT_ESTABLISH_SAFETY"],"requestSchema":{"type":"object"},"resource":"pay@peer-pkg:did:key:z6MkixZUmTV5FVPsj5o2hz2sYAPZQR4kCEbUSd9knCn8etW5/shop","resourceBounds":{"maxExecutionMs":30000,"maxInvocations":1,"maxRequestBytes":1048576,"maxResponseBytes":1048576},"responseSchema":{"type":"object"},"schemaVersion":"chimpmaera.security/capability-action/v1","version":"1.0.0"}],"activationDefault":"INACTIVE","catalogueId":"onceward/package-capabilities","digest":"55e38c53a5b537d436f18bdde7cc061aa14f652481e4b38d9bd27c95d9dd12af","schemaVersion":"chimpmaera.security/capability-catalogue/v1","version":"1.0.0"}},"of":"catalogue"},"kind":"tenancy"}]
29	sha256:zqkWf71hB_pbvdQcBpOXYdSsnV330K5a2YJotjuQqo4	4102790446749	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	610cf2f8-8ae1-4a68-a681-1cf7135bc4b1	sha256:4-DAOWugyitCWN47Qq5nJ9pBqQaGWuDIVcX35Mf3X4s	{"body":{"kind":"bind-policy","policy":{"actionIds":["shop.pay"],"digest":"a0997b4f62005c120ae2522f26e5677212bacd00c752b7c2ea9e55cce9842320","expiresAt":"2100-01-06T00:00:46Z","maintainerIds":["maintainer:ada"],"policyId":"policy:309bd75f-351c-4baf-9e4b-3d1581be0b3a","schemaVersion":"chimpmaera.security/capability-policy-binding/v1","tenant":"tenant:309bd75f-351c-4baf-9e4b-3d1581be0b3a","validFrom":"2100-01-05T00:00:45Z","version":"1.0.0"}},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"610cf2f8-8ae1-4a68-a681-1cf7135bc4b1","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"PBJfIfLDroXJEEpNmx_oAG1-ZNFIifB0pQBT8wD7DPOGNt3FH5Eko91h_OLT41LNAqUZglQIDGTGVrJ3HfAgDQ"},"signedAtMs":4102790446719,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"change":{"key":"tenant:309bd75f-351c-4baf-9e4b-3d1581be0b3a","of":"policy","value":{"actionIds":["shop.pay"],"digest":"a0997b4f62005c120ae2522f26e5677212bacd00c752b7c2ea9e55cce9842320","expiresAt":"2100-01-06T00:00:46Z","maintainerIds":["maintainer:ada"],"policyId":"policy:309bd75f-351c-4baf-9e4b-3d1581be0b3a","schemaVersion":"chimpmaera.security/capability-policy-binding/v1","tenant":"tenant:309bd75f-351c-4baf-9e4b-3d1581be0b3a","validFrom":"2100-01-05T00:00:45Z","version":"1.0.0"}},"kind":"tenancy"}]
30	sha256:L6PvmGq8Qt2Y6rhNF4juToVr27hE0gujyDrz7jQZCFE	4102790446842	f	did:key:z6MksdFabTC5JBuexm1W8UoaQfdj8xV3QHHXjJnMhGwhsf3j	7422218b-f90e-40df-bff2-70b0f244dba1	sha256:uJOUb_I_JuThe2_f8GIgb3Sd46eJlmuZvYqmtcJI4_M	{"body":{"authorizations":[{"actionDigest":"45f654723e8487c34e9bc5f40352d2ce658eb579a6577ed648c5a10005b5eedb","actionId":"shop.pay","actionVersion":"1.0.0","activationId":"activation:faa1e76e-b6a0-4ce7-ae44-f2649d3ecb6d","activationState":"ACTIVE","authorizedAt":"2100-01-05T00:00:45Z","catalogueDigest":"55e38c53a5b537d436f18bdde7cc061aa14f652481e4b38d9bd27c95d9dd12af","catalogueVersion":"1.0.0","digest":"f22a5c15ea3d0c6e61f32502ff6626a60fbadfb18e2f61ad608047c3bcb9ef2c","expiresAt":"2100-01-06T00:00:46Z","maintainerId":"maintainer:ada","schemaVersion":"chimpmaera.security/capability-activation/v1","tenant":"tenant:309bd75f-351c-4baf-9e4b-3d1581be0b3a"}],"kind":"authorize-actions"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"7422218b-f90e-40df-bff2-70b0f244dba1","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"T4rFxe1jKrMZQ561Mi8gQs_sihx3IZIe629OUOdZwKx63w08X0GtbuiaVd9PbGtUl0hrCigxSALvxh5kMQn4Cg"},"signedAtMs":4102790446771,"signer":"did:key:z6MksdFabTC5JBuexm1W8UoaQfdj8xV3QHHXjJnMhGwhsf3j"}	[{"change":{"key":"tenant:309bd75f-351c-4baf-9e4b-3d1581be0b3a shop.pay","of":"authorization","value":{"actionDigest":"45f654723e8487c34e9bc5f40352d2ce658eb579a6577ed648c5a10005b5eedb","actionId":"shop.pay","actionVersion":"1.0.0","activationId":"activation:faa1e76e-b6a0-4ce7-ae44-f2649d3ecb6d","activationState":"ACTIVE","authorizedAt":"2100-01-05T00:00:45Z","catalogueDigest":"55e38c53a5b537d436f18bdde7cc061aa14f652481e4b38d9bd27c95d9dd12af","catalogueVersion":"1.0.0","digest":"f22a5c15ea3d0c6e61f32502ff6626a60fbadfb18e2f61ad608047c3bcb9ef2c","expiresAt":"2100-01-06T00:00:46Z","maintainerId":"maintainer:ada","schemaVersion":"chimpmaera.security/capability-activation/v1","tenant":"tenant:309bd75f-351c-4baf-9e4b-3d1581be0b3a"}},"kind":"tenancy"}]
31	sha256:mLYL-17WtFafv729z2BNmY3l-6uWzUQU5DD516FyHzs	4102790446911	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	5df6843d-bc87-4ef3-a258-af563a11b4eb	sha256:ft-mqZzDQhBXuA794U5brE0z_iNvOIL65guV_9sMbMo	{"body":{"expiresAtMs":4102876846719,"key":"did:key:z6MkhQL6U3yAWEHbcKweKGq8rCrQ5YUtLmXDNDrMqCoGRk7H","kind":"enrol-workload","tenant":"tenant:309bd75f-351c-4baf-9e4b-3d1581be0b3a","workload":"workload:app"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"5df6843d-bc87-4ef3-a258-af563a11b4eb","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"PYOJhUDbD3HvPyLrSiammCz6jHpMPXpOImynZkhTJ-0eXOHGGKHxvOiWK1psXtIraVey6b5_7M9F2rDZB0oxDQ"},"signedAtMs":4102790446891,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6MkhQL6U3yAWEHbcKweKGq8rCrQ5YUtLmXDNDrMqCoGRk7H","kind":"role","role":{"kind":"workload","tenant":"tenant:309bd75f-351c-4baf-9e4b-3d1581be0b3a","workload":"workload:app"}},{"change":{"key":"did:key:z6MkhQL6U3yAWEHbcKweKGq8rCrQ5YUtLmXDNDrMqCoGRk7H","of":"credential","value":{"credential":"did:key:z6MkhQL6U3yAWEHbcKweKGq8rCrQ5YUtLmXDNDrMqCoGRk7H","expiresAtMs":4102876846719,"kind":"key","tenant":"tenant:309bd75f-351c-4baf-9e4b-3d1581be0b3a","workload":"workload:app"}},"kind":"tenancy"}]
32	sha256:PKL5TpGJJvYWQXoiWf0l8MTJs0S5MZG-ICut-xhHzkw	4102790446985	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	e2b3c70f-a1b2-4eae-82d5-eac6f19f863a	sha256:oSwtt-r49cOBWb6OAAxs9oMd1sEtB3dNYPNiKpGrNfU	{"body":{"expiresAtMs":4102876846951,"key":"did:key:z6MkgAsmfLwBWjTPLpgjftyyeoGGBp5S2nhoiPeiupLEQ3kV","kind":"enrol-workload","tenant":"tenant:309bd75f-351c-4baf-9e4b-3d1581be0b3a","workload":"workload:till"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"e2b3c70f-a1b2-4eae-82d5-eac6f19f863a","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"P_3fwpzI0_82q6xaxHVRzmuQuOs84dVuP9CtmVsg1pfueckUv1eMbtFqA-jffydK2YthGiipXbdpd-qSFzx-Dg"},"signedAtMs":4102790446951,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"key":"did:key:z6MkgAsmfLwBWjTPLpgjftyyeoGGBp5S2nhoiPeiupLEQ3kV","kind":"role","role":{"kind":"workload","tenant":"tenant:309bd75f-351c-4baf-9e4b-3d1581be0b3a","workload":"workload:till"}},{"change":{"key":"did:key:z6MkgAsmfLwBWjTPLpgjftyyeoGGBp5S2nhoiPeiupLEQ3kV","of":"credential","value":{"credential":"did:key:z6MkgAsmfLwBWjTPLpgjftyyeoGGBp5S2nhoiPeiupLEQ3kV","expiresAtMs":4102876846951,"kind":"key","tenant":"tenant:309bd75f-351c-4baf-9e4b-3d1581be0b3a","workload":"workload:till"}},"kind":"tenancy"}]
33	sha256:dewvumUzaU7hzlRgbqZaLaBOnOQh5197koMDJY_NhmI	4102790447043	f	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	daa17f0b-9bef-4a04-a277-46f6917f9eb3	sha256:_CDHWDJ-HSbuxQJf3k3Nv2dws9OauYlhaIKXPVVYh6o	{"body":{"expiresAtMs":4102876846719,"kind":"issue-agent-token","tenant":"tenant:309bd75f-351c-4baf-9e4b-3d1581be0b3a","tokenDigest":"sha256:Z4qMP7LgUx9Xiuc36tAUSYW5uL4vPMgNEFm9tIHhlYM","workload":"workload:agent"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"daa17f0b-9bef-4a04-a277-46f6917f9eb3","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"gaYyD_3pOTgUuu9dKV3nMJe7lM22Uu3GV90EcdUkh9pYpq2-LJ2gF_AzcFfo4srFsWMYmd0Er7rF8BNfRr5YDg"},"signedAtMs":4102790447008,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"change":{"key":"sha256:Z4qMP7LgUx9Xiuc36tAUSYW5uL4vPMgNEFm9tIHhlYM","of":"credential","value":{"credential":"sha256:Z4qMP7LgUx9Xiuc36tAUSYW5uL4vPMgNEFm9tIHhlYM","expiresAtMs":4102876846719,"kind":"token","tenant":"tenant:309bd75f-351c-4baf-9e4b-3d1581be0b3a","workload":"workload:agent"}},"kind":"tenancy"}]
34	sha256:vNDnWt5ppcrN4xPm9iSBASubVNKYVLRcSDD9BU5Os0Q	4102790447083	t	did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV	263e7771-c8df-4352-820a-df575de75cec	sha256:v7EwYAeBSXTotn9I-2IpndXGSM87zAGCZKgAmvLaw7E	{"body":{"actionId":"shop.pay","kind":"set-limits","limits":{"approval":{"lifeMs":86400000,"unless":[{"atMost":10,"pointer":"/amount"}]},"constraints":[],"quota":{"calls":9,"periodMs":86400000}},"tenant":"tenant:309bd75f-351c-4baf-9e4b-3d1581be0b3a"},"host":"did:key:z6MkfyNcpLJxxM28sVT4Kgp95uv6Sjfz9C3xDEJnKpijpG1e","id":"263e7771-c8df-4352-820a-df575de75cec","schema":"authority-act.v1","signature":{"alg":"ed25519","value":"U6h5FxUMDjHm5fJnmxxZ9Vs3mNA3sC3RgblrYqpXX96SoBbpeTIVQh2KkYGZ95ovo1sa-RpEmsR-u93NuCWRDA"},"signedAtMs":4102790447061,"signer":"did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV"}	[{"change":{"key":"tenant:309bd75f-351c-4baf-9e4b-3d1581be0b3a shop.pay","of":"limits","value":{"actionId":"shop.pay","limits":{"approval":{"lifeMs":86400000,"unless":[{"atMost":10,"pointer":"/amount"}]},"constraints":[],"quota":{"calls":9,"periodMs":86400000}},"tenant":"tenant:309bd75f-351c-4baf-9e4b-3d1581be0b3a"}},"kind":"tenancy"}]
\.
COPY authority.migrations (version, file, applied_at) FROM stdin;
1	001-authority.sql	2027-01-02 10:28:19.704969+00
\.
COPY authority.packages (digest, bundle) FROM stdin;
sha256:425ceb2742b0fb3c1bb80f69ea40afa01f445e3363c8f58080ef83a0d9b54627	{"capabilities":[{"declaration":{"budget":{"concurrency-max":64,"request/bytes-max":1048576,"response/bytes-max":1048576,"timeout-ms":30000},"capability/id":"pay@peer-pkg:did:key:z6MkixZUmTV5FVPsj5o2hz2sYAPZQR4kCEbUSd9knCn8etW5/shop","capability/scope":"peer","component-contract":{"digest":"sha256:VIpJKfZf7Tjh8OCBntT9SGsyxHq_FaYYenOYJCsheAE","path":"contracts/pay.component.json"},"contract":{"digest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","path":"contracts/pay.contract.json"},"effect/refs":["row"],"provider":{"component/id":"shop","execution/kind":"channel"},"replay/window-ms":3600000,"requires/capabilities":[],"schema":"package-capability-declaration.v1","schema/v":1},"description":"","keep":["/do"]}],"description":"","digest":"sha256:425ceb2742b0fb3c1bb80f69ea40afa01f445e3363c8f58080ef83a0d9b54627","members":{"contracts/pay.component.json":{"component/id":"shop","effects":{"row":{"class":"compensatable","compensation/operation":"undo","scope":"external"}},"provides":[{"capability/ref":"pay@peer-pkg:did:key:z6MkixZUmTV5FVPsj5o2hz2sYAPZQR4kCEbUSd9knCn8etW5/shop","contract/digest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s"}],"requires":[],"schema":"middleware-component-contract.v1"},"contracts/pay.contract.json":{"input/schema":{"digest":"sha256:oseZJio848Ge9c3Zg789ErQ6s8QmInCRuQnctwVHOMA","path":"input.json"},"output/schema":{"digest":"sha256:oseZJio848Ge9c3Zg789ErQ6s8QmInCRuQnctwVHOMA","path":"output.json"},"schema":"package-capability-contract.v1","schema/dialect":"https://json-schema.org/draft/2020-12/schema","schema/v":1},"input.json":{"type":"object"},"output.json":{"type":"object"}},"name":"shop","schema":"onceward-package.v1","schema/v":1,"signature":{"alg":"ed25519","value":"bLgOvuQg-l8JfTZEFahVsdQPdlOjYW2H4_P7qXee-KXKL7bQRn4xRxQKaSxnd7lpvIMjmhAUwfQ21ri5ixs8BQ"},"signer":"did:key:z6MkixZUmTV5FVPsj5o2hz2sYAPZQR4kCEbUSd9knCn8etW5","version":"1"}
sha256:2d0ea5bb759187fae35312fcf7a9301207c862e1cf707e7b8cfae082845a6904	{"capabilities":[{"declaration":{"budget":{"concurrency-max":64,"request/bytes-max":1048576,"response/bytes-max":1048576,"timeout-ms":30000},"capability/id":"look@peer-pkg:did:key:z6MkixZUmTV5FVPsj5o2hz2sYAPZQR4kCEbUSd9knCn8etW5/ended","capability/scope":"peer","component-contract":{"digest":"sha256:7GWbyzLL-HPJcEeS3DYxgxh9ush4lpWGCDevvcDmwOo","path":"contracts/look.component.json"},"contract":{"digest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s","path":"contracts/look.contract.json"},"effect/refs":[],"provider":{"component/id":"ended","execution/kind":"channel"},"replay/window-ms":3600000,"requires/capabilities":[],"schema":"package-capability-declaration.v1","schema/v":1},"description":"","keep":[]}],"description":"","digest":"sha256:2d0ea5bb759187fae35312fcf7a9301207c862e1cf707e7b8cfae082845a6904","members":{"contracts/look.component.json":{"component/id":"ended","effects":{},"provides":[{"capability/ref":"look@peer-pkg:did:key:z6MkixZUmTV5FVPsj5o2hz2sYAPZQR4kCEbUSd9knCn8etW5/ended","contract/digest":"sha256:5IgScKix03Xwm9A_DrPfdUBa9x6Cxq_C3tH4ohFJ26s"}],"requires":[],"schema":"middleware-component-contract.v1"},"contracts/look.contract.json":{"input/schema":{"digest":"sha256:oseZJio848Ge9c3Zg789ErQ6s8QmInCRuQnctwVHOMA","path":"input.json"},"output/schema":{"digest":"sha256:oseZJio848Ge9c3Zg789ErQ6s8QmInCRuQnctwVHOMA","path":"output.json"},"schema":"package-capability-contract.v1","schema/dialect":"https://json-schema.org/draft/2020-12/schema","schema/v":1},"input.json":{"type":"object"},"output.json":{"type":"object"}},"name":"ended","schema":"onceward-package.v1","schema/v":1,"signature":{"alg":"ed25519","value":"ds_cIwDmuTHTzWWil6t5hMUxIvmEWipqiS9k9gG2Kd9j8vldR5xheFhhfzak7jjH0B6zr3zWF8Rk9ndfWjlvDg"},"signer":"did:key:z6MkixZUmTV5FVPsj5o2hz2sYAPZQR4kCEbUSd9knCn8etW5","version":"1"}
\.
COPY journal.approvals (id, caller, invocation_id, tenant, workload, request_id, action_id, arguments, state, life_ms, opened_at_ms, expires_at_ms, answered_by) FROM stdin;
a4d4f379c6409840bfd318caf8db34318ef1b53aa612607110dfd231a6e29cce	binding tenant:309bd75f-351c-4baf-9e4b-3d1581be0b3a	package-invocation:large	tenant:309bd75f-351c-4baf-9e4b-3d1581be0b3a	workload:till	request:large	shop.pay	{"amount":50}	pending	86400000	4102790447390	4102876847390	\N
\.
COPY journal.calls (sequence, attempt, issued_at_ms, deadline_ms, protected_until_ms, result_retention_ms, started_at_ms, unknown_at_ms, settled_at_ms, due_at_ms, owner, capability, activation, recovery, state, cause, bytes, attempts, fenced, invocation_id, caller, request_digest, issued_at, deadline, operation, kept_input, output_digest, output) FROM stdin;
2	76808387625829	4102790403509	4102790423509	4102876803553	86400000	4102790403555	\N	4102790403579	4102876803579	fa894635-a828-4c1d-bd7d-0e2dea7b2679	1	4	compensatable	completed	\N	670	0	f	package-invocation:completed	node node:did:key:z6MkjgsChPGqdfhPmegpgtR4xy2WuPiBiFbZW43H9gZyPxAY	sha256:0TgHMklUsYAzrALf2wFdbjdV0OU0r7WPPmpk3kiGwMI	2100-01-05T00:00:03.509Z	2100-01-05T00:00:23.509Z	\N	\N	sha256:Pg2r3nuk7AysfoKtmzdLLFV45dki5jtQ5aEd9o3C9xU	{"large":9007199254740991,"text":"\\u0000 é 🙂"}
3	76808387625831	4102790403681	4102790423681	4102876803738	86400000	4102790403739	4102790403752	\N	9000000000000000	fa894635-a828-4c1d-bd7d-0e2dea7b2679	1	4	compensatable	unknown	no-outcome	678	1	f	package-invocation:unknown	node node:did:key:z6MkjgsChPGqdfhPmegpgtR4xy2WuPiBiFbZW43H9gZyPxAY	sha256:WV2t-7yhGFZxGv8Fooer8B8I2y92RrRgGrnpQ-nWN7A	2100-01-05T00:00:03.681Z	2100-01-05T00:00:23.681Z	\N	{"/do":"fail"}	\N	\N
4	76808387625833	4102790403876	4102790423876	4102876803937	86400000	4102790403939	4102790403965	4102790425130	4102876825130	fa894635-a828-4c1d-bd7d-0e2dea7b2679	1	4	compensatable	aborted	\N	694	1	f	package-invocation:aborted	binding package-capability-use:oL3vSI5D8_XB-54YObNMpHMIH5JI-ZsadbQQeK8DNaU	sha256:GlhxujPaybfq-AdeTKCZOLeIOVsneax_e5UVNfvaIOE	2100-01-05T00:00:03.876Z	2100-01-05T00:00:23.876Z	\N	\N	\N	\N
5	76808387625834	4102790425202	4102790445202	4102876825244	86400000	4102790425244	4102790425283	4102790446358	4102876846358	fa894635-a828-4c1d-bd7d-0e2dea7b2679	1	4	compensatable	compensated	\N	686	1	f	package-invocation:compensated	node node:did:key:z6MkjgsChPGqdfhPmegpgtR4xy2WuPiBiFbZW43H9gZyPxAY	sha256:1dyVjvciUrvspGa_SHUoDA18BemlzhM1Y9Dpt3SaFxk	2100-01-05T00:00:25.202Z	2100-01-05T00:00:45.202Z	\N	\N	\N	\N
6	76808387625835	4102790447238	4102790477238	4102876847238	86400000	4102790447243	\N	4102790447285	4102876847285	fa894635-a828-4c1d-bd7d-0e2dea7b2679	1	4	compensatable	completed	\N	632	0	f	package-invocation:small	binding tenant:309bd75f-351c-4baf-9e4b-3d1581be0b3a	sha256:1nwNxFc9kP2xIhn_UCYt4c7FZSk08a0Rimx5ySZL34s	2100-01-05T00:00:47.238Z	2100-01-05T00:01:17.238Z	\N	\N	sha256:foTL8PenySwDcFhmXWYVL464WAqyU05SyHe8zOucx78	{"amount":5}
7	76808387625836	4102790447534	4102790477534	4102876847558	86400000	4102790447559	\N	\N	4102790477534	fa894635-a828-4c1d-bd7d-0e2dea7b2679	1	4	compensatable	started	\N	736	0	f	package-invocation:169e1537-71d0-45c1-bd59-acafd0c94f48	node node:did:key:z6MkjgsChPGqdfhPmegpgtR4xy2WuPiBiFbZW43H9gZyPxAY	sha256:3JoyiVNE8py1aNEg7pLfsLakEyo973dKndKoC3Xvqu0	2100-01-05T00:00:47.534Z	2100-01-05T00:01:17.534Z	\N	{"/do":"hang"}	\N	\N
\.
COPY journal.capabilities (id, capability_id, floor_ms, in_flight, degraded, degraded_at_ms) FROM stdin;
1	pay@peer-pkg:did:key:z6MkixZUmTV5FVPsj5o2hz2sYAPZQR4kCEbUSd9knCn8etW5/shop	4102444801674	1	\N	\N
\.
COPY journal.events (call, ordinal, at_ms, kind, note) FROM stdin;
3	1	4102790403752	no-outcome	the provider gave no outcome: told to fail
3	2	4102790403837	queued	no reconciliation operation covers this call
4	3	4102790403965	no-outcome	the provider gave no outcome: told to fail
4	4	4102790425027	queued	no reconciliation operation covers this call
4	5	4102790425130	resolved-aborted	checked (signed by did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV, at position 24 of the authority log)
5	6	4102790425283	no-outcome	the provider gave no outcome: told to fail
5	7	4102790446307	queued	no reconciliation operation covers this call
5	8	4102790446358	resolved-compensated	checked (signed by did:key:z6Mkhbgw86DcknL1AHj1T2EXxHoTeEncTbXsHEvTkcRNKgfV, at position 25 of the authority log)
\.
COPY journal.evidence (ordinal, at_ms, end_bytes, lines) FROM stdin;
1	4102790447294	2390	{"atMs":4102790447294,"tenant":"tenant:309bd75f-351c-4baf-9e4b-3d1581be0b3a","workload":"workload:till","user":"user:till","requestId":"request:small","decision":{"schemaVersion":"chimpmaera.security/capability-gateway-decision/v1","stage":"GATEWAY","outcome":"ALLOW","catalogueVersion":"1.0.0","catalogueDigest":"55e38c53a5b537d436f18bdde7cc061aa14f652481e4b38d9bd27c95d9dd12af","actionId":"shop.pay","actionVersion":"1.0.0","actionDigest":"45f654723e8487c34e9bc5f40352d2ce658eb579a6577ed648c5a10005b5eedb","correlationDigest":"3ed92bd06207fdf7bf793ad46a93468fc4f0717572f85cd3268ef11a68d38c58","requestDigest":"7e84cbf0f7a7c92c037058665d66152f8eb8580ab2534e52c877bccceb9cc7bf","ticket":{"catalogueVersion":"1.0.0","catalogueDigest":"55e38c53a5b537d436f18bdde7cc061aa14f652481e4b38d9bd27c95d9dd12af","actionId":"shop.pay","actionVersion":"1.0.0","actionDigest":"45f654723e8487c34e9bc5f40352d2ce658eb579a6577ed648c5a10005b5eedb","activationDigest":"f22a5c15ea3d0c6e61f32502ff6626a60fbadfb18e2f61ad608047c3bcb9ef2c","policyId":"policy:309bd75f-351c-4baf-9e4b-3d1581be0b3a","policyVersion":"1.0.0","policyDigest":"a0997b4f62005c120ae2522f26e5677212bacd00c752b7c2ea9e55cce9842320","tenant":"tenant:309bd75f-351c-4baf-9e4b-3d1581be0b3a","correlationDigest":"3ed92bd06207fdf7bf793ad46a93468fc4f0717572f85cd3268ef11a68d38c58","requestId":"request:small","requestDigest":"7e84cbf0f7a7c92c037058665d66152f8eb8580ab2534e52c877bccceb9cc7bf","evidenceSink":{"type":"JOURNAL","sinkId":"evidence:journal"},"request":{"amount":5}},"issues":[],"decisionDigest":"8744d24fe0fd2910031ab4dd766bc69b295265c4724350e6d0ca7917175562a8"},"receipt":{"schemaVersion":"chimpmaera.security/capability-broker-receipt/v1","stage":"BROKER","outcome":"EXECUTED","catalogueVersion":"1.0.0","catalogueDigest":"55e38c53a5b537d436f18bdde7cc061aa14f652481e4b38d9bd27c95d9dd12af","actionId":"shop.pay","actionVersion":"1.0.0","actionDigest":"45f654723e8487c34e9bc5f40352d2ce658eb579a6577ed648c5a10005b5eedb","correlationDigest":"3ed92bd06207fdf7bf793ad46a93468fc4f0717572f85cd3268ef11a68d38c58","requestDigest":"7e84cbf0f7a7c92c037058665d66152f8eb8580ab2534e52c877bccceb9cc7bf","responseDigest":"7e84cbf0f7a7c92c037058665d66152f8eb8580ab2534e52c877bccceb9cc7bf","response":{"amount":5},"effectCount":1,"effectState":"CONFIRMED_ONE","issues":[],"receiptDigest":"1c39e2c7d90505dda6fe44ae04ef3280e2613656e8d32ca245352002ada34c24"}}\n
2	4102790447407	4005	{"atMs":4102790447407,"tenant":"tenant:309bd75f-351c-4baf-9e4b-3d1581be0b3a","workload":"workload:till","user":"user:till","requestId":"request:large","decision":{"schemaVersion":"chimpmaera.security/capability-gateway-decision/v1","stage":"GATEWAY","outcome":"ALLOW","catalogueVersion":"1.0.0","catalogueDigest":"55e38c53a5b537d436f18bdde7cc061aa14f652481e4b38d9bd27c95d9dd12af","actionId":"shop.pay","actionVersion":"1.0.0","actionDigest":"45f654723e8487c34e9bc5f40352d2ce658eb579a6577ed648c5a10005b5eedb","correlationDigest":"4adb1cbb6b2ee19d7adaa192e3dc01ade358d3134b7ad3fb29c9c6767a22b825","requestDigest":"0b8895843d28a813c0a0552270feec179fa3d49d5ffca9ed450c81983c60da61","ticket":{"catalogueVersion":"1.0.0","catalogueDigest":"55e38c53a5b537d436f18bdde7cc061aa14f652481e4b38d9bd27c95d9dd12af","actionId":"shop.pay","actionVersion":"1.0.0","actionDigest":"45f654723e8487c34e9bc5f40352d2ce658eb579a6577ed648c5a10005b5eedb","activationDigest":"f22a5c15ea3d0c6e61f32502ff6626a60fbadfb18e2f61ad608047c3bcb9ef2c","policyId":"policy:309bd75f-351c-4baf-9e4b-3d1581be0b3a","policyVersion":"1.0.0","policyDigest":"a0997b4f62005c120ae2522f26e5677212bacd00c752b7c2ea9e55cce9842320","tenant":"tenant:309bd75f-351c-4baf-9e4b-3d1581be0b3a","correlationDigest":"4adb1cbb6b2ee19d7adaa192e3dc01ade358d3134b7ad3fb29c9c6767a22b825","requestId":"request:large","requestDigest":"0b8895843d28a813c0a0552270feec179fa3d49d5ffca9ed450c81983c60da61","evidenceSink":{"type":"JOURNAL","sinkId":"evidence:journal"},"request":{"amount":50}},"issues":[],"decisionDigest":"ca99bf55e0d6f6fe28602d398aef893ad100ea0ac512d573e698a69cc923ef23"}}\n
\.
COPY journal.leases (owner, expires_at) FROM stdin;
fa894635-a828-4c1d-bd7d-0e2dea7b2679	2027-01-02 10:28:47.761251+00
79f1e023-fe4d-4e2e-a498-9df32323ec31	2027-01-02 10:28:48.573606+00
\.
COPY journal.marks (invocation_id, caller, echoes) FROM stdin;
package-invocation:small	binding tenant:309bd75f-351c-4baf-9e4b-3d1581be0b3a	{"catalogueVersion":"1.0.0","catalogueDigest":"55e38c53a5b537d436f18bdde7cc061aa14f652481e4b38d9bd27c95d9dd12af","actionId":"shop.pay","actionVersion":"1.0.0","actionDigest":"45f654723e8487c34e9bc5f40352d2ce658eb579a6577ed648c5a10005b5eedb","correlationDigest":"3ed92bd06207fdf7bf793ad46a93468fc4f0717572f85cd3268ef11a68d38c58","requestDigest":"7e84cbf0f7a7c92c037058665d66152f8eb8580ab2534e52c877bccceb9cc7bf","workload":"workload:till"}
\.
COPY journal.migrations (version, file, applied_at) FROM stdin;
1	001-tables.sql	2027-01-02 10:28:18.276669+00
2	002-commit.sql	2027-01-02 10:28:18.276669+00
3	003-clean-up.sql	2027-01-02 10:28:18.276669+00
4	004-gateway.sql	2027-01-02 10:28:18.276669+00
\.
COPY journal.refusals (ordinal, caller, refusal) FROM stdin;
1	did:key:z6MkqxjSePMVF39WtAHCH9f6iv7AoiBCigk3dYD4An3vVwKw	{"$typeName":"onceward.v1.RefusalRecord","atMs":4102790403504,"caller":"did:key:z6MkqxjSePMVF39WtAHCH9f6iv7AoiBCigk3dYD4An3vVwKw","capabilityId":"pay@peer-pkg:did:key:z6MkixZUmTV5FVPsj5o2hz2sYAPZQR4kCEbUSd9knCn8etW5/shop","invocationId":"package-invocation:05cde14c-97af-4224-a7a2-d50b2c4ddf77","code":"grant-revoked-or-expired","detail":"the grant was withdrawn","count":1}
\.
COPY journal.reservations (invocation_id, caller, token, owner, expires_at) FROM stdin;
held	binding tenant:309bd75f-351c-4baf-9e4b-3d1581be0b3a	785c56c1-f8c2-45c2-a3b6-cd690cec1dc2	fa894635-a828-4c1d-bd7d-0e2dea7b2679	2027-01-02 10:38:29.607496+00
\.
COPY journal.retired (sequence, capability, caller, invocation_id, request_digest, activation, state, started_at_ms, settled_at_ms) FROM stdin;
1	1	node node:did:key:z6MkjgsChPGqdfhPmegpgtR4xy2WuPiBiFbZW43H9gZyPxAY	package-invocation:513780a8-ee01-4cee-8031-9bd2028b1db3	sha256:L7MEuXgkFcM13JQL-dvmb_6hEUFNinCNnh-SvG2C10k	4	completed	4102444801788	4102444801821
\.
COPY journal.spends (quota, ordinal, lapses_at_ms) FROM stdin;
tenant:309bd75f-351c-4baf-9e4b-3d1581be0b3a shop.pay	1	4102876847246
\.
COPY journal.tallies (writer, batches, written_at) FROM stdin;
3650a274-9f54-4db4-ad8f-57d512c80882	7	2027-01-02 10:28:29.686427+00
\.
COPY journal.totals (records, record_bytes, result_bytes) FROM stdin;
6	4096	62
\.
COPY journal.twins (digest, invocation_id, caller, due_at_ms) FROM stdin;
digest	twin	binding tenant:309bd75f-351c-4baf-9e4b-3d1581be0b3a	4102791047500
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
