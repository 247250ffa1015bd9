-- What the gateway keeps beside the calls. A request's key is its call's: the id, and the tenant as the caller.

-- A request that is in flight and not yet marked. Like a lease, it goes by the database's clock.
CREATE TABLE journal.reservations (
  invocation_id text COLLATE "C" NOT NULL,
  caller text COLLATE "C" NOT NULL,
  token text NOT NULL,
  owner uuid NOT NULL,
  expires_at timestamptz NOT NULL,
  PRIMARY KEY (invocation_id, caller)
);

CREATE VIEW journal.live_reservations AS
SELECT r.* FROM journal.reservations r
WHERE r.expires_at > clock_timestamp()
  AND EXISTS (SELECT FROM journal.leases l WHERE l.owner = r.owner AND l.expires_at > clock_timestamp());

-- What a marked request's receipt repeats, for as long as its call is kept.
CREATE TABLE journal.marks (
  invocation_id text COLLATE "C" NOT NULL,
  caller text COLLATE "C" NOT NULL,
  echoes text NOT NULL,
  at_ms bigint NOT NULL,
  -- For an agent's call with effects: the digest that an identical one has.
  twin text COLLATE "C",
  PRIMARY KEY (invocation_id, caller)
);
CREATE INDEX marks_by_twin ON journal.marks (twin, at_ms) WHERE twin IS NOT NULL;

CREATE FUNCTION journal.drop_mark() RETURNS trigger LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
BEGIN
  DELETE FROM journal.marks WHERE invocation_id = OLD.invocation_id AND caller = OLD.caller;
  RETURN NULL;
END $$;

CREATE TRIGGER mark_goes_with_call AFTER DELETE ON journal.calls FOR EACH ROW
WHEN (starts_with(OLD.caller, 'binding tenant:')) EXECUTE FUNCTION journal.drop_mark();

CREATE TABLE journal.approvals (
  id text COLLATE "C" PRIMARY KEY,
  caller text COLLATE "C" NOT NULL,
  invocation_id text COLLATE "C" NOT NULL,
  tenant text NOT NULL,
  workload text NOT NULL,
  request_id text NOT NULL,
  action_id text NOT NULL,
  arguments text NOT NULL,
  state text NOT NULL CHECK (state IN ('pending', 'approved', 'refused')),
  life_ms bigint NOT NULL,
  opened_at_ms bigint NOT NULL,
  expires_at_ms bigint NOT NULL,
  answered_by text,
  -- The key that answered, and a position in the authority log at which it had the right to.
  approver text,
  approver_position bigint
);
CREATE INDEX approvals_by_request ON journal.approvals (caller, invocation_id);
CREATE INDEX approvals_due ON journal.approvals (expires_at_ms);
CREATE INDEX approvals_in_order ON journal.approvals (opened_at_ms);

-- One row for each call that still counts against a quota. They are numbered, so that a window which slides takes one
-- look-up: with N calls allowed, the Nth from the end must have lapsed.
CREATE TABLE journal.spends (
  quota text COLLATE "C" NOT NULL,
  ordinal bigint NOT NULL,
  lapses_at_ms bigint NOT NULL,
  PRIMARY KEY (quota, ordinal)
);
CREATE INDEX spends_due ON journal.spends (lapses_at_ms);

CREATE FUNCTION journal.last_spend(name text) RETURNS bigint LANGUAGE sql STABLE
RETURN coalesce((SELECT ordinal FROM journal.spends WHERE quota = name ORDER BY ordinal DESC LIMIT 1), 0);

-- The request that an identical call with no key is taken for.
CREATE TABLE journal.twins (
  digest text COLLATE "C" PRIMARY KEY,
  invocation_id text COLLATE "C" NOT NULL,
  caller text COLLATE "C" NOT NULL,
  due_at_ms bigint NOT NULL
);
CREATE INDEX twins_due ON journal.twins (due_at_ms);

-- One row for each tenant of a batch, so that a call pays for no index.
CREATE TABLE journal.evidence (
  ordinal bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  tenant text COLLATE "C" NOT NULL,
  at_ms bigint NOT NULL,
  lines text NOT NULL
);
ALTER TABLE journal.evidence ALTER COLUMN lines SET STORAGE EXTERNAL;
CREATE INDEX evidence_by_tenant ON journal.evidence (tenant, ordinal);

-- How much of it is each tenant's. Rows are locked in the tenants' order.
CREATE TABLE journal.evidence_shares (
  tenant text COLLATE "C" PRIMARY KEY,
  bytes bigint NOT NULL
);

