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
  UNIQUE (signer, act_id)
);

-- The fence is the last position that could take authority away. The journal starts nothing decided before it.
CREATE TABLE authority.head (
  position bigint NOT NULL,
  fence bigint NOT NULL CHECK (fence <= position)
);
CREATE UNIQUE INDEX head_is_one_row ON authority.head ((true));
INSERT INTO authority.head VALUES (0, 0);

CREATE TABLE authority.packages (
  digest text PRIMARY KEY,
  bundle text NOT NULL
);

-- False if the entry was decided on a head that has since moved. One call is one round trip, so a slow or frozen
-- replica cannot keep the gate shut.
CREATE FUNCTION authority.append(entry authority.log, previous_hash text, package_digest text, package_bundle text)
RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
  -- Before the lock, because a package can be megabytes.
  IF package_digest IS NOT NULL THEN
    INSERT INTO authority.packages VALUES (package_digest, package_bundle) ON CONFLICT DO NOTHING;
  END IF;

  PERFORM pg_advisory_xact_lock(7420, 1);
  UPDATE authority.head
  SET position = entry.position, fence = CASE WHEN entry.fences THEN entry.position ELSE fence END
  WHERE head.position = entry.position - 1
    AND (head.position = 0 OR EXISTS (
      SELECT FROM authority.log WHERE log.position = head.position AND log.hash = previous_hash));
  IF NOT FOUND THEN
    RETURN false;
  END IF;
  INSERT INTO authority.log VALUES (entry.*);
  RETURN true;
END
$$;
