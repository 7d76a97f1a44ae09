-- When a node last found that no move can be stored.
ALTER TABLE heartbeat ADD doubted_at timestamptz;

-- State: the matches whose logs are not sound, and which the operator has taken out of service. Their events stay, and
-- they have no row in `matches`.
CREATE TABLE set_aside (
    match_id uuid PRIMARY KEY,
    at       timestamptz NOT NULL DEFAULT now(),
    cause    text NOT NULL
);
