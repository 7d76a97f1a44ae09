-- Every table and column about play is of one of three kinds:
--   Fact     It is append-only. `preference rebuild` reads it.
--   State    It is mutable, and not a game event. `rebuild` leaves it alone.
--   Derived  It follows from the facts, and is written together with them. `rebuild` rewrites it.
-- No foreign key ties these tables to accounts, because checking one would take locks outside the order that all
-- transactions keep. docs/architecture.md has that order.

CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION '% is append-only', TG_TABLE_NAME;
END
$$;

-- Fact: the log of every match.
CREATE TABLE events (
    match_id uuid NOT NULL,
    version  integer NOT NULL,
    at       timestamptz NOT NULL,
    kind     text NOT NULL,
    data     jsonb NOT NULL,
    PRIMARY KEY (match_id, version)
);
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON events EXECUTE FUNCTION refuse_change();

-- No index covers a column that every move changes, and pages are left with free space, so a move is a HOT update.
CREATE TABLE matches (
    id          uuid PRIMARY KEY,

    -- State.
    -- The compare-and-swap token. Every write draws a random one, because a counter could repeat after a failover or
    -- a restore.
    revision    bigint NOT NULL,
    -- When to check the match's clock next. It is never later than the deadline, and a move only brings it forward.
    check_at    timestamptz,
    auto_play   boolean[] NOT NULL DEFAULT '{false,false}',
    invite_code text,
    rematch_id  uuid,
    -- The version at which the last reminder was queued.
    reminded    integer NOT NULL DEFAULT 0,

    -- Derived.
    version     integer NOT NULL,
    turn        smallint,
    status      text NOT NULL,
    -- When the match ended, or else when it was created.
    listed_at   timestamptz NOT NULL,
    creator     uuid NOT NULL,
    -- Who joined, or else who was invited.
    opponent    uuid,
    private     boolean NOT NULL,
    rated       boolean NOT NULL,
    bots        boolean NOT NULL,
    -- The settings as one string, for quick match. It is null unless anybody may join.
    open_terms  text
) WITH (fillfactor = 80);
CREATE UNIQUE INDEX matches_by_invite_code ON matches (invite_code) WHERE invite_code IS NOT NULL;
CREATE INDEX matches_by_check ON matches (check_at) WHERE check_at IS NOT NULL;
CREATE INDEX matches_by_status ON matches (status, listed_at, id);
CREATE INDEX matches_rated ON matches (status, listed_at, id) WHERE rated;
CREATE INDEX matches_with_bots ON matches (status, listed_at, id) WHERE bots;
CREATE INDEX matches_by_terms ON matches (open_terms) WHERE open_terms IS NOT NULL;

-- Derived: a match from the side of one account that plays in it or was invited to it.
CREATE TABLE seats (
    match_id      uuid NOT NULL,
    seat          smallint NOT NULL,
    account_id    uuid NOT NULL,
    opponent_id   uuid,
    status        text NOT NULL,
    listed_at     timestamptz NOT NULL,
    started_at    timestamptz,
    private       boolean NOT NULL,
    rated         boolean NOT NULL,
    bots          boolean NOT NULL,
    outcome       text,
    sequence      bigint,
    rating_before integer,
    rating_after  integer,
    PRIMARY KEY (match_id, seat)
);
CREATE INDEX seats_by_account ON seats (account_id, status, listed_at, match_id);
CREATE INDEX seats_by_pair ON seats (account_id, opponent_id, status, listed_at, match_id)
    WHERE opponent_id IS NOT NULL;
CREATE INDEX seats_by_sequence ON seats (account_id, sequence) WHERE sequence IS NOT NULL;
CREATE INDEX seats_rated ON seats (account_id, sequence) WHERE rating_after IS NOT NULL;

-- One UNION ALL branch for each status, so that each is its own index range scan. Given a list of statuses, the planner
-- would expect an average account, and read all of a busy one's seats.
CREATE VIEW open_seats AS
    SELECT * FROM seats WHERE status = 'waiting' UNION ALL SELECT * FROM seats WHERE status = 'active';
CREATE VIEW ended_seats AS
    SELECT * FROM seats WHERE status = 'finished' UNION ALL SELECT * FROM seats WHERE status = 'cancelled';

-- State: the idempotency keys of requests other than moves, which keep theirs in their event.
CREATE TABLE request_keys (
    account_id   uuid NOT NULL,
    key_hash     bigint NOT NULL,
    request_hash bigint NOT NULL,
    match_id     uuid NOT NULL,
    created_at   timestamptz NOT NULL,
    PRIMARY KEY (account_id, key_hash)
);
CREATE INDEX request_keys_by_age ON request_keys (created_at);

-- Fact: the periods in which no node was serving.
CREATE TABLE outages (
    started_at timestamptz PRIMARY KEY,
    ended_at   timestamptz NOT NULL CHECK (ended_at > started_at)
);
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON outages EXECUTE FUNCTION refuse_change();

-- State: the last two beats of any node, and the end of the last gap between two.
CREATE TABLE heartbeat (
    only_row    boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    at          timestamptz,
    previous_at timestamptz,
    resumed_at  timestamptz,
    -- Set when a write finds the disk full, and cleared when there is room. A beat needs no new space, so without this
    -- flag it would go on while no move could be stored.
    disk_full   boolean NOT NULL DEFAULT false
);
INSERT INTO heartbeat DEFAULT VALUES;

-- State: the nodes that are serving, by the database's own clock.
CREATE TABLE nodes (
    id      uuid PRIMARY KEY,
    seen_at timestamptz NOT NULL
);
