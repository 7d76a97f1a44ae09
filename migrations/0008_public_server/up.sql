-- Maps a name_key to one value for all the ways in which keyboards type that name. Real accents stay. The index is not
-- unique, because accounts that exist may already share a value.
CREATE FUNCTION typed_form(name_key text) RETURNS text LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
RETURN regexp_replace(
    -- Turkish dotless i, the comma under Romanian s and t, eth for Vietnamese d with stroke, and Persian yeh and kaf.
    translate(
        -- Turkish capital I with a dot is folded to an i with a second dot.
        replace(normalize(name_key, NFKD), U&'i\0307', 'i'),
        U&'\0131\0326\00F0\06CC\06A9', U&'i\0327\0111\064A\0643'
    ),
    -- Vietnamese puts the tone of oa, oe and uy on either vowel.
    '(o(?=.[ae])|u(?=.y))([\u0300\u0301\u0303\u0309\u0323])(.)(?![\u0300-\u036f])', '\1\3\2', 'g'
);
CREATE INDEX accounts_by_typed_form ON accounts (typed_form(name_key));

-- Who an account is at an OpenID Connect provider. `provider` is a name from the operator's settings.
CREATE TABLE identities (
    provider     text NOT NULL,
    -- The `sub` of the provider's ID tokens.
    subject      text NOT NULL,
    account_id   uuid NOT NULL REFERENCES accounts,
    created_at   timestamptz NOT NULL,
    -- The idempotency key of the request that linked it.
    key_hash     bigint,
    request_hash bigint,
    PRIMARY KEY (provider, subject),
    UNIQUE (account_id, provider)
);

-- Nonces for ID tokens. A spent one stays until it expires, so that a repeat of its request can be recognised.
CREATE TABLE nonces (
    hash         bytea PRIMARY KEY,
    expires_at   timestamptz NOT NULL,
    -- A sign-in with an idempotency key derives its refresh token from this.
    salt         bytea NOT NULL,
    spent        boolean NOT NULL DEFAULT false,
    made_account boolean NOT NULL DEFAULT false
);
CREATE INDEX nonces_by_expiry ON nonces (expires_at);

-- Apple's refresh tokens, which are kept only to be revoked. A job revokes and deletes one that has no identity.
CREATE TABLE grants (
    id            uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    provider      text NOT NULL,
    subject       text NOT NULL,
    client_id     text NOT NULL,
    refresh_token text NOT NULL,
    -- When that job first found it without an identity.
    orphaned_at   timestamptz,
    UNIQUE (provider, subject, client_id)
);

ALTER TABLE accounts
    ADD moderator         boolean NOT NULL DEFAULT false,
    -- While the account is banned: what its owner is told, and when the ban ends if it has a term.
    ADD ban_reason        text,
    ADD banned_until      timestamptz,
    -- The owner may not rename the account before this time.
    ADD name_locked_until timestamptz;

-- State: the names that an account has given up.
CREATE TABLE former_names (
    id         uuid PRIMARY KEY,
    account_id uuid NOT NULL,
    username   text NOT NULL,
    until      timestamptz NOT NULL,
    -- Whether the account's owner made the change.
    by_owner   boolean NOT NULL
);
CREATE INDEX former_names_by_account ON former_names (account_id, id);

-- State: the names that a moderator has taken away, and that nobody may take. They outlive an erasure, so only a hash is kept.
CREATE TABLE retired_names (
    hash       bytea PRIMARY KEY,
    -- The account that the name still signs in to, until that is erased.
    account_id uuid
);
CREATE INDEX retired_names_by_account ON retired_names (account_id);
CREATE FUNCTION name_hash(name_key text) RETURNS bytea LANGUAGE sql STABLE STRICT
RETURN sha256(convert_to(typed_form(name_key), 'UTF8'));

-- State: reports of abuse.
CREATE TABLE reports (
    id          uuid PRIMARY KEY,
    -- It is null for the server's own report of farming.
    reporter    uuid,
    player      uuid NOT NULL,
    reason      text NOT NULL,
    match_id    uuid,
    message_id  uuid,
    league_id   uuid,
    text        text,
    -- Copies of what was reported, which are cleared when the report is resolved.
    username    text,
    message     text,
    league_name text,
    created_at  timestamptz NOT NULL,
    resolved_at timestamptz
);
CREATE INDEX reports_open ON reports (id) WHERE resolved_at IS NULL;
CREATE INDEX reports_by_player ON reports (player, id);
CREATE INDEX reports_by_reporter ON reports (reporter, id);
CREATE INDEX reports_with_message ON reports (match_id) WHERE message IS NOT NULL;
CREATE UNIQUE INDEX reports_of_farming ON reports (player) WHERE reason = 'farming' AND resolved_at IS NULL;

CREATE OR REPLACE VIEW ranked AS
    SELECT rated_matches < 10 AS provisional, -rating AS minus_rating, account_id
    FROM standings
    WHERE rated_matches > 0
        AND NOT EXISTS (SELECT FROM accounts WHERE id = account_id AND status <> 'active')
        AND NOT EXISTS (SELECT FROM reports WHERE player = account_id AND reason = 'farming' AND resolved_at IS NULL);

-- State: the last day's rated wins that look like farming, and that no report covers yet.
CREATE TABLE unplayed_wins (
    winner   uuid NOT NULL,
    match_id uuid NOT NULL,
    at       timestamptz NOT NULL,
    PRIMARY KEY (winner, match_id)
);
CREATE INDEX unplayed_wins_by_age ON unplayed_wins (at);

-- Fact: what moderators and the operator have done. It holds ids and their reasons, and no copy of a player's text.
CREATE TABLE moderation_log (
    id        uuid PRIMARY KEY,
    at        timestamptz NOT NULL,
    -- It is null for the operator.
    moderator uuid,
    action    text NOT NULL,
    reason    text,
    player    uuid,
    -- The report, message, league or match that the action was about.
    subject   uuid,
    -- The end of a ban or of an announcement, or the time from which matches were annulled.
    time      timestamptz
);
CREATE INDEX moderation_log_by_player ON moderation_log (player, id) WHERE player IS NOT NULL;
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON moderation_log EXECUTE FUNCTION refuse_change();

-- Fact: the matches whose change of rating was taken back. They draw their sequence from the same counter as finishes.
CREATE TABLE annulments (
    sequence bigint PRIMARY KEY,
    match_id uuid NOT NULL UNIQUE,
    at       timestamptz NOT NULL
);
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON annulments EXECUTE FUNCTION refuse_change();

-- Derived: what each annulment did to a player's rating.
CREATE TABLE reversals (
    account_id    uuid NOT NULL,
    sequence      bigint NOT NULL,
    match_id      uuid NOT NULL,
    at            timestamptz NOT NULL,
    rating_before integer NOT NULL,
    rating_after  integer NOT NULL,
    PRIMARY KEY (account_id, sequence)
);

-- State: what every client is asked to show.
CREATE TABLE announcement (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    text     text NOT NULL,
    until    timestamptz
);

-- State: the figures of a day in UTC that cannot be counted afterwards.
CREATE TABLE daily_usage (
    day               timestamptz PRIMARY KEY,
    players           bigint NOT NULL DEFAULT 0,
    failed_deliveries bigint NOT NULL DEFAULT 0
);