CREATE FUNCTION journal.append_evidence(now_ms bigint, tenants text[], texts text[]) RETURNS void
LANGUAGE plpgsql SET jit = off AS $$
BEGIN
  INSERT INTO journal.evidence (tenant, at_ms, lines)
  SELECT tenant, now_ms, lines FROM unnest(tenants, texts) e(tenant, lines);
  INSERT INTO journal.evidence_shares AS s
  SELECT tenant, octet_length(lines) FROM unnest(tenants, texts) e(tenant, lines) ORDER BY tenant COLLATE "C"
  ON CONFLICT (tenant) DO UPDATE SET bytes = s.bytes + excluded.bytes;
END $$;

-- One bounded pass. Past the budget it takes from the tenant that holds the most, and only what is over an equal share,
-- so that no tenant can push out another's evidence. Returns whether there may be more.
CREATE FUNCTION journal.clean_up_evidence(now_ms bigint, retention_ms bigint, bytes_max bigint) RETURNS boolean
LANGUAGE plpgsql SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off AS $$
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

-- Reservations, approvals and quotas change only under their tenant's lock, which comes after the gate and before any
-- capability. Tenants share 64 locks, so that a batch never takes many.
CREATE FUNCTION journal.lock_tenants(callers text[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  share integer;
BEGIN
  FOR share IN SELECT DISTINCT hashtext(caller) & 63 FROM unnest(callers) caller ORDER BY 1 LOOP
    PERFORM pg_advisory_xact_lock(7421, share);
  END LOOP;
END $$;

CREATE FUNCTION journal.reserve(now_ms bigint, callers text[], items json) RETURNS json
LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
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

CREATE FUNCTION journal.release(callers text[], ids text[], tokens text[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  PERFORM journal.lock_tenants(callers);
  DELETE FROM journal.reservations r USING unnest(callers, ids, tokens) i(caller, id, token)
  WHERE r.invocation_id = i.id AND r.caller = i.caller AND r.token = i.token;
END $$;

-- The two halves of a mark, which run before and after `commit_batch` in its transaction. Arrays named m_ are the
-- columns of the marks, and `m_claim` numbers their claims.
--
-- This half returns the claims' attempts. That of a mark which may not start is replaced: -1 if the id is reserved for
-- another or no longer for this one, -2 if it is not approved, -3 if its quota is used up. With 0 it only reads.
CREATE FUNCTION journal.screen_marks(
  now_ms bigint, attempts bigint[], m_claim integer[], m_caller text[], m_id text[], m_token text[], m_approval text[],
  m_quota text[], m_calls integer[]
) RETURNS bigint[]
LANGUAGE plpgsql
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET enable_hashjoin = off
SET enable_mergejoin = off SET enable_bitmapscan = off SET jit = off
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

-- This half spends the reservation, the approval and the quota of each mark that started, and passes the result on.
CREATE FUNCTION journal.spend_marks(
  committed json, now_ms bigint, m_claim integer[], m_caller text[], m_id text[], m_token text[], m_approval text[],
  m_quota text[], m_period_ms bigint[], m_echoes text[], m_twin text[]
) RETURNS json
LANGUAGE plpgsql
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET enable_hashjoin = off
SET enable_mergejoin = off SET enable_bitmapscan = off SET jit = off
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

CREATE FUNCTION journal.twin_window_ms() RETURNS bigint LANGUAGE sql IMMUTABLE RETURN 600000;

-- Null while the call is unresolved. The two times come from different clocks, so one that is behind frees nothing early.
CREATE FUNCTION journal.twin_until_ms(settled_at_ms bigint, issued_at_ms bigint) RETURNS bigint LANGUAGE sql IMMUTABLE
RETURN CASE WHEN settled_at_ms IS NOT NULL THEN greatest(settled_at_ms, issued_at_ms) + journal.twin_window_ms() END;

-- Gives each call the id to go by. An id whose call never started is as good as a new one, so it is kept.
CREATE FUNCTION journal.name_twins(now_ms bigint, digests text[], callers text[], ids text[], deduplicates boolean[])
RETURNS json LANGUAGE plpgsql
SET enable_seqscan = off SET enable_hashjoin = off SET enable_mergejoin = off SET jit = off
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

-- One bounded pass. It waits for no row, so it can be part of no deadlock. Returns whether there may be more.
CREATE FUNCTION journal.clean_up_requests(now_ms bigint, batch integer)
RETURNS boolean LANGUAGE plpgsql SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off AS $$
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
