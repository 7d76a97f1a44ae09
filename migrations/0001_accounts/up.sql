-- Keys that all nodes share. The first node to start generates them.
CREATE TABLE secrets (
    name  text PRIMARY KEY,
    value bytea NOT NULL
);

-- Never deleted, since events refer to accounts. Erasure leaves a row with a made-up name.
CREATE TABLE accounts (
    id            uuid PRIMARY KEY,
    username      text NOT NULL,
    -- The case-folded name. Two names with the same key count as the same name.
    name_key      text COLLATE "C" NOT NULL UNIQUE,
    -- The key without its accents.
    search_key    text COLLATE "C" NOT NULL,
    kind          text NOT NULL CHECK (kind IN ('registered', 'guest', 'bot')),
    status        text NOT NULL DEFAULT 'active' CHECK (status IN ('active', 'banned', 'erased')),
    -- Nodes of the first release set this from a ban or an erasure until the account's open matches have ended.
    closing       boolean NOT NULL DEFAULT false,
    password_hash text,
    recovery_hash bytea,
    -- The secret of the next match that this account creates.
    next_secret   bytea NOT NULL CHECK (length(next_secret) = 32),
    created_at    timestamptz NOT NULL
);
CREATE INDEX accounts_by_search_key ON accounts (search_key, id) WHERE status = 'active';
CREATE INDEX accounts_shut ON accounts (id) WHERE status <> 'active';
CREATE INDEX accounts_closing ON accounts (id) WHERE closing;

-- Bots create no matches, so their secrets are never used.
INSERT INTO accounts (id, username, name_key, search_key, kind, next_secret, created_at)
SELECT id::uuid, name, name, name, 'bot', sha256(''), now()
FROM (VALUES
    ('00000000-0000-4000-8000-00000000b071', 'bot-easy'),
    ('00000000-0000-4000-8000-00000000b072', 'bot-medium'),
    ('00000000-0000-4000-8000-00000000b073', 'bot-hard')
) AS bots (id, name);

-- All refresh tokens of a login begin with the same random bytes, which `family_hash` finds. The current token is
-- derived from the previous one and `salt`, so it can be handed out again without being stored.
CREATE TABLE logins (
    id            uuid PRIMARY KEY,
    account_id    uuid NOT NULL REFERENCES accounts,
    family_hash   bytea NOT NULL UNIQUE,
    -- This is null after a restore, until the client next presents a token.
    current_hash  bytea,
    previous_hash bytea,
    salt          bytea NOT NULL,
    user_agent    text,
    created_at    timestamptz NOT NULL,
    last_used_at  timestamptz NOT NULL
);
CREATE INDEX logins_by_account ON logins (account_id, id);
CREATE INDEX logins_by_last_use ON logins (last_used_at);

CREATE TABLE personal_tokens (
    id         uuid PRIMARY KEY,
    account_id uuid NOT NULL REFERENCES accounts,
    name       text NOT NULL,
    token_hash bytea NOT NULL UNIQUE,
    created_at timestamptz NOT NULL
);
CREATE INDEX personal_tokens_by_account ON personal_tokens (account_id, id);

-- Logins and personal tokens that were revoked, and that nodes must stop accepting from their caches. Nodes poll by
-- the transaction id in `written_in`. Unlike a time or a counter, that cannot miss a row that commits late.
CREATE TABLE revocations (
    id         uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    subject    uuid NOT NULL,
    at         timestamptz NOT NULL,
    written_in bigint NOT NULL DEFAULT pg_current_xact_id()::text::bigint
);
CREATE INDEX revocations_by_transaction ON revocations (written_in);

CREATE TABLE blocks (
    blocker uuid NOT NULL REFERENCES accounts,
    blocked uuid NOT NULL REFERENCES accounts,
    PRIMARY KEY (blocker, blocked)
);
CREATE INDEX blocks_by_blocked ON blocks (blocked, blocker);
