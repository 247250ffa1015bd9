-- Acts and changes are canonical text, because jsonb would rewrite the bytes that were signed and hashed.
CREATE TABLE authority.log (
  position bigint PRIMARY KEY,
  hash text NOT NULL,
  recorded_at_ms bigint NOT NULL,
  fences boolean NOT NULL,
  signer text NOT NULL,
  act_id text NOT NULL,
  act_digest text NOT NULL,
  act text NOT NULL,
  changes text NOT NULL,
  -- The one caller that it takes authority from, if it is known to leave all others as they were.
  only_caller text,
  UNIQUE (signer, act_id)
);

-- The fence is the last position that could take authority away. The journal starts nothing decided before it, unless
-- each entry since is known to have left that caller's authority as it was.
CREATE TABLE authority.head (
  position bigint NOT NULL,
  fence bigint NOT NULL CHECK (fence <= position),
  -- The lineage of the database that this history was written in. Null until the first entry.
  origin text,
  timeline text,
  -- Why history may have been lost. The journal starts nothing until a recovery clears it.
  closed text,
  -- Rises at each closing and each recovery. What a replica saw in an earlier era is already accounted for.
  era bigint NOT NULL DEFAULT 0,
  -- A request with no record that was issued at or before this may have lost it.
  floor_ms bigint NOT NULL DEFAULT 0
);
CREATE UNIQUE INDEX head_is_one_row ON authority.head ((true));
INSERT INTO authority.head VALUES (0, 0);

-- Never updated, so the row keeps the transaction that wrote it until a dump is loaded in its place.
CREATE TABLE authority.birthmark AS SELECT now() AS made_at;

-- Loading a dump, or copying the database within its cluster, changes the origin. A promotion changes the timeline.
CREATE VIEW authority.lineage AS
SELECT concat_ws(' ',
    (SELECT system_identifier FROM pg_control_system()),
    (SELECT oid FROM pg_database WHERE datname = current_database()),
    (SELECT string_agg(xmin::text, ' ') FROM authority.birthmark)) AS origin,
  left(pg_walfile_name(pg_current_wal_insert_lsn()), 8) AS timeline;

-- The head as every reader judges it. Drift shuts the gate at once, before anyone has recorded it as a closing.
CREATE VIEW authority.gate AS
SELECT h.position, h.fence, h.closed, h.era, h.floor_ms,
  CASE WHEN h.origin <> l.origin THEN 'restored' WHEN h.timeline <> l.timeline THEN 'new-timeline' END AS drift
FROM authority.head h, authority.lineage l;

-- Goes by the clock where it can, so that two histories which part do not count to the same era.
CREATE FUNCTION authority.era_after(era bigint) RETURNS bigint LANGUAGE sql
RETURN greatest(era + 1, (1000 * extract(epoch FROM clock_timestamp()))::bigint);

-- Closes the host for a loss that was noticed in `seen_era`. It has its owner's rights, so that the journal can close
-- the host and can change nothing else here.
CREATE FUNCTION authority.close(cause text, seen_era bigint) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  PERFORM pg_advisory_xact_lock(7420, 1);
  UPDATE authority.head h
  SET closed = coalesce(h.closed, (SELECT drift FROM authority.gate WHERE drift = 'restored'), cause),
    era = authority.era_after(seen_era), (origin, timeline) = (SELECT origin, timeline FROM authority.lineage)
  WHERE h.era <= seen_era;
END
$$;

CREATE TABLE authority.packages (
  digest text PRIMARY KEY,
  bundle text NOT NULL
);

-- False if the entry was decided on a head that has since moved. One call is one round trip, so a slow or frozen
-- replica cannot keep the gate shut. A recovery gives `new_floor_ms`.
CREATE FUNCTION authority.append(
  entry authority.log, previous_hash text, decided_era bigint, new_floor_ms bigint, package_digest text,
  package_bundle text
) RETURNS boolean LANGUAGE plpgsql AS $$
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
