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

-- State: each seat's plan. It is null for a player who wants to be asked for every card.
ALTER TABLE matches ADD creator_plan jsonb, ADD joiner_plan jsonb;

-- State: an account's settings. An account without a row has the defaults.
CREATE TABLE settings (
    account_id uuid PRIMARY KEY REFERENCES accounts,
    data       jsonb NOT NULL
);

-- State: the periods in which a player's clocks stand still. `ends_at` changes only while it is in the future.
CREATE TABLE vacations (
    account_id uuid NOT NULL REFERENCES accounts,
    started_at timestamptz NOT NULL,
    ends_at    timestamptz NOT NULL CHECK (ends_at >= started_at),
    -- Counts the account's vacations from 1.
    number     integer NOT NULL,
    PRIMARY KEY (account_id, number)
);

ALTER TABLE accounts
    -- The end of the account's latest vacation.
    ADD away_until timestamptz,
    -- Whether this is a guest with no login and no personal token left, whom nobody can ever be again.
    ADD abandoned boolean NOT NULL DEFAULT false;

WITH gone AS (
    UPDATE accounts SET abandoned = true
    WHERE kind = 'guest' AND status = 'active'
      AND NOT EXISTS (SELECT FROM logins WHERE account_id = accounts.id)
      AND NOT EXISTS (SELECT FROM personal_tokens WHERE account_id = accounts.id)
    RETURNING id, created_at
)
INSERT INTO jobs (kind, subject, due_at) SELECT 'leave_matches', id, created_at FROM gone ON CONFLICT DO NOTHING;

ALTER TABLE endpoints
    -- Whether the endpoint also gets the types of notice that the first release did not have.
    ADD all_notices boolean NOT NULL DEFAULT false,
    -- A browser's keys for Web Push: its public key, followed by its 16-byte authentication secret.
    ADD push_keys bytea;
