-- State: each account's own list of friends. The other player need not agree.
CREATE TABLE friends (
    account_id uuid NOT NULL REFERENCES accounts,
    friend_id  uuid NOT NULL REFERENCES accounts,
    PRIMARY KEY (account_id, friend_id)
);
CREATE INDEX friends_by_friend ON friends (friend_id);

-- State: what the two players of a match write to each other. No other table holds the text, except a report's copy.
CREATE TABLE messages (
    id        uuid PRIMARY KEY,
    match_id  uuid NOT NULL,
    seat      smallint NOT NULL,
    author    uuid NOT NULL,
    recipient uuid NOT NULL,
    text      text NOT NULL,
    at        timestamptz NOT NULL,
    is_read   boolean NOT NULL DEFAULT false
);
CREATE INDEX messages_by_match ON messages (match_id, id);
CREATE INDEX messages_by_author ON messages (author);
CREATE INDEX messages_by_recipient ON messages (recipient, is_read, id);

-- State. Nothing that results depend on changes once a league has started.
CREATE TABLE leagues (
    id             uuid PRIMARY KEY,
    name           text NOT NULL,
    status         text NOT NULL,
    organiser      uuid NOT NULL,
    days           integer NOT NULL,
    hands          integer NOT NULL,
    turn_seconds   integer NOT NULL,
    bank_seconds   integer NOT NULL,
    allow_vacation boolean NOT NULL,
    rated          boolean NOT NULL,
    unlisted       boolean NOT NULL,
    scoring        text NOT NULL,
    created_at     timestamptz NOT NULL,
    started_at     timestamptz,
    previous_id    uuid,
    next_id        uuid
);
CREATE INDEX leagues_listed ON leagues (id) WHERE NOT unlisted;
CREATE INDEX leagues_by_organiser ON leagues (organiser);

-- State: who plays in a league, who has left it after its start, and whom its organiser has removed.
CREATE TABLE league_players (
    league_id  uuid NOT NULL,
    account_id uuid NOT NULL,
    membership text NOT NULL,
    joined_at  timestamptz NOT NULL,
    -- What the player's seats will start with. These are cleared when the league starts.
    entropy    text NOT NULL DEFAULT '',
    auto_play  boolean NOT NULL DEFAULT false,
    plan       jsonb,
    PRIMARY KEY (league_id, account_id)
);
CREATE INDEX league_players_by_account ON league_players (account_id);

-- The match of each pair of a league's players, and what it counts for.
CREATE TABLE fixtures (
    match_id    uuid PRIMARY KEY,

    -- State.
    league_id   uuid NOT NULL,
    creator     uuid NOT NULL,
    joiner      uuid NOT NULL,
    -- The match's version when the league ran out of time. No later event counts.
    cut_version integer,

    -- Derived, and null until the fixture is decided. `winner` is a seat, and stays null for a draw. The other two are
    -- from the side of the creator.
    winner      smallint,
    spread      integer,
    over_par    integer
);
CREATE UNIQUE INDEX fixtures_by_pair ON fixtures (league_id, least(creator, joiner), greatest(creator, joiner));

-- The league or the message that a notice is about.
ALTER TABLE outbox ADD subject uuid;
