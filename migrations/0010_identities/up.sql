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
