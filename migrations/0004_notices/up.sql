-- State: where an account's notices go. A webhook has a secret, and a device belongs to a login.
CREATE TABLE endpoints (
    id              uuid PRIMARY KEY,
    account_id      uuid NOT NULL REFERENCES accounts,
    -- A webhook's format, or a device's provider.
    kind            text NOT NULL,
    -- A URL, or a device's token.
    address         text NOT NULL,
    secret          text,
    login_id        uuid UNIQUE REFERENCES logins ON DELETE CASCADE,
    is_fid          boolean NOT NULL DEFAULT false,
    language        text,
    created_at      timestamptz NOT NULL,
    enabled         boolean NOT NULL DEFAULT true,
    last_attempt_at timestamptz,
    last_error      text,
    failing_since   timestamptz,
    -- Nothing is sent before this: a node holds the lease, or the receiver asked for a pause.
    busy_until      timestamptz,
    CHECK ((secret IS NULL) <> (login_id IS NULL)),
    -- This makes tokens unique. It uses a hash index, because a token may be too long for a B-tree.
    CONSTRAINT endpoints_by_token EXCLUDE USING hash (address WITH =) WHERE (login_id IS NOT NULL)
) WITH (fillfactor = 70);
CREATE INDEX endpoints_by_account ON endpoints (account_id, id);

-- State: the transactional outbox. Each notice is inserted together with its event. Names are looked up at delivery, so
-- erasure has nothing to remove here. A foreign key would make every move lock its endpoints, so rows whose endpoint
-- is gone are swept instead.
CREATE TABLE outbox (
    id          uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    endpoint_id uuid NOT NULL,
    kind        text NOT NULL,
    match_id    uuid,
    version     integer NOT NULL,
    created_at  timestamptz NOT NULL,
    due_at      timestamptz NOT NULL,
    attempts    integer NOT NULL DEFAULT 0
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000);
CREATE INDEX outbox_by_endpoint ON outbox (endpoint_id, due_at, version);
