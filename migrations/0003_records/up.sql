-- Fact: the order in which matches finished.
CREATE TABLE finishes (
    sequence bigint PRIMARY KEY,
    match_id uuid NOT NULL UNIQUE
);
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON finishes EXECUTE FUNCTION refuse_change();

-- State: the last sequence given out. Its row stays locked until the commit, so sequences follow commit order, which
-- those of a SEQUENCE would not.
CREATE TABLE finish_counter (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    sequence bigint NOT NULL DEFAULT 0
);
INSERT INTO finish_counter DEFAULT VALUES;

-- Derived, from the public finished matches in the order of their sequence: each account's rating and totals.
CREATE TABLE standings (
    account_id    uuid PRIMARY KEY,
    rating        float8 NOT NULL DEFAULT 1500,
    deviation     float8 NOT NULL DEFAULT 350,
    volatility    float8 NOT NULL DEFAULT 0.06,
    rated_matches integer NOT NULL DEFAULT 0,
    -- One set of totals for each filter that stats take, since streaks cannot be added up from parts.
    totals        jsonb NOT NULL DEFAULT '{}'
);
CREATE INDEX standings_by_rank ON standings ((rated_matches < 10), (-rating), account_id)
    INCLUDE (rating, rated_matches) WHERE rated_matches > 0;
INSERT INTO standings (account_id) SELECT id FROM accounts;

-- The players on the leaderboard, with its sort key.
CREATE VIEW ranked AS
    SELECT rated_matches < 10 AS provisional, -rating AS minus_rating, account_id FROM standings
    WHERE rated_matches > 0 AND NOT EXISTS (SELECT FROM accounts WHERE id = account_id AND status <> 'active');

-- Derived: the public results between two accounts, from the side of the one with the lower id.
CREATE TABLE rivalries (
    account_id  uuid NOT NULL,
    opponent_id uuid NOT NULL,
    wins        bigint NOT NULL,
    losses      bigint NOT NULL,
    draws       bigint NOT NULL,
    PRIMARY KEY (account_id, opponent_id)
);

-- Derived: totals over all public finished matches.
CREATE TABLE server_totals (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    matches  bigint NOT NULL DEFAULT 0,
    hands    bigint NOT NULL DEFAULT 0,
    sweeps   bigint NOT NULL DEFAULT 0
);
INSERT INTO server_totals DEFAULT VALUES;
