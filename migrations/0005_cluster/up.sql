-- Nodes may be serving. This release's migrations share one transaction, which takes every lock that it needs here. A try that
-- meets a lock gives up long before Postgres would look for a deadlock, so no node's transaction is ever cancelled for it.
DO $$
BEGIN
    SET LOCAL lock_timeout = '100ms';
    FOR attempt IN 1..30 LOOP
        BEGIN
            -- A backup holds all of these. Moves do not need the first, so they do not wait behind it.
            LOCK personal_tokens, ranked, blocks, logins, matches, events, accounts, endpoints, outbox, finishes, heartbeat, nodes;
            RETURN;
        EXCEPTION WHEN lock_not_available THEN
            PERFORM pg_sleep(0.2);
        END;
    END LOOP;
    RAISE EXCEPTION 'the tables are in use, perhaps by a backup or `verify`. Nothing was changed: try again afterwards';
END
$$;

-- Two releases at once. A node of the first release (format 1) ignores what it does not know, so it would get newer
-- features wrong. The first use of such a feature raises `heartbeat.format`, once no such node is serving.
ALTER TABLE heartbeat ADD format integer NOT NULL DEFAULT 1;
ALTER TABLE nodes ADD format integer NOT NULL DEFAULT 1;

-- An older node may only have been paused, so from then on Postgres itself refuses it. The shared lock orders each of
-- its writes against the transaction that raises the format.
CREATE FUNCTION refuse_older_node() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_advisory_xact_lock_shared(hashtext('preference format'), 0);
    IF (SELECT format FROM heartbeat) > 1 THEN
        RAISE object_not_in_prerequisite_state USING MESSAGE = 'this node is too old for the database: upgrade it';
    END IF;
    RETURN NEW;
END
$$;

-- Its beats are recognised by the format that they do not record.
CREATE TRIGGER refuse_older_node BEFORE INSERT ON nodes FOR EACH ROW
    WHEN (NEW.format = 1) EXECUTE FUNCTION refuse_older_node();

-- Its other writes are recognised by the name of its connections. Later releases add their format to that name.
DO $$
DECLARE
    name text;
BEGIN
    FOREACH name IN ARRAY ARRAY['heartbeat', 'matches', 'accounts', 'blocks', 'logins', 'personal_tokens', 'endpoints']
    LOOP
        EXECUTE format(
            'CREATE TRIGGER refuse_older_node BEFORE INSERT OR UPDATE OR DELETE ON %I
             WHEN (current_setting(''application_name'') = ''preference'') EXECUTE FUNCTION refuse_older_node()',
            name
        );
    END LOOP;
END
$$;

-- When a node last found that no move can be stored.
ALTER TABLE heartbeat ADD doubted_at timestamptz;

-- State: the matches whose logs are not sound, and which the operator has taken out of service. Their events stay, and
-- they have no row in `matches`.
CREATE TABLE set_aside (
    match_id uuid PRIMARY KEY,
    at       timestamptz NOT NULL DEFAULT now(),
    cause    text NOT NULL
);

-- State: durable jobs, for work that spans many matches. Any node may run one, a step at a time.
CREATE TABLE jobs (
    kind         text NOT NULL,
    -- The id of what the job works on, such as an account.
    subject      uuid NOT NULL,
    -- Drawn anew each time that the job is queued. A worker updates only the generation that it ran.
    generation   uuid NOT NULL DEFAULT gen_random_uuid(),
    due_at       timestamptz NOT NULL,
    -- No other node takes the job before this time, which is by the database's own clock.
    leased_until timestamptz,
    -- The id up to which a job that goes through all matches has got.
    cursor       uuid NOT NULL DEFAULT '00000000-0000-0000-0000-000000000000',
    PRIMARY KEY (kind, subject)
);
CREATE INDEX jobs_by_due_time ON jobs (due_at);

-- Only nodes of the first release still use `accounts.closing`.
INSERT INTO jobs (kind, subject, due_at)
SELECT 'leave_matches', id, created_at FROM accounts WHERE closing;
