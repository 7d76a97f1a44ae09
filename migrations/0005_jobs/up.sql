-- State: durable jobs, for work that spans many matches. Any node may run one, a step at a time.
CREATE TABLE jobs (
    kind         text NOT NULL,
    -- The id of what the job works on, such as an account.
    subject      uuid NOT NULL,
    -- Drawn anew each time that the job is queued. A worker updates only the generation that it ran.
    generation   uuid NOT NULL DEFAULT gen_random_uuid(),
    due_at       timestamptz NOT NULL,
    -- No other node takes the job before this time, which is by the database's own clock.
    leased_until timestamptz,
    PRIMARY KEY (kind, subject)
);
CREATE INDEX jobs_by_due_time ON jobs (due_at);

-- Only nodes of the first release still use `accounts.closing`.
INSERT INTO jobs (kind, subject, due_at)
SELECT 'leave_matches', id, created_at FROM accounts WHERE closing;
