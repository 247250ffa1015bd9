-- Times are milliseconds since 1970 by the services' clocks. Only leases use the database's.

CREATE TYPE journal.state AS ENUM ('started', 'unknown', 'completed', 'aborted', 'compensated');
CREATE TYPE journal.cause AS ENUM ('no-outcome', 'output-contract-violation', 'pending-disposal');
CREATE TYPE journal.recovery AS ENUM (
  'read-only', 'ephemeral-revertible', 'transactional-withheld', 'compensatable', 'irreversible-external'
);

-- Starts, transitions and cleanup all lock a capability's row. No row is ever deleted, because its floor is a fence.
CREATE TABLE journal.capabilities (
  id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  capability_id text COLLATE "C" NOT NULL UNIQUE,
  -- A request with no record that was issued at or before this may have had one.
  floor_ms bigint NOT NULL DEFAULT 0,
  in_flight integer NOT NULL DEFAULT 0 CHECK (in_flight >= 0),
  degraded text,
  degraded_at_ms bigint
) WITH (fillfactor = 30);

CREATE TABLE journal.totals (
  records bigint NOT NULL,
  record_bytes bigint NOT NULL,
  result_bytes bigint NOT NULL
);
INSERT INTO journal.totals VALUES (0, 0, 0);

-- How many of each journal replica's batches have started a call. One that remembers more has seen history lost.
CREATE TABLE journal.tallies (
  writer uuid PRIMARY KEY,
  batches bigint NOT NULL,
  written_at timestamptz NOT NULL
) WITH (fillfactor = 30);

CREATE TABLE journal.calls (
  sequence bigint GENERATED ALWAYS AS IDENTITY,
  attempt bigint NOT NULL,
  issued_at_ms bigint NOT NULL,
  deadline_ms bigint NOT NULL,
  -- The two promises, fixed at admission.
  protected_until_ms bigint NOT NULL,
  result_retention_ms bigint NOT NULL,
  started_at_ms bigint NOT NULL,
  unknown_at_ms bigint,
  settled_at_ms bigint,
  -- When the record next needs work. What work depends on its stage.
  due_at_ms bigint NOT NULL,
  owner uuid NOT NULL,
  capability integer NOT NULL,
  -- A position in the authority log. That activation is the call's frozen recovery context.
  activation integer NOT NULL,
  recovery journal.recovery NOT NULL,
  state journal.state NOT NULL,
  cause journal.cause,
  -- What the record counts against the journal's capacity.
  bytes integer NOT NULL,
  attempts smallint NOT NULL DEFAULT 0,
  fenced boolean NOT NULL DEFAULT false,
  invocation_id text COLLATE "C" NOT NULL,
  caller text COLLATE "C" NOT NULL,
  request_digest text NOT NULL,
  issued_at text NOT NULL,
  deadline text NOT NULL,
  operation text,
  kept_input text,
  output_digest text,
  -- Canonical JSON, which escapes NUL and holds no lone surrogate, so text keeps it exactly.
  output text,
  -- The id leads, so that an operator can find a call by it alone.
  CONSTRAINT calls_key PRIMARY KEY (invocation_id, caller)
) WITH (autovacuum_vacuum_scale_factor = 0.05, autovacuum_vacuum_cost_delay = 0);

-- Compressing a large result costs more than writing it.
ALTER TABLE journal.calls ALTER COLUMN output SET STORAGE EXTERNAL;

-- One index serves every background job, because each index is paid for by each call.
--   stage 0: started, due at its deadline          stage 2: terminal, due to lose its result
--   stage 1: unknown, due its next attempt         stage 3: terminal with no result, due to be retired
CREATE FUNCTION journal.stage(state journal.state, output text) RETURNS integer
LANGUAGE sql IMMUTABLE
RETURN CASE WHEN output IS NOT NULL THEN 2 WHEN state = 'started' THEN 0 WHEN state = 'unknown' THEN 1 ELSE 3 END;

-- The due time of an unknown call that only the operator can resolve.
CREATE FUNCTION journal.never() RETURNS bigint LANGUAGE sql IMMUTABLE RETURN 9000000000000000;

CREATE INDEX calls_due ON journal.calls (journal.stage(state, output), due_at_ms);
-- For the operator's lists. They leave out started calls, which are few, so that a call enters each only once.
CREATE INDEX calls_in_order ON journal.calls (sequence) WHERE state <> 'started';
CREATE INDEX calls_by_capability ON journal.calls (capability, sequence) WHERE state <> 'started';
CREATE INDEX calls_by_caller ON journal.calls (hashtext(caller), sequence) WHERE state <> 'started';
CREATE INDEX calls_unusual ON journal.calls (state, sequence) WHERE state IN ('unknown', 'aborted', 'compensated');

CREATE FUNCTION journal.refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RAISE EXCEPTION 'a call that is % cannot become %', OLD.state, NEW.state;
END $$;

CREATE TRIGGER terminal_is_final AFTER UPDATE OF state ON journal.calls FOR EACH ROW
WHEN (OLD.settled_at_ms IS NOT NULL OR NEW.state = 'started') EXECUTE FUNCTION journal.refuse_change();

-- A call in the shape of the CallRecord message.
CREATE VIEW journal.records AS
SELECT c.caller, c.invocation_id AS "invocationId", c.request_digest AS "requestDigest",
  (SELECT capability_id FROM journal.capabilities WHERE id = c.capability) AS "capabilityId",
  c.activation, c.recovery, c.operation, c.attempt, c.state, c.cause, c.issued_at AS "issuedAt", c.deadline,
  c.deadline_ms AS "deadlineMs", c.output_digest AS "outputDigest", c.kept_input AS "keptInput", c.fenced,
  c.sequence, c.started_at_ms AS "startedAtMs", c.settled_at_ms AS "settledAtMs",
  c.protected_until_ms AS "protectedUntilMs", c.attempts, c.capability, c.owner, c.due_at_ms,
  journal.stage(c.state, c.output) AS stage
FROM journal.calls c;

-- The timeline of a call that did not simply complete.
CREATE TABLE journal.events (
  call bigint NOT NULL,
  ordinal bigint GENERATED ALWAYS AS IDENTITY,
  at_ms bigint NOT NULL,
  kind text NOT NULL,
  note text NOT NULL,
  PRIMARY KEY (call, ordinal)
);

-- The last few calls of each capability whose records have been cleaned up.
CREATE TABLE journal.retired (
  sequence bigint PRIMARY KEY,
  capability integer NOT NULL,
  caller text NOT NULL,
  invocation_id text NOT NULL,
  request_digest text NOT NULL,
  activation integer NOT NULL,
  state journal.state NOT NULL,
  started_at_ms bigint NOT NULL,
  settled_at_ms bigint NOT NULL
);
CREATE INDEX retired_by_capability ON journal.retired (capability, sequence);

CREATE TABLE journal.leases (
  owner uuid PRIMARY KEY,
  expires_at timestamptz NOT NULL
);

CREATE TABLE journal.refusals (
  ordinal bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  caller text NOT NULL,
  -- A RefusalRecord message. Not jsonb, which cannot hold every string that a caller can send.
  refusal json NOT NULL
);
