-- Fact: the logs of ended matches, each packed into one value. It is read by key alone and joined to nothing, so that Citus
-- can spread it over several machines. docs/history.md has the format.
CREATE TABLE archives (
    match_id uuid PRIMARY KEY,
    data     bytea NOT NULL
);
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON archives EXECUTE FUNCTION refuse_change();

-- The server's connections use generic plans, and Citus cannot make one for a statement that spans machines. Every such
-- statement is therefore in a function that asks for custom plans.
CREATE FUNCTION archives_of(ids uuid[]) RETURNS SETOF archives LANGUAGE plpgsql SET plan_cache_mode = force_custom_plan AS $$
BEGIN
    RETURN QUERY SELECT * FROM archives WHERE match_id = ANY(ids);
END $$;

CREATE FUNCTION archived_after(id uuid) RETURNS SETOF uuid LANGUAGE plpgsql SET plan_cache_mode = force_custom_plan AS $$
BEGIN
    RETURN QUERY SELECT match_id FROM archives WHERE match_id > id ORDER BY match_id LIMIT 5000;
END $$;

CREATE FUNCTION add_archives(ids uuid[], logs bytea[]) RETURNS void LANGUAGE plpgsql SET plan_cache_mode = force_custom_plan AS $$
BEGIN
    INSERT INTO archives SELECT * FROM unnest(ids, logs) ON CONFLICT DO NOTHING;
END $$;

-- The only change that `events` now allows is to delete whole logs that have an archive, in a transaction that says so.
CREATE FUNCTION refuse_unless_packing() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'DELETE' AND current_setting('preference.packing', true) = 'on' THEN
        RETURN NULL;
    END IF;
    RAISE EXCEPTION '% is append-only', TG_TABLE_NAME;
END $$;
CREATE OR REPLACE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON events EXECUTE FUNCTION refuse_unless_packing();

CREATE FUNCTION require_archives() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    ids uuid[] := ARRAY(SELECT DISTINCT match_id FROM deleted);
BEGIN
    IF (SELECT count(*) FROM archives_of(ids)) <> cardinality(ids) THEN
        RAISE EXCEPTION 'events is append-only, except for logs that have an archive';
    END IF;
    IF EXISTS (SELECT FROM events WHERE match_id = ANY(ids)) THEN
        RAISE EXCEPTION 'events is append-only, except for whole logs';
    END IF;
    RETURN NULL;
END $$;
CREATE TRIGGER only_archived AFTER DELETE ON events REFERENCING OLD TABLE AS deleted
    WHEN (current_setting('preference.packing', true) = 'on') EXECUTE FUNCTION require_archives();

-- Derived: why a match ended, once its log is packed. Until then its last event says.
ALTER TABLE matches ADD packed_reason text;
CREATE VIEW end_reasons AS
    SELECT id, coalesce(packed_reason, (
        SELECT CASE kind
            WHEN 'played' THEN 'score' WHEN 'resigned' THEN 'resignation' WHEN 'timed_out' THEN 'timeout' ELSE data ->> 'reason'
        END
        FROM events WHERE match_id = id AND version = matches.version
    )) AS reason
    FROM matches;

-- Derived: what each player made of the completed hands of public matches, by the month in UTC in which the match ended.
CREATE TABLE insights (
    account_id      uuid NOT NULL,
    -- Such as 202612.
    month           integer NOT NULL,
    rated           boolean NOT NULL,
    bots            boolean NOT NULL,
    hands           integer NOT NULL,
    hands_led       integer NOT NULL,
    tricks          integer NOT NULL,
    par             integer NOT NULL,
    lost_leading    integer NOT NULL,
    lost_following  integer NOT NULL,
    lost_discarding integer NOT NULL,
    PRIMARY KEY (account_id, month, rated, bots)
);

-- A match is in `insights` if the transaction that finished it put it there, which one of the first release did not, or if a job
-- has since got to its sequence.
ALTER TABLE finishes ADD had_insights boolean NOT NULL DEFAULT false;
CREATE TABLE insights_backfill (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    sequence bigint NOT NULL DEFAULT 0
);
INSERT INTO insights_backfill DEFAULT VALUES;

INSERT INTO jobs (kind, subject, due_at)
SELECT unnest(ARRAY['pack_logs', 'fill_insights']), '00000000-0000-0000-0000-000000000000', 'epoch';
