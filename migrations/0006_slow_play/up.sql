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

-- When the quiet hours or the vacation end that a notice was last held for.
ALTER TABLE outbox ADD held_until timestamptz;

-- State: while anybody may join a match, its creator's rounded rating, by which quick match searches. A node of the first
-- release leaves the default, which is a new player's rating.
ALTER TABLE matches ADD open_rating smallint NOT NULL DEFAULT 1500;
UPDATE matches SET open_rating = round(rating) FROM standings WHERE open_terms IS NOT NULL AND account_id = creator;

DROP INDEX matches_by_terms;
CREATE INDEX matches_by_terms ON matches (open_terms, open_rating, listed_at, id) WHERE open_terms IS NOT NULL;
